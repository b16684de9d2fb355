//! Which places in files without links look like uses. A name of one word, such as `login`, is mostly there by chance.

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::code::Code;
use super::symbol::Symbol;
use super::usage::Use;
use crate::lang::files;
use crate::util::text::{terms, whole_words};

#[derive(Default)]
pub struct LikelyUses {
    /// Whether the file at a path has an owner's name. One file may have thousands of places.
    has_owner: FxHashMap<(String, String), bool>,
}

impl LikelyUses {
    pub fn includes(&mut self, code: &Code, place: &Use, symbol: &Symbol) -> Result<bool> {
        let text = code.text(&place.file)?;
        let before = &text.whole[text.start_of(place.line)..place.byte as usize];
        let is_template = files::is_template(place.path());
        if symbol.own_name().is_none_or(|name| terms(name).len() > 1)
            || (is_template && files::is_in_template_tag(before))
        {
            return Ok(true);
        }
        let follows = |marks: &[char]| {
            before.ends_with(marks) && before.trim_end_matches(marks).ends_with(char::is_alphanumeric)
        };
        let parent = symbol.parent();
        let Some(owner) = symbol.written_for().or_else(|| parent.as_ref()?.own_name()) else {
            return Ok(follows(&['.', ':', '#']) || place.file.is_code());
        };
        // In settings, a word after a dot is mostly part of a key.
        if follows(&[':', '#']) || (follows(&['.']) && (is_template || place.file.is_code())) {
            return Ok(true);
        }
        let known = self.has_owner.entry((place.path().into(), owner.into()));
        Ok(*known.or_insert_with(|| whole_words(&text.whole, owner).next().is_some()))
    }
}
