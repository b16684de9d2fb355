//! Reads the cases in `fixtures/resolve/`, whose README has the format.

use std::fs;

use anyhow::{Context as _, Result, bail, ensure};

use crate::sandbox::{Sandbox, files_in, fixture};

const FENCE: &str = "```";

/// A small project that shows one behaviour.
#[derive(Debug)]
pub struct Case {
    /// The language and the heading: `python: A parameter hides an import`.
    pub name: String,
    pub files: Vec<File>,
}

#[derive(Debug)]
pub struct File {
    pub path: String,
    pub lines: Vec<Line>,
}

#[derive(Debug)]
pub struct Line {
    pub text: String,
    /// Its number in the Markdown file.
    pub number: usize,
    pub expectation: Option<Expectation>,
}

/// A comment such as `# => Cart.total, rates.py:convert`, `# in checkout => total` or `# => nothing`.
#[derive(Debug)]
pub struct Expectation {
    pub caller: Option<String>,
    pub targets: Vec<String>,
}

impl Case {
    pub fn sandbox(&self) -> Sandbox {
        let sandbox = Sandbox::new();
        for file in &self.files {
            sandbox.write(&file.path, file.text());
        }
        sandbox
    }

    fn has_expectation(&self) -> bool {
        self.files.iter().flat_map(|file| &file.lines).any(|line| line.expectation.is_some())
    }
}

impl File {
    pub fn text(&self) -> String {
        self.lines.iter().map(|line| format!("{}\n", line.text)).collect()
    }
}

/// The name of each language that has a file of cases.
pub fn languages() -> Vec<String> {
    let paths = files_in(&fixture("resolve"));
    let stems = paths.iter().map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned());
    stems.filter(|stem| stem != "README").collect()
}

pub fn cases_of(language: &str) -> Vec<Case> {
    let markdown = fs::read_to_string(fixture(&format!("resolve/{language}.md"))).unwrap();
    parse(language, &markdown).unwrap_or_else(|error| panic!("fixtures/resolve/{language}.md: {error:#}"))
}

pub fn parse(language: &str, markdown: &str) -> Result<Vec<Case>> {
    let mut cases: Vec<Case> = Vec::new();
    let mut lines = (1..).zip(markdown.lines());
    while let Some((number, line)) = lines.next() {
        if let Some(heading) = line.strip_prefix("## ") {
            let name = format!("{language}: {heading}");
            ensure!(cases.iter().all(|case| case.name != name), "line {number}: another case has this name");
            cases.push(Case { name, files: Vec::new() });
        } else if let Some(label) = line.strip_prefix(FENCE) {
            let case = cases.last_mut().with_context(|| format!("line {number}: a file before any case"))?;
            let file = parse_file(label, &mut lines).with_context(|| format!("the file at line {number}"))?;
            let is_repeated = case.files.iter().any(|other| other.path == file.path);
            ensure!(!is_repeated, "line {number}: the case already has {}", file.path);
            case.files.push(file);
        }
    }
    ensure!(!cases.is_empty(), "there is no case");
    if let Some(case) = cases.iter().find(|case| !case.has_expectation()) {
        bail!("`{}` expects nothing. Mark a call with `=> TARGET` or `=> nothing`", case.name);
    }
    Ok(cases)
}

/// Takes the lines up to the closing fence. `label` is what follows the opening one.
fn parse_file<'a>(label: &str, rest: &mut impl Iterator<Item = (usize, &'a str)>) -> Result<File> {
    let [_syntax, path] = label.split_whitespace().collect::<Vec<_>>()[..] else {
        bail!("its fence needs a language and a path, as in {FENCE}python shop/cart.py");
    };
    let is_inside = path.split('/').all(|part| !part.is_empty() && part != "..");
    ensure!(is_inside, "{path} is not inside the project");
    let mut lines = Vec::new();
    for (number, text) in rest {
        if text == FENCE {
            return Ok(File { path: path.to_owned(), lines });
        }
        if text.starts_with(FENCE) {
            break;
        }
        let expectation = parse_expectation(text).with_context(|| format!("line {number}"))?;
        lines.push(Line { text: text.to_owned(), number, expectation });
    }
    bail!("its fence is not closed");
}

fn parse_expectation(line: &str) -> Result<Option<Expectation>> {
    let comment = line.rsplit_once("// ").or_else(|| line.rsplit_once("# "));
    let Some((before, after)) = comment.and_then(|(_, comment)| comment.split_once("=>")) else {
        return Ok(None);
    };
    let caller = match before.split_whitespace().collect::<Vec<_>>()[..] {
        [] => None,
        ["in", caller] => Some(caller.to_owned()),
        _ => bail!("only `in CALLER` may come before `=>`"),
    };
    let mut targets: Vec<String> = after.split(',').map(|target| target.trim().to_owned()).collect();
    let are_names = targets.iter().all(|target| !target.is_empty() && !target.contains(' '));
    ensure!(are_names, "after `=>` comes `nothing`, or targets with commas between them");
    if targets == ["nothing"] {
        ensure!(caller.is_none(), "a call that reaches nothing has no caller to check");
        targets.clear();
    }
    Ok(Some(Expectation { caller, targets }))
}
