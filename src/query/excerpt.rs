//! A range of a file's lines, some of which may be hidden.

use std::ops::RangeInclusive;
use std::rc::Rc;

use super::symbol::Symbol;
use crate::project::Text;
use crate::syntax::model::outline::Kind;

/// Hiding this many lines or fewer saves nothing, because the marker costs as much.
const SHORT_GAP_LINES: u32 = 3;
/// Of a longer comment above a definition, only the start and the last line are shown.
const MAX_COMMENT_LINES: u32 = 30;

#[derive(Clone)]
pub struct Excerpt {
    pub text: Rc<Text>,
    pub lines: RangeInclusive<u32>,
    /// Ordered and disjoint.
    gaps: Vec<Gap>,
}

/// A run of hidden lines.
#[derive(Clone, PartialEq)]
pub struct Gap {
    pub lines: RangeInclusive<u32>,
    pub marker: Marker,
}

/// What is printed in place of a gap.
#[derive(Clone, PartialEq)]
pub enum Marker {
    LineNumbers,
    /// A skeleton brings its own markers, which may also name imports and calls.
    OfSkeleton(String),
    /// The lines are blank, so nothing need stand for them.
    Nothing,
}

impl Excerpt {
    /// These lines, as far as the text goes.
    pub fn of_lines(text: Rc<Text>, lines: RangeInclusive<u32>) -> Self {
        let last = text.line_count().min(*lines.end());
        Self { lines: *lines.start()..=last, text, gaps: Vec::new() }
    }

    pub fn of_file(text: Rc<Text>) -> Self {
        Self::of_lines(text, 1..=u32::MAX)
    }

    /// A symbol's lines, with the comments above it.
    pub fn of_symbol(text: Rc<Text>, symbol: &Symbol) -> Self {
        let Some(definition) = symbol.definition() else {
            return Self::of_lines(text, symbol.lines().unwrap_or(1..=u32::MAX));
        };
        let mut excerpt = Self::of_lines(text, definition.comment_line..=definition.end_line);
        if definition.start_line - definition.comment_line > MAX_COMMENT_LINES {
            excerpt.hide(definition.comment_line + MAX_COMMENT_LINES / 3..=definition.start_line - 2);
        }
        excerpt
    }

    /// Hides some lines, unless they are too few to be worth a marker. Gaps are made from the top down.
    pub fn hide(&mut self, lines: RangeInclusive<u32>) {
        let after_last_gap = self.gaps.last().map_or(*self.lines.start(), |gap| gap.lines.end() + 1);
        let first = after_last_gap.max(*lines.start());
        let last = *lines.end().min(self.lines.end());
        if last + 1 > first + SHORT_GAP_LINES {
            self.add_gap(Gap { lines: first..=last, marker: Marker::LineNumbers });
        }
    }

    /// The gap must lie below all the others.
    pub fn add_gap(&mut self, gap: Gap) {
        self.gaps.push(gap);
    }

    /// Hides a line and all below it.
    pub fn hide_from(&mut self, line: u32) {
        self.gaps.retain(|gap| *gap.lines.start() < line);
        self.add_gap(Gap { lines: line..=*self.lines.end(), marker: Marker::LineNumbers });
    }

    /// Hides the bodies of a symbol's members, and of the members of the types inside it.
    pub fn hide_member_bodies(&mut self, symbol: &Symbol) {
        for member in symbol.children() {
            if member.is_kind(Kind::is_type) {
                self.hide_member_bodies(&member);
            } else if let Some(definition) = member.definition() {
                self.hide(definition.body_line..=definition.end_line);
            }
        }
    }

    pub fn gaps(&self) -> &[Gap] {
        &self.gaps
    }

    /// Whether it hides anything but blank lines.
    pub fn has_gaps(&self) -> bool {
        self.gaps.iter().any(|gap| gap.marker != Marker::Nothing)
    }

    /// The numbers of the lines that are shown.
    pub fn shown(&self) -> impl Iterator<Item = u32> {
        self.lines.clone().filter(|line| {
            let next = self.gaps.partition_point(|gap| gap.lines.end() < line);
            self.gaps.get(next).is_none_or(|gap| !gap.lines.contains(line))
        })
    }
}

impl PartialEq for Excerpt {
    fn eq(&self, other: &Self) -> bool {
        // A query reads each file once, so one file has one `Text`.
        Rc::ptr_eq(&self.text, &other.text) && self.lines == other.lines && self.gaps == other.gaps
    }
}
