//! Each place in a file where a name is written, and how it is used there.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::references::ExprId;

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
    /// A route leads to it without naming it as code does. No mention has this role.
    Route,
    Definition,
}
