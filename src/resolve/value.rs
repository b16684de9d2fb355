//! What an expression may stand for, and how type parameters are filled in.

use std::rc::Rc;

use crate::syntax::model::references::{FILE_SCOPE, ScopeId};
use crate::util::hash::{NameHash, hash_type};

/// A recursive generic type would otherwise grow without end.
const MAX_TYPE_DEPTH: usize = 8;

/// A file's position among the project's, in order of path. It holds for one update of the index.
pub type FileId = u32;

hash_type! {
    /// Of something that several files may add names to: a namespace, a folder, or a type with parts or impl blocks.
    ///
    /// That of a namespace is made from its parent's: `a.b` is `top.with(a).with(b)`.
    pub struct ContainerId;
}

/// A definition: its file, and its index in that file's outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DefId {
    pub file: FileId,
    pub definition: u32,
}

/// A scope of any file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ScopeRef {
    pub file: FileId,
    pub scope: ScopeId,
}

/// A type that is not known where it is written: the `T` of `class Box<T>`, or the `Self` of a trait.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TypeParameter {
    pub owner: ScopeRef,
    /// Its position among the owner's. `None` is the type of the owner's receiver, which may be any subtype.
    pub index: Option<u32>,
}

/// The values that type parameters stand for at one place: `T` is `Item` in `Box<Item>`.
pub type Substitution = Vec<(TypeParameter, Value)>;

/// What an expression evaluates to.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Unknown,
    /// The name does not exist here, so a search may go on elsewhere. `Unknown` would end it.
    Missing,
    /// Null and its like, which agree with any type.
    Nothing,
    /// Something from outside the project. It keeps its last name where that helps to choose among overloads.
    External(Option<NameHash>),
    /// A value of a type from outside the project, with that type's name.
    ExternalInstance(NameHash),
    Module(ScopeRef),
    /// A Python package with no `__init__.py`.
    Folder(ContainerId),
    Namespace(ContainerId),
    /// A type itself, given by what its values are: the class `Cart` is `Type(Instance(cart, []))`.
    Type(Rc<Value>),
    /// A value of the type that has this scope, with its type arguments.
    Instance(ScopeRef, Rc<[Value]>),
    /// The function that has this scope, with what is known of the type parameters that it can see.
    Function(ScopeRef, Rc<Substitution>),
    /// A value whose type is a type parameter.
    Generic(TypeParameter),
    Tuple(Rc<[Value]>),
    /// It has the members, or the signatures, of all of these: an intersection type, or a set of overloads.
    All(Rc<[Value]>),
    /// The receiver, seen from the bases of this type.
    Super(ScopeRef),
}

/// All that is known of an expression.
#[derive(Clone, Debug, Default)]
pub struct Resolution {
    pub value: Value,
    /// The definition that calling the expression reaches.
    pub target: Option<DefId>,
    pub referent: Referent,
    /// Another build, or a later assignment, may put something else in its place. That holds for its members too.
    pub may_differ: bool,
    pub is_pointer: bool,
}

/// What a name itself stands for. After `run = helper`, calling `run` reaches `helper`, but the name is `run`'s.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Referent {
    #[default]
    Unknown,
    Definition(DefId),
    /// It is probably this definition, but anything of that name may take its place, as with a member of a
    /// structural type.
    Likely(DefId),
    /// A field or a variant. Those are no definitions, so this holds their type.
    Field(DefId),
    /// A variable, a module or a part of the standard library.
    Other,
}

impl Referent {
    /// The same definition, for where another of its name may be meant.
    pub fn into_likely(self) -> Self {
        match self {
            Self::Definition(target) | Self::Likely(target) => Self::Likely(target),
            _ => Self::Unknown,
        }
    }

    /// The referent if both are the same, and otherwise an unknown one.
    pub fn agreed(self, other: Self) -> Self {
        if self == other { self } else { Self::Unknown }
    }
}

impl ScopeRef {
    pub fn top(file: FileId) -> Self {
        Self { file, scope: FILE_SCOPE }
    }
}

impl TypeParameter {
    pub fn nth(owner: ScopeRef, index: u32) -> Self {
        Self { owner, index: Some(index) }
    }

    pub fn receiver(owner: ScopeRef) -> Self {
        Self { owner, index: None }
    }
}

impl From<Value> for Resolution {
    fn from(value: Value) -> Self {
        Self { value, ..Self::default() }
    }
}

impl Resolution {
    pub fn missing() -> Self {
        Value::Missing.into()
    }

    /// This resolution, or if the name is missing here, that of the next place to look.
    pub fn or_else(self, next: impl FnOnce() -> Self) -> Self {
        if self.exists() { self } else { next() }
    }

    /// Keeps only a likely referent, so that a call gets no edge but `press uses` still lists it.
    pub fn uncertain(self) -> Self {
        Self { referent: self.referent.into_likely(), ..Self::default() }
    }

