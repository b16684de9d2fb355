//! A command line as the programs whose output reaches the agent. Nothing here runs or reads anything.

mod arguments;
mod json;
mod known;
mod parse;
mod role;
mod search;
mod wrappers;

use std::path::{Path, PathBuf};

use crate::util::text;
use arguments::is_flag;
pub use json::writes_json;
use known::PROGRAMS;
pub use search::Paths;

const MAX_NESTED_SHELLS: usize = 4;

/// The program at the head of a pipeline, behind its wrappers.
#[derive(Clone, Debug)]
pub struct Program {
    pub name: String,
    pub arguments: Vec<String>,
    pub role: Role,
    /// Where it runs, from where the line started.
    pub folder: PathBuf,
    /// Its output goes through a later stage.
    pub is_piped: bool,
    /// A wrapper may end it early.
    pub has_time_limit: bool,
    /// A later stage may drop or change its lines.
    pub filtered: bool,
    /// A later stage passes on only this many of its last lines.
    pub tail: Option<usize>,
    /// The files that `<` gives it.
    pub inputs: Vec<String>,
    /// A wrapper such as `xargs` turns its input into its arguments.
    takes_operands: bool,
    /// `NAME=value`, set on the line for this program.
    variables: Vec<String>,
    /// Named by its path, or by a file name with an extension.
    is_script: bool,
    /// Its name as the line has it.
    written: String,
    /// A later stage may turn its JSON into another text.
    is_reshaped: bool,
}

/// What sort of thing a program prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Prints a file or a diff.
    Printer,
    Search,
    /// A search that prints counts or parts of lines.
    Fragments,
    Listing,
    /// press itself, printing stashed text.
    Recall,
    /// press itself, printing anything else but a build's log.
    Own,
    /// Prints nothing, or only what it is given, as `echo` does.
    Quiet,
    Other,
}

/// `None` for a line that does not parse.
pub fn programs(line: &str) -> Option<Vec<Program>> {
    nested_programs(line, 0)
}

/// The program whose exit status is the line's, if every part of the line runs.
pub fn last_program(line: &str) -> Option<Program> {
    let pipelines = parse::pipelines(line, &PROGRAMS.changes_folder)?;
    Some(Program::unwrapped(pipelines.last()?.stages.last()?))
}

/// As a shell would take it for one word.
pub fn quoted(word: &str) -> String {
    let is_plain = !word.is_empty()
        && word.chars().all(|letter| letter.is_alphanumeric() || "-_./=:,@+".contains(letter));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r#"'"'"'"#)) }
}

fn nested_programs(line: &str, depth: usize) -> Option<Vec<Program>> {
    let mut programs = Vec::new();
    for pipeline in parse::pipelines(line, &PROGRAMS.changes_folder)? {
        if pipeline.redirected {
            continue;
        }
        let stages: Vec<_> = pipeline.stages.iter().map(|words| Program::unwrapped(words)).collect();
        // In `find . | xargs cat | head`, what is printed comes from `cat`.
        let head =
            stages.iter().rposition(|stage| stage.takes_operands || stage.reads_files_too()).unwrap_or(0);
        let program = &stages[head];
        let later = &stages[head + 1..];
        let filtered = later.iter().any(|stage| !stage.is_any(&PROGRAMS.passes));
        let tail = later.iter().find_map(Program::lines_of_tail);
        let is_reshaped = later.iter().any(|stage| !stage.keeps_json());
        let is_decoded = later.iter().any(|stage| stage.is_any(&PROGRAMS.decoders));
        let found = match program.script() {
            Some(script) if depth < MAX_NESTED_SHELLS => nested_programs(&script, depth + 1)?,
            Some(_) => return None,
            None if program.runs_inline_code()
                && PROGRAMS.file_readers.iter().any(|it| line.contains(it)) =>
            {
                vec![Program { role: Role::Printer, ..program.clone() }]
            }
            None => vec![program.clone()],
        };
        programs.extend(found.into_iter().map(|it| Program {
            folder: pipeline.folder.join(&it.folder),
            is_piped: !later.is_empty() || it.is_piped,
            role: if is_decoded && it.role == Role::Other { Role::Printer } else { it.role },
            filtered: filtered || it.filtered,
            is_reshaped: is_reshaped || it.is_reshaped,
            tail: tail.or(it.tail),
            has_time_limit: program.has_time_limit || it.has_time_limit,
            inputs: [&pipeline.inputs[..], &it.inputs].concat(),
            ..it
        }));
    }
    Some(programs)
}

