//! A source file with its bodies folded, and the start of a generated file.

mod plan;

use std::ops::Range;

use super::{Kind, Piece, View, range_marker};
use crate::index::hints::Hint;
use crate::syntax::model::outline::{Folded, Outline};
use crate::util::tokens::estimate;
use plan::Plan;

/// The skeleton of a document, settings or a schema with fewer parts than this would tell nothing.
pub const MIN_SECTIONS: usize = 3;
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

/// `wanted` has the definitions to show in full if the budget allows, the most wanted first.
pub fn view<'a>(lines: &'a [&'a str], outline: &Outline, hints: &[Hint], wanted: &[u32]) -> View<'a> {
    let plan = Plan::of(lines, outline, wanted);
    let mut gaps: Vec<Gap> = plan.gaps().into_iter().filter_map(|rows| gap(lines, outline, rows)).collect();
    let imports: usize = gaps.iter().map(|gap| estimate(&imports(outline, &gap.rows))).sum();
    add_hints(&mut gaps, lines, hints, plan.tokens_left().saturating_sub(imports));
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

/// `None` for a row that costs less than its marker.
fn gap(lines: &[&str], outline: &Outline, rows: Range<usize>) -> Option<Gap> {
    if rows.len() == 1 && lines[rows.start].trim().len() < MIN_FOLD_BYTES {
        return None;
    }
    let first = outline.folds.partition_point(|fold| *fold.lines.end() as usize <= rows.start);
    let mut inside =
        outline.folds[first..].iter().take_while(|fold| *fold.lines.start() as usize <= rows.end);
    let body =
        inside.find_map(|fold| if let Folded::Body(index) = fold.content { Some(index) } else { None });
    let imports = if body.is_none() { imports(outline, &rows) } else { String::new() };
    Some(Gap { marker: range_marker(&rows) + &imports, rows, body })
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
fn add_hints(gaps: &mut [Gap], lines: &[&str], hints: &[Hint], mut tokens: usize) {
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
        if let Some(hint) =
            [3, 1].into_iter().map(written).find(|hint| hint.len() <= allowance && estimate(hint) <= tokens)
        {
            allowance -= hint.len();
            tokens -= estimate(&hint);
            gap.marker += &hint;
        }
    }
}

/// As many whole lines as fit in `bytes`, numbers and header included.
pub fn head<'a>(lines: &'a [&'a str], bytes: usize) -> View<'a> {
    const HEADER_AND_MARKER: usize = 240;
    let mut used = HEADER_AND_MARKER;
    let mut shown = 0;
    for (number, line) in (1_usize..).zip(lines) {
        used += number.ilog10() as usize + line.len() + 3;
        if used > bytes {
            break;
        }
        shown = number;
    }
    let mut view = View::new(Kind::Head, lines);
    view.push(Piece::Kept(0..shown));
    if shown < lines.len() {
        view.push(Piece::Folded(shown..lines.len(), Some(range_marker(&(shown..lines.len())))));
    }
    view
}
