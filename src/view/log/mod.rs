//! A log without its tool's known noise. A line that no rule recognises always stays.

pub mod named;
pub mod rules;

use std::borrow::Cow;
use std::ops::Range;

use super::{Kind, Piece, View, terminal};
use crate::text::{self, counted};
use named::Named;
use rules::{Noise, Rule, Stretch};

/// Whatever a rule says, a line with one of these words stays, unless it is part of a name.
const ALARMS: [&str; 17] = [
    "error",
    "errors",
    "warning",
    "warnings",
    "warn",
    "fail",
    "failed",
    "failure",
    "failures",
    "fatal",
    "panic",
    "panicked",
    "deprecated",
    "deprecation",
    "skip",
    "skipped",
    "traceback",
];
const MAX_NOISE_LINE_BYTES: usize = 10_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Line<'r> {
    Unknown,
    Blank,
    /// Inside a failure's own block.
    Failure,
    /// `counts` is false for the later lines of a pattern that spans several.
    Noise {
        label: &'r str,
        counts: bool,
    },
}

pub fn is_alarming(line: &str) -> bool {
    text::identifiers(line).any(|word| ALARMS.iter().any(|alarm| word.eq_ignore_ascii_case(alarm)))
}

/// A line as patterns see it.
pub fn as_matched(line: &str) -> Cow<'_, str> {
    match terminal::plain(line) {
        Cow::Borrowed(line) => Cow::Borrowed(line.trim_end()),
        Cow::Owned(line) => Cow::Owned(line.trim_end().to_owned()),
    }
}

pub struct Log<'a> {
    lines: &'a [&'a str],
    /// What the patterns see.
    plain: Vec<Cow<'a, str>>,
    named: &'a Named,
    rules: &'a [Rule],
}

