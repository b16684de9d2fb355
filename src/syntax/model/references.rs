//! A file's names in a form shared by all languages, for the index to resolve.
//!
//! The model stops at what decides which definition a name stands for: scopes, bindings, members,
//! and types with their arguments. It has no control flow and no operators.

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use crate::lang::Space;
use crate::util::hash::NameHash;

pub type ExprId = u32;
pub type ScopeId = u32;

pub const FILE_SCOPE: ScopeId = 0;
pub const UNKNOWN: ExprId = 0;

/// All that the resolving of another file's names may need of this one.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct References {
    /// The file's own scope first.
    pub scopes: Vec<Scope>,
    /// Of each scope, sorted by name and then by position.
    pub bindings: Vec<Vec<Binding>>,
    /// Each comes after those that it is made of.
    pub expressions: Vec<Expr>,
    /// The scope of each definition that is a type alias, in order of definition.
    pub aliases: Vec<(u32, ScopeId)>,
    /// Of each definition in the outline.
    pub labels: Vec<Label>,
}

/// How a hint names a definition.
#[derive(Debug, Hash, Serialize, Deserialize)]
pub struct Label {
    /// With that of its owner: `Invoice.total`.
    pub name: Box<str>,
    /// The byte at which its own name starts.
    pub own_from: u32,
    /// Inside a function.
    pub local: bool,
}

/// What only the resolving of the file itself needs.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Mentions {
    /// Every name in the code, in file order.
    pub all: Vec<Mention>,
    /// The text of the mentions, each once.
    pub names: Vec<Box<str>>,
    /// The bytes of comments, and of strings that are no name. In file order.
    pub prose: Vec<Range<u32>>,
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
    /// In a call that may as well run another overload, or another build's definition.
    Undecided,
    Value,
    Type,
    Decorator,
    /// As the base of a subclass or an implementation.
    Base,
    /// As the name of a member that overrides or implements it.
    Override,
    /// In a prototype, which repeats the signature of a definition elsewhere.
    Declaration,
    Import,
    /// In a string that may be looked up as a name.
    String,
    Definition,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ScopeKind {
    #[default]
    Module,
    /// A module that other files may add to.
    Namespace,
    /// Puts a type into a namespace or type that is declared elsewhere: the `A` of `class A::B`.
    Qualifier,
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

#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub struct Scope {
    pub kind: ScopeKind,
    /// Of a type or a namespace.
    pub name: Option<NameHash>,
    /// Of a module written inside a file, as it is part of its submodules' paths.
    pub module_name: Option<Box<str>>,
    pub parent: Option<ScopeId>,
    /// Index into the file's outline, if the scope is a definition's.
    pub definition: Option<u32>,
    /// Those of the usual build first.
    pub globs: Vec<Glob>,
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
    /// Other declarations of its name, in any file, are parts of the same type.
    pub partial: bool,
    /// A type that declares a conversion, to or from some other.
    pub converts: bool,
    /// A function without a body, which may be defined elsewhere.
    pub is_declaration: bool,
    /// A method of the type itself, and not of its objects.
    pub is_static: bool,
    /// A method for objects that may not be changed, which can have a twin for the others.
    pub is_const: bool,
    /// A closure that may be run with another receiver.
    pub rebinds: bool,
    /// It says which names a glob takes from it.
    pub has_list: bool,
    /// Its arguments cannot tell all its type parameters.
    pub needs_type_arguments: bool,
    /// How many of its parameters have a default.
    pub optional: u32,
    /// Its last parameter takes any number of arguments.
    pub variadic: bool,
}

/// A module or type whose every name is imported.
#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub struct Glob {
    pub module: ExprId,
    pub reach: Reach,
}

