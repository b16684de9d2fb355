//! A file's names in a form that all languages share, for the resolver.
//!
//! The model stops at what decides which definition a name stands for: scopes, bindings, members,
//! and types with their arguments. It has no control flow and no operators.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::outline::DefinitionKey;
pub use crate::lang::Space;
use crate::util::hash::{ContentHash, NameHash, hash_type};

hash_type! {
    /// Stands for a scope in what other files store. Unlike its id, it stays the same when others come and go.
    pub struct ScopeKey;
}

pub type ExprId = u32;
pub type ScopeId = u32;

pub const FILE_SCOPE: ScopeId = 0;
pub const UNKNOWN: ExprId = 0;

/// All that the resolving of another file's names may need of this one.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct References {
    /// The file's own scope comes first.
    pub scopes: Vec<Scope>,
    /// One for each scope.
    pub scope_keys: Vec<ScopeKey>,
    /// Those of each scope, sorted by name and then by position.
    pub bindings: Vec<Vec<Binding>>,
    /// Each comes after those that it is made of.
    pub expressions: Vec<Expr>,
    /// What each [`ExprList`] is a part of.
    pub lists: Vec<ExprId>,
    /// The scope of each definition that is a type alias, in order of definition.
    pub aliases: Vec<(u32, ScopeId)>,
    /// One for each definition in the outline.
    pub labels: Vec<Label>,
}

/// What other files know a definition by: links by its key, and hints by its name.
#[derive(Debug, Hash, Serialize, Deserialize)]
pub struct Label {
    pub key: DefinitionKey,
    /// Its name, after that of its owner: `Invoice.total`.
    pub name: Box<str>,
    /// The byte of `name` at which its own name starts.
    pub own_from: u32,
    /// It is inside a function.
    pub local: bool,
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
    /// The name of a type or a namespace.
    pub name: Option<NameHash>,
    /// The name of a module that is written inside a file. It is part of the paths of that module's submodules.
    pub module_name: Option<Box<str>>,
    pub parent: Option<ScopeId>,
    /// Index into the file's outline, if the scope is a definition's.
    pub definition: Option<u32>,
    /// Its glob imports, with those of the usual build first.
    pub globs: Vec<Glob>,
    /// Base classes, supertraits, or the trait of an impl.
    pub bases: Vec<ExprId>,
    /// For each type parameter, its bounds.
    pub type_parameters: Vec<Vec<ExprId>>,
    /// For each parameter but the receiver, a value of its declared type.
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
    /// It lists the names that a glob takes from it, as Python's `__all__` does.
    pub has_list: bool,
    /// Its arguments cannot tell all its type parameters, so a call must write them.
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
    /// The usual build has it.
    pub is_usual: bool,
    pub visibility: Visibility,
}

/// The `#if` or `cfg` that code stands under. All that hold in the usual build count as one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Condition(u32);

/// A name that a scope gives a value.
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
    pub visibility: Visibility,
    pub condition: Condition,
    /// Its definition is a variable or a constant.
    pub is_variable: bool,
    /// It only announces what is defined elsewhere.
    pub is_declaration: bool,
    /// A member of the type itself, and not of its objects.
    pub is_static: bool,
}

/// What made a binding.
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

/// Who may use a binding or a glob.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Visibility {
    /// It is marked as its file's own, as by C's `static`.
    File,
    /// It is not marked, so the language says who may use it.
    Unexported,
    /// As `Unexported`, but a glob leaves it out, as it does Python's `_name`.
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
    pub hash: NameHash,
    pub space: Space,
    pub scope: ScopeId,
    /// The byte at which it is written.
    pub offset: u32,
    pub condition: Condition,
    /// It is written in a list of bases or in an import, and so cannot mean a name that those bring in.
    pub in_heading: bool,
}

/// A pointer of one word, as one of two would make every expression a third larger.
pub type Text = Box<String>;

/// Several expressions, as a range of [`References::lists`]. A `Vec` in its place would make every expression much
/// larger, and a cold build holds millions.
#[derive(Clone, Copy, Debug, Default, Hash, Serialize, Deserialize)]
pub struct ExprList {
    start: u32,
    length: u32,
}

/// What a name or a piece of code is, as far as the resolver needs to know. `cart.total()` is a `Call` of the
/// `Member` `total` of the `Name` `cart`.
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
        arguments: ExprList,
    },
    /// The one of the callee's overloads that these arguments choose, in a call made in this scope.
    Chosen {
        callee: ExprId,
        arguments: ExprList,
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
    /// A generic type or function with its type arguments.
    Apply {
        of: ExprId,
        arguments: ExprList,
    },
    /// A value of the type.
    Instance(ExprId),
    /// The type of a value.
    TypeOf(ExprId),
    Await(ExprId),
    Deref(ExprId),
    /// A pointer to such a value. It has the same members, and none of its operators.
    Pointer(ExprId),
    /// What calling this member gives, or without such a member the value itself.
    Through {
        of: ExprId,
        name: NameHash,
    },
    /// Arithmetic, or the joining of text.
    Operation(ExprList),
    /// A variable's first value, unless one that it is given later is known to differ.
    Reassigned {
        first: ExprId,
        later: ExprId,
    },
    /// One of these, as with a union type or a conditional.
    Either(ExprList),
    /// An imported name, which may be a value, a type or both.
    InAnySpace([ExprId; 2]),
    /// All of these at once, as with an intersection type.
    All(ExprList),
    Tuple(ExprList),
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
    /// `self` or `this`, in the type or impl block that has this scope.
    Receiver(ScopeId),
    /// `Self`, in the same way.
    OwnType(ScopeId),
    /// `super`, in the same way.
    Super(ScopeId),
    /// What an import in this scope names.
    Module {
        specifier: Text,
        scope: ScopeId,
    },
    /// The module declared here, by its name or its file's path. Its body is in another file.
    Submodule {
        name: Text,
        is_path: bool,
        scope: ScopeId,
    },
    /// A type or function of the language's library.
    Library(NameHash),
}

