//! What an expression may stand for, and how type parameters are filled in.

use std::rc::Rc;

use crate::syntax::model::references::{FILE_SCOPE, ScopeId};
use crate::util::hash::NameHash;

/// A recursive generic type would otherwise grow without end.
const MAX_TYPE_DEPTH: usize = 8;

pub type FileId = u32;

/// A file, and an index into its outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub file: FileId,
    pub definition: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct At {
    pub file: FileId,
    pub scope: ScopeId,
}

/// A scope's type parameter by its position, or with `None` the type of its receiver.
pub type Parameter = (At, Option<u32>);
pub type Arguments = Vec<(Parameter, Value)>;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Unknown,
    /// Known not to exist, so a search may go on elsewhere.
    Missing,
    /// Null and its like, which agree with any type.
    Nothing,
    /// Something from outside the project. It keeps its last name where that helps to choose among overloads.
    Foreign(Option<NameHash>),
    /// A value of such a type.
    Outside(NameHash),
    Module(At),
    /// A package with no file of its own. These two hold their shelf.
    Folder(NameHash),
    Namespace(NameHash),
    /// The type whose values are this.
    Type(Rc<Value>),
    Instance(At, Rc<[Value]>),
    Function(At, Rc<Arguments>),
    /// A value of a type that is not filled in yet.
    Generic(Parameter),
    Tuple(Rc<[Value]>),
    /// Has the members, or the signatures, of all of these.
    All(Rc<[Value]>),
    /// The receiver, seen from the bases of this type.
    Super(At),
}

/// A value, and the definition that calling it by this name reaches.
#[derive(Clone, Debug, Default)]
pub struct Found {
    pub value: Value,
    pub target: Option<Target>,
    pub referent: Referent,
}

/// What a name itself stands for. After `run = helper`, calling `run` reaches `helper`, but the name is `run`'s.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Referent {
    #[default]
    Unknown,
    Definition(Target),
    /// A member that anything of its name may stand in for, as one of a structural type.
    Promised(Target),
    /// A field or a variant of this type.
    Field(Target),
    /// A variable, a module or a part of the standard library.
    Other,
}

impl Referent {
    /// The same, where another of its name may be meant.
    pub fn opened(self) -> Self {
        match self {
            Self::Definition(target) | Self::Promised(target) => Self::Promised(target),
            _ => Self::Unknown,
        }
    }

    pub fn agreed(self, other: Self) -> Self {
        if self == other { self } else { Self::Unknown }
    }
}

impl At {
    pub fn top(file: FileId) -> Self {
        Self { file, scope: FILE_SCOPE }
    }
}

impl From<Value> for Found {
    fn from(value: Value) -> Self {
        Self { value, ..Self::default() }
    }
}

impl Found {
    pub fn missing() -> Self {
        Value::Missing.into()
    }

    /// This, or if it does not exist, the next place's answer.
    pub fn or_else(self, next: impl FnOnce() -> Self) -> Self {
        if self.exists() { self } else { next() }
    }

    /// No more than a likely answer, so that a call gets no edge.
    pub fn doubted(self) -> Self {
        Self { referent: self.referent.opened(), ..Self::default() }
    }

    pub fn exists(&self) -> bool {
        self.value != Value::Missing
    }

    /// The one answer that all of these give.
    pub fn agreed(options: impl IntoIterator<Item = Self>) -> Self {
        let agree = |a: Self, b: Self| {
            let target = match (&a.value, &b.value) {
                (Value::Nothing, _) => b.target,
                (_, Value::Nothing) => a.target,
                _ => a.target.filter(|_| a.target == b.target),
            };
            Self { value: a.value.agreed(&b.value), target, referent: a.referent.agreed(b.referent) }
        };
        options.into_iter().reduce(agree).unwrap_or_default()
    }
}

impl Value {
    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Unknown | Self::Missing | Self::Nothing | Self::Foreign(_))
    }

    /// Whether it is a function, or several.
    pub fn is_function(&self) -> bool {
        self.parts().iter().all(|part| matches!(part, Self::Function(..)))
    }

    /// The values that it has all of, or else itself.
    pub fn parts(&self) -> &[Self] {
        if let Self::All(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    pub fn all(mut parts: Vec<Self>) -> Self {
        if parts.len() > 1 { Self::All(parts.into()) } else { parts.pop().unwrap_or_default() }
    }

    pub fn into_type(self) -> Self {
        Self::Type(Rc::new(self))
    }

    /// A value of this type. What is a value already stays so.
    pub fn instance(&self) -> Self {
        match self {
            Self::Type(instance) => Self::clone(instance),
            Self::Tuple(parts) => Self::Tuple(parts.iter().map(Self::instance).collect()),
            Self::All(parts) => Self::All(parts.iter().map(Self::instance).collect()),
            Self::Foreign(Some(name)) => Self::Outside(*name),
            Self::Missing | Self::Foreign(None) | Self::Module(_) | Self::Folder(_) => Self::Unknown,
            value => value.clone(),
        }
    }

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

    pub fn filled(&self, arguments: &Arguments) -> Self {
        if arguments.is_empty() { self.clone() } else { self.filled_to(arguments, MAX_TYPE_DEPTH) }
    }

    fn filled_to(&self, arguments: &Arguments, depth: usize) -> Self {
        let Some(depth) = depth.checked_sub(1) else { return Self::Unknown };
        let each = |parts: &[Self]| parts.iter().map(|part| part.filled_to(arguments, depth)).collect();
        match self {
            Self::Generic(parameter) => match arguments.iter().find(|(name, _)| name == parameter) {
                Some((_, value)) => value.filled_to(&Vec::new(), depth + 1),
                None => self.clone(),
            },
            Self::Type(instance) => instance.filled_to(arguments, depth).into_type(),
            Self::Instance(owner, given) if !given.is_empty() => Self::Instance(*owner, each(given)),
            Self::Tuple(parts) => Self::Tuple(each(parts)),
            Self::All(parts) => Self::All(each(parts)),
            Self::Function(scope, own) => {
                // A function among a function's arguments keeps none of its own, or they would multiply.
                let flat = |value: &Self| {
                    if let Self::Function(scope, _) = value {
                        Self::Function(*scope, Rc::default())
                    } else {
                        value.clone()
                    }
                };
                let own = own.iter().map(|(name, value)| (*name, flat(value).filled_to(arguments, depth)));
                let mut all: Arguments = own.collect();
                for (name, value) in arguments.iter().filter(|((owner, _), _)| owner.file == scope.file) {
                    if all.iter().all(|(known, _)| known != name) {
                        all.push((*name, flat(value)));
                    }
                }
                Self::Function(*scope, Rc::new(all))
            }
            value => value.clone(),
        }
    }
}
