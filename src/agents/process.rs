//! The agent's own process. Its command line and working directory hold settings that no file has.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

use crate::store::canonical;

const MAX_ANCESTORS: usize = 32;
/// An agent may be a script that one of these runs.
const INTERPRETERS: [&str; 2] = ["node", "bun"];

pub struct Process {
    pub id: u32,
    /// When it started, which tells it from an earlier process with the same id.
    pub started: u64,
    pub folder: Option<PathBuf>,
    /// Its command line. The program comes first.
    words: Vec<String>,
    parent: Option<u32>,
}

impl Process {
    /// `None` if it has ended, or cannot be seen from here.
    pub fn with_id(id: u32) -> Option<Self> {
        Self::in_system(&mut System::new().ok()?, id)
    }

    /// The nearest process above this one that runs an agent's program.
    pub fn ancestor(program: &str) -> Option<Self> {
        let mut system = System::new().ok()?;
        let mut id = std::process::id();
        for _ in 0..MAX_ANCESTORS {
            let process = Self::in_system(&mut system, id)?;
            if process.runs(program) {
                return Some(process);
            }
            id = process.parent?;
        }
        None
    }

    fn in_system(system: &mut System, id: u32) -> Option<Self> {
        let wanted = ProcessRefreshKind::nothing().without_tasks();
        let wanted = wanted.with_cmd(UpdateKind::Always).with_cwd(UpdateKind::Always);
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[Pid::from_u32(id)]), false, wanted);
        let process = system.process(Pid::from_u32(id))?;
        if process.cmd().is_empty() {
            return None;
        }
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
        let is_interpreter = |path: &Path| INTERPRETERS.iter().any(|name| has_stem(path, name));
        let mut paths = self.words.iter().filter(|word| !word.starts_with('-')).map(Path::new);
        let Some(path) = paths.find(|path| !is_interpreter(path)) else { return false };
        // The name may be only in a folder, as in `claude-code/cli.js` and `claude/versions/2.1.358`.
        let folders = ["-code/", "-cli/", "/versions/"].map(|end| format!("/{program}{end}"));
        let written = path.to_string_lossy().replace('\\', "/");
        has_stem(path, program) || folders.iter().any(|folder| written.contains(folder))
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        !self.words_after(&[flag]).is_empty()
    }

    /// The word after each of these flags, or after its `=`.
    pub fn values(&self, flags: &[&str]) -> Vec<&str> {
        self.words_after(flags).into_iter().filter_map(|list| list.first().copied()).collect()
    }

    /// Every word after each of these flags, up to the next flag.
    pub fn all_values(&self, flags: &[&str]) -> Vec<&str> {
        self.words_after(flags).concat()
    }

    /// A list for each time that one of the flags is given.
    fn words_after(&self, flags: &[&str]) -> Vec<Vec<&str>> {
        let words: Vec<&str> = self.words.iter().map(String::as_str).take_while(|it| *it != "--").collect();
        let mut lists = Vec::new();
        for (index, word) in words.iter().enumerate() {
            if flags.contains(word) {
                let following = words[index + 1..].iter().copied();
                lists.push(following.take_while(|it| !it.starts_with('-')).collect());
            } else if let Some((flag, value)) = word.split_once('=')
                && flags.contains(&flag)
            {
                lists.push(vec![value]);
            }
        }
        lists
    }
}
