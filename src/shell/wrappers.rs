//! Finds the program behind wrappers such as `env`, `sudo`, `timeout`, `xargs` and `find -exec`.

use std::path::PathBuf;

use super::arguments::is_flag;
use super::known::{PROGRAMS, Wrapper};
use super::{Program, Role};
use crate::util::text::file_name;

impl Program {
    /// The program that one stage of a pipeline runs.
    pub(super) fn unwrapped(stage: &[String]) -> Self {
        let mut words = stage;
        let mut takes_operands = false;
        let mut has_time_limit = false;
        while let Some((first, arguments)) = words.split_first() {
            let name = program_name(first);
            if let Some((wrapper, rest)) = wrapper_of(&name, arguments)
                && let Some(inner) = wrapped_command(wrapper, rest)
            {
                takes_operands |= wrapper.operands;
                has_time_limit |= wrapper.stops;
                words = inner;
            } else if let Some(flags) = PROGRAMS.runs_each.get(&name)
                && let Some(inner) = command_for_each(arguments, flags)
            {
                words = inner;
            } else {
                break;
            }
        }
        let written = words.first().cloned().unwrap_or_default();
        let name = program_name(&written);
        let before = stage.iter().take_while(|word| Some(*word) != words.first());
        let mut program = Self {
            arguments: words.get(1..).unwrap_or_default().to_vec(),
            role: Role::Other,
            folder: PathBuf::new(),
            is_piped: false,
            has_time_limit,
            takes_operands,
            filtered: false,
            tail: None,
            inputs: Vec::new(),
            variables: before.filter(|word| word.contains('=') && !word.starts_with('-')).cloned().collect(),
            is_script: name.trim_start_matches('.').contains('.')
                || (written.contains('/') && !written.contains("bin/")),
            is_reshaped: false,
            name,
            written,
        };
        program.skip_to_subcommand();
        program.role = program.find_role();
        program
    }

    /// Drops the flags before the subcommand, as in `git -C src --no-pager log`.
    fn skip_to_subcommand(&mut self) {
        let Some(with_values) = PROGRAMS.before_subcommand.get(&self.name) else { return };
        let mut words = std::mem::take(&mut self.arguments).into_iter().peekable();
        while let Some(flag) = words.next_if(|word| word.starts_with('-')) {
            if with_values.contains(&flag)
                && let Some(value) = words.next()
                && flag == "-C"
            {
                self.folder.push(value);
            }
        }
        self.arguments = words.collect();
    }
}

/// The wrapper, and the arguments after its name. That may be two words, as in `uv run`.
fn wrapper_of<'a>(name: &str, arguments: &'a [String]) -> Option<(&'static Wrapper, &'a [String])> {
    if let Some((second, rest)) = arguments.split_first()
        && let Some(wrapper) = PROGRAMS.wrappers.get(&format!("{name} {second}"))
    {
        return Some((wrapper, rest));
    }
    Some((PROGRAMS.wrappers.get(name)?, arguments))
}

/// The command among a wrapper's arguments.
fn wrapped_command<'a>(wrapper: &Wrapper, mut words: &'a [String]) -> Option<&'a [String]> {
    let mut operands_to_skip = wrapper.skip;
    loop {
        let word = words.first()?;
        if wrapper.unless.iter().any(|flag| is_flag(word, flag)) {
            return None;
        }
        let is_setting = word.starts_with('-') || word.contains('=');
        if !is_setting {
            if operands_to_skip == 0 {
                return Some(words);
            }
            operands_to_skip -= 1;
        }
        let length = if wrapper.values.contains(word) { 2 } else { 1 };
        words = words.get(length..)?;
    }
}

/// `.venv/bin/python3.12` is `python`, and `jest@29` is `jest`.
fn program_name(word: &str) -> String {
    let name = file_name(word).trim_end_matches(".exe");
    let name = name.split('@').next().unwrap_or(name);
    let unversioned = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    // PowerShell ignores case, and so do the file systems of macOS and Windows.
    if unversioned.is_empty() { name } else { unversioned }.to_lowercase()
}

/// Of the commands that `find` runs for each file, the one whose output needs the most care.
fn command_for_each<'a>(arguments: &'a [String], flags: &[String]) -> Option<&'a [String]> {
    let commands = arguments.split(|word| flags.contains(word)).skip(1);
    commands.max_by_key(|words| match Program::unwrapped(words).role {
        Role::Printer => 2,
        Role::Quiet => 0,
        _ => 1,
    })
}
