//! The files and folders that a written path may mean.

use std::path::{Component, MAIN_SEPARATOR, Path};
use std::rc::Rc;

use anyhow::{Result, bail};

use crate::lang::files;
use crate::project::{File, Unopened};
use crate::query::code::Code;
use crate::store::canonical;
use crate::util::text::echo;

/// What a written path turns out to be.
pub enum AtPath {
    File(Rc<File>),
    /// It is the end of all these paths.
    Several(Vec<String>),
    Nothing(Unopened),
}

impl Code {
    /// The file or folder that a query keeps to, from the root. With none given, it is the root itself.
    pub(in crate::query) fn scope(&self, written: Option<&str>) -> Result<String> {
        let Some(written) = written else { return Ok(String::new()) };
        for path in [self.path_from_root(written), Some(written.to_owned())].into_iter().flatten() {
            if path.is_empty() || self.index.has_files_in(&path) {
                return Ok(path);
            }
        }
        bail!("the project has no file in {}", echo(written))
    }

    /// The indexed files that a path may mean. It may start at the root or the working directory, or be only the end
    /// of their paths. Files that are withheld are counted, and not returned.
    pub(in crate::query) fn paths_matching(&self, written: &str) -> Vec<&str> {
        match self.whole_paths(written).iter().find(|path| self.index.is_listed(path)) {
            Some(exact) => self.index.paths(|path| path == exact),
            None => self.index.paths(|path| Path::new(path).ends_with(written.trim_start_matches("./"))),
        }
    }

    /// As [`Self::paths_matching`], for one file of any level.
    pub(in crate::query) fn at_path(&self, written: &str) -> Result<AtPath> {
        let whole_paths = self.whole_paths(written);
        let open = |path: &str| Ok(self.index.open(path)?.map_or_else(AtPath::Nothing, AtPath::File));
        let mut opened = AtPath::Nothing(Unopened::Missing);
        for path in &whole_paths {
            match open(path)? {
                AtPath::Nothing(Unopened::Missing) => {}
                // It may be a link to a file of any name.
                AtPath::File(_) if files::holds_secrets(written) => {
                    return Ok(AtPath::Nothing(Unopened::Secrets));
                }
                unlisted @ AtPath::Nothing(Unopened::NotListed) => opened = unlisted,
                found => return Ok(found),
            }
        }
        let has_end = |path: &str| Path::new(path).ends_with(written.trim_start_matches("./"));
        let (paths, withheld) = self.index.counting_withheld(|| Ok(self.index.all_paths(has_end)))?;
        match paths[..] {
            [] if withheld > 0 => Ok(AtPath::Nothing(Unopened::Withheld)),
            [] => Ok(opened),
            [only] => open(only),
            _ => Ok(AtPath::Several(paths.into_iter().map(str::to_owned).collect())),
        }
    }

    /// What a path is from the root, with its links resolved. Answers print paths from the root, so that reading
    /// comes first. But `package.json` or `./a.py` is likelier to mean the one in the working directory.
    fn whole_paths(&self, written: &str) -> Vec<String> {
        let mut starts = [self.index.root(), &self.working_folder];
        if !written.contains('/') || written.starts_with("./") {
            starts.reverse();
        }
        let mut paths: Vec<String> =
            starts.iter().filter_map(|start| self.path_from_root(start.join(written))).collect();
        paths.dedup();
        paths
    }

    pub(in crate::query) fn files_matching(&self, written: &str) -> Result<Vec<Rc<File>>> {
        self.paths_matching(written)
            .into_iter()
            .filter_map(|path| self.index.file(path).transpose())
            .collect()
    }

    /// Turns a path that starts at the working directory into one from the root. `None` outside the project.
    fn path_from_root(&self, written: impl AsRef<Path>) -> Option<String> {
        let absolute = canonical(&self.working_folder.join(written));
        let relative = absolute.strip_prefix(self.index.root()).ok()?;
        // A path that does not exist keeps its `..`, which could lead anywhere.
        let is_plain = relative.components().all(|part| matches!(part, Component::Normal(_)));
        is_plain.then(|| relative.to_string_lossy().replace(MAIN_SEPARATOR, "/"))
    }
}
