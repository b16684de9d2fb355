//! What a name in a dependency stands for.

use std::path::PathBuf;
use std::rc::Rc;

use super::modules::Module;
use super::packages::npm;
use crate::lang::Kind;
use crate::syntax::model::references::{FILE_SCOPE, ScopeId};

#[derive(Clone)]
pub enum Value {
    In(Rc<Module>, Part),
    /// A folder of Python modules that has no `__init__.py`.
    PythonFolder(PathBuf),
    /// What a Go import brings into scope: one name, which is that of the package in this folder.
    GoImport(PathBuf),
    GoPackage(PathBuf),
    /// The parts of its name, and a folder from which the `vendor` folder is found.
    PhpNamespace(PathBuf, Vec<String>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// The file itself, or a module or an object that is written in it.
    Scope(ScopeId),
    /// An index into the outline, and the scope of its members if it has one.
    Definition(u32, Option<ScopeId>),
    /// A name that is bound at this byte, and has no definition in the outline.
    Statement(u32),
}

impl Value {
    pub fn top_of(module: Rc<Module>) -> Self {
        Self::In(module, Part::Scope(FILE_SCOPE))
    }

    pub fn definition(module: &Rc<Module>, index: u32) -> Self {
        let scope = module.references.scopes.iter().position(|it| it.definition == Some(index));
        Self::In(module.clone(), Part::Definition(index, scope.map(|it| it as ScopeId)))
    }

    /// `None` for anything but a definition in a package.
    pub fn kind(&self) -> Option<Kind> {
        match self {
            Self::In(module, Part::Definition(index, _)) if !module.is_own => {
                Some(module.outline.definition(*index).kind)
            }
            _ => None,
        }
    }

    /// Whether it is something in a package that can be printed.
    pub fn has_lines(&self) -> bool {
        matches!(self, Self::In(module, _) if !module.is_own)
    }

    /// Whether it is in a file of TypeScript declarations, and is more than a type.
    pub fn has_code_elsewhere(&self) -> bool {
        matches!(self, Self::In(module, _) if npm::is_declarations(&module.path))
            && !matches!(self.kind(), Some(Kind::Interface | Kind::Type))
    }
}
