//! Shares an answer's room among its snippets. The largest give way first.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use super::snippet::{footer, has_line_numbers, heading, snippet_text};
use crate::query::source::{Content, Snippet};
use crate::query::{Marker, Note, Symbol};
use crate::render::audience::Style;
use crate::render::budget::Budget;
use crate::render::excerpt::cut_to_fit;
use crate::shorten::marker::{lines_marker, place_of_lines};
use crate::syntax::model::outline::Kind;
use crate::util::groups::grouped;

/// A smaller part of a definition is of no use, so it is better to give some whole and leave out the others.
const MIN_SHARE_BYTES: usize = 1_200;
/// Where something does not fit, this share of the room is kept for the command that gives it.
const COMMAND_PERCENT: usize = 8;
/// Of a longer comment above a definition, only so many lines stay where room is short.
const COMMENT_LINES: u32 = 10;

/// The snippets that are printed, and notes on what is not.
#[derive(Default)]
pub struct Fitted {
    pub snippets: Vec<Snippet>,
    pub notes: Vec<Note>,
}

pub fn fit(snippets: &[Snippet], budget: Budget, style: Style) -> Fitted {
    // A blank line follows each.
    let sizes: Vec<usize> = snippets.iter().map(|it| snippet_text(it, style).len() + 1).collect();
    let for_command = budget.percent(if budget.fits(sizes.iter().sum()) { 0 } else { COMMAND_PERCENT });
    let shares = shares(&sizes, budget.without(for_command.left()));

    let mut fitted = Fitted::default();
    let mut requests = Vec::new();
    let mut cut_ranges = Vec::new();
    for ((snippet, size), share) in snippets.iter().zip(sizes).zip(shares) {
        if share >= size {
            fitted.snippets.push(snippet.clone());
        } else if share == 0 {
            requests.push(request_for(snippet));
        } else {
            let part = part_of(snippet, size, share, style);
            let path = snippet.symbol.path();
            let wanted = snippet.focus.first().copied().unwrap_or(*snippet.excerpt.lines.start());
            if !part.excerpt.shown().any(|line| line == wanted) {
                if snippet.excerpt.text.line(wanted).len() > budget.left() / 2 {
                    fitted.notes.push(Note::LineTooLong { path: path.into(), line: wanted });
                } else {
                    requests.push(request_for(snippet));
                }
                continue;
            }
            let cuts = part.excerpt.gaps().iter().filter(|gap| gap.marker == Marker::LineNumbers);
            cut_ranges.extend(cuts.map(|gap| (path, gap.lines.clone())));
            fitted.snippets.push(part);
        }
    }
    for (path, ranges) in grouped(cut_ranges, |(path, _)| *path) {
        let ranges: Vec<String> =
            ranges.iter().map(|(_, it)| format!("{}-{}", it.start(), it.end())).collect();
        requests.push(format!("{path}:{}", ranges.join(",")));
    }
    let listed = { for_command }.take(&requests, |request| request.len() + " ''".len());
    let has_skeleton =
        fitted.snippets.iter().any(|it| it.content == Content::Skeleton && it.excerpt.has_gaps());
    if !listed.is_empty() {
        fitted.notes.push(Note::SourceLeftOut(listed.to_vec()));
    }
    let unlisted = snippets.len().saturating_sub(fitted.snippets.len() + listed.len());
    if listed.len() < requests.len() && unlisted > 0 {
        fitted.notes.push(Note::RequestsLeftOut { count: unlisted });
    }
    if has_skeleton
        || (listed.len() < requests.len() && fitted.snippets.iter().any(|it| it.excerpt.has_gaps()))
    {
        fitted.notes.push(Note::Gaps);
    }
    fitted
}

/// The room for each snippet. A small one gets all that it needs, and the others get equal shares of the rest. Where
/// those would be too small, the largest get nothing.
fn shares(sizes: &[usize], mut budget: Budget) -> Vec<usize> {
    let mut smallest_first: Vec<usize> = (0..sizes.len()).collect();
    smallest_first.sort_by_key(|&index| sizes[index]);
    let mut shares = vec![0; sizes.len()];
    for (done, &index) in smallest_first.iter().enumerate() {
        let equal_share = budget.left() / (sizes.len() - done);
        let share = sizes[index].min(equal_share.max(MIN_SHARE_BYTES));
        if budget.spend(share) {
            shares[index] = share;
        }
    }
    shares
}

fn request_for(Snippet { symbol, excerpt, content, focus }: &Snippet) -> String {
    let path = symbol.path();
    match content {
        Content::Skeleton => path.into(),
        _ if focus.len() == 1 => format!("{path}:{}", focus[0]),
        Content::Definition(_) => format!("{path}:{}", symbol.qualified_name()),
        _ => place_of_lines(path, &excerpt.lines),
    }
}

/// A definition first loses its largest inner parts, as the rest still shows its shape. Then it is cut.
fn part_of(snippet: &Snippet, size: usize, share: usize, style: Style) -> Snippet {
    let mut part = snippet.clone();
    if matches!(snippet.content, Content::Definition(_) | Content::Lines) {
        let bytes =
            |lines: &RangeInclusive<u32>| snippet.excerpt.text.slice(*lines.start(), *lines.end()).len();
        let mut inner = member_bodies(&snippet.symbol);
        inner.extend(
            snippet.symbol.definition().map(|it| it.comment_line + COMMENT_LINES..=it.start_line - 1),
        );
        inner.retain(|lines| !lines.is_empty() && !snippet.focus.iter().any(|line| lines.contains(line)));
        inner.sort_by_cached_key(|lines| Reverse(bytes(lines)));
        let mut excess = size - share;
        for lines in inner {
            if excess > 0 {
                excess = excess.saturating_sub(bytes(&lines).saturating_sub(lines_marker(&lines).len() + 1));
                part.excerpt.hide(lines);
            }
        }
    }
    let frame = heading(snippet).len() + footer(snippet, style.audience).len() + 1;
    let budget = Budget::new(share).without(frame);
    cut_to_fit(&mut part.excerpt, &snippet.focus, budget, has_line_numbers(snippet, style));
    part
}

/// Those of the types inside it too.
fn member_bodies(symbol: &Symbol) -> Vec<RangeInclusive<u32>> {
    let mut bodies = Vec::new();
    for member in symbol.children() {
        if member.is_kind(|kind| kind.is_type() || kind.is_module() || kind == Kind::Impl) {
            bodies.extend(member_bodies(&member));
        } else {
            bodies.extend(member.definition().map(|it| it.body_line..=it.end_line));
        }
    }
    bodies
}
