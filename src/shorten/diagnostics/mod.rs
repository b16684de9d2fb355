//! A compiler's or a linter's findings under their file, and a message that repeats once, with its places.

mod format;
pub mod summary;

use std::borrow::Cow;
use std::hash::Hash;
use std::ops::Range;

use super::log::as_matched;
use super::{Codec, Kind, Piece, View};
use crate::util::tokens::estimate;
pub use format::Format;
use format::{Finding, Report};

const MESSAGE: &str = "… ×";
const PLACE: &str = "--> ";
const FILE: &str = "… in ";
/// A tool's own layout is familiar, which is worth more than a smaller saving.
const MIN_SAVED_TOKENS: usize = 150;
const MIN_SAVED_PERCENT: usize = 15;

/// Lines as a format's patterns see them.
pub struct Plain<'a>(Vec<Cow<'a, str>>);

impl<'a> Plain<'a> {
    pub fn of(lines: &[&'a str]) -> Self {
        Self(lines.iter().map(|line| as_matched(line)).collect())
    }

    fn lines(&self) -> Vec<&str> {
        self.0.iter().map(AsRef::as_ref).collect()
    }

    /// The rows of each report in a format.
    pub fn reports(&self, format: &Format) -> Vec<Range<usize>> {
        format.reports(&self.lines()).into_iter().map(|report| report.rows).collect()
    }
}

/// `parts` has the rows of each report, with its format.
pub fn view<'a>(lines: &'a [&'a str], parts: &[(Range<usize>, &'a Format)]) -> View<'a> {
    let mut view = View::new(Kind::Diagnostics, lines);
    let mut next = 0;
    for (rows, format) in parts {
        view.push(Piece::Kept(next..rows.start));
        let is_followed = lines.get(rows.end).is_some_and(|line| !line.trim().is_empty());
        let regrouped = regrouped(&lines[rows.clone()], format, is_followed);
        next = rows.start;
        if let Some((length, text)) = regrouped {
            next += length;
            view.push(Piece::Encoded(rows.start..next, text, *format));
        }
        view.push_plain(next..rows.end);
        next = rows.end;
    }
    view.push(Piece::Kept(next..lines.len()));
    view
}

/// How many of a report's lines are worth regrouping, and their new text.
fn regrouped(lines: &[&str], format: &Format, is_followed: bool) -> Option<(usize, String)> {
    let plain = Plain::of(lines);
    let lines = plain.lines();
    let Report { mut findings, mut asides, .. } = format.reports(&lines).pop()?;
    // What follows the last finding may be more of it, so it stays in its place.
    if is_followed && !format.has_headings() {
        findings.pop();
    }
    let length = findings.last()?.rows.end;
    asides.retain(|row| *row < length);
    let mut encoded: Vec<String> = asides.into_iter().map(|row| lines[row].to_owned()).collect();
    encoded.extend(encode(&findings));
    let encoded = encoded.join("\n");
    let before = estimate(&lines[..length].join("\n"));
    let saved = before.saturating_sub(estimate(&encoded));
    (saved >= MIN_SAVED_TOKENS.max(before * MIN_SAVED_PERCENT / 100)).then_some((length, encoded))
}

/// In the order of each key's first finding.
fn grouped<'f, K: Clone + Eq + Hash>(
    findings: impl IntoIterator<Item = &'f Finding<'f>>,
    key: impl Fn(&'f Finding<'f>) -> K,
) -> Vec<Vec<&'f Finding<'f>>> {
    crate::util::groups::grouped(findings, |it| key(it)).into_iter().map(|(_, group)| group).collect()
}

