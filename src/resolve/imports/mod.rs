//! From an import's specifier to the module that it names, with a file for each language.
//!
//! A language chooses its file by `modules.style` in `grammars/code/`. `namespaces` serves all those in which any file
//! may add to a namespace, such as Java and C#, and `c` adds what is special to headers.

mod c;
mod go;
mod javascript;
mod namespaces;
pub mod python;
mod rust;

use super::tracked_db::TrackedDb;
use super::value::{ContainerId, ScopeRef, Value};
use crate::lang::rules::ModuleStyle;
use crate::util::hash::NameHash;

/// The container of what a folder holds in one family of languages.
fn folder_container(family: &str, folder: &str) -> ContainerId {
    let mut container = ContainerId::of(family);
    for part in folder.split('/').filter(|part| !part.is_empty()) {
        container = container.with(NameHash::of(part));
    }
    container
}

impl TrackedDb<'_> {
    /// What an import in the scope `from` names.
    pub fn imported(&self, from: ScopeRef, specifier: &str) -> Value {
        if self.is_library(from.file) {
            return Value::External(None);
        }
        let style = self.language(from.file).modules.style;
        let found = match style {
            ModuleStyle::None => None,
            ModuleStyle::Python => self.python_import(from.file, specifier),
            ModuleStyle::Rust => self.rust_path_start(from, specifier),
            ModuleStyle::JavaScript => self.javascript_import(from.file, specifier),
            ModuleStyle::Go => self.go_import(from.file, specifier),
            ModuleStyle::Namespaces => self.namespace_import(from.file, specifier),
        };
        // A relative import that was not found is still the project's own. So are Rust's `crate` and `super`.
        let is_own = specifier.starts_with('.') || style == ModuleStyle::Rust;
        found.unwrap_or(if is_own { Value::Unknown } else { Value::External(None) })
    }
}
