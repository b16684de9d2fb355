//! The definitions that differ between a commit and the files as they are.

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::fingerprint::{Fingerprint, Fingerprints, Identity};
use crate::lang::file_type::FileType;
use crate::project::{ChangedSource, Text};
use crate::query::code::Code;
use crate::query::outline;
use crate::query::symbol::Symbol;
use crate::syntax::model::outline::{Kind, Outline, Region};

#[derive(Default)]
pub struct Changes {
    pub changed: Vec<Changed>,
    pub deleted: Vec<Deleted>,
    /// The files whose old text could not be parsed, with the reason. All that they define now counts as changed.
    pub unparsed: Vec<(String, String)>,
    /// The old version of each other file, by its path.
    pub old: FxHashMap<String, Version>,
}

pub struct Version {
    pub text: Text,
    pub outline: Outline,
}

/// A region that is new, or whose own lines differ.
pub struct Changed {
    pub symbol: Symbol,
    pub is_new: bool,
    /// Only its comments or its imports differ.
    pub is_slight: bool,
}

pub struct Deleted {
    pub path: String,
    /// For an impl block, its header.
    pub qualified_name: String,
    /// For an impl block, the name of its type.
    pub own_name: String,
    /// A range of commits only changed it, and it went after that.
    pub is_gone_since: bool,
    pub(super) placement: Placement,
}

/// Where a deleted definition stood, which decides how its former users are found.
#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    /// In a file or a module, so other code names it directly.
    Item,
    /// In a type or a function, so other code reaches it through a value.
    Member,
    /// It was an impl block.
    Impl,
}

impl Changes {
    pub fn of(code: &Code, sources: Vec<ChangedSource>) -> Result<Self> {
        let outlines_of = |source: &ChangedSource| {
            let old = source.old_text.as_ref().ok_or("git stores it through a filter".to_owned());
            let new = source.new_text.as_ref().map(|text| outline_of(&source.path, text).unwrap_or_default());
            (old.and_then(|text| outline_of(&source.path, text)), new)
        };
        let outlines: Vec<_> = sources.par_iter().map(outlines_of).collect();
        let mut changes = Self::default();
        for (source, (parsed, last_outline)) in sources.into_iter().zip(outlines) {
            let ChangedSource { path, old_text, new_text, .. } = source;
            let is_old_known = parsed.is_ok();
            if let Err(why) = &parsed {
                changes.unparsed.push((path.clone(), why.clone()));
            }
            let version = Version {
                text: old_text.unwrap_or_else(|| Text::new(String::new())),
                outline: parsed.unwrap_or_default(),
            };
            let old = Fingerprints::of(&version.outline, &version.text);
            let file = if code.index.is_indexed(&path) { code.index.file(&path)? } else { None };
            let present = match &file {
                Some(file) => Fingerprints::of(&file.outline, code.text(file)?.as_ref()),
                None => Fingerprints::default(),
            };
            let last =
                last_outline.as_ref().zip(new_text).map(|(outline, text)| Fingerprints::of(outline, &text));
            let new = last.as_ref().unwrap_or(&present);
            for region in new.all.iter().filter(|it| !old.has_same(it)) {
                let now = present.counterparts(region);
                for (file, now) in file.iter().flat_map(|file| now.iter().map(move |it| (file, it))) {
                    let symbol = Symbol { file: file.clone(), region: now.region };
                    changes.add_changed(symbol, region, &old, is_old_known);
                }
                if let Some(outline) = last_outline.as_ref().filter(|_| now.is_empty()) {
                    changes.add_deleted(&path, outline, region, &present, true);
                }
            }
            // Of several definitions with one name, one is gone if there are fewer now and none has its text.
            for region in old
                .all
                .iter()
                .filter(|it| new.count(&it.identity) < old.count(&it.identity) && !new.has_same(it))
            {
                changes.add_deleted(&path, &version.outline, region, new, false);
            }
            if is_old_known {
                changes.old.insert(path, version);
            }
        }
        Ok(changes)
    }

    fn add_changed(&mut self, symbol: Symbol, region: &Fingerprint, old: &Fingerprints, is_old_known: bool) {
        let is_new = old.count(&region.identity) == 0;
        // The methods of a new impl block are listed, so the block itself need not be.
        if !(is_new && symbol.is_impl() && !symbol.children().is_empty()) {
            self.changed.push(Changed {
                symbol,
                is_new: is_old_known && is_new,
                is_slight: old.has_same_code(region),
            });
        }
    }

    /// `outline` is that of the version which has the region, and `later` that which lacks it.
    fn add_deleted(
        &mut self,
        path: &str,
        outline: &Outline,
        region: &Fingerprint,
        later: &Fingerprints,
        is_gone_since: bool,
    ) {
        if let (Region::Definition(index), Identity::Definition(qualified_name)) =
            (region.region, &region.identity)
            && !went_with_its_container(outline, index, later)
        {
            self.deleted.push(Deleted {
                path: path.into(),
                qualified_name: qualified_name.clone(),
                own_name: outline.definition(index).name.clone(),
                is_gone_since,
                placement: placement(outline, index),
            });
        }
    }
}

/// It is empty for a file that was not there, or was no source file then.
fn outline_of(path: &str, text: &Text) -> Result<Outline, String> {
    match FileType::of(path, &text.whole) {
        Some(file_type) => outline::parse(file_type, path, &text.whole).map_err(|why| why.to_string()),
        None => Ok(Outline::default()),
    }
}

/// Whether a deleted definition was inside a test's block, or inside a function that is gone too.
fn went_with_its_container(old_outline: &Outline, index: u32, new: &Fingerprints) -> bool {
    let definition = old_outline.definition(index);
    let function = Identity::Definition(old_outline.qualified_name(old_outline.outer(index)));
    let is_in_block = old_outline.blocks_at(definition.bytes.start).next().is_some();
    is_in_block || (definition.local && new.count(&function) == 0)
}

fn placement(outline: &Outline, index: u32) -> Placement {
    let definition = outline.definition(index);
    if definition.kind == Kind::Impl {
        return Placement::Impl;
    }
    let is_item = definition.parent.is_none_or(|parent| outline.definition(parent).kind.is_module());
    if is_item && definition.qualifier.is_none() { Placement::Item } else { Placement::Member }
}
