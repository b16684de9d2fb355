//! The client's own process, whose command line and working directory hold settings that no file has.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

use crate::store::canonical;

const MAX_ANCESTORS: usize = 32;
/// A client may be a script that one of these runs.
const INTERPRETERS: [&str; 2] = ["node", "bun"];

pub struct Process {
    pub id: u32,
    /// Tells it from an earlier one with that id.
    pub started: u64,
    pub folder: Option<PathBuf>,
    /// The program comes first.
    words: Vec<String>,
    parent: Option<u32>,
}

impl Process {
    /// `None` if it has ended, or cannot be seen from here.
    pub fn with_id(id: u32) -> Option<Self> {
        Self::in_system(&mut System::new().ok()?, id)
    }

    /// The nearest one above this process that runs a client's program.
    pub fn ancestor(program: &str) -> Option<Self> {
        let mut system = System::new().ok()?;
        let own = Self::in_system(&mut system, std::process::id());
        let line = std::iter::successors(own, |child| Self::in_system(&mut system, child.parent?));
        line.take(MAX_ANCESTORS).find(|process| process.runs(program))
    }

    fn in_system(system: &mut System, id: u32) -> Option<Self> {
        let wanted = ProcessRefreshKind::nothing().without_tasks();
        let wanted = wanted.with_cmd(UpdateKind::Always).with_cwd(UpdateKind::Always);
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[Pid::from_u32(id)]), false, wanted);
        let process = system.process(Pid::from_u32(id)).filter(|it| !it.cmd().is_empty())?;
        Some(Self {
            id,
            started: process.start_time(),
            folder: process.cwd().map(canonical),
            words: process.cmd().iter().map(|word| word.to_string_lossy().into_owned()).collect(),
            parent: process.parent().map(Pid::as_u32),
        })
    }

    fn runs(&self, program: &str) -> bool {
        let has_stem = |path: &Path, name: &str| path.file_stem() == Some(OsStr::new(name));
        let mut paths = self.words.iter().filter(|word| !word.starts_with('-')).map(Path::new);
        let Some(path) = paths.find(|path| !INTERPRETERS.iter().any(|name| has_stem(path, name))) else {
            return false;
        };
        // As in `claude-code/cli.js` and `claude/versions/2.1.358`.
        let folders = ["-code/", "-cli/", "/versions/"].map(|end| format!("/{program}{end}"));
        let written = path.to_string_lossy().replace('\\', "/");
        has_stem(path, program) || folders.iter().any(|folder| written.contains(folder))
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        !self.lists(&[flag]).is_empty()
    }

    /// The word after each of these flags, or after its `=`.
    pub fn values(&self, flags: &[&str]) -> Vec<&str> {
        self.lists(flags).into_iter().filter_map(|list| list.first().copied()).collect()
    }

    /// The same, for flags that take every word up to the next flag.
    pub fn all_values(&self, flags: &[&str]) -> Vec<&str> {
        self.lists(flags).concat()
    }

    fn lists(&self, flags: &[&str]) -> Vec<Vec<&str>> {
        let words: Vec<&str> = self.words.iter().map(String::as_str).take_while(|it| *it != "--").collect();
        let mut lists = Vec::new();
        for (index, word) in words.iter().enumerate() {
            if flags.contains(word) {
                lists
                    .push(words[index + 1..].iter().copied().take_while(|it| !it.starts_with('-')).collect());
            } else if let Some((_, value)) = word.split_once('=').filter(|(flag, _)| flags.contains(flag)) {
                lists.push(vec![value]);
            }
        }
        lists
    }
}
