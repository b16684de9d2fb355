//! What a command line says about the JSON that it prints.

use super::Program;
use super::known::PROGRAMS;
use crate::util::text::{fits_any, terms};

/// Whether some source turns values into JSON.
pub fn writes_json(source: &str) -> bool {
    PROGRAMS.json.writers.iter().any(|call| source.contains(call))
}

impl Program {
    /// Whether it is asked for a report in JSON, is known to give one, or is given code that writes one.
    pub fn is_asked_for_json(&self) -> bool {
        let known = &PROGRAMS.json;
        if self.fetches() {
            let is_api = |word: &str| terms(word).iter().any(|term| known.api_words.contains(term));
            return self.operands().any(is_api);
        }
        self.is_any(&known.reporters)
            || self.has_flag(&known.flags)
            || (self.runs_inline_code() && self.arguments.iter().any(|code| writes_json(code)))
    }

    /// Whether it, or a later stage, may take a stored text out of what it is given.
    pub fn may_unwrap_json(&self) -> bool {
        let mut words = self.arguments.iter().flat_map(|word| terms(word));
        self.is_reshaped || words.any(|word| PROGRAMS.json.unwrapping_words.contains(&word))
    }

    /// The file of source that it runs, as it is written.
    pub fn script_file(&self) -> Option<&str> {
        if self.is_any(&PROGRAMS.json.interpreters) {
            return if self.runs_inline_code() { None } else { self.operands().next() };
        }
        self.is_script.then_some(&self.written)
    }

    /// Whether that file is below the working directory, in a language that is used for more than calling programs.
    pub fn is_interpreted_here(&self) -> bool {
        let is_here = |script: &str| {
            !script.starts_with(['/', '~']) && !script.contains(['$', '`']) && !script.contains("..")
        };
        let stays = self.folder.as_os_str().is_empty();
        self.script_file()
            .is_some_and(|script| stays && is_here(script) && fits_any(&PROGRAMS.json.scripts, script))
    }

    /// As a later stage: whether JSON that goes through it is still what the program before it made.
    pub(super) fn keeps_json(&self) -> bool {
        let is_plain_filter = self.is_any(&PROGRAMS.json.filters)
            && !self.has_flag(&PROGRAMS.json.raw_flags)
            && !self.may_unwrap_json();
        self.is_any(&PROGRAMS.passes) || is_plain_filter
    }
}
