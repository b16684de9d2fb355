//! The definitions that differ between a commit and the files as they are.

use std::ops::RangeInclusive;
use std::time::Instant;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::code::Code;
use super::symbol::Symbol;
use crate::index::PARSE_TIME;
use crate::lang::dialect::Dialect;
use crate::project::Changed;
use crate::store::redact::mask;
use crate::syntax;
use crate::syntax::model::outline::{Kind, Outline, Region};
use crate::util::hash::ContentHash;
use crate::util::text;

#[derive(Default)]
pub struct Changes {
    /// Each with whether it is new.
    pub present: Vec<(Symbol, bool)>,
    pub deleted: Vec<Deleted>,
    /// How many other files changed.
    pub unindexed: usize,
}

pub struct Deleted {
    pub path: String,
    /// Qualified.
    pub name: String,
    pub own_name: String,
    pub standing: Standing,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    /// Of a file or a module, so other code names it alone.
    Item,
    /// Of a type, or of a function that may hand it out.
    Member,
    /// An impl block, whose own name is its type's.
    Impl,
}

/// One region's name, and a hash of its own lines.
struct Version {
    region: Region,
    name: String,
    text: ContentHash,
}

/// A line belongs to each innermost region on it. Blank lines between members count for nothing.
fn versions(outline: &Outline, text: &str) -> Vec<Version> {
    let lines = text::lines(text);
    let blocks =
        (0..).zip(&outline.blocks).filter(|(_, block)| outline.definition_at(block.bytes.start).is_none());
    let mut spans: Vec<(Region, u32, RangeInclusive<u32>)> = (0..)
        .zip(&outline.definitions)
        .map(|(index, it)| (Region::Definition(index), it.line, it.comment_line..=it.end_line))
        .chain(blocks.map(|(index, block)| (Region::Block(index), *block.lines.start(), block.lines.clone())))
        .collect();
    spans.sort_by_key(|(_, _, lines)| (*lines.start(), std::cmp::Reverse(*lines.end())));
    spans.insert(0, (Region::TopLevel, 0, 1..=lines.len() as u32));
    let mut owners = vec![Region::TopLevel; lines.len() + 2];
    for (region, _, own) in &spans {
        own.clone()
            .filter(|line| *line as usize <= lines.len())
            .for_each(|line| owners[line as usize] = *region);
    }
    let mut nested_names: FxHashMap<Region, Vec<&str>> = FxHashMap::default();
    for definition in &outline.definitions {
        if let Some(parent) =
            definition.parent.filter(|&parent| outline.definition(parent).kind.is_function())
        {
            nested_names.entry(Region::Definition(parent)).or_default().push(&definition.name);
        }
    }
    let version = |(region, name_line, own): (Region, u32, RangeInclusive<u32>)| {
        let is_own = |line: u32| line == name_line || owners.get(line as usize) == Some(&region);
        let has_neighbours = region == Region::TopLevel || !own.clone().all(is_own);
        let own = own.filter(|&line| is_own(line)).filter_map(|line| lines.get(line as usize - 1));
        let own = own.map(|line| line.trim_end()).filter(|line| !line.is_empty() || !has_neighbours);
        // A function that loses a nested one has changed, though none of its own lines has.
        let nested = nested_names.get(&region).into_iter().flatten().copied();
        let text = own.chain(nested).map(ContentHash::of).fold(ContentHash::of(""), ContentHash::with);
        let name = match region {
            Region::Definition(index) if outline.definition(index).kind == Kind::Impl => {
                outline.definition(index).signature.clone()
            }
            Region::Definition(index) => outline.qualified_name(index),
            Region::Block(index) => format!("\"{}\"", outline.block(index).title),
            Region::TopLevel => String::new(),
        };
        Version { region, name, text }
    };
    spans.into_iter().map(version).collect()
}

fn by_name(versions: &[Version]) -> FxHashMap<&str, Vec<ContentHash>> {
    let mut texts: FxHashMap<&str, Vec<ContentHash>> = FxHashMap::default();
    versions.iter().for_each(|it| texts.entry(&it.name).or_default().push(it.text));
    texts
}

impl Changes {
    pub fn of(code: &Code, changed: Changed) -> Result<Self> {
        let mut changes = Self { unindexed: changed.unindexed, ..Self::default() };
        let parse = |(path, text): (String, Option<String>)| {
            let text = text.unwrap_or_default();
            let outline = Dialect::of(&path, &text)
                .and_then(|it| syntax::outline(it, &mask(&text), Instant::now() + PARSE_TIME).ok());
            (path, outline.unwrap_or_default(), text)
        };
        let before: Vec<_> = changed.sources.into_par_iter().map(parse).collect();
        for (path, outline, text) in before {
            changes.add_file(code, &path, &outline, &text)?;
        }
        Ok(changes)
    }

    fn add_file(&mut self, code: &Code, path: &str, old_outline: &Outline, old_text: &str) -> Result<()> {
        let (old, mut new) = (versions(old_outline, old_text), Vec::new());
        let old_texts = by_name(&old);
        if code.index.is_indexed(path)
            && let Some(file) = code.index.file(path)?
        {
            new = versions(&file.outline, &code.text(&file)?.whole);
            for version in &new {
                let symbol = Symbol { file: file.clone(), region: version.region };
                let before = old_texts.get(version.name.as_str());
                // A new impl block's methods speak for it.
                let is_told = before.is_none()
                    && symbol.is_kind(|it| it == Kind::Impl)
                    && !symbol.children().is_empty();
                if before.is_none_or(|texts| !texts.contains(&version.text)) && !is_told {
                    self.present.push((symbol, before.is_none()));
                }
            }
        }
        let new_texts = by_name(&new);
        for version in &old {
            let Region::Definition(index) = version.region else { continue };
            let (definition, now) = (old_outline.definition(index), new_texts.get(version.name.as_str()));
            // Of several with one name, one is gone if they are fewer and none has its text.
            let is_gone = now.is_none_or(|now| {
                now.len() < old_texts[version.name.as_str()].len() && !now.contains(&version.text)
            });
            let standing = match definition.parent.map(|parent| old_outline.definition(parent).kind) {
                _ if definition.kind == Kind::Impl => Standing::Impl,
                None | Some(Kind::Module) => Standing::Item,
                Some(_) => Standing::Member,
            };
            // What was inside a function or a test that is gone went with it.
            let outer = old_outline.qualified_name(old_outline.outer(index));
            let is_implied = (definition.local && !new_texts.contains_key(outer.as_str()))
                || old_outline.blocks_at(definition.bytes.start).next().is_some();
            if is_gone && !is_implied {
                let (name, own_name) = (version.name.clone(), definition.name.clone());
                self.deleted.push(Deleted { path: path.into(), name, own_name, standing });
            }
        }
        Ok(())
    }
}
