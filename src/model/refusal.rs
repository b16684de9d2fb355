/// Why a result was left alone. The log stores the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Exempt,
    Failed,
    Unfinished,
    NotText,
    TooLarge,
    SavedResultUnreadable,
    Small,
    Credentials,
    Recall,
    SkeletonsOff,
    Ranged,
    AlreadyRead,
    NotCode,
    Unparsed,
    PageDiffers,
    CommandUnparsed,
    PrintsFile,
    OneFile,
    Filtered,
    NoView,
    Lookalike,
    SavesTooLittle,
    Unverified,
    StoreUnwritable,
}

impl Refusal {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Exempt => "the tool is exempt",
            Self::Failed => "a hook cannot replace a failure",
            Self::Unfinished => "interrupted or in the background",
            Self::NotText => "not text",
            Self::TooLarge => "over the size limit",
            Self::SavedResultUnreadable => "the host's saved copy cannot be read",
            Self::Small => "small",
            Self::Credentials => "holds a credential",
            Self::Recall => "press's own output",
            Self::SkeletonsOff => "skeletons are off",
            Self::Ranged => "a ranged Read",
            Self::AlreadyRead => "this context has read or changed the file",
            Self::NotCode => "not code in a known language",
            Self::Unparsed => "too large, minified or slow to parse",
            Self::PageDiffers => "the file on disk differs from what was read",
            Self::CommandUnparsed => "the command line does not parse",
            Self::PrintsFile => "prints a file or a diff",
            Self::OneFile => "hits in one file have no path to share",
            Self::Filtered => "the log went through a filter",
            Self::NoView => "no view for this output",
            Self::Lookalike => "holds text that could pass for press's own",
            Self::SavesTooLittle => "would save too little",
            Self::Unverified => "the view failed verification",
            Self::StoreUnwritable => "the store cannot take it",
        }
    }
}
