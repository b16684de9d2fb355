//! A file's names in a form shared by all languages, for the index to resolve.
//!
//! The model stops at what decides which definition a name stands for: scopes, bindings, members,
//! and types with their arguments. It has no control flow and no operators.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::text::Word;

pub type ExprId = u32;
pub type ScopeId = u32;

pub const FILE_SCOPE: ScopeId = 0;
pub const UNKNOWN: ExprId = 0;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct References {
    /// The file's own scope first.
    pub scopes: Vec<Scope>,
    pub expressions: Vec<Expr>,
    /// Every name in the code, in file order.
    pub mentions: Vec<Mention>,
    /// The text of the mentions, each once.
    pub names: Vec<Box<str>>,
    /// The bytes of comments, and of strings that are no name. In file order.
    pub prose: Vec<Range<u32>>,
    /// The scope of each definition that is a type alias, in order of definition.
    pub aliases: Vec<(u32, ScopeId)>,
}

/// One place where a name is written.
#[derive(Debug, Serialize, Deserialize)]
pub struct Mention {
    pub byte: u32,
    pub line: u32,
    /// Index into `names`.
    pub name: u32,
    pub role: Role,
    pub meaning: Meaning,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Meaning {
    Expression(ExprId),
    /// It is the name of this definition in the outline.
    Definition(u32),
    /// It declares a parameter or a function's own variable.
    Local,
}

/// How a name is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Call,
    Value,
    Type,
    Decorator,
    /// As the base of a subclass or an implementation.
    Base,
    /// As the name of a member that overrides or implements it.
    Override,
    Import,
    /// In a string that may be looked up as a name.
    String,
    Definition,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ScopeKind {
    #[default]
    Module,
    Type,
    /// One variant of the enum that is its parent.
    Variant,
    /// Members added to the type that `result` names.
    Impl,
    /// Another name for the type that `result` names.
    Alias,
    Function,
    /// A function that keeps the receiver of the code around it.
    Closure,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Scope {
    pub kind: ScopeKind,
    /// Of a module written inside a file, as it is part of its submodules' paths.
    pub module_name: Option<String>,
    pub parent: Option<ScopeId>,
    /// Index into the file's outline, if the scope is a definition's.
    pub definition: Option<u32>,
    /// Sorted by name, then by position.
    pub bindings: Vec<Binding>,
    /// Modules whose every name is imported.
    pub globs: Vec<ExprId>,
    /// Base classes, supertraits, or the trait of an impl.
    pub bases: Vec<ExprId>,
    /// The bounds of each.
    pub type_parameters: Vec<Vec<ExprId>>,
    /// The declared value of each, without the receiver.
    pub parameters: Vec<ExprId>,
    /// The declared result.
    pub result: Option<ExprId>,
    /// What its `return` statements give.
    pub returned: Vec<ExprId>,
    /// The type that the code around a function expects it to have.
    pub expected: Option<ExprId>,
    /// Reading this member calls it.
    pub getter: bool,
    /// Anything with these members is of this type, without saying so.
    pub structural: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Binding {
    pub name: Word,
    pub space: Space,
    pub value: ExprId,
    pub origin: Origin,
    /// Index into the file's outline.
    pub definition: Option<u32>,
    /// What the name stands for, where binding it made nothing new: `const { parse } = tools`.
    pub same_as: Option<ExprId>,
    /// The byte from which the name has this value.
    pub from: u32,
    /// The bytes of the block that binds it.
    pub block: Range<u32>,
    pub reach: Reach,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    /// A function, type or module.
    Item,
    Import,
    /// A variable with a declared type.
    Declared,
    Assigned,
    /// A variable that never outlives its block: a comprehension's, or one whose type was tested.
    Confined,
    TypeParameter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reach {
    Private,
    Exported,
    /// A name that only other files can use, as in `export { a as b }`.
    ExportOnly,
}

/// Things in different spaces may share a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Space {
    Type,
    Value,
    Field,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Expr {
    Unknown,
    /// Null and its like.
    Nothing,
    Name {
        name: Word,
        space: Space,
        scope: ScopeId,
        at: u32,
    },
    Member {
        of: ExprId,
        name: Word,
        space: Space,
    },
    Call {
        callee: ExprId,
        arguments: Vec<ExprId>,
    },
    /// The type that a call expects of its argument.
    Argument {
        call: ExprId,
        index: u32,
    },
    Apply {
        of: ExprId,
        arguments: Vec<ExprId>,
    },
    /// A value of the type.
    Instance(ExprId),
    Await(ExprId),
    Deref(ExprId),
    /// A variable's first value, unless one that it is given later is known to differ.
    Reassigned {
        first: ExprId,
        later: ExprId,
    },
    Either(Vec<ExprId>),
    /// An imported name, which may be a value, a type or both.
    InAnySpace([ExprId; 2]),
    All(Vec<ExprId>),
    Tuple(Vec<ExprId>),
    /// One element of a tuple, or of the given variant.
    Part {
        of: ExprId,
        variant: Option<ExprId>,
        index: u32,
    },
    /// The function, type or module that has this scope.
    Scope(ScopeId),
    /// A parameter with no declared type.
    Parameter {
        scope: ScopeId,
        index: u32,
    },
    TypeParameter {
        scope: ScopeId,
        index: u32,
    },
    /// These three hold the scope of the type or impl.
    Receiver(ScopeId),
    OwnType(ScopeId),
    Super(ScopeId),
    /// What an import in this scope names.
    Module {
        specifier: Box<str>,
        scope: ScopeId,
    },
    /// The module declared here, by its name or its file's path. Its body is in another file.
    Submodule {
        name: Box<str>,
        is_path: bool,
        scope: ScopeId,
    },
    /// A type or function of the language's library.
    Library(Word),
}

impl Scope {
    pub fn bindings_of(&self, name: Word) -> &[Binding] {
        let start = self.bindings.partition_point(|binding| binding.name < name);
        let count = self.bindings[start..].partition_point(|binding| binding.name == name);
        &self.bindings[start..start + count]
    }
}

impl ScopeKind {
    pub fn has_members(self) -> bool {
        matches!(self, Self::Type | Self::Variant | Self::Impl)
    }

    pub fn is_function(self) -> bool {
        matches!(self, Self::Function | Self::Closure)
    }
}
