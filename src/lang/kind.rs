//! The kinds of definition.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Function,
    Method,
    Class,
    Struct,
    Enum,
    Union,
    Trait,
    Interface,
    Type,
    Variable,
    Constant,
    Module,
    Macro,
    /// Gives its methods their parent's name, but is no symbol itself.
    Impl,
}

impl Kind {
    /// The kinds that a symbol can have, which are all but `Impl`.
    pub const SYMBOLS: [Self; 13] = [
        Self::Function,
        Self::Method,
        Self::Class,
        Self::Struct,
        Self::Enum,
        Self::Union,
        Self::Trait,
        Self::Interface,
        Self::Type,
        Self::Variable,
        Self::Constant,
        Self::Module,
        Self::Macro,
    ];

    pub fn is_function(self) -> bool {
        matches!(self, Self::Function | Self::Method)
    }

    pub fn is_type(self) -> bool {
        matches!(self, Self::Class | Self::Struct | Self::Enum | Self::Union | Self::Trait | Self::Interface)
    }

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}