impl References {
    pub fn add_list(&mut self, ids: &[ExprId]) -> ExprList {
        let start = self.lists.len() as u32;
        self.lists.extend_from_slice(ids);
        ExprList { start, length: ids.len() as u32 }
    }

    pub fn list(&self, list: ExprList) -> &[ExprId] {
        &self.lists[list.start as usize..][..list.length as usize]
    }

    pub fn bindings_of(&self, scope: ScopeId, name: NameHash) -> &[Binding] {
        &self.bindings[scope as usize][self.binding_range(scope, name)]
    }

    pub fn binding_range(&self, scope: ScopeId, name: NameHash) -> Range<usize> {
        let bindings = &self.bindings[scope as usize];
        let start = bindings.partition_point(|binding| binding.name < name);
        // Most lookups find nothing, and each step of a search is likely to miss the processor's cache.
        if bindings.get(start).is_none_or(|binding| binding.name != name) {
            return start..start;
        }
        start..start + bindings[start..].partition_point(|binding| binding.name == name)
    }

    /// Gives each scope its key, once the definitions have their labels. One that is no definition's is known by its
    /// place among its like in its parent.
    pub fn fill_scope_keys(&mut self) {
        let mut counts: FxHashMap<ScopeKey, u32> = FxHashMap::default();
        self.scope_keys = Vec::with_capacity(self.scopes.len());
        for (id, scope) in self.scopes.iter().enumerate() {
            // A method outside its type has an impl block of its own, which is known by that method.
            let method = self.scopes.get(id + 1).filter(|_| scope.kind == ScopeKind::Impl);
            let known_by: u64 = match (scope.definition.or_else(|| method?.definition), scope.parent) {
                (Some(definition), _) => self.labels[definition as usize].key.into(),
                (None, Some(parent)) => self.scope_keys[parent as usize].into(),
                (None, None) => 0,
            };
            let like = ScopeKey(known_by).with(scope.kind as u8).with(scope.name.map_or(0, u64::from));
            self.scope_keys.push(like.with(*counts.entry(like).and_modify(|it| *it += 1).or_default()));
        }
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
        // The lowest bit keeps it apart from `USUAL`.
        Self(u64::from(ContentHash::of(text)) as u32 | 1)
    }

    /// How likely code under this condition is to be built together with code under `user`. Higher is likelier.
    pub fn likelihood(self, user: Self) -> u8 {
        u8::from(self == Self::USUAL) + 2 * u8::from(self == user)
    }
}

impl Visibility {
    pub fn is_exported(self) -> bool {
        matches!(self, Self::Exported | Self::ExportOnly | Self::Project)
    }
}

impl Name {
    /// A name that is looked for among members, and so is written nowhere.
    pub fn plain(hash: NameHash, space: Space) -> Self {
        Self { hash, space, scope: FILE_SCOPE, offset: 0, condition: Condition::USUAL, in_heading: false }
    }
}

impl Space {
    pub fn is_type(self) -> bool {
        matches!(self, Self::Type | Self::Generic(_))
    }
}

impl Binding {
    /// Whether it is a member of its namespace, which other files may see, and not an import or a mere variable.
    pub fn is_shared(&self) -> bool {
        self.origin == Origin::Item || self.definition.is_some()
    }
}

impl Expr {
    /// The id of the scope that it names, or is written in.
    pub fn scope(&mut self) -> Option<&mut ScopeId> {
        match self {
            Self::Name(Name { scope, .. })
            | Self::Chosen { scope, .. }
            | Self::Defined { prototype: scope, .. }
            | Self::Scope(scope)
            | Self::Parameter { scope, .. }
            | Self::TypeParameter { scope, .. }
            | Self::Receiver(scope)
            | Self::OwnType(scope)
            | Self::Super(scope)
            | Self::Module { scope, .. }
            | Self::Submodule { scope, .. } => Some(scope),
            _ => None,
        }
    }

    /// The arguments or parts that it has.
    pub fn list(&mut self) -> Option<&mut ExprList> {
        match self {
            Self::Call { arguments: list, .. }
            | Self::Chosen { arguments: list, .. }
            | Self::Apply { arguments: list, .. }
            | Self::Either(list)
            | Self::All(list)
            | Self::Tuple(list)
            | Self::Operation(list) => Some(list),
            _ => None,
        }
    }

    /// The ids of the other expressions that it is made of.
    pub fn operands(&mut self) -> Vec<&mut ExprId> {
        match self {
            Self::Member { of, .. }
            | Self::Through { of, .. }
            | Self::Defined { named: of, .. }
            | Self::Argument { call: of, .. }
            | Self::Instance(of)
            | Self::TypeOf(of)
            | Self::Await(of)
            | Self::Pointer(of)
            | Self::Deref(of)
            | Self::Call { callee: of, .. }
            | Self::Chosen { callee: of, .. }
            | Self::Apply { of, .. } => vec![of],
            Self::Reassigned { first, later } => vec![first, later],
            Self::InAnySpace(parts) => parts.iter_mut().collect(),
            Self::Part { of, variant, .. } => std::iter::once(of).chain(variant).collect(),
            Self::Unknown
            | Self::Nothing
            | Self::Either(_)
            | Self::All(_)
            | Self::Tuple(_)
            | Self::Operation(_)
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
