//! A name and a hash for each region of a file, by which two versions of the file are compared.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use crate::project::Text;
use crate::syntax::model::outline::{Folded, Kind, Outline, Region};
use crate::util::hash::ContentHash;

/// What a region is known by in both versions. Overloads share one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Identity {
    TopLevel,
    /// Its qualified name, or the header of an impl block.
    Definition(String),
    /// Its title.
    Block(String),
}

pub struct Fingerprint {
    pub region: Region,
    pub identity: Identity,
    /// Of the region's own lines, without those of the regions inside it.
    hash: ContentHash,
    /// The same, without the comments and imports that stand outside functions.
    code_hash: ContentHash,
}

#[derive(Default)]
pub struct Fingerprints {
    /// In file order.
    pub all: Vec<Fingerprint>,
    /// Indexes into `all`.
    by_identity: FxHashMap<Identity, Vec<usize>>,
}

impl Fingerprints {
    pub fn of(outline: &Outline, text: &Text) -> Self {
        let spans = spans(outline, text.line_count());
        let owners = line_owners(&spans, text.line_count());
        let nested_names = nested_names(outline);
        let mut fingerprints = Self::default();
        let mut is_code = vec![true; owners.len()];
        for fold in outline.folds.iter().filter(|it| matches!(it.content, Folded::Comment | Folded::Imports))
        {
            is_code
                .iter_mut()
                .take(*fold.lines.end() as usize + 1)
                .skip(*fold.lines.start() as usize)
                .for_each(|it| *it = false);
        }
        for span in &spans {
            let mut hash = hash_own_lines(span, &owners, text, |_| true);
            let mut code_hash = hash_own_lines(span, &owners, text, |line| is_code[line as usize]);
            // A function that loses a nested one has changed, though none of its own lines has.
            for name in nested_names.get(&span.region).into_iter().flatten() {
                hash = hash.with(ContentHash::of(name));
                code_hash = code_hash.with(ContentHash::of(name));
            }
            let identity = identity(outline, span.region);
            fingerprints.by_identity.entry(identity.clone()).or_default().push(fingerprints.all.len());
            fingerprints.all.push(Fingerprint { region: span.region, identity, hash, code_hash });
        }
        fingerprints
    }

    fn with_identity(&self, identity: &Identity) -> impl Iterator<Item = &Fingerprint> {
        self.by_identity.get(identity).into_iter().flatten().map(|&index| &self.all[index])
    }

    pub fn count(&self, identity: &Identity) -> usize {
        self.with_identity(identity).count()
    }

    /// Whether a region of another version is here as it is there.
    pub fn has_same(&self, other: &Fingerprint) -> bool {
        self.with_identity(&other.identity).any(|it| it.hash == other.hash)
    }

    pub fn has_same_code(&self, other: &Fingerprint) -> bool {
        self.with_identity(&other.identity).any(|it| it.code_hash == other.code_hash)
    }

    /// The regions here that may be one of another version: those with its text, or else all with its identity.
    pub fn counterparts(&self, other: &Fingerprint) -> Vec<&Fingerprint> {
        let all: Vec<_> = self.with_identity(&other.identity).collect();
        let same =
            all.iter().copied().filter(|it| it.hash == other.hash).min_by_key(|it| it.region != other.region);
        same.map_or(all.clone(), |same| vec![same])
    }
}

fn identity(outline: &Outline, region: Region) -> Identity {
    match region {
        Region::Definition(index) if outline.definition(index).kind == Kind::Impl => {
            Identity::Definition(outline.definition(index).signature.clone())
        }
        Region::Definition(index) => Identity::Definition(outline.qualified_name(index)),
        Region::Block(index) => Identity::Block(outline.block(index).title.clone()),
        Region::TopLevel => Identity::TopLevel,
    }
}

struct Span {
    region: Region,
    /// This line always counts as the region's own, even if another region starts on it.
    name_line: Option<u32>,
    lines: RangeInclusive<u32>,
}

/// Each region comes before those inside it. A block inside a definition counts as part of that definition.
fn spans(outline: &Outline, line_count: u32) -> Vec<Span> {
    let mut spans = Vec::new();
    for (index, definition) in (0..).zip(&outline.definitions) {
        let lines = definition.comment_line..=definition.end_line;
        spans.push(Span { region: Region::Definition(index), name_line: Some(definition.line), lines });
    }
    for (index, block) in (0..).zip(&outline.blocks) {
        if outline.definition_at(block.bytes.start).is_none() {
            let name_line = Some(*block.lines.start());
            spans.push(Span { region: Region::Block(index), name_line, lines: block.lines.clone() });
        }
    }
    spans.sort_by_key(|span| (*span.lines.start(), Reverse(*span.lines.end())));
    spans.insert(0, Span { region: Region::TopLevel, name_line: None, lines: 1..=line_count });
    spans
}

/// The innermost region on each line, by the line's number.
fn line_owners(spans: &[Span], line_count: u32) -> Vec<Region> {
    let mut owners = vec![Region::TopLevel; line_count as usize + 1];
    for span in spans {
        for line in *span.lines.start()..=line_count.min(*span.lines.end()) {
            owners[line as usize] = span.region;
        }
    }
    owners
}

/// For each function, the names of the definitions right inside it.
fn nested_names(outline: &Outline) -> FxHashMap<Region, Vec<&str>> {
    let mut names: FxHashMap<Region, Vec<&str>> = FxHashMap::default();
    for definition in &outline.definitions {
        if let Some(parent) = definition.parent
            && outline.definition(parent).kind.is_function()
        {
            names.entry(Region::Definition(parent)).or_default().push(&definition.name);
        }
    }
    names
}

fn hash_own_lines(span: &Span, owners: &[Region], text: &Text, counts: impl Fn(u32) -> bool) -> ContentHash {
    let is_own = |line: u32| Some(line) == span.name_line || owners.get(line as usize) == Some(&span.region);
    // Blank lines between members come and go with the members. Elsewhere they count, as they may be in a string.
    let has_members = span.region == Region::TopLevel || !span.lines.clone().all(is_own);
    let mut hash = ContentHash::of("");
    for number in *span.lines.start()..=text.line_count().min(*span.lines.end()) {
        if !is_own(number) || !counts(number) {
            continue;
        }
        let line = text.line(number).trim_end();
        if !line.is_empty() || !has_members {
            hash = hash.with(ContentHash::of(line));
        }
    }
    hash
}
