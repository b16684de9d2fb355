//! Each query's answers, from the command line. An answer is a snapshot, so that it is reviewed whole.

mod bounds;
mod calls;
mod dependencies;
mod encodings;
mod explore;
mod find;
mod frames;
mod git_grep;
mod half_written;
mod impact;
mod impact_in_applications;
mod impact_in_git;
mod languages;
mod map;
mod misfits;
mod other_files;
mod routes;
mod sections;
mod source;
mod source_limit;
mod statements;
mod uses;
mod verbatim;
mod whole_words;

use crate::sandbox::Sandbox;

/// Two functions that call each other, a method with the name of one, a caller, and tests.
fn parser_project() -> Sandbox {
    let core = r#"def parse_header(raw):
    """Splits a cookie."""
    return parse(raw)

def parse(raw):
    return parse_header(raw)

class HeaderParser:
    def parse(self): ...
"#;
    let app = "\
from core import parse_header
def main():
    parse_header(1)
    parse_header(2)
def unused(): ...
";
    let tests = "\
def fake(): ...
def test_a(): fake()
def test_b(): fake()
";
    Sandbox::with(&[("core.py", core), ("app.py", app), ("tests/test_a.py", tests)])
}

/// All that a command prints, whether it succeeds or not. Its status is there if it is not 0.
pub fn printed(sandbox: &Sandbox, arguments: &[&str]) -> String {
    let output = sandbox.output(arguments);
    let mut text = String::from_utf8(output.stdout).unwrap();
    if !output.stderr.is_empty() {
        text += &format!("--- stderr\n{}", String::from_utf8(output.stderr).unwrap());
    }
    if !output.status.success() {
        text += &format!("--- status {}\n", output.status.code().unwrap());
    }
    text
}

/// Each definition of a file with its lines, and then the lines that `source` says are not valid.
fn bounds(path: &str, text: &str) -> String {
    let sandbox = Sandbox::with(&[(path, text)]);
    let entry = |row: &serde_json::Value| {
        format!("{} {}-{}", row["qualified_name"].as_str().unwrap(), row["start_line"], row["end_line"])
    };
    let definitions: Vec<String> = sandbox.rows(&["outline", "--json", path]).iter().map(entry).collect();
    let answer = sandbox.press(&["source", &format!("{path}:1-")]);
    let error = answer.split_once("syntax error at line ").and_then(|(_, rest)| rest.split_once(", or"));
    definitions.join(", ") + &error.map_or(String::new(), |(lines, _)| format!("; error at {lines}"))
}

/// The two ends of an answer that is too long to review whole.
fn ends(text: &str, first: usize, last: usize) -> String {
    let lines: Vec<&str> = text.lines().collect();
    let between = format!("({} more lines)", lines.len() - first - last);
    [&lines[..first], &[between.as_str()], &lines[lines.len() - last..]].concat().join("\n")
}
