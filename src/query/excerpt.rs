//! A range of a file's lines, some of which may be hidden.

use std::ops::RangeInclusive;
use std::rc::Rc;

use super::symbol::Symbol;
use crate::project::Text;

/// Hiding this many lines or fewer saves nothing, because the marker costs as much.
const SHORT_GAP_LINES: u32 = 3;
/// A definition is printed with the whole of a syntax error or a conflict that it meets, unless that is longer.
const MAX_UNPARSED_LINES: usize = 200;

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
        let (mut first, mut last) = (definition.comment_line, definition.end_line);
        for unparsed in symbol.file.outline.unparsed_in(&definition.lines()) {
            if unparsed.clone().count() <= MAX_UNPARSED_LINES {
                first = first.min(*unparsed.start());
                last = last.max(*unparsed.end());
            }
        }
        Self::of_lines(text, first..=last)
    }

    /// Hides some lines, unless they are too few to be worth a marker.
    pub fn hide(&mut self, lines: RangeInclusive<u32>) {
        let first = *lines.start().max(self.lines.start());
        let last = *lines.end().min(self.lines.end());
        if last + 1 > first + SHORT_GAP_LINES {
            self.add_gap(Gap { lines: first..=last, marker: Marker::LineNumbers });
        }
    }

    /// It takes in the gaps that it overlaps.
    pub fn add_gap(&mut self, mut gap: Gap) {
        let from = self.gaps.partition_point(|it| it.lines.end() < gap.lines.start());
        let to = self.gaps.partition_point(|it| it.lines.start() <= gap.lines.end());
        for other in &self.gaps[from..to] {
            gap.lines = *gap.lines.start().min(other.lines.start())..=*gap.lines.end().max(other.lines.end());
        }
        self.gaps.splice(from..to, [gap]);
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