    pub fn exists(&self) -> bool {
        self.value != Value::Missing
    }

    /// What holds for all of these options. Null does not count against the others.
    pub fn agreed(options: impl IntoIterator<Item = Self>) -> Self {
        let agree = |a: Self, b: Self| {
            let target = match (&a.value, &b.value) {
                (Value::Nothing, _) => b.target,
                (_, Value::Nothing) => a.target,
                _ if a.target == b.target => a.target,
                _ => None,
            };
            Self { value: a.value.agreed(&b.value), target, referent: a.referent.agreed(b.referent), ..a }
        };
        options.into_iter().reduce(agree).unwrap_or_default()
    }
}

impl Value {
    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Unknown | Self::Missing | Self::Nothing | Self::External(_))
    }

    /// Whether it is a function, or several.
    pub fn is_function(&self) -> bool {
        self.parts().iter().all(|part| matches!(part, Self::Function(..)))
    }

    /// The parts of an `All`. Any other value is its own only part.
    pub fn parts(&self) -> &[Self] {
        if let Self::All(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    pub fn all(mut parts: Vec<Self>) -> Self {
        if parts.len() > 1 { Self::All(parts.into()) } else { parts.pop().unwrap_or_default() }
    }

    /// What holds for all of these options.
    pub fn common(options: Vec<Self>) -> Self {
        options.into_iter().reduce(|a, b| a.agreed(&b)).unwrap_or_default()
    }

    pub fn into_type(self) -> Self {
        Self::Type(Rc::new(self))
    }

    /// A value of this type. What is a value already stays as it is.
    pub fn instance(&self) -> Self {
        match self {
            Self::Type(instance) => Self::clone(instance),
            Self::Tuple(parts) => Self::Tuple(parts.iter().map(Self::instance).collect()),
            Self::All(parts) => Self::All(parts.iter().map(Self::instance).collect()),
            Self::External(Some(name)) => Self::ExternalInstance(*name),
            Self::Missing | Self::External(None) | Self::Module(_) | Self::Folder(_) => Self::Unknown,
            value => value.clone(),
        }
    }

    /// What holds for both values: `List<A>` and `List<B>` agree on a list of something unknown.
    pub fn agreed(&self, other: &Self) -> Self {
        let each = |a: &[Self], b: &[Self]| a.iter().zip(b).map(|(a, b)| a.agreed(b)).collect();
        match (self, other) {
            _ if self == other => self.clone(),
            (Self::Nothing, value) | (value, Self::Nothing) => value.clone(),
            (Self::Instance(a, given), Self::Instance(b, others)) if a == b => {
                Self::Instance(*a, each(given, others))
            }
            (Self::Tuple(a), Self::Tuple(b)) => Self::Tuple(each(a, b)),
            _ => Self::Unknown,
        }
    }

    /// Replaces each type parameter that `arguments` has a value for.
    pub fn substituted(&self, arguments: &Substitution) -> Self {
        if arguments.is_empty() { self.clone() } else { self.substituted_to_depth(arguments, MAX_TYPE_DEPTH) }
    }

    fn substituted_to_depth(&self, arguments: &Substitution, depth: usize) -> Self {
        let Some(depth) = depth.checked_sub(1) else { return Self::Unknown };
        let each =
            |parts: &[Self]| parts.iter().map(|part| part.substituted_to_depth(arguments, depth)).collect();
        match self {
            Self::Generic(parameter) => match arguments.iter().find(|(name, _)| name == parameter) {
                Some((_, value)) => value.substituted_to_depth(&Vec::new(), depth + 1),
                None => self.clone(),
            },
            Self::Type(instance) => instance.substituted_to_depth(arguments, depth).into_type(),
            Self::Instance(owner, given) if !given.is_empty() => Self::Instance(*owner, each(given)),
            Self::Tuple(parts) => Self::Tuple(each(parts)),
            Self::All(parts) => Self::All(each(parts)),
            Self::Function(scope, own) => {
                let mut all = Substitution::new();
                for (parameter, value) in own.iter() {
                    all.push((
                        *parameter,
                        value.without_substitution().substituted_to_depth(arguments, depth),
                    ));
                }
                for (parameter, value) in arguments {
                    let is_new = || all.iter().all(|(known, _)| known != parameter);
                    if parameter.owner.file == scope.file && is_new() {
                        all.push((*parameter, value.without_substitution()));
                    }
                }
                Self::Function(*scope, Rc::new(all))
            }
            value => value.clone(),
        }
    }

    /// A function in another's substitution keeps none of its own, or they would multiply.
    fn without_substitution(&self) -> Self {
        match self {
            Self::Function(scope, _) => Self::Function(*scope, Rc::default()),
            value => value.clone(),
        }
    }
}
