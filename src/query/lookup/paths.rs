//! The files and folders that a written path may mean.

use std::path::{MAIN_SEPARATOR, Path};
use std::rc::Rc;

use anyhow::{Result, bail};

use crate::project::File;
use crate::query::code::Code;
use crate::store::canonical;
use crate::util::text::echo;

impl Code {
    /// The file or folder that a query keeps to, from the root. With none given, it is the root itself.
    pub(in crate::query) fn scope(&self, written: Option<&str>) -> Result<String> {
        let Some(written) = written else { return Ok(String::new()) };
        for path in [self.path_from_root(written), Some(written.to_owned())].into_iter().flatten() {
            if path.is_empty() || self.index.has_files_in(&path) {
                return Ok(path);
            }
        }
        bail!("no indexed file is in {}", echo(written))
    }

    /// The indexed files that a path may mean. It may start at the root or the working directory, or be only the end
    /// of their paths. Files that are withheld are counted, and not returned.
    pub(in crate::query) fn paths_matching(&self, written: &str) -> Vec<&str> {
        let from_working_folder = self.path_from_root(written);
        let written = written.strip_prefix("./").unwrap_or(written);
        let mut whole_paths = [Some(written), from_working_folder.as_deref()].into_iter().flatten();
        match whole_paths.find(|path| self.index.is_indexed(path)) {
            Some(exact) => self.index.paths(|path| path == exact),
            None => self.index.paths(|path| Path::new(path).ends_with(written)),
        }
    }

    pub(in crate::query) fn files_matching(&self, written: &str) -> Result<Vec<Rc<File>>> {
        self.paths_matching(written)
            .into_iter()
            .filter_map(|path| self.index.file(path).transpose())
            .collect()
    }

    /// Whether the project has this file and the agent may read it, indexed or not.
    pub(super) fn is_readable_file(&self, written: &str) -> bool {
        let starts = [self.working_folder.as_path(), self.index.root()];
        let mut paths = starts.into_iter().filter_map(|start| self.path_from_root(start.join(written)));
        paths.any(|path| self.index.is_readable_file(&path))
    }

    /// Turns a path that starts at the working directory into one from the root. `None` outside the project.
    fn path_from_root(&self, written: impl AsRef<Path>) -> Option<String> {
        let absolute = canonical(&self.working_folder.join(written));
        let relative = absolute.strip_prefix(self.index.root()).ok()?;
        Some(relative.to_string_lossy().replace(MAIN_SEPARATOR, "/"))
    }
}
