//! Some of a file's lines, verbatim, with a marker for each gap.

use std::ops::RangeInclusive;
use std::rc::Rc;

use serde_json::Value;

use super::symbol::Symbol;
use crate::project::Text;

/// A marker would cost as much as this many lines.
const SHORT_GAP_LINES: u32 = 3;
/// A longer comment above a definition is a manual, and is left for whoever asks.
const MAX_COMMENT_LINES: u32 = 30;

#[derive(Clone)]
pub struct Excerpt {
    text: Rc<Text>,
    pub lines: RangeInclusive<u32>,
    /// Ordered and disjoint, each with its marker.
    gaps: Vec<(RangeInclusive<u32>, Option<String>)>,
}

fn marker(lines: &RangeInclusive<u32>) -> String {
    format!("… {}-{}", lines.start(), lines.end())
}

impl Excerpt {
    pub fn whole(text: Rc<Text>, lines: RangeInclusive<u32>) -> Self {
        Self { lines: *lines.start()..=text.line_count().min(*lines.end()), text, gaps: Vec::new() }
    }

    /// With the comments above it.
    pub fn of(text: Rc<Text>, symbol: &Symbol) -> Self {
        let Some(definition) = symbol.definition() else {
            return Self::whole(text, symbol.lines().unwrap_or(1..=u32::MAX));
        };
        let mut excerpt = Self::whole(text, definition.comment_line..=definition.end_line);
        if definition.start_line - definition.comment_line > MAX_COMMENT_LINES {
            excerpt.hide(definition.comment_line + MAX_COMMENT_LINES / 3..=definition.start_line - 2);
        }
        excerpt
    }

    /// Hides lines after all that are hidden so far, unless they are too few to be worth a marker.
    pub fn hide(&mut self, lines: RangeInclusive<u32>) {
        let start =
            self.gaps.last().map_or(*self.lines.start(), |(gap, _)| gap.end() + 1).max(*lines.start());
        let lines = start..=*lines.end().min(self.lines.end());
        if lines.end() + 1 > lines.start() + SHORT_GAP_LINES {
            self.gaps.push((lines.clone(), Some(marker(&lines))));
        }
    }

    /// For gaps that a skeleton chose. Only blank lines go without a marker.
    pub fn hide_behind(&mut self, lines: RangeInclusive<u32>, marker: Option<String>) {
        self.gaps.push((lines, marker));
    }

    /// Hides the bodies of the definitions right inside a symbol.
    pub fn hide_members(&mut self, symbol: &Symbol) {
        for member in symbol.children() {
            if member.is_kind(|kind| kind.is_type()) {
                self.hide_members(&member);
            } else if let Some(definition) = member.definition() {
                self.hide(definition.body_line..=definition.end_line);
            }
        }
    }

    /// `path:A-B`
    pub fn place(&self, of: &Symbol) -> String {
        format!("{}:{}-{}", of.path(), self.lines.start(), self.lines.end())
    }

    pub fn has_gaps(&self) -> bool {
        self.gaps.iter().any(|(_, marker)| marker.is_some())
    }

    /// The numbers of the lines that are shown.
    pub fn shown(&self) -> impl Iterator<Item = u32> {
        self.lines.clone().filter(|line| {
            let next = self.gaps.partition_point(|(gap, _)| gap.end() < line);
            self.gaps.get(next).is_none_or(|(gap, _)| !gap.contains(line))
        })
    }

    /// Each line to print, with the number of the first line that it stands for.
    fn printed(&self, numbered: bool) -> Vec<(u32, String)> {
        let line = |number: u32| {
            let text = self.text.line(number);
            (number, if numbered { format!("{number}\t{text}\n") } else { format!("{text}\n") })
        };
        let markers = self
            .gaps
            .iter()
            .filter_map(|(gap, marker)| Some((*gap.start(), format!("{}\n", marker.as_ref()?))));
        let mut printed: Vec<(u32, String)> = self.shown().map(line).chain(markers).collect();
        printed.sort_by_key(|(number, _)| *number);
        printed
    }

    pub fn text(&self, numbered: bool) -> String {
        self.printed(numbered).into_iter().map(|(_, line)| line).collect()
    }

    /// The symbol's fields, and this much of its text.
    pub fn row(&self, symbol: &Symbol, numbered: bool) -> Value {
        let mut row = symbol.row("source");
        (row["first_line"], row["last_line"]) = ((*self.lines.start()).into(), (*self.lines.end()).into());
        (row["text"], row["complete"]) = (self.text(numbered).into(), (!self.has_gaps()).into());
        row
    }

    /// As much of its start as fits in `room` bytes, and a marker for the rest.
    pub fn cut_to(mut self, room: usize, numbered: bool) -> Self {
        let mut used = marker(&self.lines).len() * 2;
        let mut printed = self.printed(numbered).into_iter();
        if let Some((first_cut, _)) = printed.find(|(_, line)| {
            used += line.len();
            used > room
        }) {
            self.gaps.retain(|(gap, _)| *gap.start() < first_cut);
            let rest = first_cut..=*self.lines.end();
            self.hide_behind(rest.clone(), Some(marker(&rest)));
        }
        self
    }
}
