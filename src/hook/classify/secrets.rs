//! Whether a result may hold lines of a file that exists to hold secrets.

use super::CommandLine;
use crate::lang::files::holds_secrets;
use crate::shell::Program;
use crate::util::text::{fits_any, is_word_part};

/// The file that a glob for hidden files is likeliest to take in.
const HIDDEN_SECRETS: &str = ".env";

/// The words of a command line, or of inline code, that name such a file.
fn secrets_named(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|it: char| it.is_whitespace() || "\"'<>|;&(){},=:".contains(it));
    words.filter(|word| {
        holds_secrets(word.trim_end_matches('*'))
            || (word.starts_with('.') && fits_any([word], HIDDEN_SECRETS))
    })
}

/// By the command line. `source .env` and `docker run --env-file .env` use such a file, but print something else.
pub fn are_printed_by(command: &CommandLine<'_>) -> bool {
    let named: Vec<&str> = secrets_named(command.text).collect();
    if named.is_empty() {
        return false;
    }
    let Some(programs) = command.programs() else { return true };
    // A name that is no program's argument may reach one through a variable, `find` or `xargs`.
    let is_argument =
        |name: &&str| programs.iter().flat_map(|it| &it.arguments).any(|word| word.contains(name));
    let is_passed_on = !named.iter().all(is_argument);
    let names_one = |word: &str| secrets_named(word).next().is_some();
    let prints_one = |program: &Program| {
        let is_open = |files: &[&str]| files.is_empty() || files.iter().any(|word| word.contains(['$', '{']));
        let reads_one =
            |files: Vec<&str>| files.iter().any(|word| names_one(word)) || (is_passed_on && is_open(&files));
        program.inputs.iter().any(|word| names_one(word)) || program.read_files().is_some_and(reads_one)
    };
    programs.iter().any(prints_one)
}

/// By the output: a search's hit in such a file, a diff of one, or its name above a setting.
pub fn are_shown_in(output: &str) -> bool {
    let mut lines = output.lines().peekable();
    // A search repeats each path many times.
    let mut last_path = "";
    while let Some(line) = lines.next() {
        let heading = line.strip_prefix("==> ").or(line.strip_prefix("+++ ")).or(line.strip_prefix("--- "));
        let path = match (heading, line.split(' ').next().and_then(|word| word.split_once(':'))) {
            (Some(rest), _) => rest.split([' ', '\t']).next().unwrap_or(rest),
            (None, Some((path, rest))) if !rest.is_empty() => path,
            _ if lines.peek().is_some_and(|next| is_setting(next)) => line,
            _ => continue,
        };
        if path != last_path && holds_secrets(path) {
            return true;
        }
        last_path = path;
    }
    false
}

/// `NAME=value`, perhaps behind its line number.
fn is_setting(line: &str) -> bool {
    line.trim_start_matches(|it: char| is_word_part(it) || it == ':').starts_with('=')
}
