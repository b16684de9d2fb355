//! A log without its tool's known noise. A line that no rule recognises always stays.

pub mod named;
mod needed;
pub mod rules;

use std::borrow::Cow;
use std::ops::Range;

use super::diagnostics::Format;
use super::{Kind, Piece, View, terminal};
use crate::util::lazy_regex::LazyRegex;
use crate::util::text::{self, counted};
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

/// What one line of a log is.
#[derive(Clone, Copy, PartialEq)]
pub enum Line<'r> {
    Unknown,
    Blank,
    /// Inside a failure's own block.
    Failure,
    /// Of a file or a diff that was printed among the log.
    Content,
    /// Of a part that has a view of its own.
    Foreign,
    /// `counts` is false for the later lines of a pattern that spans several.
    Noise {
        label: &'r str,
        counts: bool,
    },
}

impl Line<'_> {
    /// A line that a summary stands for, which a digest should leave out as it does noise.
    pub const SUMMARIZED: Self = Self::Noise { label: "", counts: false };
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
    tools: &'a Tools,
}

/// What a command line says about its log.
#[derive(Default)]
pub struct Tools {
    pub rules: Vec<Rule>,
    pub named: Named,
    /// `tail` has cut off the log's start.
    pub is_start_cut_off: bool,
    /// It failed, or had a time limit.
    pub may_be_stopped: bool,
    /// A later stage may have dropped the lines that tell noise from a failure.
    pub is_filtered: bool,
    /// A program with no rule ran too, and its terminal codes may be what the agent is looking at.
    pub has_unknown_program: bool,
}

impl Tools {
    /// The forms of their diagnostics.
    pub fn formats(&self) -> impl Iterator<Item = &Format> {
        self.rules.iter().flat_map(|rule| &rule.diagnostics)
    }
}

/// Lines that one pattern matched together.
struct Marked<'a> {
    rows: Range<usize>,
    rule: usize,
    noise: &'a Noise,
}

