/// What press must know of a host to choose and word a reply. `host/` has one for each.
pub struct Profile {
    /// The tools that press leaves alone unless the user says otherwise, as comma-separated globs.
    pub exempt_tools: &'static str,
    /// Its word for reading a file, as a command: "Read".
    pub read: &'static str,
    /// How to ask for some lines only: "with offset/limit".
    pub in_ranges: &'static str,
    /// The largest file that it reads whole.
    pub max_file_bytes: usize,
    /// A file's view arrives unescaped, inside a wrapper that this text would close.
    pub file_view_end: Option<&'static str>,
    /// Where an edit's text is not in the file, it takes the first letter of a pair in the file for the second.
    pub loose_letters: &'static [(char, char)],
}
