//! A file's shape: what it defines, and which lines a skeleton may hide. Lines count from 1.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub use crate::lang::Kind;
use crate::util::hash::{NameHash, hash_type};

hash_type! {
    /// Stands for a definition in what other files store. Unlike its index, it stays the same when others come and go.
    pub struct DefinitionKey;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// In file order, so a parent comes before its children.
    pub definitions: Vec<Definition>,
    /// In file order.
    pub blocks: Vec<Block>,
    pub imports: Vec<Import>,
    /// Ordered and disjoint.
    pub folds: Vec<Fold>,
    /// What a skeleton shows whatever its budget, beside names: titles of blocks, and what did not parse.
    pub pinned: Vec<RangeInclusive<u32>>,
    /// The lines that the grammar could not make sense of, in order.
    pub unparsed: Vec<RangeInclusive<u32>>,
    /// The parts of the names of the packages and namespaces that the file adds to.
    pub namespaces: Vec<String>,
    /// The lines of each call or decorator that may declare a route, a router or a prefix.
    pub routes: Vec<RangeInclusive<u32>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Definition {
    pub kind: Kind,
    pub name: String,
    pub parent: Option<u32>,
    /// The type of a member that is written outside it: the `Table` of `Table::find`.
    pub qualifier: Option<String>,
    /// It is inside a function.
    pub local: bool,
    pub signature: String,
    pub doc: String,
    /// The line of its name.
    pub line: u32,
    /// The line of its first decorator or attribute, or else its own first line.
    pub start_line: u32,
    pub end_line: u32,
    /// The first line of the comments right above it, or else `start_line`.
    pub comment_line: u32,
    /// The first line of its doc that has words on it.
    pub doc_line: Option<u32>,
    /// The first line after its signature.
    pub body_line: u32,
    /// The first line after its docstring, or else `body_line`.
    pub code_line: u32,
    /// Its bytes, from its first decorator or attribute. Lines cannot tell two definitions on one line apart.
    pub bytes: Range<u32>,
    /// An attribute says that it is a test, or holds tests.
    pub marked_test: bool,
    /// A prototype, or another announcement of what is defined elsewhere.
    pub is_declaration: bool,
    pub is_constructor: bool,
    /// The language calls it without naming it.
    pub is_implicit: bool,
}

/// A function that has a title instead of a name, as a test or a route does: `it("adds", () => …)`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    /// The function that it is passed to: `it`.
    pub callee: String,
    pub title: String,
    pub parent: Option<u32>,
    pub lines: RangeInclusive<u32>,
    pub bytes: Range<u32>,
}

/// A part of a file. Every byte is in one innermost region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Region {
    TopLevel,
    Definition(u32),
    Block(u32),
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
    /// The body of the definition with this index.
    Body(u32),
}

impl Definition {
    pub fn lines(&self) -> RangeInclusive<u32> {
        self.start_line..=self.end_line
    }

    /// Whether it means little without what it is in: a function's own, or an inner key of a settings file.
    pub fn is_detail(&self) -> bool {
        self.local || (self.kind == Kind::Key && self.parent.is_some())
    }

    /// A key that is equal for the members of one type in a file.
    pub fn owner(&self) -> (Option<u32>, Option<&str>) {
        (self.parent, self.qualifier.as_deref())
    }

    /// A key that is equal for the definitions of a file that are one symbol, as overloads are.
    pub fn identity(&self) -> (Option<u32>, Option<&str>, &str) {
        (self.parent, self.qualifier.as_deref(), &self.name)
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

    /// One for each definition. It is made of the qualified name, and of how many before it have that name.
    pub fn keys(&self) -> Vec<DefinitionKey> {
        let mut names: Vec<DefinitionKey> = Vec::with_capacity(self.definitions.len());
        for definition in &self.definitions {
            let owner = match definition.parent {
                Some(parent) => names[parent as usize],
                None => DefinitionKey::of(""),
            };
            let qualifier = NameHash::of(definition.qualifier.as_deref().unwrap_or_default());
            names.push(owner.with(qualifier).with(NameHash::of(&definition.name)));
        }
        let mut counts: FxHashMap<DefinitionKey, u32> = FxHashMap::default();
        names
            .into_iter()
            .map(|name| name.with(*counts.entry(name).and_modify(|it| *it += 1).or_default()))
            .collect()
    }

    /// `Invoice.total`, in every language. A section goes by its own title.
    pub fn qualified_name(&self, index: u32) -> String {
        if self.definition(index).kind == Kind::Section {
            return self.definition(index).name.clone();
        }
        let mut names: Vec<_> = self.names_outwards(index).collect();
        names.reverse();
        names.join(".")
    }

    /// A definition's name, and then those of its owners.
    pub fn names_outwards(&self, index: u32) -> impl Iterator<Item = &str> {
        self.outwards(index).map(|index| self.definition(index)).flat_map(|it| {
            std::iter::once(it.name.as_str())
                .chain(it.qualifier.iter().flat_map(|qualifier| qualifier.rsplit('.')))
        })
    }

    /// Whether `name` is the definition's name, or a longer tail of its qualified name.
    pub fn is_named(&self, index: u32, name: &str) -> bool {
        name.ends_with(&self.definition(index).name)
            && format!(".{}", self.qualified_name(index)).ends_with(&format!(".{}", name.replace("::", ".")))
    }

    /// A definition, and then each around it.
    pub fn outwards(&self, index: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(index), |&index| self.definition(index).parent)
    }

