//! What a command line says, before its output is looked at.

use std::cell::OnceCell;
use std::path::PathBuf;

use crate::shell::{self, Program, Role};
use crate::util::text::{is_word_part, whole_words};
use crate::util::variables::is_off;

/// Parsed when it is first needed, which for a small result is never.
pub struct CommandLine<'a> {
    pub text: &'a str,
    programs: OnceCell<Option<Vec<Program>>>,
}

impl<'a> CommandLine<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, programs: OnceCell::new() }
    }

    pub(super) fn programs(&self) -> Option<&[Program]> {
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

    /// The paths that it gives to `press source`, as they are written.
    pub fn asked_paths(&self) -> Vec<&str> {
        let queries = self.programs_if(&["press"]).iter().filter(|program| program.is("press source"));
        let operands = queries.flat_map(|program| program.operands().skip(1));
        operands.map(|word| word.split_once(':').map_or(word, |(path, _)| path)).collect()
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

    /// How many commands it gives to `press run`, wherever their output goes.
    pub fn runs(&self) -> usize {
        let starts_command = |at: &usize| {
            let before = self.text[..*at].trim_end_matches(' ');
            before.is_empty() || before.ends_with([';', '&', '|', '(', '`', '\n'])
        };
        let printing = self.programs_if(&["press"]).iter().filter(|program| program.is("press run")).count();
        printing.max(whole_words(self.text, "press run").filter(starts_command).count())
    }

    /// The one `press run` whose output is all that the line prints, if there is one.
    pub fn sole_run(&self) -> Option<&Program> {
        let mut printing = self.programs_if(&["press"]).iter().filter(|program| program.role != Role::Quiet);
        match (printing.next(), printing.next()) {
            (Some(only), None) if only.is("press run") => Some(only),
            _ => None,
        }
    }

    /// Whether `PRESS=0` stands anywhere on it. No parse is needed, so this holds for any shell.
    pub fn switches_off(&self) -> bool {
        whole_words(self.text, "PRESS").any(|at| {
            let value = self.text[at + "PRESS".len()..].trim_start().strip_prefix('=').unwrap_or_default();
            value
                .trim_start_matches([' ', '"', '\''])
                .split(|it| !is_word_part(it))
                .next()
                .is_some_and(is_off)
        })
    }
}