impl<'a> Log<'a> {
    pub fn of(lines: &'a [&'a str], rules: &'a [Rule], named: &'a Named) -> Self {
        Self { lines, plain: lines.iter().map(|line| as_matched(line)).collect(), named, rules }
    }

    /// Whether each line is inside a stretch. The end is looked for from the line after the start.
    fn inside(&self, stretch: &Stretch) -> impl Iterator<Item = bool> {
        let mut opened_at: Option<usize> = None;
        self.plain.iter().map(move |line| {
            let indent = if stretch.by_indent { line.len() - line.trim_start().len() } else { 0 };
            let ends =
                |start: &usize| indent <= *start && stretch.end.as_ref().is_some_and(|end| end.matches(line));
            opened_at = opened_at
                .filter(|start| !ends(start))
                .or_else(|| stretch.start.matches(line).then_some(indent));
            opened_at.is_some()
        })
    }

    pub fn classify(&self) -> Vec<Line<'a>> {
        let mut classes: Vec<_> =
            self.plain.iter().map(|line| if line.is_empty() { Line::Blank } else { Line::Unknown }).collect();
        let mut owners = vec![None; classes.len()];
        for (index, rule) in self.rules.iter().enumerate() {
            for block in &rule.blocks {
                classes
                    .iter_mut()
                    .zip(self.inside(block))
                    .filter(|(_, inside)| *inside)
                    .for_each(|(class, _)| *class = Line::Failure);
            }
            let session = rule.session.iter().flat_map(|session| self.inside(session));
            owners
                .iter_mut()
                .zip(session)
                .filter(|(_, inside)| *inside)
                .for_each(|(owner, _)| *owner = owner.or(Some(index)));
        }
        // Tests that print freely may print any other tool's noise, even with no session in sight.
        let uncaptured = self
            .rules
            .iter()
            .position(|rule| rule.session.is_some() && rule.noise.iter().any(|it| it.is_off));
        let mut headings = Vec::new();
        for (index, rule) in self.rules.iter().enumerate() {
            for noise in rule.noise.iter().filter(|noise| !noise.is_off) {
                let may_apply = |row: usize| owners[row].or(uncaptured).is_none_or(|owner| owner == index);
                let marked = self.mark(noise, &mut classes, may_apply);
                headings.extend(marked.into_iter().filter(|_| noise.heads_output));
            }
        }
        // A line that only says whose output follows stays when there is some.
        let has_output = |rows: &Range<usize>| {
            matches!(
                classes[rows.end..].iter().find(|class| **class != Line::Blank),
                Some(Line::Unknown | Line::Failure)
            )
        };
        headings.retain(has_output);
        headings.into_iter().for_each(|rows| classes[rows].fill(Line::Unknown));
        classes
    }

    fn mark<'r>(
        &self,
        noise: &'r Noise,
        classes: &mut [Line<'r>],
        may_apply: impl Fn(usize) -> bool,
    ) -> Vec<Range<usize>> {
        let (mut marked, mut active) = (Vec::new(), noise.from.is_none());
        for (row, line) in self.plain.iter().enumerate() {
            if let Some(from) = &noise.from {
                active = active || from.matches(line);
            }
            if active && noise.until.as_ref().is_some_and(|until| until.matches(line)) {
                active = false;
            }
            let rows = row..row + noise.lines.len();
            let is_free = classes
                .get(rows.clone())
                .is_some_and(|it| it.iter().all(|class| matches!(class, Line::Unknown | Line::Blank)));
            if active
                && is_free
                && classes[row] == Line::Unknown
                && may_apply(row)
                && self.is_noise(noise, row)
                && !noise
                    .unless_next
                    .as_ref()
                    .zip(self.plain.get(rows.end))
                    .is_some_and(|(unless, next)| unless.matches(next))
            {
                classes[rows.clone()].fill(Line::Noise { label: &noise.label, counts: false });
                classes[row] = Line::Noise { label: &noise.label, counts: true };
                marked.push(rows);
            }
        }
        marked
    }

    fn is_noise(&self, noise: &Noise, row: usize) -> bool {
        noise.lines.iter().zip(&self.plain[row..]).all(|(pattern, line)| {
            // A progress bar redraws its line, and an error may be one of the frames.
            let mut frames =
                line.split('\r').map(str::trim_end).filter(|frame| !frame.is_empty() || line.is_empty());
            frames.all(|frame| {
                frame.len() <= MAX_NOISE_LINE_BYTES && pattern.matches(frame) && {
                    let name =
                        if noise.keep_named || is_alarming(frame) { pattern.name(frame) } else { 0..0 };
                    let is_wanted = noise.keep_named && self.named.has(&frame[name.clone()]);
                    !is_wanted && !is_alarming(&frame[..name.start]) && !is_alarming(&frame[name.end..])
                }
            })
        })
    }

    pub fn view(&self, classes: &[Line<'_>]) -> View<'a> {
        let mut view = View::new(Kind::Log, self.lines);
        let is_noise = |class: &Line<'_>| matches!(class, Line::Noise { .. });
        let mut row = 0;
        while let Some(start) = classes[row..].iter().position(is_noise).map(|offset| row + offset) {
            let run =
                classes[start..].iter().take_while(|class| is_noise(class) || **class == Line::Blank).count();
            let rows = start
                ..start + classes[start..start + run].iter().rposition(is_noise).map_or(1, |last| last + 1);
            let marker = marker(&classes[rows.clone()]);
            let bytes: usize = self.plain[rows.clone()].iter().map(|line| line.len()).sum();
            view.push(Piece::Kept(row..start));
            row = rows.end;
            view.push(if marker.len() < bytes {
                Piece::Folded(rows, Some(marker))
            } else {
                Piece::Kept(rows)
            });
        }
        view.push(Piece::Kept(row..classes.len()));
        view
    }
}

/// `… 74 lines: Collecting ×24, Downloading ×48, progress ×2`
fn marker(classes: &[Line<'_>]) -> String {
    let mut counts: Vec<(&str, usize)> = Vec::new();
    for class in classes {
        let Line::Noise { label, counts: true } = *class else { continue };
        match counts.iter_mut().find(|(seen, _)| *seen == label) {
            Some((_, count)) => *count += 1,
            None => counts.push((label, 1)),
        }
    }
    let counts: Vec<_> = counts.into_iter().map(|(label, count)| format!("{label} ×{count}")).collect();
    format!("… {}: {}", counted(classes.len(), "line"), counts.join(", "))
}