/// Tells apart the conditions, false in the usual build, that code may stand under.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Condition(u32);

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct Binding {
    pub name: NameHash,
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
    pub condition: Condition,
    /// Its definition is a variable or a constant.
    pub is_variable: bool,
    /// It only announces what is defined elsewhere.
    pub is_declaration: bool,
    /// A member of the type itself, and not of its objects.
    pub is_static: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Reach {
    /// Marked as its file's own.
    File,
    /// Not marked. The language says who may use it.
    Unexported,
    /// The same, but a glob leaves it out.
    Unlisted,
    Exported,
    /// A name that only other files can use, as in `export { a as b }`.
    ExportOnly,
    /// An import that holds in every file of its project.
    Project,
}

/// A name where it is written.
#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub struct Name {
    pub word: NameHash,
    pub space: Space,
    pub scope: ScopeId,
    pub at: u32,
    pub condition: Condition,
    /// It is in a base or an import, and so is not among the names that those bring in.
    pub in_heading: bool,
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub enum Expr {
    Unknown,
    /// Null and its like.
    Nothing,
    Name(Name),
    Member {
        of: ExprId,
        name: NameHash,
        space: Space,
    },
    Call {
        callee: ExprId,
        arguments: Vec<ExprId>,
    },
    /// The one of the callee's overloads that these arguments choose, in a call made in this scope.
    Chosen {
        callee: ExprId,
        arguments: Vec<ExprId>,
        scope: ScopeId,
    },
    /// Of the functions that a name stands for, the one that has the parameters of this prototype.
    Defined {
        named: ExprId,
        prototype: ScopeId,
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
    /// The type of a value.
    TypeOf(ExprId),
    Await(ExprId),
    Deref(ExprId),
    /// What calling this member gives, or without such a member the value itself.
    Through {
        of: ExprId,
        name: NameHash,
    },
    /// Arithmetic, or the joining of text.
    Operation(Vec<ExprId>),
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
    Library(NameHash),
}

impl References {
    pub fn bindings_of(&self, scope: ScopeId, name: NameHash) -> &[Binding] {
        &self.bindings[scope as usize][self.binding_range(scope, name)]
    }

    pub fn binding_range(&self, scope: ScopeId, name: NameHash) -> Range<usize> {
        let bindings = &self.bindings[scope as usize];
        let start = bindings.partition_point(|binding| binding.name < name);
        start..start + bindings[start..].partition_point(|binding| binding.name == name)
    }

    /// A scope, and then each around it.
    pub fn outwards(&self, from: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(from), |&id| self.scopes[id as usize].parent)
    }
}

impl Label {
    pub fn own_name(&self) -> &str {
        &self.name[self.own_from as usize..]
    }
}

impl Condition {
    pub const USUAL: Self = Self(0);

    pub fn of(text: &str) -> Self {
        Self(u64::from(NameHash::of(text)) as u32 | 1)
    }

    /// How likely code under this condition is to be built together with the asker's. Higher is likelier.
    pub fn likelihood(self, asker: Self) -> u8 {
        u8::from(self == Self::USUAL) + 2 * u8::from(self == asker)
    }
}

impl Reach {
    pub fn is_exported(self) -> bool {
        matches!(self, Self::Exported | Self::ExportOnly | Self::Project)
    }
}

impl Name {
    /// One that is looked for among members, and so is written nowhere.
    pub fn plain(word: NameHash, space: Space) -> Self {
        Self { word, space, scope: FILE_SCOPE, at: 0, condition: Condition::USUAL, in_heading: false }
    }
}

impl Space {
    pub fn is_type(self) -> bool {
        matches!(self, Self::Type | Self::Generic(_))
    }
}

impl Binding {
    /// Whether it is one of the names that make up a namespace.
    pub fn is_shared(&self) -> bool {
        self.origin == Origin::Item || self.definition.is_some()
    }
}

impl Expr {
    /// The expressions that it is made of.
    pub fn operands(&mut self) -> Vec<&mut ExprId> {
        match self {
            Self::Member { of, .. }
            | Self::Through { of, .. }
            | Self::Defined { named: of, .. }
            | Self::Argument { call: of, .. }
            | Self::Instance(of)
            | Self::TypeOf(of)
            | Self::Await(of)
            | Self::Deref(of) => vec![of],
            Self::Call { callee: of, arguments }
            | Self::Chosen { callee: of, arguments, .. }
            | Self::Apply { of, arguments } => std::iter::once(of).chain(arguments).collect(),
            Self::Reassigned { first, later } => vec![first, later],
            Self::Either(parts) | Self::All(parts) | Self::Tuple(parts) | Self::Operation(parts) => {
                parts.iter_mut().collect()
            }
            Self::InAnySpace(parts) => parts.iter_mut().collect(),
            Self::Part { of, variant, .. } => std::iter::once(of).chain(variant).collect(),
            Self::Unknown
            | Self::Nothing
            | Self::Name(_)
            | Self::Scope(_)
            | Self::Parameter { .. }
            | Self::TypeParameter { .. }
            | Self::Receiver(_)
            | Self::OwnType(_)
            | Self::Super(_)
            | Self::Module { .. }
            | Self::Submodule { .. }
            | Self::Library(_) => Vec::new(),
        }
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