fn positions(findings: &[&Finding<'_>]) -> String {
    findings.iter().map(|it| it.position).collect::<Vec<_>>().join(" ")
}

/// The sections that each of several findings has once.
fn shared<'f>(findings: &[&'f Finding<'f>]) -> Vec<&'f String> {
    let has_once =
        |it: &&Finding<'_>, section: &String| it.sections.iter().filter(|it| *it == section).count() == 1;
    let is_shared = |section: &&String| findings.len() > 1 && findings.iter().all(|it| has_once(it, section));
    findings[0].sections.iter().filter(is_shared).collect()
}

/// Whether the findings of one message cost less under it than under their files.
fn is_better_by_message(findings: &[&Finding<'_>]) -> bool {
    let files = grouped(findings.iter().copied(), |it| it.path);
    let once =
        shared(findings).into_iter().chain([&findings[0].message]).map(|it| estimate(it)).sum::<usize>();
    let repeats = grouped(findings.iter().copied(), |it| (it.path, &it.sections)).len() - 1;
    let places: usize = files.iter().map(|file| estimate(PLACE) + estimate(file[0].path)).sum();
    findings.iter().any(|it| it.is_spread) || repeats * once > places + estimate(MESSAGE)
}

fn under_message(findings: &[&Finding<'_>]) -> String {
    let shared = shared(findings);
    let mut lines = vec![format!("{MESSAGE}{} {}", findings.len(), findings[0].message)];
    lines.extend(shared.iter().map(|it| it.to_string()));
    for alike in grouped(findings.iter().copied(), |it| (it.path, &it.sections)) {
        lines.push(format!("{PLACE}{}:{}", alike[0].path, positions(&alike)));
        lines.extend(alike[0].sections.iter().filter(|it| !shared.contains(it)).cloned());
    }
    lines.join("\n")
}

fn under_file(findings: &[&Finding<'_>]) -> String {
    let mut lines = vec![format!("{FILE}{}", findings[0].path)];
    for alike in grouped(findings.iter().copied(), |it| (&it.message, &it.sections)) {
        lines.push(format!("{}: {}", positions(&alike), alike[0].message));
        lines.extend(alike[0].sections.iter().cloned());
    }
    lines.join("\n")
}

/// The groups, in the order of their first findings.
fn encode(findings: &[Finding<'_>]) -> Vec<String> {
    let (by_message, others): (Vec<_>, Vec<_>) =
        grouped(findings, |it| &it.message).into_iter().partition(|it| is_better_by_message(it));
    let mut others = others.concat();
    others.sort_by_key(|it| it.rows.start);
    let mut groups: Vec<_> = by_message.iter().map(|it| (it[0].rows.start, under_message(it))).collect();
    groups.extend(grouped(others, |it| it.path).iter().map(|it| (it[0].rows.start, under_file(it))));
    groups.sort();
    groups.into_iter().map(|(_, text)| text).collect()
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct DecodedFinding<'a> {
    path: &'a str,
    position: &'a str,
    message: &'a str,
    /// Its other lines.
    details: Vec<&'a str>,
}

/// The heading that the decoder is under.
#[derive(Clone, Copy)]
enum Heading<'a> {
    Message(&'a str),
    File(&'a str),
}

impl<'a> Heading<'a> {
    /// The path, the positions and the message, if a line under this heading starts some findings.
    fn entry(self, line: &'a str) -> Option<[&'a str; 3]> {
        match self {
            Self::Message(message) => {
                let place = line.strip_prefix(PLACE)?;
                let (colon, _) = place.match_indices(':').find(|(at, _)| is_positions(&place[at + 1..]))?;
                Some([&place[..colon], &place[colon + 1..], message])
            }
            Self::File(path) => {
                let (positions, message) = line.split_once(": ")?;
                is_positions(positions).then_some([path, positions, message])
            }
        }
    }
}

fn is_positions(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
        && text.chars().all(|it| it.is_ascii_digit() || ":,- ".contains(it))
}

/// The lines before the first group, and the findings.
fn decode(encoded: &str) -> (Vec<&str>, Vec<DecodedFinding<'_>>) {
    let mut asides = Vec::new();
    let mut findings: Vec<DecodedFinding<'_>> = Vec::new();
    let mut heading = None;
    // The details that all findings under a message have.
    let mut shared = Vec::new();
    // The first of the findings that the next detail belongs to.
    let mut open = 0;
    for line in encoded.split('\n') {
        let message = line.strip_prefix(MESSAGE).and_then(|rest| rest.split_once(' '));
        let next_heading =
            message.map(|(_, text)| Heading::Message(text)).or(line.strip_prefix(FILE).map(Heading::File));
        if next_heading.is_some() {
            heading = next_heading;
            shared.clear();
            open = findings.len();
        } else if let Some([path, positions, message]) = heading.and_then(|heading| heading.entry(line)) {
            open = findings.len();
            for position in positions.split(' ') {
                findings.push(DecodedFinding { path, position, message, details: shared.clone() });
            }
        } else if open < findings.len() {
            for finding in &mut findings[open..] {
                finding.details.push(line);
            }
        } else if let Some(Heading::Message(_)) = heading {
            shared.push(line);
        } else {
            asides.push(line);
        }
    }
    (asides, findings)
}

fn sorted(mut findings: Vec<DecodedFinding<'_>>) -> Vec<DecodedFinding<'_>> {
    for finding in &mut findings {
        finding.details.sort_unstable();
    }
    findings.sort_unstable();
    findings
}

impl Codec for Format {
    /// Whether it holds the same findings, each with all its lines. Only their order is lost.
    fn restores(&self, encoded: &str, original: &[&str]) -> bool {
        let plain = Plain::of(original);
        let lines = plain.lines();
        let Some(report) = self.reports(&lines).pop().filter(|it| it.rows == (0..lines.len())) else {
            return false;
        };
        let expected = report.findings.iter().map(|it| DecodedFinding {
            path: it.path,
            position: it.position,
            message: &it.message,
            details: it.sections.iter().flat_map(|section| section.split('\n')).collect(),
        });
        let (asides, decoded) = decode(encoded);
        report.asides.iter().map(|row| lines[*row]).eq(asides)
            && sorted(decoded) == sorted(expected.collect())
    }
}
