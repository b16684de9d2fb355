//! Go's imports. An import path names a folder, counted from the one that has the module's `go.mod`.
//!
//! A folder is a container that holds its packages, each a namespace under the name of its `package` clause. So an
//! import with no alias is a glob of the folder, which brings in that name.

use super::folder_container;
use crate::lang::files::is_test;
use crate::lang::rules::ModuleStyle;
use crate::resolve::def_map::Entry;
use crate::resolve::tracked_db::TrackedDb;
use crate::resolve::value::{ContainerId, FileId, ScopeRef, Value};
use crate::util::hash::NameHash;
use crate::util::text::file_name;

/// The member of a folder that is its package, whatever that calls itself. `queries/go/references.scm` asks for it
/// where an import has an alias or a dot.
const PACKAGE: &str = "<package>";

impl TrackedDb<'_> {
    /// The folder that an import path names.
    pub(super) fn go_import(&self, importer: FileId, import_path: &str) -> Option<Value> {
        let folder = self.manifests().go.folder_of(import_path, self.project_of(importer))?;
        let folder = self.manifests().symlinks.real_path(&folder);
        Some(Value::Namespace(folder_container(&self.language(importer).modules.family, &folder)))
    }

    /// Lists a `package` clause as what an import of its folder gets. A test may be in another package beside it.
    pub(super) fn go_package_entry(&self, package: ScopeRef, folder: ContainerId) -> Option<Entry> {
        if self.language(package.file).modules.style != ModuleStyle::Go
            || is_test(file_name(self.path(package.file)))
        {
            return None;
        }
        Some(Entry { container: folder, name: NameHash::of(PACKAGE), scope: package.scope })
    }

    /// The package in a folder, if `name` is the one that asks for it.
    pub(super) fn go_package(&self, importer: FileId, folder: ContainerId, name: NameHash) -> Option<Value> {
        let modules = &self.language(importer).modules;
        if modules.style != ModuleStyle::Go || name != NameHash::of(PACKAGE) {
            return None;
        }
        // The folder may also hold a program, in `package main`, that generates its code.
        let program = modules.program.as_deref().map(NameHash::of);
        let package = self.scopes_with(folder, name).find(|&at| self.scope(at).name != program);
        Some(package.and_then(|at| self.container_of(at)).map_or(Value::Missing, Value::Namespace))
    }
}
