//! Saved results. The rules apply as they are now, whatever they were when a result was saved.

use std::cell::LazyCell;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Result, bail};

use super::origin::{Lines, Origin};
use super::paths::files_below;
use super::{Access, Barrier, Project};
use crate::store::log::{Entry, Outcome};
use crate::store::{ProjectStore, canonical};
use crate::util::hash::IdHash;

/// How far back a `press last` is taken to reach.
const LATEST_ROWS: usize = 10;
const MAX_FILES_SWEPT: usize = 20_000;

impl Project {
    /// The project's log, newest first.
    pub fn entries(&self) -> impl Iterator<Item = Entry> + use<> {
        self.stored.entries()
    }

    /// Adds to a result's row what a later recall must know of where it came from.
    pub fn sign(&self, row: &mut Entry) {
        row.session = self.viewer.session().as_deref().map(session_key);
        let folder = canonical(&self.folder);
        row.folder = (folder != self.stored.root).then(|| self.relative(&folder));
        if let Some(line) = row.command.as_deref().filter(|line| Entry::is_too_long(line)) {
            let printed = Origin::of_command(line, &folder, self.root()).printed;
            row.files = printed.iter().map(|file| self.relative(file)).collect();
        }
    }

    /// The text with this id, which may be from any project.
    pub fn recall(&self, id: &str) -> Result<String> {
        let text = self.store.recall(id)?;
        let row_in = |stored: ProjectStore| {
            let row = stored.entries().find(|row| row.id.as_deref() == Some(id))?;
            Some((stored.root, row))
        };
        let found =
            row_in(self.stored.clone()).or_else(|| self.store.projects().into_iter().find_map(row_in));
        match found {
            Some((root, row)) => self.check_recall(&root, &row, &text)?,
            None => self.check_recall(self.root(), &Entry::default(), &text)?,
        }
        Ok(text)
    }

    /// The text with this id, which a row of this project's log names.
    pub fn recall_row(&self, row: &Entry, id: &str) -> Result<String> {
        let text = self.store.recall(id)?;
        self.check_recall(self.root(), row, &text)?;
        Ok(text)
    }

    /// Whether this agent would get a result back, were it saved with this row.
    pub fn could_recall(&self, row: &Entry, text: &str) -> Result<bool> {
        Ok(self.recall_barrier(self.root(), row, text)?.is_none())
    }

    fn recall_barrier(&self, root: &Path, row: &Entry, text: &str) -> Result<Option<Barrier>> {
        let access = self.access()?;
        let session = self.viewer.session().as_deref().map(session_key);
        let of_row = |row: &Entry, text: &str| {
            barrier(&access, root, row, text, row.session.is_some() && row.session == session)
        };
        let mut barriers = vec![of_row(row, text)];
        for earlier in self.recalled_by(root, row) {
            let text = earlier.id.as_ref().and_then(|id| self.store.recall(id).ok()).unwrap_or_default();
            barriers.push(of_row(&earlier, &text));
        }
        Ok(barriers.into_iter().flatten().min())
    }

    /// The results that a command may have printed again, with `press show` or `press last` in a chain.
    fn recalled_by(&self, root: &Path, row: &Entry) -> Vec<Entry> {
        let (Outcome::Recall, Some(line)) = (row.outcome, &row.command) else {
            return Vec::new();
        };
        let earlier =
            self.store.project(root.into()).entries().filter(|it| it.time < row.time && it.id.is_some());
        let is_recalled = |(age, it): &(usize, Entry)| {
            let is_latest = *age < LATEST_ROWS && it.command.is_some() && line.contains("press last");
            is_latest || it.id.as_ref().is_some_and(|id| line.contains(id))
        };
        earlier.enumerate().filter(is_recalled).map(|(_, row)| row).collect()
    }

    fn check_recall(&self, root: &Path, row: &Entry, text: &str) -> Result<()> {
        if let Some(barrier) = self.recall_barrier(root, row, text)? {
            bail!("that result is from a file or a folder that is withheld {barrier}");
        }
        if let Some(hook) = self.other_hook(&row.tool, row.command.as_deref())? {
            bail!("that result is withheld, as {hook} may take something out of it. `press doctor` has more");
        }
        Ok(())
    }
}

/// The log holds no session's own id.
fn session_key(session: &str) -> String {
    format!("{:x}", IdHash::of(session))
}

/// Why a saved result is withheld, if it is.
///
/// `root` is that of the project whose log has the row. `is_own` says that the agent has let this very session have
/// the result, so that only a rule can take it back.
fn barrier(access: &Access, root: &Path, row: &Entry, text: &str, is_own: bool) -> Option<Barrier> {
    let applying = |barrier: Option<Barrier>| barrier.filter(|it| !(is_own && it.yields_to_approval()));
    let of_file = |file: &Path| {
        applying(if is_locked(file) { Some(Barrier::Rule) } else { access.barrier(&canonical(file)) })
    };
    // A rule on a folder covers a file of any name in it.
    let of_folder = |folder: &Path| of_file(&folder.join("\u{1}"));
    let of_path = |path: &Path| if path.is_dir() { of_folder(path) } else { of_file(path) };
    if let Some(path) = &row.path {
        return of_file(&root.join(path));
    }
    let folder = root.join(row.folder.as_deref().unwrap_or_default());
    let mut origin = Origin::of_command(row.command.as_deref().unwrap_or_default(), &folder, root);
    origin.printed.extend(row.files.iter().map(|path| root.join(path)));

    let mut barriers = Vec::new();
    if row.command.is_some() {
        barriers.extend(origin.folders.iter().filter_map(|folder| of_folder(folder)));
    }
    barriers.extend(origin.printed.iter().filter_map(|path| of_path(path)));
    let lines = LazyCell::new(|| Lines::of(text));
    for file in &origin.named {
        if let Some(barrier) = of_file(file)
            && lines.has_one_of(file)
        {
            barriers.push(barrier);
        }
    }
    for folder in origin.swept.iter().filter(|folder| folder.starts_with(root)) {
        // The walk follows no link, and a file that cannot be opened has no line to compare.
        for file in files_below(folder, MAX_FILES_SWEPT) {
            if let Some(barrier) = applying(access.barrier(&file))
                && lines.has_one_of(&file)
            {
                barriers.push(barrier);
                break;
            }
        }
    }
    for file in origin.quoted_in(text, root) {
        match of_file(&file) {
            // A log names the files of libraries, which lie outside every session's folders.
            Some(Barrier::Outside) if !file.starts_with(root) => {}
            Some(barrier) => barriers.push(barrier),
            None => {}
        }
    }
    barriers.into_iter().min()
}

/// Whether a sandbox, or the file's mode, keeps it from this process.
fn is_locked(file: &Path) -> bool {
    // A FIFO would never open.
    let opened = file
        .metadata()
        .and_then(|it| if it.is_file() { std::fs::File::open(file).map(drop) } else { Ok(()) });
    opened.is_err_and(|error| error.kind() == ErrorKind::PermissionDenied)
}
