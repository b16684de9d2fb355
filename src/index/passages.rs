//! The searchable documents of a file of code.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use tantivy::TantivyDocument;

use super::schema::{ABOUT, BARE_NAME, BODY, CODE_KEY, KEY, NAME, OWNER, PATH, Record, TEST_KEY};
use super::words;
use crate::lang::files;
use crate::syntax::model::outline::{Fold, Folded, Kind, Outline, Region};
use crate::util::text::line_starts;

/// A licence is looked for in a comment that starts on one of so many first lines.
const HEADER_LINES: u32 = 3;

/// One for each region: each symbol, each titled block, and the top level. That of SQL is left out, as it is mostly
/// rows of data.
pub fn of(
    path: &str,
    text: &str,
    outline: &Outline,
    with_top_level: bool,
) -> anyhow::Result<Vec<TantivyDocument>> {
    let path_words = words::of(path.rsplit_once('.').map_or(path, |(bare, _)| bare));
    let is_test_file = files::is_test(path);
    // The words of the names around a definition, and whether those make it a test. Its siblings have the same.
    let mut owners: FxHashMap<_, (String, bool)> = FxHashMap::default();
    let mut documents = Vec::new();
    for (region, body) in bodies(text, outline, with_top_level) {
        let mut document = Record::Passages.document(path, &(path, region))?;
        let mut is_test = is_test_file;
        match region {
            Region::Definition(index) => {
                let definition = outline.definition(index);
                let (owner_words, is_in_tests) =
                    owners.entry((definition.owner(), definition.marked_test)).or_insert_with(|| {
                        let names = outline.names_outwards(index).skip(1);
                        (names.map(words::of).collect(), is_test_file || outline.is_in_tests(index))
                    });
                document.add_text(BARE_NAME, words::bare_name(&definition.name));
                document.add_text(NAME, words::of(&definition.name));
                document.add_text(ABOUT, words::of(&definition.signature) + &words::of(&definition.doc));
                document.add_text(OWNER, owner_words);
                is_test = *is_in_tests;
            }
            Region::Block(index) => document.add_text(NAME, words::of(&outline.block(index).title)),
            Region::TopLevel => {}
        }
        document.add_text(KEY, if is_test { TEST_KEY } else { CODE_KEY });
        document.add_text(PATH, &path_words);
        document.add_text(BODY, body);
        documents.push(document);
    }
    Ok(documents)
}

/// The words of each region, less those of the regions inside it.
fn bodies(text: &str, outline: &Outline, with_top_level: bool) -> BTreeMap<Region, String> {
    let mut bodies: BTreeMap<Region, String> =
        outline.symbols().map(|(index, _)| (Region::Definition(index), String::new())).collect();
    let mut boilerplate = boilerplate(text, outline).into_iter().peekable();
    for (region, mut bytes) in outline.regions(text) {
        let is_impl =
            matches!(region, Region::Definition(index) if outline.definition(index).kind == Kind::Impl);
        if is_impl || (region == Region::TopLevel && !with_top_level) {
            continue;
        }
        let body = bodies.entry(region).or_default();
        body.reserve(bytes.len());
        while let Some(skipped) = boilerplate.next_if(|it| it.end <= bytes.end) {
            if region == Region::TopLevel && skipped.start >= bytes.start {
                words::append(body, &text[bytes.start..skipped.start]);
                bytes.start = skipped.end;
            }
        }
        words::append(body, &text[bytes]);
    }
    bodies
}

/// The bytes of a file's imports and of its licence, in order. They say nothing of what it does.
fn boilerplate(text: &str, outline: &Outline) -> Vec<Range<usize>> {
    let starts = line_starts(text);
    let after = |lines: u32| starts.get(lines as usize).copied().unwrap_or(text.len());
    let bytes = |fold: &Fold| after(fold.lines.start() - 1)..after(*fold.lines.end());
    let is_boilerplate = |fold: &&Fold| match fold.content {
        Folded::Imports => true,
        Folded::Comment => *fold.lines.start() <= HEADER_LINES && files::is_licence(&text[bytes(fold)]),
        Folded::Value | Folded::Body(_) => false,
    };
    outline.folds.iter().filter(is_boilerplate).map(bytes).collect()
}
