//! The symbolic links that lead to a file or a folder of the project. An import through one means the real file.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::paths::{ancestors, join};
use super::value::ContainerId;
use crate::util::hash::NameHash;

/// A path may pass through several, and they may form a circle.
const MAX_LINKS_IN_PATH: usize = 8;

#[derive(Default)]
pub struct Symlinks {
    /// The real path of each link.
    pub(super) targets: BTreeMap<String, String>,
    /// The folder and the name of the real module, for each link that Python can import. It is made on first use.
    pub(super) python_modules: OnceLock<FxHashMap<ContainerId, (ContainerId, NameHash)>>,
}

impl Symlinks {
    pub fn new(targets: BTreeMap<String, String>) -> Self {
        Self { targets, python_modules: OnceLock::new() }
    }

    pub(super) fn real_path<'p>(&self, path: &'p str) -> Cow<'p, str> {
        let mut path = Cow::Borrowed(path);
        for _ in 0..MAX_LINKS_IN_PATH {
            let Some((link, target)) = ancestors(&path).find_map(|it| self.targets.get_key_value(it)) else {
                break;
            };
            path = join(target, &path[link.len()..]).into();
        }
        path
    }
}
