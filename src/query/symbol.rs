//! A region of an indexed file, and the definitions that count as one symbol.

use std::hash::{Hash, Hasher};
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::index::links::{Link, Links, Target};
use crate::lang::dialect::Dialect;
use crate::lang::files;
use crate::lang::language::Language;
use crate::project::File;
use crate::syntax::model::outline::{Block, Definition, Kind, Region};
use crate::util::text::file_name;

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
    /// The innermost region around a byte.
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

    /// The links in its own text, without those in the definitions inside it.
    pub fn own_links<'a>(&self, links: &'a Links) -> impl Iterator<Item = &'a Link> {
        links.within(self.bytes()).iter().filter(|link| self.file.outline.region_at(link.byte) == self.region)
    }

    pub fn path(&self) -> &str {
        &self.file.path
    }

    /// Its place among the definitions of its file's outline.
    pub fn index(&self) -> Option<u32> {
        match self.region {
            Region::Definition(index) => Some(index),
            Region::Block(_) | Region::TopLevel => None,
        }
    }

    /// How a link refers to it.
    pub fn as_target(&self) -> Option<Target<'_>> {
        Some((self.path(), self.file.key_of(self.index()?)))
    }

    pub fn definition(&self) -> Option<&Definition> {
        self.index().map(|index| self.file.outline.definition(index))
    }

    pub fn is_kind(&self, test: impl Fn(Kind) -> bool) -> bool {
        self.definition().is_some_and(|it| test(it.kind))
    }

    pub fn is_impl(&self) -> bool {
        self.is_kind(|kind| kind == Kind::Impl)
    }

    /// Whether it is defined inside a function.
    pub fn is_local(&self) -> bool {
        self.definition().is_some_and(|it| it.local)
    }

    pub fn is_constructor(&self) -> bool {
        self.definition().is_some_and(|it| it.is_constructor)
    }

    /// Whether it only announces what is defined elsewhere, as a prototype does.
    pub fn is_declaration(&self) -> bool {
        self.definition().is_some_and(|it| it.is_declaration)
    }

    pub fn parent(&self) -> Option<Self> {
        Some(Self::defined(&self.file, self.definition()?.parent?))
    }

    /// The `total` of `Invoice.total`.
    pub fn own_name(&self) -> Option<&str> {
        self.definition().map(|it| it.name.as_str())
    }

    /// Whether its name has an owner's before it.
    pub fn is_member(&self) -> bool {
        self.definition().is_some_and(|it| it.owner() != (None, None))
            && !self.parent().is_some_and(|it| it.is_kind(|kind| kind == Kind::Component))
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
        let parent = self.index();
        let bytes = self.bytes();
        let first = parent.map_or(0, |index| index as usize + 1);
        let mut children = Vec::new();
        for (index, definition) in (0..).zip(&self.file.outline.definitions).skip(first) {
            if definition.bytes.start >= bytes.end {
                break;
            }
            if definition.parent == parent && definition.bytes.start >= bytes.start {
                children.push(Self::defined(&self.file, index));
            }
        }
        children
    }

    /// `Invoice.total`. It is empty for a region that is no definition.
    pub fn qualified_name(&self) -> String {
        self.index().map(|index| self.file.outline.qualified_name(index)).unwrap_or_default()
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

    pub fn line_count(&self) -> usize {
        self.lines().map_or(0, Iterator::count)
    }

    pub fn is_test(&self) -> bool {
        self.file.is_test || self.index().is_some_and(|index| self.file.outline.is_in_tests(index))
    }

    /// Whether it is in a file that is not code, as a table in SQL is. Code comes before those in any list.
    pub fn is_beside_code(&self) -> bool {
        !self.file.is_code()
    }

    /// Whether a test runner can be asked for it by name.
    pub fn is_test_case(&self) -> bool {
        match self.region {
            Region::Definition(index) => {
                let definition = self.file.outline.definition(index);
                if !definition.kind.is_function() {
                    return match definition.kind {
                        Kind::Class => {
                            self.holds_test_block() || self.children().iter().any(Self::is_test_case)
                        }
                        Kind::Module => {
                            self.holds_test_block() && self.children().iter().all(|it| !it.is_test_case())
                        }
                        _ => false,
                    };
                }
                definition.marked_test
                    || (self.is_test() && !definition.local && files::is_test_name(&definition.name))
            }
            Region::Block(index) => {
                self.file.is_test && files::is_test_callee(&self.file.outline.block(index).callee)
            }
            Region::TopLevel => false,
        }
    }

    /// Whether its file has tests to run, and not only their helpers.
    pub fn holds_tests(&self) -> bool {
        let outline = &self.file.outline;
        let is_named_as_test = files::is_test(file_name(self.path())) && !files::shares_fixtures(self.path());
        // A test in C is often a program of its own, whose functions may have any name.
        let is_test = |(index, it): (u32, &Definition)| {
            it.name == "main" || Self::defined(&self.file, index).is_test_case()
        };
        self.file.is_test
            && (is_named_as_test || !outline.blocks.is_empty() || outline.symbols().any(is_test))
    }

    /// As a Kotest spec does, whose tests have titles and no names.
    fn holds_test_block(&self) -> bool {
        let outline = &self.file.outline;
        let is_own_test = |block: &Block| {
            outline.definition_at(block.bytes.start) == self.index() && files::is_test_callee(&block.callee)
        };
        self.file.is_test && outline.blocks.iter().any(is_own_test)
    }

    pub fn language(&self) -> &'static Language {
        // The path tells the language of all but scripts, and the defaults are right for those.
        static UNKNOWN: LazyLock<Language> = LazyLock::new(Language::default);
        Dialect::of(self.path(), "").map_or(&UNKNOWN, Dialect::language)
    }

    /// The block around it, or else the top of its file.
    pub fn surroundings(&self) -> Self {
        let mut blocks = self.file.outline.blocks_at(self.bytes().start).map(Region::Block);
        let region = blocks.find(|block| *block != self.region).unwrap_or(Region::TopLevel);
        Self { file: self.file.clone(), region }
    }
}