    /// The definition itself, or for one inside a function, the outermost such function.
    pub fn outer(&self, index: u32) -> u32 {
        self.outwards(index).find(|&index| !self.definition(index).local).unwrap_or(index)
    }

    /// The ranges that did not parse, and have some of these lines.
    pub fn unparsed_in(&self, lines: &RangeInclusive<u32>) -> impl Iterator<Item = &RangeInclusive<u32>> {
        self.unparsed.iter().filter(|it| it.start() <= lines.end() && lines.start() <= it.end())
    }

    /// The innermost definition around a line.
    pub fn enclosing(&self, line: u32) -> Option<u32> {
        let last = self.definitions.partition_point(|it| it.start_line <= line).checked_sub(1)?;
        self.outwards(last as u32).find(|&index| self.definition(index).lines().contains(&line))
    }

    /// The innermost definition around a byte.
    pub fn definition_at(&self, byte: u32) -> Option<u32> {
        let last = self.definitions.partition_point(|it| it.bytes.start <= byte).checked_sub(1)?;
        self.outwards(last as u32).find(|&index| self.definition(index).bytes.contains(&byte))
    }

    pub fn block(&self, index: u32) -> &Block {
        &self.blocks[index as usize]
    }

    /// The blocks around a byte, innermost first.
    pub fn blocks_at(&self, byte: u32) -> impl Iterator<Item = u32> {
        let last = self.blocks.partition_point(|block| block.bytes.start <= byte).checked_sub(1);
        std::iter::successors(last.map(|last| last as u32), |&index| self.block(index).parent)
            .filter(move |&index| self.block(index).bytes.contains(&byte))
    }

    /// The innermost region around a byte. A block inside a function, such as an event's listener, counts as part
    /// of that function.
    pub fn region_at(&self, byte: u32) -> Region {
        match (self.definition_at(byte), self.blocks_at(byte).next()) {
            (Some(definition), _) => Region::Definition(definition),
            (None, Some(block)) => Region::Block(block),
            (None, None) => Region::TopLevel,
        }
    }

    /// A file's bytes in order, cut wherever the innermost region changes. Comments go with what they stand above.
    pub fn regions(&self, text: &str) -> Vec<(Region, Range<usize>)> {
        let line_starts = crate::util::text::line_starts(text);
        let mut cuts = vec![0, text.len() as u32];
        // The first byte of each definition that has comments, by the first byte of those.
        let mut commented = BTreeMap::new();
        for definition in &self.definitions {
            cuts.extend([definition.bytes.start, definition.bytes.end]);
            if definition.comment_line < definition.start_line {
                let comments_start = line_starts[definition.comment_line as usize - 1] as u32;
                cuts.push(comments_start);
                commented.insert(comments_start, definition.bytes.start);
            }
        }
        for block in &self.blocks {
            cuts.extend([block.bytes.start, block.bytes.end]);
        }
        cuts.sort_unstable();
        cuts.dedup();
        let mut regions = Vec::new();
        for &[start, end] in cuts.array_windows() {
            let region = self.region_at(commented.get(&start).copied().unwrap_or(start));
            regions.push((
                region,
                text.floor_char_boundary(start as usize)..text.floor_char_boundary(end as usize),
            ));
        }
        regions
    }

    /// Whether a definition is in a test module, or is marked as a test. The file's path may say so too.
    pub fn is_in_tests(&self, index: u32) -> bool {
        let is_named_so =
            |outer: u32| outer != index && crate::lang::files::is_test(&self.definition(outer).name);
        self.outwards(index).any(|outer| self.definition(outer).marked_test || is_named_so(outer))
    }
}
