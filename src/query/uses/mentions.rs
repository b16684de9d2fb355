//! Every place where a name is written as a whole word.
//!
//! The places come from the files' own text, and the index only says what each one means. So a form of syntax that
//! the index does not know cannot hide a use.

use anyhow::Result;

use super::meaning::Meaning;
use crate::index::links::{Dispatch, Link, Links};
use crate::query::code::Code;
use crate::query::symbol::Symbol;
use crate::query::usage::Use;
use crate::syntax::model::references::Role;
use crate::util::text::whole_words;

pub struct Mention {
    pub place: Use,
    pub meaning: Meaning,
}

/// The mentions of a word in these indexed files, in order.
pub fn mentions(code: &Code, word: &str, paths: &[&str]) -> Result<Vec<Mention>> {
    let mut mentions = Vec::new();
    for path in paths {
        let Some(file) = code.index.file(path)? else { continue };
        let text = code.text(&file)?;
        let links = code.links(&file)?;
        for at in whole_words(&text.whole, word) {
            let byte = at as u32;
            let (role, meaning) = classify(code, &links, byte)?;
            mentions.push(Mention {
                place: Use { file: file.clone(), byte, line: text.line_of(at), role },
                meaning,
            });
        }
    }
    Ok(mentions)
}

fn classify(code: &Code, links: &Links, byte: u32) -> Result<(Role, Meaning)> {
    if let Some(link) = links.field(byte) {
        return Ok((link.role, meaning_of_link(code, links, link, Meaning::Field)?));
    }
    // The name of a method that overrides has two links. The one to the method itself is wanted.
    if let Some(link) = links.within(byte..byte + 1).iter().find(|link| link.role != Role::Override) {
        return Ok((link.role, meaning_of_link(code, links, link, Meaning::Definition)?));
    }
    let meaning = if links.is_other(byte) {
        Meaning::Other
    } else if links.is_prose(byte) {
        Meaning::Prose
    } else {
        Meaning::Unresolved
    };
    Ok((Role::Value, meaning))
}

/// `resolved` makes the meaning from the link's target.
fn meaning_of_link(
    code: &Code,
    links: &Links,
    link: &Link,
    resolved: fn(Symbol) -> Meaning,
) -> Result<Meaning> {
    let Some((path, index)) = links.target(link).filter(|_| link.dispatch != Dispatch::Open) else {
        return Ok(Meaning::Unresolved);
    };
    Ok(match code.index.file(path)? {
        Some(file) => resolved(Symbol::defined(&file, index)),
        None => Meaning::Other,
    })
}
