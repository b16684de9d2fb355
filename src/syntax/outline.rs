//! A file's shape: what it defines, and which lines a skeleton may hide. Lines count from 1.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// In file order, so a parent comes before its children.
    pub definitions: Vec<Definition>,
    pub imports: Vec<Import>,
    /// Ordered and disjoint.
    pub folds: Vec<Fold>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Definition {
    pub kind: Kind,
    pub name: String,
    pub parent: Option<u32>,
    /// Inside a function.
    pub local: bool,
    pub signature: String,
    pub doc: String,
    /// Of the name.
    pub line: u32,
    /// Of the first decorator or attribute.
    pub start_line: u32,
    pub end_line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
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
    #[value(skip)]
    Impl,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Import {
    pub line: u32,
    pub module: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fold {
    pub lines: RangeInclusive<u32>,
    pub content: Folded,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Folded {
    Imports,
    Comment,
    /// The rest of a long constant or statement.
    Value,
    /// Of the definition with this index.
    Body(u32),
}

impl Kind {
    pub fn is_function(self) -> bool {
        matches!(self, Self::Function | Self::Method)
    }

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl Definition {
    pub fn lines(&self) -> RangeInclusive<u32> {
        self.start_line..=self.end_line
    }
}

impl Outline {
    /// The definitions that users can ask for, with their indexes.
    pub fn symbols(&self) -> impl Iterator<Item = (u32, &Definition)> {
        (0..).zip(&self.definitions).filter(|(_, definition)| definition.kind != Kind::Impl)
    }

    pub fn definition(&self, index: u32) -> &Definition {
        &self.definitions[index as usize]
    }

    /// `Invoice.total`, in every language.
    pub fn qualified_name(&self, index: u32) -> String {
        let chain = std::iter::successors(Some(index), |&index| self.definition(index).parent);
        let mut names: Vec<_> = chain.map(|index| self.definition(index).name.as_str()).collect();
        names.reverse();
        names.join(".")
    }

    /// Whether `name` is the definition's name, or a longer tail of its qualified name.
    pub fn is_named(&self, index: u32, name: &str) -> bool {
        name.ends_with(&self.definition(index).name)
            && format!(".{}", self.qualified_name(index)).ends_with(&format!(".{}", name.replace("::", ".")))
    }

    /// The innermost definition around a line that is not inside a function.
    pub fn enclosing(&self, line: u32) -> Option<u32> {
        let last =
            self.definitions.partition_point(|definition| definition.start_line <= line).checked_sub(1)?;
        std::iter::successors(Some(last as u32), |&index| self.definition(index).parent)
            .find(|&index| !self.definition(index).local && self.definition(index).lines().contains(&line))
    }
}
