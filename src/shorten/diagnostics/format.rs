//! How one tool writes its findings, and the reading of them. `docs/log-rules.md` describes the keys.

use std::ops::Range;

use anyhow::ensure;
use serde::Deserialize;

use crate::shorten::looks_like_marker;
use crate::util::lazy_regex::LazyRegex;

const GROUPS: [&str; 3] = ["path", "position", "message"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Format {
    lines: Vec<LazyRegex>,
    heading: Option<LazyRegex>,
    above: Option<LazyRegex>,
    below: Option<LazyRegex>,
    section: Option<LazyRegex>,
    between: Option<LazyRegex>,
    #[serde(default)]
    padded: bool,
}

pub struct Finding<'a> {
    pub rows: Range<usize>,
    pub path: &'a str,
    /// The line and column, as the tool spells them.
    pub position: &'a str,
    pub message: String,
    /// Its other lines, in stretches that another finding may share.
    pub sections: Vec<String>,
    /// Its message does not open it, or does not share a line with its place.
    pub is_spread: bool,
}

/// Findings with nothing unknown between them.
pub struct Report<'a> {
    pub rows: Range<usize>,
    pub findings: Vec<Finding<'a>>,
    /// The rows between them that belong to none, and say something.
    pub asides: Vec<usize>,
}

fn fits(pattern: &Option<LazyRegex>, line: &str) -> bool {
    pattern.as_ref().is_some_and(|it| it.matches(line))
}

/// The carets that a compiler puts under a line of source.
fn is_underline(line: &str) -> bool {
    line.contains('^') && line.chars().all(|it| "^~ \t".contains(it))
}

/// With each run of padding cut to two spaces.
fn unpadded(message: &str) -> String {
    message.split("  ").map(str::trim).filter(|it| !it.is_empty()).collect::<Vec<_>>().join("  ")
}

impl Format {
    pub fn check(&self) -> anyhow::Result<()> {
        let others = [&self.heading, &self.above, &self.below, &self.section, &self.between];
        for pattern in self.lines.iter().chain(others.into_iter().flatten()) {
            pattern.compiled()?;
        }
        for group in GROUPS {
            let is_in_heading =
                group == "path" && self.heading.as_ref().is_some_and(|it| it.has_group(group));
            let is_in_lines = self.lines.iter().any(|it| it.has_group(group));
            ensure!(is_in_heading || is_in_lines, "its diagnostics have no `{group}` group");
        }
        Ok(())
    }

    /// Whether a finding may rely on a heading for its path.
    pub fn has_headings(&self) -> bool {
        self.heading.is_some()
    }

    /// `lines` are as patterns see them.
    pub fn reports<'a>(&self, lines: &[&'a str]) -> Vec<Report<'a>> {
        let mut reports = Vec::new();
        let mut row = 0;
        while row < lines.len() {
            let (report, stop) = self.report(lines, row);
            if !report.findings.is_empty() {
                reports.push(report);
            }
            row = stop.max(row + 1);
        }
        reports
    }

    /// The report from a row on, and the row at which the reading stopped.
    fn report<'a>(&self, lines: &[&'a str], mut row: usize) -> (Report<'a>, usize) {
        let mut report = Report { rows: row..row, findings: Vec::new(), asides: Vec::new() };
        let mut headed = None;
        while let Some(&line) = lines.get(row) {
            if let Some(finding) = self.finding(lines, row, headed) {
                row = finding.rows.end;
                report.rows.end = row;
                report.findings.push(finding);
                continue;
            }
            if let Some(path) = self.heading(lines, row) {
                headed = Some(path);
            } else if fits(&self.between, line) {
                report.asides.push(row);
            } else if !line.is_empty() || row == report.rows.start {
                break;
            }
            row += 1;
        }
        report.asides.retain(|aside| *aside < report.rows.end);
        (report, row)
    }

    /// The path that a line gives, if the next one is a finding in that file.
    fn heading<'a>(&self, lines: &[&'a str], row: usize) -> Option<&'a str> {
        let [path] = self.heading.as_ref()?.groups(lines[row], ["path"])?;
        let path = &lines[row][path?];
        (self.finding(lines, row + 1, Some(path))?.path == path).then_some(path)
    }

    /// The row after those from `row` on that introduce what follows.
    fn after_lead(&self, lines: &[&str], row: usize) -> usize {
        row + lines.iter().skip(row).take_while(|line| fits(&self.above, line)).count()
    }

    /// `headed` is the path of the heading in force.
    fn finding<'a>(&self, lines: &[&'a str], start: usize, headed: Option<&'a str>) -> Option<Finding<'a>> {
        let first = self.after_lead(lines, start);
        // In the order of `GROUPS`.
        let mut found = [headed, None, None];
        // What stands before the message on its line.
        let mut place = "";
        for (row, pattern) in (first..).zip(&self.lines) {
            let line = *lines.get(row)?;
            let groups = pattern.groups(line, GROUPS)?;
            // Nothing but punctuation may be lost with the layout.
            let is_kept = |at: usize| groups.iter().flatten().any(|group| group.contains(&at));
            if line.char_indices().any(|(at, letter)| letter.is_alphanumeric() && !is_kept(at)) {
                return None;
            }
            place = groups[2].as_ref().map_or(place, |message| &line[..message.start]);
            for (slot, group) in found.iter_mut().zip(groups) {
                *slot = group.map(|group| &line[group]).or(*slot);
            }
        }
        let [Some(path), Some(position), Some(message)] = found else { return None };
        let details = self.details(lines, first + self.lines.len());
        let rows = start..details.end;
        let mut sections = Vec::new();
        if start < first {
            sections.push(lines[start..first].join("\n"));
        }
        // A note at the finding's own place need not spell it again.
        let shortened = |line: &&str| match line.strip_prefix(place) {
            Some(rest) if place.contains(path) => format!("  {rest}"),
            _ => line.to_string(),
        };
        for section in lines[details].chunk_by(|_, line| !fits(&self.section, line)) {
            sections.push(section.iter().map(shortened).collect::<Vec<_>>().join("\n"));
        }
        let message = if self.padded { unpadded(message) } else { message.into() };
        let is_spread = start < first || self.lines.len() > 1;
        if lines[rows.clone()].iter().flat_map(|it| it.split('\r')).any(looks_like_marker) {
            return None;
        }
        Some(Finding { rows, path, position, message, sections, is_spread })
    }

    /// The rows from `start` on that go on from a finding's message.
    fn details(&self, lines: &[&str], start: usize) -> Range<usize> {
        let mut end = start;
        loop {
            let next = self.after_lead(lines, end);
            let Some(line) = lines.get(next) else { return start..end };
            if lines.get(end + 1).is_some_and(|it| is_underline(it)) && !self.lines[0].matches(lines[end]) {
                end += 2;
            } else if fits(&self.below, line) {
                end = next + 1;
            } else {
                return start..end;
            }
        }
    }
}