/// The folders that the programs of a line may have run in. An agent may report the folder that the line ended in,
/// which after a `cd` is often below the one that it started in.
pub fn possible_folders(programs: &[Program], reported: &Path, root: &Path) -> Vec<PathBuf> {
    let above = reported.ancestors().skip(1).take_while(|folder| folder.starts_with(root));
    let starts = std::iter::once(reported).chain(above);
    starts.flat_map(|start| programs.iter().map(|program| start.join(&program.folder))).collect()
}

impl Program {
    /// The command line that it is given to run.
    fn script(&self) -> Option<String> {
        if self.name == "eval" {
            return Some(self.arguments.join(" "));
        }
        if !self.is_any(&PROGRAMS.shells) {
            return None;
        }
        self.arguments.iter().skip_while(|word| !is_flag(word, "-c")).nth(1).cloned()
    }

    fn runs_inline_code(&self) -> bool {
        PROGRAMS.inline_code.get(&self.name).is_some_and(|flags| self.has_flag(flags) || !self.has_operand())
    }

    /// After a pipe, as in `… | diff - expected.txt`.
    fn reads_files_too(&self) -> bool {
        (self.role == Role::Printer && self.arguments.iter().any(|word| word == "-"))
            || (self.is_any(&PROGRAMS.print_operands) && self.has_operand())
    }

    /// Whether this is a program followed by some words in that order, such as `"python -m pip"`.
    pub fn is(&self, command: &str) -> bool {
        let mut wanted = command.split(' ');
        if wanted.next() != Some(&self.name) {
            return false;
        }
        let mut given = self.arguments.iter();
        // A subcommand must come first: `git log --grep show` is not `git show`.
        if PROGRAMS.before_subcommand.contains_key(&self.name)
            && let Some(subcommand) = wanted.next()
            && given.next().is_none_or(|first| first != subcommand)
        {
            return false;
        }
        wanted.all(|word| given.any(|argument| argument == word))
    }

    pub fn is_any(&self, commands: &[String]) -> bool {
        commands.iter().any(|command| self.is(command))
    }

    /// Whether it is one of press's own queries.
    pub fn asks_index(&self) -> bool {
        self.is_any(&PROGRAMS.queries)
    }

    /// Whether it may run any tool, which only that tool's banner can tell.
    pub fn is_wrapper(&self) -> bool {
        self.is_script || self.is_any(&PROGRAMS.task_runners)
    }

    pub fn fetches(&self) -> bool {
        self.is_any(&PROGRAMS.fetchers)
    }

