//! Everything that press keeps on disk, outside any project.
//!
//! Only the owner can enter its folders, and text is redacted on its way in. `docs/store.md`
//! describes the format.

mod cap;
pub mod context;
mod disk;
pub mod log;
pub mod redact;
pub mod stash;

use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};
use std::{fs, io};

use anyhow::{Context as _, Result, bail};
use etcetera::BaseStrategy;

use crate::util::variables::Variables;
use disk::{TEMPORARY_PREFIX, remove_if_there, remove_older};
pub use disk::{
    added_field, append_record, appender, canonical, create_folder, entries, is_older, locked, locked_now,
    overwrite, read_checked, records, replace, replace_checked,
};

const FORMAT: u32 = 1;
const DEFAULT_CAP_MB: u64 = 256;
const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const WEEK: Duration = DAY.saturating_mul(7);
/// The folders that press makes in the store.
const PARTS: [&str; 5] = ["stash", "projects", "guard", "contexts", "receipts"];

#[derive(Clone)]
pub struct Store {
    pub folder: PathBuf,
    cap_bytes: u64,
}

/// A project, and its part of the store.
#[derive(Clone)]
pub struct ProjectStore {
    pub root: PathBuf,
    pub folder: PathBuf,
}

impl Store {
    pub fn of(variables: &Variables) -> Result<Self> {
        let folder = match variables.get("PRESS_STORE_DIR").filter(|folder| !folder.is_empty()) {
            Some(folder) if Path::new(&folder).is_absolute() => folder.into(),
            // It would follow the agent from folder to folder, inside the project.
            Some(folder) => bail!("PRESS_STORE_DIR must be an absolute path, not {folder:?}"),
            None => match variables.overrides.get("XDG_CACHE_HOME").map(Path::new) {
                Some(cache) if cache.is_absolute() => cache.join("press"),
                _ => etcetera::choose_base_strategy()?.cache_dir().join("press"),
            },
        };
        let cap_bytes =
            variables.number("PRESS_STORE_MAX_MB")?.unwrap_or(DEFAULT_CAP_MB).saturating_mul(1 << 20);
        let store = Self { folder, cap_bytes };
        let format = fs::read_to_string(store.folder.join("format"))
            .ok()
            .and_then(|text| text.trim().parse::<u32>().ok());
        if let Some(format) = format.filter(|format| *format > FORMAT) {
            bail!(
                "the store at {} has format {format}, from a newer press. Upgrade press",
                store.folder.display()
            );
        }
        Ok(store)
    }

    pub fn scratch(folder: PathBuf) -> Self {
        Self { folder, cap_bytes: DEFAULT_CAP_MB << 20 }
    }

    /// Call this before writing.
    pub fn create(&self) -> Result<()> {
        if self.folder.join("format").exists() {
            return Ok(());
        }
        let create = || {
            create_folder(&self.folder)?;
            #[cfg(unix)]
            if fs::read_dir(&self.folder)?.next().is_none() {
                fs::set_permissions(&self.folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
            }
            replace(&self.folder.join("format"), format!("{FORMAT}\n").as_bytes())
        };
        create().with_context(|| {
            format!(
                "cannot write the store at {}. Set PRESS_STORE_DIR to a writable folder",
                self.folder.display()
            )
        })
    }

    pub fn project(&self, root: PathBuf) -> ProjectStore {
        ProjectStore { folder: self.folder.join("projects").join(key(&root)), root }
    }

    pub fn projects(&self) -> Vec<ProjectStore> {
        let project = |folder: PathBuf| {
            Some(ProjectStore { root: fs::read_to_string(folder.join("root")).ok()?.into(), folder })
        };
        self.own_entries("projects").into_iter().filter_map(project).collect()
    }

    /// Where the lines hidden in a file are recorded today. With a record for each day, none grows without end.
    pub fn guard_record(&self, file: &Path) -> PathBuf {
        let today = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() / DAY.as_secs();
        self.folder.join("guard").join(format!("{}{today:06x}", key(file)))
    }

    /// Those of the last week, and any from before the clock was set back.
    pub fn guard_records(&self, file: &Path) -> Vec<PathBuf> {
        let key = key(file);
        let mut records = entries(&self.folder.join("guard"));
        records
            .retain(|record| record.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&key)));
        records.retain(|record| !is_older(record, WEEK));
        records
    }

    pub fn has_guard_records(&self) -> bool {
        fs::read_dir(self.folder.join("guard")).is_ok_and(|mut records| records.next().is_some())
    }

    /// Where `press init` notes what it added to a settings file.
    pub fn receipt(&self, settings: &Path) -> PathBuf {
        self.folder.join("receipts").join(key(settings))
    }

    /// Removes what has lapsed. What cannot be removed waits for the next time.
    pub fn prune(&self) {
        for part in ["guard", "contexts"] {
            remove_older(&self.own_entries(part), WEEK);
        }
        for project in self.projects() {
            remove_older(&entries(&project.folder.join("log")), log::KEPT_FOR);
            remove_older(&entries(&project.packages_folder()), WEEK);
            // A build may be about to read any of them.
            let shelved = [entries(&project.shelf_folder()), vec![project.journal_file()]].concat();
            if shelved.iter().any(|it| is_older(it, WEEK))
                && let Ok(_no_build) = locked_now(&project.build_lock())
            {
                remove_older(&shelved, WEEK);
            }
            // A root that was stored redacted, or is not UTF-8, cannot be looked for.
            if project.folder.ends_with(key(&project.root)) && !project.root.exists() {
                let has_log = !entries(&project.folder.join("log")).is_empty();
                let _ = fs::remove_dir_all(project.shelf_folder());
                let _ = fs::remove_file(project.journal_file());
                let _ = fs::remove_dir_all(if has_log { project.index_folder() } else { project.folder });
            }
        }
    }

    /// `PRESS_STORE_DIR` may name a folder that holds other things, which press must never remove.
    fn own_entries(&self, part: &str) -> Vec<PathBuf> {
        let is_own = |name: &str| {
            let stem = name
                .split_once('.')
                .filter(|(_, kind)| context::KINDS.contains(kind))
                .map_or(name, |it| it.0);
            stash::is_id(stem) || cap::RECORDS.contains(&name) || name.starts_with(TEMPORARY_PREFIX)
        };
        let mut paths = entries(&self.folder.join(part));
        paths.retain(|path| path.file_name().and_then(|name| name.to_str()).is_some_and(is_own));
        paths
    }

    /// Whether there was a store.
    pub fn purge(&self) -> Result<bool> {
        if !self.folder.join("format").is_file() {
            return Ok(false);
        }
        let own = PARTS.iter().flat_map(|part| self.own_entries(part)).chain([self.folder.join("format")]);
        for path in &own.collect::<Vec<_>>() {
            let removed = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
            removed.with_context(|| format!("cannot remove {}", path.display()))?;
        }
        for emptied in PARTS.map(|part| self.folder.join(part)).iter().chain([&self.folder]) {
            let _ = fs::remove_dir(emptied);
        }
        Ok(true)
    }
}