impl<'a> Log<'a> {
    pub fn of(lines: &'a [&'a str], tools: &'a Tools) -> Self {
        Self { lines, plain: lines.iter().map(|line| as_matched(line)).collect(), tools }
    }

    /// Keeps every line. Of these rows it drops the terminal codes, which is safe whatever a filter has taken out.
    pub fn uncoloured(&self, rows: impl Iterator<Item = Range<usize>>) -> View<'a> {
        let coloured =
            rows.flatten().filter(|&row| !self.tools.has_unknown_program && self.lines[row].contains('\x1b'));
        View::with(Kind::Log, self.lines, coloured.map(|row| Piece::Plain(row..row + 1)))
    }

    /// Whether each line is inside a stretch. The end is looked for from the line after the start.
    fn inside(&self, stretch: &Stretch) -> impl Iterator<Item = bool> {
        // The indentation of the line that started the stretch, while that is open.
        let mut opened_at: Option<usize> = None;
        self.plain.iter().map(move |line| {
            let indent = if stretch.by_indent { text::indentation(line) } else { 0 };
            let is_end = || stretch.end.as_ref().is_some_and(|end| end.matches(line));
            if opened_at.is_some_and(|start| indent <= start && is_end()) {
                opened_at = None;
            }
            if opened_at.is_none() && stretch.start.matches(line) {
                opened_at = Some(indent);
            }
            opened_at.is_some()
        })
    }

    /// Whether each line is inside a failure's own block.
    pub fn failures(&self) -> Vec<bool> {
        let mut failures = vec![false; self.lines.len()];
        for block in self.tools.rules.iter().flat_map(|rule| &rule.blocks) {
            for (is_failure, is_inside) in failures.iter_mut().zip(self.inside(block)) {
                *is_failure |= is_inside;
            }
        }
        failures
    }

    /// For each line, the one rule that may apply to it, if there is such a rule.
    fn owners(&self) -> Vec<Option<usize>> {
        let rules = &self.tools.rules;
        let mut owners = vec![None; self.lines.len()];
        for (index, rule) in rules.iter().enumerate() {
            let session = rule.session.iter().flat_map(|session| self.inside(session));
            for (owner, _) in owners.iter_mut().zip(session).filter(|(_, inside)| *inside) {
                owner.get_or_insert(index);
            }
        }
        // Tests that print freely may print any other tool's noise, even with no session in sight.
        let uncaptured =
            rules.iter().position(|rule| rule.session.is_some() && rule.noise.iter().any(|it| it.is_off));
        owners.into_iter().map(|owner| owner.or(uncaptured)).collect()
    }

    /// `others` has the rows that are no part of the log, with what they are.
    pub fn classify(&self, others: impl Iterator<Item = (Range<usize>, Line<'a>)>) -> Vec<Line<'a>> {
        let class = |(line, is_failure): (&Cow<'_, str>, bool)| match (is_failure, line.is_empty()) {
            (true, _) => Line::Failure,
            (false, true) => Line::Blank,
            (false, false) => Line::Unknown,
        };
        let mut classes: Vec<_> = self.plain.iter().zip(self.failures()).map(class).collect();
        for (rows, class) in others {
            classes[rows].fill(class);
        }
        let owners = self.owners();
        let mut marked = Vec::new();
        for (index, rule) in self.tools.rules.iter().enumerate() {
            if self.has_any(&rule.aborted, 0, &classes) {
                continue;
            }
            for noise in rule.noise.iter().filter(|noise| !noise.is_off) {
                for row in self.rows_in_reach(noise) {
                    if owners[row].is_none_or(|owner| owner == index)
                        && let Some(rows) = self.mark(noise, row, &mut classes)
                    {
                        marked.push(Marked { rows, rule: index, noise });
                    }
                }
            }
        }
        marked.sort_by_key(|it| it.rows.start);
        self.restore_needed(&marked, &mut classes);
        classes
    }

    /// The lines from a row on, but for a printed file's.
    fn said_from(&self, row: usize, classes: &[Line<'_>]) -> impl Iterator<Item = &str> {
        (row..self.plain.len()).filter(|&row| classes[row] != Line::Content).map(|row| &*self.plain[row])
    }

    /// Whether a line from this row on holds one of some texts.
    fn has_any(&self, texts: &[String], row: usize, classes: &[Line<'_>]) -> bool {
        texts.iter().any(|text| self.said_from(row, classes).any(|line| line.contains(text)))
    }

    /// The rows between `from` and `until`. None, if more of them match than the tool itself counts.
    fn rows_in_reach(&self, noise: &Noise) -> Vec<usize> {
        let mut is_active = noise.from.is_none() || (noise.from_cut && self.tools.is_start_cut_off);
        let mut rows = Vec::new();
        for (row, line) in self.plain.iter().enumerate() {
            let has = |pattern: &Option<LazyRegex>| pattern.as_ref().is_some_and(|it| it.matches(line));
            is_active = (is_active || has(&noise.from)) && !has(&noise.until);
            if is_active {
                rows.push(row);
            }
        }
        let Some(pattern) = &noise.total else { return rows };
        let totals = self.plain.iter().filter_map(|line| line[pattern.name(line)].parse::<usize>().ok());
        let matching = rows.iter().filter(|&&row| noise.lines[0].matches(&self.plain[row])).count();
        if totals.reduce(usize::saturating_add).is_some_and(|total| matching > total) {
            Vec::new()
        } else {
            rows
        }
    }

    /// Classes the lines from a row on as this noise, if that is what they are.
    fn mark(&self, noise: &'a Noise, row: usize, classes: &mut [Line<'a>]) -> Option<Range<usize>> {
        let rows = row..row + noise.lines.len();
        let is_free =
            classes.get(rows.clone())?.iter().all(|class| matches!(class, Line::Unknown | Line::Blank));
        if !is_free || classes[row] != Line::Unknown || !self.is_noise(noise, row) {
            return None;
        }
        let next = noise.unless_next.as_ref().zip(self.plain.get(rows.end));
        if next.is_some_and(|(unless, next)| unless.matches(next)) {
            return None;
        }
        classes[rows.clone()].fill(Line::Noise { label: &noise.label, counts: false });
        classes[row] = Line::Noise { label: &noise.label, counts: true };
        Some(rows)
    }

    fn is_noise(&self, noise: &Noise, row: usize) -> bool {
        noise.lines.iter().zip(&self.plain[row..]).all(|(pattern, line)| {
            // A progress bar redraws its line, and an error may be one of the frames.
            let mut frames =
                line.split('\r').map(str::trim_end).filter(|frame| !frame.is_empty() || line.is_empty());
            frames.all(|frame| self.is_noise_frame(noise, pattern, frame))
        })
    }

    fn is_noise_frame(&self, noise: &Noise, pattern: &LazyRegex, frame: &str) -> bool {
        if frame.len() > MAX_NOISE_LINE_BYTES || !pattern.matches(frame) {
            return false;
        }
        // An alarming word does not count inside a name, such as that of the package `fail-fast`.
        let name = if noise.keep_named || is_alarming(frame) { pattern.name(frame) } else { 0..0 };
        let is_wanted = noise.keep_named && self.tools.named.has(&frame[name.clone()]);
        !is_wanted && !is_alarming(&frame[..name.start]) && !is_alarming(&frame[name.end..])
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
            self.keep(&mut view, row..start, classes);
            row = rows.end;
            if marker.len() < bytes {
                view.push(Piece::Folded(rows, Some(marker)));
            } else {
                self.keep(&mut view, rows, classes);
            }
        }
        self.keep(&mut view, row..classes.len(), classes);
        view
    }

    fn keep(&self, view: &mut View<'a>, rows: Range<usize>, classes: &[Line<'_>]) {
        for row in rows {
            if self.tools.has_unknown_program || matches!(classes[row], Line::Content | Line::Foreign) {
                view.push(Piece::Kept(row..row + 1));
            } else {
                view.push_plain(row..row + 1);
            }
        }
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
