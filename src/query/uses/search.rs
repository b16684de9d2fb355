//! Decides whether each thing that was asked for is a name or a literal, and says what was not searched.

use anyhow::{Result, ensure};

use super::answer::{Group, Uses};
use super::lists::Lists;
use super::{literal, name};
use crate::index::{Cause, is_source_path};
use crate::lang::files;
use crate::query::code::Code;
use crate::query::conventions;
use crate::query::lookup::{Selector, last_part};
use crate::query::note::Note;
use crate::syntax::model::outline::Kind;

/// The longest text that is searched for.
const MAX_WANTED_BYTES: usize = 2_000;

/// `inside` keeps to one file or folder. `all` lists the places that would be only counted.
pub fn uses(code: &Code, symbols: &[String], inside: Option<&str>, all: bool) -> Result<Uses> {
    let mut lists = Lists::new(code, code.scope(inside)?, all);
    let mut has_miss = false;
    let mut has_undefined = false;
    for wanted in symbols {
        ensure!(!wanted.trim().is_empty(), "give the name of a symbol, or a text");
        ensure!(
            wanted.len() <= MAX_WANTED_BYTES,
            "the text is over {MAX_WANTED_BYTES} bytes. Give a part of it"
        );
        let selector = Selector::parse(wanted.trim());
        let before = lists.answer.lists.len() + lists.answer.counted.len();
        let found = code.lookup(&selector)?;
        let is_name = !found.is_empty() || is_written_as_name(code, &selector)?;
        has_undefined |= found.is_empty();
        lists.listed.clear();
        if is_name {
            name::add(&mut lists, &selector, found)?;
        } else {
            literal::add(&mut lists, selector.written)?;
        }
        let is_qualified =
            !is_name && selector.path.is_none() && selector.name.split('.').all(conventions::is_single_name);
        if lists.answer.lists.len() + lists.answer.counted.len() == before {
            has_miss = true;
            let is_text = !is_name && !is_qualified && !selector.path.is_some_and(is_source_path);
            let note = if is_text {
                Note::NoSuchText { wanted: selector.written.into() }
            } else {
                code.explain_miss(&selector)?
            };
            lists.answer.notes.push(note);
        }
        if is_qualified && selector.name.contains('.') && !files::is_text(selector.written) {
            let last_part = last_part(&selector.name).to_owned();
            lists.answer.notes.push(Note::SearchedWhole { wanted: selector.written.into(), last_part });
        }
    }
    let Lists { mut answer, unsearched, .. } = lists;
    let files = answer.lists.iter().flat_map(|list| &list.places).map(|place| &*place.at.file);
    let defining = answer.lists.iter().filter_map(|list| match &list.group {
        Group::Definition { symbol, .. } => Some(&*symbol.file),
        _ => None,
    });
    answer.closing_notes.extend(Note::of_irregular(files.chain(defining)));
    answer.closing_notes.extend(unsearched.notes());
    // What has no definition may be a variable that `.env` sets.
    let may_have_it =
        |cause: &Cause| (has_miss && cause.may_explain_miss()) || (has_undefined && *cause == Cause::Secrets);
    answer.closing_notes.extend(code.not_searched(may_have_it));
    answer.closing_notes.extend(code.lookup_notes(false));
    Ok(answer)
}

/// For what has no definition: whether it is one name, or a member of a type or a file of the project. That may be a
/// field, or a method that has just been renamed.
fn is_written_as_name(code: &Code, selector: &Selector<'_>) -> Result<bool> {
    if !conventions::is_single_name(last_part(&selector.name)) {
        return Ok(false);
    }
    if let Some(path) = selector.path {
        return Ok(!code.paths_matching(path).is_empty());
    }
    match selector.name.rsplit_once('.') {
        Some((owner, _)) => {
            let has_members = |kind: Kind| kind.is_type() || kind == Kind::Type;
            let is_member = code.by_name(None, owner)?.iter().any(|it| it.is_kind(has_members));
            // After `from json import loads`, the uses of `json.loads` have only its last part.
            Ok(!selector.is_file()
                && (is_member || code.index.imports_from_outside(last_part(&selector.name))))
        }
        None => Ok(selector.written.trim_end_matches("()") == selector.name),
    }
}
