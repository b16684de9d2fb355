//! A region of an indexed file.

use std::hash::{Hash, Hasher};
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::index::links::{Link, Links};
use crate::lang::dialect::Dialect;
use crate::lang::files;
use crate::lang::language::Language;
use crate::project::File;
use crate::syntax::model::outline::{Definition, Kind, Outline, Region};

/// A definition, a titled block or the code at the top of a file.
#[derive(Clone)]
pub struct Symbol {
    pub file: Rc<File>,
    pub region: Region,
}

impl PartialEq for Symbol {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Symbol {}

impl Hash for Symbol {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl Symbol {
    pub fn at(file: &Rc<File>, byte: u32) -> Self {
        Self { file: file.clone(), region: file.outline.region_at(byte) }
    }

    pub fn defined(file: &Rc<File>, index: u32) -> Self {
        Self { file: file.clone(), region: Region::Definition(index) }
    }

    /// Orders symbols by path, and then by their place in the file.
    pub fn key(&self) -> (&str, Region) {
        (self.path(), self.region)
    }

    /// Of its file's links, those in its own text and not in a definition inside it.
    pub fn own_links<'a>(&self, links: &'a Links) -> impl Iterator<Item = &'a Link> {
        links.within(self.bytes()).iter().filter(|link| self.file.outline.region_at(link.byte) == self.region)
    }

    pub fn path(&self) -> &str {
        &self.file.path
    }

    pub fn index(&self) -> Option<u32> {
        match self.region {
            Region::Definition(index) => Some(index),
            Region::Block(_) | Region::TopLevel => None,
        }
    }

    pub fn definition(&self) -> Option<&Definition> {
        self.index().map(|index| self.file.outline.definition(index))
    }

    pub fn is_kind(&self, test: impl Fn(Kind) -> bool) -> bool {
        self.definition().is_some_and(|it| test(it.kind))
    }

    pub fn parent(&self) -> Option<Self> {
        Some(Self::defined(&self.file, self.definition()?.parent?))
    }

    pub fn own_name(&self) -> Option<&String> {
        self.definition().map(|it| &it.name)
    }

    /// Whether its name has an owner's before it.
    pub fn is_member(&self) -> bool {
        self.definition().is_some_and(|it| it.owner() != (None, None))
    }

    /// The name of the type that an impl block, or a member outside its type, is written for.
    pub fn written_for(&self) -> Option<&str> {
        let definition = self.definition()?;
        match definition.kind {
            Kind::Impl => Some(&definition.name),
            _ => definition.qualifier.as_ref()?.rsplit('.').next(),
        }
    }

    /// The definitions right inside it.
    pub fn children(&self) -> Vec<Self> {
        let (index, end) = (self.index(), self.bytes().end);
        let later =
            (0..).zip(&self.file.outline.definitions).skip(index.map_or(0, |index| index as usize + 1));
        let inside = later.take_while(|(_, it)| it.bytes.start < end);
        let is_child = |it: &Definition| it.parent == index && it.bytes.start >= self.bytes().start;
        inside.filter(|(_, it)| is_child(it)).map(|(child, _)| Self::defined(&self.file, child)).collect()
    }

    /// Qualified, as in `Invoice.total`.
    pub fn name(&self) -> String {
        let outline = &self.file.outline;
        match self.region {
            Region::Definition(index) => outline.qualified_name(index),
            Region::Block(index) => {
                format!("{} \"{}\"", outline.block(index).callee, outline.block(index).title)
                    .trim_start()
                    .to_owned()
            }
            Region::TopLevel => "(top level)".into(),
        }
    }

    /// `None` for the top of a file, which has no one range.
    pub fn lines(&self) -> Option<RangeInclusive<u32>> {
        match self.region {
            Region::Definition(index) => Some(self.file.outline.definition(index).lines()),
            Region::Block(index) => Some(self.file.outline.block(index).lines.clone()),
            Region::TopLevel => None,
        }
    }

    pub fn bytes(&self) -> Range<u32> {
        match self.region {
            Region::Definition(index) => self.file.outline.definition(index).bytes.clone(),
            Region::Block(index) => self.file.outline.block(index).bytes.clone(),
            Region::TopLevel => 0..u32::MAX,
        }
    }

    /// `path:start-end`, ready for `press source` or a ranged Read.
    pub fn place(&self) -> String {
        self.lines()
            .map_or(self.path().into(), |lines| format!("{}:{}-{}", self.path(), lines.start(), lines.end()))
    }

    /// `Invoice.total 32-36`, for a list under its path.
    pub fn label(&self) -> String {
        self.lines().map_or(self.name(), |lines| format!("{} {}-{}", self.name(), lines.start(), lines.end()))
    }

    pub fn is_test(&self) -> bool {
        self.file.is_test || self.index().is_some_and(|index| self.file.outline.is_in_tests(index))
    }

    /// Whether a test runner can be asked for it by name.
    pub fn is_test_case(&self) -> bool {
        match self.definition() {
            Some(it) if it.kind.is_function() => {
                it.marked_test || (self.is_test() && !it.local && files::is_test_name(&it.name))
            }
            Some(it) => it.kind == Kind::Class && self.children().iter().any(Self::is_test_case),
            None => match self.region {
                Region::Block(index) => {
                    self.file.is_test && files::is_test_callee(&self.file.outline.block(index).callee)
                }
                _ => false,
            },
        }
    }

    pub fn language(&self) -> &'static Language {
        // Only a script has no extension to tell it, and no flag that a query asks for is a script's.
        static UNKNOWN: LazyLock<Language> = LazyLock::new(Language::default);
        Dialect::of(self.path(), "").map_or(&UNKNOWN, Dialect::language)
    }

    /// The block around it, or else the top of its file.
    pub fn surroundings(&self) -> Self {
        let mut blocks = self.file.outline.blocks_at(self.bytes().start).map(Region::Block);
        let region = blocks.find(|block| *block != self.region).unwrap_or(Region::TopLevel);
        Self { file: self.file.clone(), region }
    }

    /// The fields that every command's JSON gives for a symbol.
    pub fn json(&self) -> Value {
        match (self.index(), self.lines()) {
            (Some(index), _) => definition_row(self.path(), &self.file.outline, index),
            (None, Some(lines)) => {
                json!({"path": self.path(), "start_line": lines.start(), "end_line": lines.end(), "kind": "block", "name": self.name()})
            }
            (None, None) => json!({"path": self.path(), "kind": "file", "name": self.name()}),
        }
    }

    /// As one row of an answer.
    pub fn row(&self, what: &str) -> Value {
        let mut row = self.json();
        row["row"] = what.into();
        row
    }
}

pub fn definition_row(path: &str, outline: &Outline, index: u32) -> Value {
    let definition = outline.definition(index);
    json!({
        "path": path,
        "line": definition.line,
        "start_line": definition.start_line,
        "end_line": definition.end_line,
        "kind": definition.kind,
        "name": definition.name,
        "qualified_name": outline.qualified_name(index),
        "parent": outline.qualified_name(index).strip_suffix(&definition.name).and_then(|it| it.strip_suffix('.')),
        "local": definition.local,
        "signature": definition.signature,
        "doc": definition.doc,
    })
}