    /// A few words that stand for calls like this one: `git status`, `ls`.
    pub fn class(&self) -> String {
        let is_verb = |word: &&String| {
            word.starts_with(|c: char| c.is_ascii_lowercase())
                && word.chars().all(|c| text::is_word_part(c) || c == '-')
        };
        let has_verbs = self.role == Role::Other || self.name == "git";
        match self.arguments.first().filter(is_verb) {
            Some(verb) if has_verbs => format!("{} {verb}", self.name),
            _ => self.name.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn described(line: &str) -> String {
        let describe = |it: Program| {
            let folder = it.folder.to_string_lossy().trim_end_matches('/').to_owned();
            let folder = if folder.is_empty() { folder } else { format!(" in {folder}") };
            format!("{} {:?}{folder}{}", it.name, it.role, if it.filtered { " filtered" } else { "" })
        };
        programs(line)
            .unwrap()
            .into_iter()
            .filter(|it| it.role != Role::Quiet)
            .map(describe)
            .collect::<Vec<_>>()
            .join(", ")
    }

    #[test]
    fn wrappers_chains_and_pipes_are_seen_through() {
        for (line, expected) in [
            (
                "source v/bin/activate && A=1 timeout -k 5 60 env B=2 python3.12 -m pytest -q 2>&1 | tail -5",
                "pytest Other",
            ),
            ("sudo -u app uv run --with x pip3 install y | tee log", "pip Other"),
            ("npx -y jest@29 | grep FAIL", "jest Other filtered"),
            ("cd a && cd 'b c' && grep -rn x . | head", "grep Search in a/b c"),
            ("(cd a; rg x); git -C b grep y; rg z", "rg Search in a, git Search in b, rg Search"),
            ("find . -name '*.py' | xargs -n 5 grep -n x | sort", "grep Search filtered"),
            (r"find . -name '*.py' -exec cat {} \;", "cat Printer"),
            ("for f in $(ls); do echo $f; head -3 $f; done", "head Printer"),
            ("find . | while read f; do sed -n 1p $f; done", "find Listing, sed Printer"),
            ("grep -n x f.py && sed -n 1,80p f.py", "grep Search, sed Printer"),
            ("grep -rl x . ; grep -rc x .", "grep Listing, grep Fragments"),
            (
                "rg -L x; rg -tgo x; rg -ntc x; grep -L x .; grep -rnm1 -eloop .",
                "rg Search, rg Search, rg Search, grep Listing, grep Search",
            ),
            (
                "gzip -dc a.gz; tar -xOf a.tar a; tar -xvf a.tar; Get-Content a",
                "gzip Printer, tar Printer, tar Other, get-content Printer",
            ),
            ("cat a.json | jq .", "cat Printer filtered"),
            ("echo \"$(cat a)\"", "cat Printer"),
            ("cat a && make > log 2>&1", "cat Printer"),
            ("cat > t.py <<'EOF'\ncat x\nEOF\nsed -i s/a/b/ t.py; pytest", "pytest Other"),
            ("cat <<EOF > t.py && pytest\nx\nEOF", "pytest Other"),
            ("bash -lc 'cd x && cat y' | head", "cat Printer in x"),
            ("docker exec app sh -c 'cat /etc/a.json'", "docker Printer"),
            ("make | diff - expected", "diff Printer"),
            (r"find . -exec cat {} \; -exec echo \;", "cat Printer"),
            ("echo | cat a.json; tee < a.json; eval \"cat a\"", "cat Printer, tee Printer, cat Printer"),
            ("timeout --signal KILL 5 cat a; ls | xargs --max-args 1 cat", "cat Printer, cat Printer"),
            ("bash <<EOF\ncat a.json\nEOF", "bash Printer"),
            ("python3 - <<EOF\nprint(open('a').read())\nEOF", "python Printer"),
            ("node -e 'log(readFileSync(a))'; node app.js", "node Printer, node Other"),
            ("python -c 'print(1)'", "python Other"),
            (". env; test -d a; ./test", "test Other"),
            ("git -c color.ui=never grep -n diff; git log --grep show", "git Search, git Other"),
            ("grep -rn -e -o .; grep -rn -- -l .", "grep Search, grep Search"),
            ("git --no-pager log -3 -p; git log", "git Printer, git Other"),
            ("~/bin/press show 12345678 | head; press map", "press Recall, press Own"),
            ("press source build; press uses last; press build", "press Own, press Own, press Other"),
        ] {
            assert_eq!(described(line), expected, "{line}");
        }
    }

    #[test]
    fn a_line_that_does_not_parse_has_no_programs() {
        assert!(programs("grep 'x . | (").is_none());
    }

    #[test]
    fn a_pattern_is_not_a_flag_value_or_a_path() {
        assert_eq!(programs("grep -rn -A 3 total src").unwrap()[0].patterns(), ["total"]);
        assert_eq!(programs("git grep -e a -e b src").unwrap()[0].patterns(), ["a", "b"]);
    }
}
