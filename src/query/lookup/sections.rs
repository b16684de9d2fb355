//! The section of a document, or the key of a settings file, that a written name means.

use std::cmp::Reverse;
use std::rc::Rc;

use crate::index::words::bare_name;
use crate::project::File;
use crate::query::symbol::{OverloadSet, Symbol};
use crate::syntax::model::outline::{Kind, Outline};
use crate::util::groups::grouped;
use crate::util::text::{terms, whole_words};

/// The closest spelling that the file has decides.
pub fn named(file: &Rc<File>, name: &str) -> Vec<OverloadSet> {
    let outline = &file.outline;
    let matching = |test: &dyn Fn(u32) -> bool| -> Vec<Symbol> {
        outline
            .symbols()
            .filter(|(index, _)| test(*index))
            .map(|(index, _)| Symbol::defined(file, index))
            .collect()
    };
    let apart = |symbols: Vec<Symbol>| symbols.into_iter().map(|it| OverloadSet(vec![it])).collect();
    if outline.definitions.first().is_some_and(|it| it.kind == Kind::Section) {
        let title = |index: u32| outline.definition(index).name.to_lowercase();
        let (lower, bare) = (name.trim_start_matches(['#', ' ']).to_lowercase(), bare_name(name));
        let tests: [&dyn Fn(u32) -> bool; 4] = [
            &|index| outline.definition(index).name == name,
            &|index| !bare.is_empty() && has_titles(outline, index, &bare),
            &|index| {
                !lower.is_empty()
                    && whole_words(title(index).trim_start_matches(['[', 'v']), &lower).next() == Some(0)
            },
            &|index| !lower.is_empty() && whole_words(&title(index), &lower).next().is_some(),
        ];
        return apart(tests.into_iter().map(matching).find(|found| !found.is_empty()).unwrap_or_default());
    }
    let dotted = name.replace('[', ".").replace([']', '"', '\''], "");
    for path in [name, dotted.trim_start_matches(['$', '.'])] {
        // TOML may spread one key over several tables: `tool.ruff` has `[tool.ruff.lint]` too.
        let is_within = |index: u32| {
            outline
                .qualified_name(index)
                .strip_prefix(path)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let whole =
            matching(&|index| is_within(index) && !outline.definition(index).parent.is_some_and(is_within));
        if !whole.is_empty() {
            return vec![OverloadSet(whole)];
        }
    }
    let end = format!(".{dotted}");
    apart(matching(&|index| outline.qualified_name(index).ends_with(&end)))
}

/// Whether `bare` is a section's title, or that after the titles around it, without case and punctuation.
fn has_titles(outline: &Outline, index: u32, bare: &str) -> bool {
    let mut rest = bare;
    for title in outline.names_outwards(index) {
        match rest.strip_suffix(&bare_name(title)) {
            Some("") => return true,
            Some(before) if before.len() < rest.len() => rest = before,
            _ => break,
        }
    }
    false
}

/// The names of a file's sections or keys. Those that share the most words with `wanted` come first, and then the outer.
pub fn resembling(file: &File, wanted: &str) -> Vec<String> {
    let outline = &file.outline;
    let words = terms(wanted);
    let mut names: Vec<(usize, String)> = outline
        .symbols()
        .map(|(index, _)| (outline.outwards(index).count(), outline.qualified_name(index)))
        .collect();
    names.sort_by_cached_key(|(depth, name)| {
        (Reverse(terms(name).iter().filter(|word| words.contains(word)).count()), *depth)
    });
    grouped(names, |(_, name)| name.clone()).into_iter().map(|(name, _)| name).collect()
}
