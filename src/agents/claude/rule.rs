//! The text of a permission rule about reading, such as `Read(./secret/**)`.

use crate::util::text::fits_any;

const EVERYTHING: &str = "//**";

/// The pattern of a rule, if the rule is about reading. A rule with no pattern covers everything.
pub fn read_pattern(rule: &str) -> Option<&str> {
    let rule = rule.trim();
    if let Some(rest) = rule.strip_prefix("Read(") {
        return match rest.strip_suffix(')')? {
            "" | "*" => Some(EVERYTHING),
            pattern => Some(pattern),
        };
    }
    // The name of the tool may be a glob, such as `*`.
    let names_read_tool = !rule.contains('(') && fits_any([rule], "Read");
    if names_read_tool { Some(EVERYTHING) } else { None }
}

/// The rules about reading in one word of a command line. Commas and spaces separate rules, except inside brackets.
pub fn read_rules_in(word: &str) -> Vec<String> {
    let mut candidates = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    for (at, letter) in word.char_indices() {
        match letter {
            '(' => depth += 1,
            ')' => depth -= 1,
            ',' | ' ' if depth <= 0 => {
                candidates.push(&word[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    candidates.push(&word[start..]);
    // A path may have a bracket with no partner, so the whole word counts as a rule too.
    candidates.push(word);
    candidates.retain(|rule| read_pattern(rule).is_some());
    candidates.dedup();
    candidates.into_iter().map(str::to_owned).collect()
}