/// The definitions of one name in one scope, which count as one symbol: overloads, a getter and its setter, or the
/// versions of a function for each platform. It is never empty.
#[derive(Clone)]
pub struct OverloadSet(pub Vec<Symbol>);

impl OverloadSet {
    /// A symbol, with every other definition of its name in its scope.
    pub fn of(symbol: &Symbol) -> Self {
        let mut all = Vec::new();
        if let Some(own) = symbol.definition() {
            for (index, other) in symbol.file.outline.symbols() {
                if other.identity() == own.identity() {
                    all.push(Symbol::defined(&symbol.file, index));
                }
            }
        }
        if all.is_empty() {
            all.push(symbol.clone());
        }
        Self(all)
    }

    /// A symbol, with only those others that a call's arguments cannot tell from it.
    pub fn called_alike(symbol: &Symbol) -> Self {
        let mut set = Self::of(symbol);
        if let Some(own) = symbol.definition()
            && own.kind.is_function()
            && symbol.language().overloads.is_some()
        {
            let is_told_apart =
                |other: &Definition| other.kind == own.kind && other.signature != own.signature;
            set.0.retain(|other| !other.definition().is_some_and(is_told_apart));
        }
        set
    }

    /// These definitions, with all that are called alike. The index links a call to only one of them.
    pub fn with_those_called_alike(&self) -> Self {
        let mut known = FxHashSet::default();
        let mut all = Vec::new();
        for symbol in &self.0 {
            if !known.contains(symbol) {
                all.extend(Self::called_alike(symbol).0.into_iter().filter(|it| known.insert(it.clone())));
            }
        }
        Self(all)
    }

    pub fn first(&self) -> &Symbol {
        &self.0[0]
    }

    pub fn contains(&self, symbol: &Symbol) -> bool {
        self.0.contains(symbol)
    }
}
