//! The tests and packages that a command line asks for by name. Their lines are the answer, and never noise.

#[derive(Default)]
pub struct Named {
    /// A whole name, or its last part.
    names: Vec<String>,
    /// Any part of a name.
    parts: Vec<String>,
}

fn normal(text: &str) -> String {
    text.to_lowercase().replace('_', "-")
}

/// Without a version or parameters: `flask` for `Flask>=3`.
fn bare(word: &str) -> Option<String> {
    let name = word.split(['=', '<', '>', '~', '[', '@']).next()?.trim_matches(['^', '$']);
    (!name.is_empty()).then(|| normal(name))
}

impl Named {
    pub fn new<'a>(
        operands: impl Iterator<Item = &'a str>,
        selectors: impl Iterator<Item = &'a str>,
    ) -> Self {
        Self { names: operands.filter_map(bare).collect(), parts: selectors.filter_map(bare).collect() }
    }

    pub fn has(&self, name: &str) -> bool {
        let name = normal(name.split(['[', '(']).next().unwrap_or_default().trim_end());
        let is_boundary = |letter: char| !letter.is_alphanumeric() && letter != '-';
        let ends_name = |word: &String| {
            name.strip_suffix(word).is_some_and(|rest| rest.is_empty() || rest.ends_with(is_boundary))
        };
        self.names.iter().any(ends_name) || self.parts.iter().any(|part| name.contains(part))
    }
}
