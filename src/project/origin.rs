//! The files that a saved result may hold lines of, going by its command line and by its text.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::index::DEPENDENCY_FOLDERS;
use crate::shell::{self, Paths, Program, Role};
use crate::store::{self, canonical};
use crate::syntax::MAX_SOURCE_BYTES;
use crate::util::text::{self, fits_any, leading_number};

/// A shorter line may be in two files by chance.
const MIN_TELLING_LINE_BYTES: usize = 12;
const MAX_PATH_BYTES: usize = 300;
/// What stands before a file's name, above lines that `head`, a diff or a Python traceback prints.
const HEADINGS: [&str; 5] = ["==> ", "+++ ", "--- ", "Diff in ", "  File \""];
const DIFF_SIDES: [&str; 4] = ["a/", "b/", "i/", "w/"];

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
        let entered = programs.iter().map(|program| canonical(&folder.join(&program.folder)));
        origin.folders.extend(entered.filter(|folder| folder.is_dir()));
        origin.has_answer = programs.iter().any(|program| program.role == Role::Own);
        for program in &programs {
            origin.add_files_of(program, line, root);
        }
        origin
    }

    fn add_files_of(&mut self, program: &Program, line: &str, root: &Path) {
        let inputs = program.inputs.iter().map(String::as_str);
        let is_recall = program.role == Role::Recall;
        let Some(operands) = program.read_files().or_else(|| is_recall.then(|| program.operands().collect()))
        else {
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
            if let Some((_, path)) = operand.split_once(':').filter(|_| program.name == "git") {
                self.printed.insert(root.join(path));
            }
        }
        let existing = self.existing(operands.iter().copied());
        // Its files then come from a variable, from `xargs` or from inline code.
        let is_open = existing.is_empty() || operands.iter().any(|word| word.contains(['$', '{']));
        if matches!(program.printed_paths(), Some(Paths::Never)) {
            let given = existing.iter().filter(|path| path.is_dir());
            self.swept.extend(given.chain(self.folders.iter().filter(|_| is_open)).cloned());
        }
        self.printed.extend(existing);
        if is_open && program.role == Role::Printer {
            self.printed.extend(self.existing(words(line)));
            // git heads what it prints with each file's name.
            self.swept.extend(self.folders.iter().filter(|_| program.name != "git").cloned());
        }
    }

    fn existing<'a>(&self, words: impl Iterator<Item = &'a str>) -> BTreeSet<PathBuf> {
        words.flat_map(|word| self.folders.iter().flat_map(move |folder| expanded(folder, word))).collect()
    }

    /// The files that a text names as the source of its lines.
    pub fn quoted_in(&self, text: &str, root: &Path) -> BTreeSet<PathBuf> {
        let (mut certain, mut possible) = (BTreeSet::new(), BTreeSet::new());
        let mut lines = text.lines().peekable();
        while let Some(line) = lines.next() {
            certain.extend(path_in_heading(line));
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

/// At most so many of a folder's files, and then as many again with those that git ignores, which may be vast.
pub fn files_below(folder: &Path, most: usize) -> impl Iterator<Item = PathBuf> {
    [true, false].into_iter().flat_map(move |skips_ignored| {
        let mut walk = ignore::WalkBuilder::new(folder);
        walk.standard_filters(skips_ignored).hidden(false);
        walk.filter_entry(|it| {
            it.file_name() != ".git" && !DEPENDENCY_FOLDERS.iter().any(|name| it.file_name() == *name)
        });
        let files = walk.build().flatten().filter(|it| it.file_type().is_some_and(|kind| kind.is_file()));
        files.take(most).map(ignore::DirEntry::into_path)
    })
}

/// The words of a command line, or of inline code, that could be paths.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|it: char| it.is_whitespace() || "\"'`<>|;&(){},=:@".contains(it));
    words.filter(|word| word.len() < MAX_PATH_BYTES && word.contains(char::is_alphanumeric))
}

/// The existing paths that a word stands for, which may have `*` and `?` in it.
fn expanded(folder: &Path, word: &str) -> Vec<PathBuf> {
    let mut paths = vec![folder.to_owned()];
    for part in Path::new(word).components() {
        let pattern = part.as_os_str().to_string_lossy();
        if pattern.contains(['*', '?']) {
            paths = paths.iter().flat_map(|folder| store::entries(folder)).collect();
            paths.retain(|path| fits_any([&pattern], text::file_name(&path.to_string_lossy())));
        } else {
            paths.iter_mut().for_each(|path| path.push(part));
        }
    }
    paths.retain(|path| path.exists());
    paths
}

/// `12:text`, or `12-text` for a line of context.
fn is_numbered(line: &str) -> bool {
    leading_number(line).is_some_and(|(_, rest)| rest.starts_with([':', '-']))
}

fn path_in_heading(line: &str) -> Option<&str> {
    let rest = HEADINGS.iter().find_map(|heading| line.strip_prefix(heading))?;
    let path = rest.trim_start_matches('"').split(['\t', ':', '"']).next()?.trim_end_matches(" <==");
    let path = DIFF_SIDES.iter().find_map(|side| path.strip_prefix(side)).unwrap_or(path);
    (path.len() < MAX_PATH_BYTES && path.contains(['.', '/'])).then_some(path)
}