impl ProjectStore {
    /// The nearest ancestor that holds `.git`, else the agent's project folder, else `folder`.
    pub fn root_of(folder: &Path, agent_project: Option<PathBuf>) -> PathBuf {
        let folder = canonical(folder);
        // A repository of dotfiles does not make everything in the home folder one project.
        let is_home = |folder: &&Path| etcetera::home_dir().is_ok_and(|home| canonical(&home) == *folder);
        let mut holders = folder.ancestors().filter(|ancestor| ancestor.join(".git").exists());
        // Codex's sandbox puts an empty one in the working directory, to keep commands from making it.
        let is_real =
            |folder: &&Path| !fs::read_dir(folder.join(".git")).is_ok_and(|mut it| it.next().is_none());
        let real = holders.clone().find(is_real).filter(|it| !is_home(it));
        let repository = real.or_else(|| holders.next().filter(|it| !is_home(it)));
        repository.map(Path::to_owned).or(agent_project.as_deref().map(canonical)).unwrap_or(folder)
    }

    /// The store that this is a part of.
    pub fn store_folder(&self) -> &Path {
        self.folder.ancestors().nth(2).unwrap_or(&self.folder)
    }

    pub fn index_folder(&self) -> PathBuf {
        self.folder.join("index")
    }

    /// Whoever has locked this file may write the index, the shelf and the journal.
    pub fn build_lock(&self) -> PathBuf {
        self.folder.join("build.lock")
    }

    /// Has what was parsed of the versions of files that are not in the index.
    pub fn shelf_folder(&self) -> PathBuf {
        self.folder.join("parsed")
    }

    /// Has what a build that has not ended has parsed so far.
    pub fn journal_file(&self) -> PathBuf {
        self.folder.join("build.journal")
    }

    /// Has what was parsed of the project's dependencies. It goes with the index.
    pub fn packages_folder(&self) -> PathBuf {
        self.index_folder().join("packages")
    }

    pub fn create(&self) -> io::Result<()> {
        replace(&self.folder.join("root"), redact::redact(&self.root.to_string_lossy()).as_bytes())
    }

    /// With `/` on every system. A path outside the project stays absolute.
    pub fn relative(&self, path: &Path) -> String {
        path.strip_prefix(&self.root)
            .unwrap_or(path)
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/")
    }
}

/// Whether a path is one of press's own in the store at `folder`, which may hold other things too.
pub fn is_own_path(folder: &Path, path: &Path) -> bool {
    let mut own = PARTS.iter().chain(&["format"]);
    path.strip_prefix(folder).is_ok_and(|inside| own.any(|part| inside.starts_with(part)))
}

fn key(path: &Path) -> String {
    blake3::hash(path.as_os_str().as_encoded_bytes()).to_hex()[..24].to_owned()
}
