//! The parts of a file that the usual build leaves out, by `#if`, `cfg` or a build tag.
//!
//! They are indexed like all others. The condition only decides between two definitions of one name.

use std::ops::Range;

use crate::syntax::model::references::Condition;
use crate::syntax::parse::formula::holds;
use crate::syntax::parse::nesting::Nesting;
use crate::syntax::parse::nodes::part;
use crate::syntax::parse::preprocessor::groups;
use crate::syntax::parse::{Match, Node, Parsed};
use crate::util::text::fits_any;

#[derive(Default)]
pub struct Conditions {
    ranges: Nesting,
    /// One for each of the ranges.
    conditions: Vec<Condition>,
}

impl Conditions {
    pub fn of(parsed: &Parsed<'_>) -> Self {
        let mut left_out: Vec<(Range<usize>, &str)> =
            parsed.matches_with("condition").filter_map(|found| left_out(parsed, found)).collect();
        let branches =
            groups(parsed.text, &parsed.language.conditions).into_iter().flat_map(|it| it.branches);
        left_out.extend(branches.filter(|it| !it.is_usual).map(|it| (it.code, it.condition)));
        left_out.sort_by_key(|(bytes, _)| (bytes.start, std::cmp::Reverse(bytes.end)));
        let mut all = Self::default();
        for (bytes, condition) in left_out {
            all.ranges.push(bytes);
            all.conditions.push(Condition::of(condition));
        }
        all
    }

    /// The innermost condition around a byte that is false in the usual build.
    pub fn at(&self, byte: usize) -> Condition {
        self.ranges.around(byte).map_or(Condition::USUAL, |index| self.conditions[index])
    }
}

/// The bytes that a match's `@condition` leaves out of the usual build, and its text. It governs the whole file, or
/// else the next item.
fn left_out<'a>(parsed: &Parsed<'a>, found: &Match<'a>) -> Option<(Range<usize>, &'a str)> {
    let node = found.get("condition")?;
    let condition = parsed.source(node).strip_prefix(found.setting("after").unwrap_or_default())?;
    if holds(condition, &|word| fits_any(&parsed.language.conditions.usual, word)) {
        return None;
    }
    if found.is_set("whole_file") {
        return Some((0..parsed.text.len(), condition));
    }
    let mut later = std::iter::successors(node.next_named_sibling(), Node::next_named_sibling);
    let item = later.find(|it| it.kind() != node.kind() && part(*it, "doc").is_none() && !it.is_extra())?;
    Some((item.byte_range(), condition))
}
