//! What a description points at, beside having its words: names, paths and the frames of a traceback.

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::index::{Address, is_source_path};
use crate::query::code::Code;
use crate::query::conventions;
use crate::query::lookup::frames;
use crate::query::symbol::Symbol;
use crate::syntax::model::mentions::Role;
use crate::syntax::model::outline::Kind;
use crate::util::text::{self, is_word_part};

/// A name with more definitions than this points at none of them.
const MAX_NAMESAKES: usize = 20;
const MAX_NAMES: usize = 150;
const MAX_PATHS: usize = 30;
/// A name that is only in the body of a report is often just part of an example.
const IN_BODY: f32 = 0.5;
/// A weaker clue is not followed any further.
const MIN_FOLLOWED: f32 = 0.3;

/// How strongly each definition is pointed at, from 0 to 1.
type Strengths = FxHashMap<Symbol, f32>;

#[derive(Default)]
pub struct Clues {
    pub named: Strengths,
    /// The members of the types that are named.
    pub members: Strengths,
    /// What a named function uses, and what that uses in turn. A report names what is public, and the fault is behind it.
    pub used: Strengths,
    pub used_further: Strengths,
    pub frames: Strengths,
    pub files: FxHashMap<String, f32>,
}

/// The first line of a text that has several.
pub fn title(query: &str) -> Option<&str> {
    query.trim().split_once('\n').map(|(title, _)| title)
}

impl Clues {
    /// `is_wanted` tells which passages may be matches at all.
    pub fn of(code: &Code, query: &str, is_wanted: impl Fn(&Address) -> bool) -> Result<Self> {
        let mut clues = Self::default();
        for (name, strength) in names(query) {
            let mut addresses = code.index.passages_named(name);
            addresses.retain(&is_wanted);
            if addresses.len() > MAX_NAMESAKES {
                continue;
            }
            let strength = (strength / (addresses.len() as f32).sqrt()).min(1.0);
            for address in addresses {
                if let Some(symbol) = code.passage(address)?
                    && symbol.own_name().map(conventions::without_private_mark) == Some(name)
                {
                    clues.named.insert(symbol, strength);
                }
            }
        }
        for (symbol, &strength) in clues.named.iter().filter(|(it, _)| it.is_kind(Kind::is_type)) {
            clues.members.extend(symbol.children().into_iter().map(|member| (member, strength)));
        }
        let mut functions = clues.named.clone();
        functions.retain(|symbol, _| symbol.is_kind(Kind::is_function));
        clues.used = used_by(code, &functions)?;
        clues.used_further = used_by(code, &clues.used)?;
        clues.add_frames(code, query)?;
        clues.add_files(code, query);
        Ok(clues)
    }

    /// The definitions that are worth a place among the matches, however few of the words they have.
    pub fn pointed_at(&self) -> impl Iterator<Item = &Symbol> {
        let indirect =
            self.members.iter().chain(&self.used).filter(|(_, strength)| **strength >= MIN_FOLLOWED);
        self.named.keys().chain(self.frames.keys()).chain(indirect.map(|(symbol, _)| symbol))
    }

    fn add_frames(&mut self, code: &Code, query: &str) -> Result<()> {
        let mut found = Vec::new();
        for frame in frames(query) {
            let [path] = &code.paths_of_frame(&frame)?[..] else { continue };
            let Some(file) = code.index.file(path)? else { continue };
            // The trace may be of another version, so a function's name counts for more than its line.
            let named = file.outline.symbols().filter(|(_, it)| Some(it.name.as_str()) == frame.function);
            let nearest = named.min_by_key(|(_, it)| it.line.abs_diff(frame.line)).map(|(index, _)| index);
            found.extend(
                nearest.or(file.outline.enclosing(frame.line)).map(|index| Symbol::defined(&file, index)),
            );
        }
        if conventions::has_innermost_frame_last(query) {
            found.reverse();
        }
        for (depth, symbol) in found.into_iter().enumerate() {
            self.frames.entry(symbol).or_insert(1.0 / (depth as f32 + 1.0).sqrt());
        }
        Ok(())
    }

    fn add_files(&mut self, code: &Code, query: &str) {
        let words = query.split(|letter| !is_word_part(letter) && !"./\\-".contains(letter));
        let mut written: Vec<&str> =
            words.map(|it| it.trim_end_matches('.')).filter(|it| is_source_path(it)).collect();
        written.sort_unstable();
        written.dedup();
        let paths: FxHashSet<String> =
            written.into_iter().take(MAX_PATHS).flat_map(|it| code.paths_like(it)).collect();
        let strength = 1.0 / (paths.len() as f32).sqrt();
        self.files = paths.into_iter().map(|path| (path, strength)).collect();
    }
}

/// The words that may be meant as names, each with how likely that is. A plain word may be a name by chance, but
/// `parse_header`, `parse()` and `a.parse` are meant as one.
fn names(query: &str) -> Vec<(&str, f32)> {
    let is_one_word = text::identifiers(query).nth(1).is_none();
    let is_written_as_code = |word: &str| {
        let at = text::offset_in(query, word).unwrap_or_default();
        let (before, after) = (&query[..at], &query[at + word.len()..]);
        is_one_word
            || word.contains('_')
            || text::terms(word).len() > 1
            || before.ends_with('`')
            || after.starts_with(['(', '`'])
            || before.strip_suffix('.').is_some_and(|it| it.ends_with(|letter: char| !letter.is_whitespace()))
            || after.strip_prefix('.').is_some_and(|it| it.starts_with(is_word_part))
    };
    let as_code: FxHashSet<&str> = text::identifiers(query).filter(|word| is_written_as_code(word)).collect();
    let in_title: FxHashSet<&str> = match title(query) {
        Some(title) => text::identifiers(title).collect(),
        None => as_code.clone(),
    };
    let mut seen = FxHashSet::default();
    let strength =
        |word: &str| f32::from(in_title.contains(word)) + IN_BODY * f32::from(as_code.contains(word));
    let words = text::identifiers(query).filter(|word| strength(word) > 0.0 && seen.insert(*word));
    words.take(MAX_NAMES).map(|word| (word, strength(word))).collect()
}

fn used_by(code: &Code, users: &Strengths) -> Result<Strengths> {
    let mut used = Strengths::default();
    for (user, &strength) in users.iter().filter(|(_, strength)| **strength >= MIN_FOLLOWED) {
        let links = code.links(&user.file)?;
        for link in user.own_links(&links) {
            if !matches!(link.role, Role::Definition | Role::Import | Role::Type)
                && let Some(target) = links.target(link)
                && let Some(symbol) = code.definition(target)?
                && symbol != *user
            {
                let best = used.entry(symbol).or_default();
                *best = best.max(strength);
            }
        }
    }
    Ok(used)
}
