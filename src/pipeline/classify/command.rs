//! What a command line says about its output.

use std::cell::OnceCell;
use std::path::PathBuf;

use super::{Classified, Kind, Surroundings, by_text, is_json, rules};
use crate::model::Refusal;
use crate::shell::{self, Program, Role};
use crate::view::log::named::Named;

/// Parsed when it is first needed, which for a small result is never.
pub struct CommandLine<'a> {
    pub text: &'a str,
    programs: OnceCell<Option<Vec<Program>>>,
}

impl<'a> CommandLine<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, programs: OnceCell::new() }
    }

    fn programs(&self) -> Option<&[Program]> {
        self.programs.get_or_init(|| shell::programs(self.text)).as_deref()
    }

    /// Its programs, or none if the line lacks all of these words, and so need not be parsed.
    fn programs_if(&self, words: &[&str]) -> &[Program] {
        if !words.iter().any(|word| self.text.contains(word)) {
            return &[];
        }
        self.programs().unwrap_or_default()
    }

    /// Whether it prints stashed text.
    pub fn recalls(&self) -> bool {
        self.programs_if(&["press"]).iter().any(|program| program.role == Role::Recall)
    }

    pub fn only_recalls(&self) -> bool {
        let is_other = |program: &Program| !matches!(program.role, Role::Recall | Role::Quiet);
        self.recalls() && !self.programs_if(&["press"]).iter().any(is_other)
    }

    pub fn asks_index(&self) -> bool {
        self.programs_if(&["press"]).iter().any(Program::asks_index)
    }

    /// What its searches look for.
    pub fn patterns(&self) -> Vec<&str> {
        self.programs_if(&["grep", "rg "]).iter().flat_map(Program::patterns).collect()
    }

    /// The files whose present text it may print, from where the line started.
    pub fn printed_files(&self) -> Vec<PathBuf> {
        // git prints another revision, or a diff.
        let prints = |program: &&Program| program.role == Role::Printer && program.name != "git";
        let printers = self.programs().into_iter().flatten().filter(prints);
        printers.flat_map(|program| program.operands().map(|word| program.folder.join(word))).collect()
    }

    pub(super) fn classify<'l>(
        &self,
        lines: &'l [&'l str],
        around: &Surroundings,
    ) -> Result<Classified<'l>, Refusal> {
        let programs = self.programs().ok_or(Refusal::CommandUnparsed)?;
        let with = |role: Role| programs.iter().filter(move |program| program.role == role);
        let has = |role: Role| with(role).next().is_some();
        if has(Role::Own) {
            return Err(Refusal::Recall);
        }
        if has(Role::Printer) {
            return Ok(Classified::all(Kind::File(None), lines));
        }
        // Whatever `echo` prints from a variable may be a file.
        if has(Role::Fragments) || with(Role::Quiet).count() == programs.len() {
            return Err(Refusal::NoView);
        }
        if has(Role::Search) {
            if with(Role::Search).all(Program::searches_one_file) {
                return Err(Refusal::OneFile);
            }
            // The host reports the folder that the line ended in, which is often the search's.
            let folders =
                with(Role::Search).map(|it| around.folder.join(&it.folder)).chain([around.folder.clone()]);
            let kind = if has(Role::Listing) { Kind::HitsAndPaths } else { Kind::Hits };
            return Ok(Classified { folders: folders.collect(), ..Classified::all(kind, lines) });
        }
        if is_json(lines) {
            return Ok(Classified::all(Kind::Json, lines));
        }
        let tools: Vec<&Program> = with(Role::Other).collect();
        let rules = rules::select(around.user_rules.as_deref(), &tools, lines);
        if rules.is_empty() {
            return Ok(by_text(if has(Role::Listing) { Kind::Listing } else { Kind::Unknown }, lines));
        }
        if tools.iter().any(|tool| tool.filtered) {
            return Err(Refusal::Filtered);
        }
        let named =
            Named::new(tools.iter().flat_map(|it| it.operands()), tools.iter().flat_map(|it| it.selectors()));
        Ok(Classified { rules, named, ..Classified::all(Kind::Log, lines) })
    }
}
