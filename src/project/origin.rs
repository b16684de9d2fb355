//! The files that a saved result may hold lines of, going by its command line and by its text.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::paths::expand_glob;
use crate::shell::{self, Paths, Program, Role};
use crate::store::canonical;
use crate::syntax::MAX_SOURCE_BYTES;
use crate::util::diff::without_side;
use crate::util::text::{self, leading_number};

/// A shorter line may be in two files by chance.
const MIN_TELLING_LINE_BYTES: usize = 12;
const MAX_PATH_BYTES: usize = 300;
/// What stands before a file's name, above lines that `head`, a diff or a Python traceback prints.
const HEADINGS: [&str; 5] = ["==> ", "+++ ", "--- ", "Diff in ", "  File \""];

#[derive(Default)]
pub struct Origin {
    /// Where its programs ran.
    pub folders: BTreeSet<PathBuf>,
    /// The files and folders that it gives to programs which print them.
    pub printed: BTreeSet<PathBuf>,
    /// The files that it gives to other programs.
    pub named: BTreeSet<PathBuf>,
    /// Folders of which it may have printed any file, without its name.
    pub swept: BTreeSet<PathBuf>,
    /// One of press's queries ran, whose answer may name a file anywhere.
    has_answer: bool,
}

impl Origin {
    /// `folder` is where the line started or where it ended: agents differ in which they report.
    pub fn of_command(line: &str, folder: &Path, root: &Path) -> Self {
        let mut origin = Self { folders: [folder.to_owned()].into(), ..Self::default() };
        let Some(programs) = shell::programs(line) else {
            origin.has_answer = line.contains("press ");
            origin.printed = origin.existing(words(line));
            origin.swept = origin.folders.clone();
            return origin;
        };
        // Without a `cd`, the folder is certain.
        let top = if text::whole_words(line, "cd").next().is_some() { root } else { folder };
        let entered = shell::possible_folders(&programs, folder, top).into_iter().map(|it| canonical(&it));
        origin.folders.extend(entered.filter(|folder| folder.is_dir()));
        origin.has_answer = programs.iter().any(|program| program.role == Role::Own);
        for program in &programs {
            origin.add_files_of(program, line, root);
        }
        origin
    }

    fn add_files_of(&mut self, program: &Program, line: &str, root: &Path) {
        let inputs = program.inputs.iter().map(String::as_str);
        let operands = match program.role {
            Role::Recall => Some(program.operands().collect()),
            _ => program.read_files(),
        };
        let Some(operands) = operands else {
            let given = program.arguments.iter().flat_map(|word| words(word)).chain(inputs);
            let mut files = self.existing(given);
            files.retain(|file| file.is_file());
            self.named.extend(files);
            return;
        };
        let operands: Vec<&str> = operands.into_iter().chain(inputs).collect();
        for operand in &operands {
            // Also for a file that is gone by now.
            self.printed.extend(self.folders.iter().map(|folder| folder.join(operand)));
            // `git show REV:PATH`
            if program.name == "git"
                && let Some((_, path)) = operand.split_once(':')
            {
                self.printed.insert(root.join(path));
            }
        }
        let existing = self.existing(operands.iter().copied());
        // Its files then come from a variable, from `xargs` or from inline code.
        let is_open = existing.is_empty() || operands.iter().any(|word| word.contains(['$', '{']));
        if matches!(program.printed_paths(), Some(Paths::Never)) {
            self.swept.extend(existing.iter().filter(|path| path.is_dir()).cloned());
            if is_open {
                self.swept.extend(self.folders.iter().cloned());
            }
        }
        self.printed.extend(existing);
        if is_open && program.role == Role::Printer {
            self.printed.extend(self.existing(words(line)));
            // git heads what it prints with each file's name.
            if program.name != "git" {
                self.swept.extend(self.folders.iter().cloned());
            }
        }
    }

    fn existing<'a>(&self, words: impl Iterator<Item = &'a str>) -> BTreeSet<PathBuf> {
        words.flat_map(|word| self.folders.iter().flat_map(move |folder| expand_glob(folder, word))).collect()
    }

    /// The files that a text names as the source of its lines.
    pub fn quoted_in(&self, text: &str, root: &Path) -> BTreeSet<PathBuf> {
        // A certain path counts even if its file is gone. A possible one counts only if there is such a file.
        let mut certain = BTreeSet::new();
        let mut possible = BTreeSet::new();
        let mut lines = text.lines().peekable();
        while let Some(line) = lines.next() {
            if let Some(path) = path_in_heading(line) {
                certain.insert(path);
            }
            if self.has_answer {
                possible.extend(words(line));
            }
            if let Some((path, rest)) = line.split_once(':').filter(|(path, _)| path.len() < MAX_PATH_BYTES) {
                let paths =
                    if is_numbered(rest) && path.contains(['.', '/']) { &mut certain } else { &mut possible };
                paths.insert(path);
            }
            // Hits under their path.
            if line.len() < MAX_PATH_BYTES && lines.peek().is_some_and(|next| is_numbered(next)) {
                possible.insert(line);
            }
        }
        let starts = || self.folders.iter().map(PathBuf::as_path).chain([root]);
        let mut files = BTreeSet::new();
        for path in certain.union(&possible) {
            let found: Vec<PathBuf> = starts().map(|it| it.join(path)).filter(|it| it.is_file()).collect();
            if found.is_empty() && certain.contains(path) {
                files.extend(self.folders.iter().map(|folder| folder.join(path)));
            }
            files.extend(found);
        }
        files
    }
}

/// The longer lines of a result, less any number before them.
pub struct Lines<'a>(BTreeSet<&'a str>);

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Self {
        let unnumbered = |line: &'a str| leading_number(line)?.1.strip_prefix([':', '-', '\t']);
        let lines = text.lines().map(str::trim).flat_map(|line| [Some(line), unnumbered(line)]).flatten();
        Self(lines.map(str::trim).filter(|line| line.len() >= MIN_TELLING_LINE_BYTES).collect())
    }

    pub fn has_one_of(&self, file: &Path) -> bool {
        text::read(file, MAX_SOURCE_BYTES)
            .is_ok_and(|own| own.lines().any(|line| self.0.contains(line.trim())))
    }
}

/// The words of a command line, or of inline code, that could be paths.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|it: char| it.is_whitespace() || "\"'`<>|;&(){},=:@".contains(it));
    words.filter(|word| word.len() < MAX_PATH_BYTES && word.contains(char::is_alphanumeric))
}

/// `12:text`, or `12-text` for a line of context.
fn is_numbered(line: &str) -> bool {
    leading_number(line).is_some_and(|(_, rest)| rest.starts_with([':', '-']))
}

fn path_in_heading(line: &str) -> Option<&str> {
    let rest = HEADINGS.iter().find_map(|heading| line.strip_prefix(heading))?;
    let path = rest.trim_start_matches('"').split(['\t', ':', '"']).next()?.trim_end_matches(" <==");
    let path = without_side(path);
    (path.len() < MAX_PATH_BYTES && path.contains(['.', '/'])).then_some(path)
}
