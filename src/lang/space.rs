//! The separate spaces in which a scope keeps its names.

use serde::{Deserialize, Serialize};

/// Things in different spaces may share a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Space {
    Type,
    /// The types with this many type parameters, where that tells types apart.
    Generic(u8),
    Value,
    Field,
    /// Functions that are called as methods of their first parameter.
    Extension,
    /// Members that only a value of their interface has.
    Explicit,
    /// The names that a module says a glob takes.
    Listed,
    /// The members that a type gets from its attributes.
    Derived,
    /// The second names of members: `getName` for the field `name`, and `name` for the method `getName`.
    Accessor,
}
