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
    /// A Vue or Svelte file. It holds all that its scripts define.
    Component,
    Macro,
    Table,
    View,
    /// A heading of a document, with the text under it.
    Section,
    /// A key of a settings file, with its value.
    Key,
    /// Gives its methods their parent's name, but is no symbol itself.
    Impl,
}

impl Kind {
    /// The kinds that a definition in code can have.
    pub const SYMBOLS: [Self; 16] = [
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
        Self::Component,
        Self::Macro,
        Self::Table,
        Self::View,
    ];

    pub fn is_function(self) -> bool {
        matches!(self, Self::Function | Self::Method)
    }

    pub fn is_type(self) -> bool {
        matches!(self, Self::Class | Self::Struct | Self::Enum | Self::Union | Self::Trait | Self::Interface)
    }

    /// Whether code names what is inside it directly, and not through a value.
    pub fn is_module(self) -> bool {
        matches!(self, Self::Module | Self::Component)
    }

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}
