use super::Status;

/// What press must know of a host to choose and word a reply. `host/` has one for each.
pub struct Profile {
    /// The tools that press leaves alone unless the user says otherwise, as comma-separated globs.
    pub exempt_tools: &'static str,
    /// Its word for reading a file, as a command: "Read".
    pub read: &'static str,
    /// How to ask for some lines only: "with offset/limit".
    pub in_ranges: &'static str,
    /// Of a command's output over this size, it sends only a preview.
    pub max_output_bytes: usize,
    /// In characters, as the next is.
    pub preview_length: usize,
    /// What it keeps of a failed command's output.
    pub max_failure_length: usize,
    /// The largest file that it reads whole.
    pub max_file_bytes: usize,
    /// A file's view arrives unescaped, inside a wrapper that this text would close.
    pub file_view_end: Option<&'static str>,
    /// Where an edit's text is not in the file, it takes the first letter of a pair in the file for the second.
    pub loose_letters: &'static [(char, char)],
}

impl Profile {
    /// The start of a text that the host would give as its preview.
    pub fn preview<'a>(&self, text: &'a str) -> &'a str {
        let start = first_characters(text, self.preview_length);
        start.rfind('\n').filter(|end| *end > start.len() / 2).map_or(start, |end| &start[..end])
    }

    /// As much of a command's output as the host would send, if that is not all of it.
    pub fn cut<'a>(&self, output: &'a str, status: Status) -> Option<&'a str> {
        if status == Status::Succeeded {
            return (output.len() > self.max_output_bytes).then(|| self.preview(output));
        }
        Some(first_characters(output, self.max_failure_length)).filter(|kept| kept.len() < output.len())
    }
}

/// Counted in UTF-16 units.
fn first_characters(text: &str, count: usize) -> &str {
    let mut length = 0;
    let end = text.find(|letter: char| {
        length += letter.len_utf16();
        length > count
    });
    &text[..end.unwrap_or(text.len())]
}
