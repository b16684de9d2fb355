//! What headers and the preprocessor mean for the names of C and C++.
//!
//! `#include` is not followed. All files share one top namespace, and these rules narrow what a file gets from it.

use crate::lang::files::has_extension;
use crate::resolve::tracked_db::TrackedDb;
use crate::resolve::value::{FileId, ScopeRef};
use crate::syntax::model::references::{Binding, Condition, Name};
use crate::util::hash::NameHash;

impl TrackedDb<'_> {
    pub(super) fn is_header(&self, file: FileId) -> bool {
        has_extension(self.path(file), &self.language(file).modules.headers)
    }

    /// Whether `file` may use other files' definitions of a name, which `scopes` have. That takes a declaration: in
    /// a header, or in the file itself. Without one, the definition may belong to another program.
    pub(super) fn may_use_other_files(&self, file: FileId, scopes: &[ScopeRef], name: NameHash) -> bool {
        if !self.language(file).modules.needs_declaration || scopes.iter().any(|it| self.is_header(it.file)) {
            return true;
        }
        let own_scopes = scopes.iter().filter(|it| it.file == file);
        let mut own_bindings = own_scopes.flat_map(|it| self.bindings(*it, name)).peekable();
        own_bindings.peek().is_some() && own_bindings.all(|it| it.is_declaration)
    }

    /// Whether only other builds have these bindings, while the name is used in the usual one. A `close` under
    /// `#ifdef _WIN32` is a fallback for the one that the usual build gets from the system.
    pub(super) fn are_fallbacks(&self, file: FileId, name: Name, bindings: &[(ScopeRef, &Binding)]) -> bool {
        self.language(file).modules.conditional_fallbacks
            && name.condition == Condition::USUAL
            && bindings.iter().all(|(_, it)| it.condition != Condition::USUAL)
    }
}
