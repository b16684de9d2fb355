//! The part of a long region that best matches a query.

use std::ops::RangeInclusive;
use std::rc::Rc;

use crate::index::search::QueryWord;
use crate::index::words;
use crate::project::Text;
use crate::query::excerpt::Excerpt;
use crate::query::symbol::Symbol;
use crate::syntax::model::outline::{Kind, Region};

/// The size of a window, in which trivial lines do not count.
const FUNCTION_LINES: usize = 32;
/// A type's or a file's own text is mostly declarations, so a few lines of it say enough.
const DECLARATION_LINES: usize = 12;
const MAX_SIGNATURE_LINES: u32 = 4;
/// A shorter line is little more than a bracket or a keyword.
const MIN_LINE_BYTES: usize = 15;

/// All of a short region. Of a long one, its signature and the part that matches.
pub fn excerpt(text: Rc<Text>, symbol: &Symbol, words: &[QueryWord]) -> Option<Excerpt> {
    let all = symbol.lines().unwrap_or(1..=text.line_count());
    let is_top = symbol.region == Region::TopLevel;
    let is_declarations = is_top || symbol.is_kind(|kind| kind.is_type() || kind == Kind::Module);
    let size = if is_declarations { DECLARATION_LINES } else { FUNCTION_LINES };
    let mut excerpt = Excerpt::of_lines(text.clone(), all.clone());
    // A region that is only a little over the size is not worth cutting.
    if !is_top && all.clone().filter(|&line| !is_trivial(text.line(line))).count() <= size + size / 4 {
        return Some(excerpt);
    }
    let window = if is_declarations {
        best_declarations(&text, symbol, all.clone(), words)?
    } else {
        best_window(&text, all.clone(), words, size)?
    };
    let Some(definition) = symbol.definition() else { return Some(Excerpt::of_lines(text, window)) };
    let after_signature = definition.body_line.min(definition.line + MAX_SIGNATURE_LINES);
    excerpt.hide(after_signature..=window.start() - 1);
    excerpt.hide(window.end() + 1..=*all.end());
    Some(excerpt)
}

fn is_trivial(line: &str) -> bool {
    line.trim().len() < MIN_LINE_BYTES
}

struct Line {
    number: u32,
    /// The indexes of the query's words that it has.
    matched: Vec<usize>,
}

/// The run of `size` of these lines that holds the most of the query. Of equal ones, it is the first.
fn best_window(
    text: &Text,
    numbers: impl Iterator<Item = u32>,
    words: &[QueryWord],
    size: usize,
) -> Option<RangeInclusive<u32>> {
    let mut lines = Vec::new();
    for number in numbers {
        let own = words::of(text.line(number));
        let has_word = |&index: &usize| own.split(' ').any(|word| word == words[index].word);
        let matched: Vec<usize> = (0..words.len()).filter(has_word).collect();
        if !matched.is_empty() || !is_trivial(text.line(number)) {
            lines.push(Line { number, matched });
        }
    }
    // `max_by` takes the last of equals, so the windows are given in reverse.
    let windows = lines.windows(size.min(lines.len()).max(1)).rev();
    let scored = windows.map(|window| (score(window, words, size / 8), window));
    let (_, best) = scored.max_by(|(a, _), (b, _)| a.total_cmp(b))?;
    Some(best.first()?.number..=best.last()?.number)
}

/// Each further mention of a word adds less. One within `margin` lines of an edge counts half, because it would be
/// shown without the code around it.
fn score(window: &[Line], words: &[QueryWord], margin: usize) -> f32 {
    let mut counts = vec![0.0f32; words.len()];
    for (position, line) in window.iter().enumerate() {
        let to_edge = position.min(window.len() - 1 - position);
        for &word in &line.matched {
            counts[word] += if to_edge >= margin { 1.0 } else { 0.5 };
        }
    }
    counts.iter().zip(words).map(|(count, word)| word.weight * count / (count + 1.0)).sum()
}

/// A type's or a file's own lines lie apart, with members between them. The window keeps to one stretch of them.
fn best_declarations(
    text: &Text,
    symbol: &Symbol,
    all: RangeInclusive<u32>,
    words: &[QueryWord],
) -> Option<RangeInclusive<u32>> {
    let own: Vec<u32> = all.filter(|&line| symbol.file.outline.enclosing(line) == symbol.index()).collect();
    let best = best_window(text, own.iter().copied(), words, DECLARATION_LINES)?;
    let lines_in_best = |stretch: &&[u32]| stretch.iter().filter(|line| best.contains(line)).count();
    let stretch = own.chunk_by(|a, b| a + 1 == *b).max_by_key(lines_in_best)?;
    Some(*stretch.first()?.max(best.start())..=*stretch.last()?.min(best.end()))
}
