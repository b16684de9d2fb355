//! Lines that look like noise, but that the rest of the log makes necessary.

use rustc_hash::FxHashSet;

use super::{Line, Log, Marked};

const MAX_WORDS_BEFORE_NAME: usize = 8;

fn is_kept(class: Line<'_>) -> bool {
    matches!(class, Line::Unknown | Line::Failure | Line::Content | Line::Foreign)
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

impl Log<'_> {
    /// `marked` is in the order of the log.
    pub(super) fn restore_needed(&self, marked: &[Marked<'_>], classes: &mut [Line<'_>]) {
        let needed =
            [self.unreported(marked), self.last_steps(marked, classes), heading_output(marked, classes)];
        for noise in needed.iter().flatten() {
            classes[noise.rows.clone()].fill(Line::Unknown);
        }
        for heading in self.above_kept_lines(marked, classes) {
            classes[heading.rows.clone()].fill(Line::Unknown);
        }
    }

    /// Steps that were announced, and of which nothing more is heard.
    fn unreported<'m>(&self, marked: &'m [Marked<'m>]) -> Vec<&'m Marked<'m>> {
        let mut announced: Vec<_> = marked.iter().filter(|it| it.noise.announces).collect();
        if announced.is_empty() {
            return announced;
        }
        let rows: FxHashSet<usize> = announced.iter().map(|it| it.rows.start).collect();
        let others = self.plain.iter().enumerate().filter(|(row, _)| !rows.contains(row));
        // A report has the name as one word, or as the rest of its line after a few.
        let mut reported: FxHashSet<&str> = FxHashSet::default();
        for (_, line) in others {
            reported.extend(line.split_whitespace());
            reported
                .extend(line.match_indices(' ').take(MAX_WORDS_BEFORE_NAME).map(|(at, _)| &line[at + 1..]));
        }
        announced.retain(|it| {
            let line = &self.plain[it.rows.start];
            !reported.contains(&line[it.noise.lines[0].name(line)])
        });
        announced
    }

    /// For each tool that did not get to its end, the last thing that it printed.
    fn last_steps<'m>(&self, marked: &'m [Marked<'m>], classes: &[Line<'_>]) -> Vec<&'m Marked<'m>> {
        let last_step = |(index, rule): (usize, &super::Rule)| {
            let last = marked.iter().rfind(|it| it.rule == index)?;
            let has_finished = if rule.finished.is_empty() {
                !self.tools.may_be_stopped
                    && self.said_from(last.rows.end, classes).any(|line| !line.is_empty())
            } else {
                self.has_any(&rule.finished, last.rows.start, classes)
            };
            (!has_finished).then_some(last)
        };
        self.tools.rules.iter().enumerate().filter_map(last_step).collect()
    }

    /// The headings that an indented line belongs under, where that line stays.
    fn above_kept_lines<'m>(&self, marked: &'m [Marked<'m>], classes: &[Line<'_>]) -> Vec<&'m Marked<'m>> {
        let mut headings = marked.iter().filter(|it| it.noise.heads_indented).peekable();
        let mut open: Vec<&Marked<'_>> = Vec::new();
        let mut needed = Vec::new();
        for (row, line) in self.plain.iter().enumerate().filter(|(_, line)| !line.is_empty()) {
            open.retain(|heading| indent(&self.plain[heading.rows.start]) < indent(line));
            if is_kept(classes[row]) {
                needed.append(&mut open);
            }
            if let Some(heading) = headings.next_if(|heading| heading.rows.start == row) {
                open.push(heading);
            }
        }
        needed
    }
}

/// A line that only says whose output follows stays when there is some.
fn heading_output<'m>(marked: &'m [Marked<'m>], classes: &[Line<'_>]) -> Vec<&'m Marked<'m>> {
    let has_output = |it: &&Marked<'_>| {
        classes[it.rows.end..].iter().find(|class| **class != Line::Blank).is_some_and(|next| is_kept(*next))
    };
    marked.iter().filter(|it| it.noise.heads_output).filter(has_output).collect()
}
