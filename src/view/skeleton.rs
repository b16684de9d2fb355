//! A source file with its bodies folded, and the start of a generated file.

use std::ops::Range;

use super::{Kind, Piece, View, range_marker};
use crate::index::hints::Hint;
use crate::syntax::outline::{Folded, Outline};

const MAX_IMPORTS_NAMED: usize = 8;
/// Call hints take at most this share of a skeleton's bytes.
const HINT_SHARE: usize = 10;
/// A shorter run of comments costs less than its marker.
const MIN_FOLD_BYTES: usize = 16;

/// A run of hidden lines. Neighbouring folds share one marker.
struct Gap {
    rows: Range<usize>,
    /// The definition whose body is among them.
    body: Option<u32>,
    marker: String,
}

/// `whole` holds the definitions that are shown in full.
pub fn view<'a>(lines: &'a [&'a str], outline: &Outline, hints: &[Hint], whole: &[u32]) -> View<'a> {
    let mut gaps = gaps(lines, outline, whole);
    add_hints(&mut gaps, lines, hints);
    let mut view = View::new(Kind::Skeleton, lines);
    let mut row = 0;
    for gap in gaps {
        keep(&mut view, row..gap.rows.start);
        row = gap.rows.end;
        view.push(Piece::Folded(gap.rows, Some(gap.marker)));
    }
    keep(&mut view, row..lines.len());
    view
}

fn keep(view: &mut View<'_>, rows: Range<usize>) {
    for row in rows {
        let is_blank = view.lines[row].trim().is_empty();
        view.push(if is_blank { Piece::Folded(row..row + 1, None) } else { Piece::Kept(row..row + 1) });
    }
}

fn gaps(lines: &[&str], outline: &Outline, whole: &[u32]) -> Vec<Gap> {
    let mut gaps: Vec<Gap> = Vec::new();
    for fold in &outline.folds {
        let rows = *fold.lines.start() as usize - 1..(*fold.lines.end() as usize).min(lines.len());
        let body = if let Folded::Body(definition) = fold.content { Some(definition) } else { None };
        if rows.is_empty()
            || whole.iter().any(|&index| outline.definition(index).lines().contains(fold.lines.start()))
        {
            continue;
        }
        match gaps.last_mut() {
            Some(gap) if lines[gap.rows.end..rows.start].iter().all(|line| line.trim().is_empty()) => {
                gap.rows.end = rows.end;
                gap.body = gap.body.or(body);
            }
            _ => gaps.push(Gap { rows, body, marker: String::new() }),
        }
    }
    gaps.retain(|gap| {
        lines[gap.rows.clone()].iter().map(|line| line.trim().len()).sum::<usize>() >= MIN_FOLD_BYTES
            || gap.rows.len() > 1
    });
    for gap in &mut gaps {
        gap.marker = range_marker(&gap.rows);
        if gap.body.is_none() {
            gap.marker += &imports(outline, &gap.rows);
        }
    }
    gaps
}

fn imports(outline: &Outline, rows: &Range<usize>) -> String {
    let first = outline.imports.partition_point(|import| import.line as usize <= rows.start);
    let inside = outline.imports[first..].iter().take_while(|import| import.line as usize <= rows.end);
    let mut modules: Vec<&str> = inside.map(|import| import.module.as_str()).collect();
    modules.dedup();
    if modules.is_empty() {
        String::new()
    } else {
        list(" imports:", &modules, modules.len(), MAX_IMPORTS_NAMED)
    }
}

/// ` → a, b +3`
fn list(lead: &str, names: &[impl AsRef<str>], total: usize, most: usize) -> String {
    let shown: Vec<&str> = names.iter().take(most).map(AsRef::as_ref).collect();
    match (shown.len(), total - shown.len()) {
        (0, _) => String::new(),
        (_, 0) => format!("{lead} {}", shown.join(", ")),
        (_, more) => format!("{lead} {} +{more}", shown.join(", ")),
    }
}

/// The longest bodies first, since they hide the most.
fn add_hints(gaps: &mut [Gap], lines: &[&str], hints: &[Hint]) {
    let bytes = |lines: &[&str]| lines.iter().map(|line| line.trim().len()).sum::<usize>();
    let hidden: usize = gaps.iter().map(|gap| bytes(&lines[gap.rows.clone()])).sum();
    let mut allowance = (bytes(lines) - hidden) / HINT_SHARE;
    let mut by_length: Vec<&mut Gap> = gaps.iter_mut().collect();
    by_length.dedup_by_key(|gap| gap.body);
    by_length.sort_by_key(|gap| std::cmp::Reverse(gap.rows.len()));
    for gap in by_length {
        let Some(Ok(found)) = gap.body.map(|body| hints.binary_search_by_key(&body, |hint| hint.definition))
        else {
            continue;
        };
        let Hint { callees, callers, .. } = &hints[found];
        let written = |most: usize| {
            list(" →", &callees.names, callees.count, most) + &list(" ←", &callers.names, callers.count, 1)
        };
        if let Some(hint) = [3, 1].into_iter().map(written).find(|hint| hint.len() <= allowance) {
            allowance -= hint.len();
            gap.marker += &hint;
        }
    }
}

/// As many whole lines as fit in `bytes`, numbers and header included.
pub fn head<'a>(lines: &'a [&'a str], bytes: usize) -> View<'a> {
    const HEADER_AND_MARKER: usize = 240;
    let mut used = HEADER_AND_MARKER;
    let fits = |(row, line): &(usize, &&str)| {
        used += (row + 1).ilog10() as usize + line.len() + 3;
        used <= bytes
    };
    let shown = lines.iter().enumerate().take_while(fits).count();
    let mut view = View::new(Kind::Head, lines);
    view.push(Piece::Kept(0..shown));
    if shown < lines.len() {
        view.push(Piece::Folded(shown..lines.len(), Some(range_marker(&(shown..lines.len())))));
    }
    view
}
