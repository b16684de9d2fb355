//! The part of a long region that best matches a query.

use std::ops::RangeInclusive;
use std::rc::Rc;

use super::excerpt::Excerpt;
use super::symbol::Symbol;
use crate::index::search::QueryWord;
use crate::index::words;
use crate::project::Text;
use crate::syntax::model::outline::{Kind, Region};

/// Sizes count only the lines of substance.
const FUNCTION_LINES: usize = 32;
/// A type's or a file's own text is mostly declarations, so a few lines of it say enough.
const DECLARATION_LINES: usize = 12;
const MAX_SIGNATURE_LINES: u32 = 4;
/// A shorter line is little more than a bracket or a keyword.
const SUBSTANCE_BYTES: usize = 15;

fn has_substance(line: &str) -> bool {
    line.trim().len() >= SUBSTANCE_BYTES
}

/// The run of `size` of these lines that holds the most of the query. A word's first mention counts most.
fn best_run(text: &Text, lines: &[u32], words: &[QueryWord], size: usize) -> Option<RangeInclusive<u32>> {
    let matches = |line: u32| -> Vec<usize> {
        let own = words::of(text.line(line));
        (0..words.len()).filter(|&word| own.split(' ').any(|it| it == words[word].word)).collect()
    };
    let mut lines: Vec<(u32, Vec<usize>)> = lines.iter().map(|&line| (line, matches(line))).collect();
    lines.retain(|(line, matched)| has_substance(text.line(*line)) || !matched.is_empty());
    let score = |run: &[(u32, Vec<usize>)]| -> f32 {
        let mut counts = vec![0.0f32; words.len()];
        for (place, (_, matched)) in run.iter().enumerate() {
            // A match at the edge would be shown without the code around it.
            let is_inner = place.min(run.len() - 1 - place) >= size / 8;
            matched.iter().for_each(|&word| counts[word] += if is_inner { 1.0 } else { 0.5 });
        }
        counts.iter().zip(words).map(|(count, word)| word.weight * count / (count + 1.0)).sum()
    };
    // Of equals, `max_by` takes the last.
    let runs = lines.windows(size.min(lines.len()).max(1)).rev();
    let (_, best) = runs.map(|run| (score(run), run)).max_by(|(a, _), (b, _)| a.total_cmp(b))?;
    Some(best.first()?.0..=best.last()?.0)
}

/// A type's or a file's own lines lie apart, with members between them. This keeps to one stretch of them.
fn best_declarations(
    text: &Text,
    symbol: &Symbol,
    all: RangeInclusive<u32>,
    words: &[QueryWord],
) -> Option<RangeInclusive<u32>> {
    let own: Vec<u32> = all.filter(|&line| symbol.file.outline.enclosing(line) == symbol.index()).collect();
    let best = best_run(text, &own, words, DECLARATION_LINES)?;
    let shared = |stretch: &&[u32]| stretch.iter().filter(|line| best.contains(line)).count();
    let stretch = own.chunk_by(|a, b| a + 1 == *b).max_by_key(shared)?;
    Some(*stretch.first()?.max(best.start())..=*stretch.last()?.min(best.end()))
}

/// All of a short region. Of a long one, its signature and the part that matches.
pub fn excerpt(text: Rc<Text>, symbol: &Symbol, words: &[QueryWord]) -> Option<Excerpt> {
    let all = symbol.lines().unwrap_or(1..=text.line_count());
    let is_top = symbol.region == Region::TopLevel;
    let is_declarations = is_top || symbol.is_kind(|kind| kind.is_type() || kind == Kind::Module);
    let size = if is_declarations { DECLARATION_LINES } else { FUNCTION_LINES };
    let mut excerpt = Excerpt::whole(text.clone(), all.clone());
    // A little over the size is not worth a cut.
    if !is_top && all.clone().filter(|&line| has_substance(text.line(line))).count() <= size + size / 4 {
        return Some(excerpt);
    }
    let window = match is_declarations {
        true => best_declarations(&text, symbol, all.clone(), words)?,
        false => best_run(&text, &Vec::from_iter(all.clone()), words, size)?,
    };
    let Some(definition) = symbol.definition() else { return Some(Excerpt::whole(text, window)) };
    excerpt.hide(definition.body_line.min(definition.line + MAX_SIGNATURE_LINES)..=window.start() - 1);
    excerpt.hide(window.end() + 1..=*all.end());
    Some(excerpt)
}
