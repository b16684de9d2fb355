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

/// The names in a selector, be it `a or (b and not c)` or `^(A|B)/sub.*`.
fn alternatives(selector: &str) -> Vec<&str> {
    let pieces =
        selector.split(['|', '(', ')', '/', '*', '+', '?', '\\']).map(|it| it.trim_matches([' ', '.']));
    let terms = pieces.flat_map(|it| it.split(" or ")).flat_map(|it| it.split(" and "));
    let terms = terms.map(|term| term.trim_start_matches("or ").trim_start_matches("and "));
    let terms = terms.map(|term| term.trim_end_matches(" or").trim_end_matches(" and"));
    // One letter is what is left of an escape such as `\b`.
    terms
        .filter(|term| term.len() > 1 && !term.starts_with("not ") && !["or", "and", "not"].contains(term))
        .collect()
}

impl Named {
    pub fn new<'a>(
        operands: impl Iterator<Item = &'a str>,
        selectors: impl Iterator<Item = &'a str>,
    ) -> Self {
        Self {
            names: operands.filter_map(bare).collect(),
            parts: selectors.flat_map(alternatives).filter_map(bare).collect(),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        let whole = normal(name);
        let name = whole.split(['[', '(']).next().unwrap_or_default().trim_end();
        let is_boundary = |letter: char| !letter.is_alphanumeric() && letter != '-';
        let ends_name = |word: &String| {
            name.strip_suffix(word.as_str())
                .is_some_and(|rest| rest.is_empty() || rest.ends_with(is_boundary))
        };
        self.names.iter().any(ends_name) || self.parts.iter().any(|part| whole.contains(part))
    }
}
