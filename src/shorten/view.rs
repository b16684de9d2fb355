//! A view: a shorter form of a text, as a sequence of pieces over the original's lines.
//!
//! It becomes text only through [`View::verified`], which checks that the pieces account for every line.

use std::ops::Range;

use super::marker::{looks_like_marker, range_marker};
use super::terminal;
use crate::model::{Profile, Refusal};

/// Ranges are indexes into the original's lines.
#[derive(Clone)]
pub enum Piece<'a> {
    Kept(Range<usize>),
    /// Kept, but for their terminal codes.
    Plain(Range<usize>),
    /// Only blank lines may go without a marker.
    Folded(Range<usize>, Option<String>),
    /// The same lines in another form.
    Encoded(Range<usize>, String, &'a dyn Codec),
    Note(String),
}

/// Another form for some lines, which must be checked against them.
pub trait Codec {
    /// Whether the encoded text still says all that the original lines did.
    fn restores(&self, encoded: &str, original: &[&str]) -> bool;
}

impl<F: Fn(&str, &[&str]) -> bool> Codec for F {
    fn restores(&self, encoded: &str, original: &[&str]) -> bool {
        self(encoded, original)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Skeleton,
    /// The start of a generated file.
    Head,
    Hits,
    Listing,
    Log,
    Json,
    Diagnostics,
    /// Several of the above, each for its part of an output.
    Parts,
    Digest,
    /// The table of contents of a diff.
    Contents,
}

pub struct View<'a> {
    pub kind: Kind,
    pub(super) lines: &'a [&'a str],
    pub(super) pieces: Vec<Piece<'a>>,
    /// Among its lines is an answer of press's own, which has markers.
    has_answer: bool,
}

/// A view's text, short of the line that says where the original is.
pub struct Verified {
    pub kind: Kind,
    body: String,
    line_count: usize,
    /// Every line that it does not show.
    pub folds: Vec<Fold>,
    /// The lines that it shows in another form.
    pub rewritten: Vec<Range<usize>>,
}

pub struct Fold {
    pub rows: Range<usize>,
    pub marker: Option<String>,
}

impl Piece<'_> {
    fn rows(&self) -> Option<Range<usize>> {
        match self {
            Self::Kept(rows) | Self::Plain(rows) | Self::Folded(rows, _) | Self::Encoded(rows, ..) => {
                Some(rows.clone())
            }
            Self::Note(_) => None,
        }
    }
}

impl Kind {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    fn is_of_file(self) -> bool {
        matches!(self, Self::Skeleton | Self::Head)
    }

    /// Whether it is only for a text that must be cut anyway.
    pub fn is_for_cut(self) -> bool {
        matches!(self, Self::Digest | Self::Contents)
    }
}

impl<'a> View<'a> {
    pub(super) fn new(kind: Kind, lines: &'a [&'a str]) -> Self {
        Self { kind, lines, pieces: Vec::new(), has_answer: false }
    }

    #[must_use]
    pub fn beside_answer(self) -> Self {
        Self { has_answer: true, ..self }
    }

    pub(super) fn push(&mut self, piece: Piece<'a>) {
        match (self.pieces.last_mut(), piece) {
            (_, Piece::Kept(rows)) if rows.is_empty() => {}
            (Some(Piece::Kept(before)), Piece::Kept(rows)) if before.end == rows.start => {
                before.end = rows.end
            }
            (_, piece) => self.pieces.push(piece),
        }
    }

    /// Keeps lines of a log, which need no terminal codes.
    pub(super) fn push_plain(&mut self, rows: Range<usize>) {
        for row in rows {
            let has_codes = self.lines[row].contains('\x1b');
            self.push(if has_codes { Piece::Plain(row..row + 1) } else { Piece::Kept(row..row + 1) });
        }
    }

    /// Keeps every line but those of some pieces, which come in order.
    pub(super) fn with(
        kind: Kind,
        lines: &'a [&'a str],
        pieces: impl IntoIterator<Item = Piece<'a>>,
    ) -> Self {
        let mut view = Self::new(kind, lines);
        let mut next = 0;
        for piece in pieces {
            if let Some(rows) = piece.rows() {
                view.push(Piece::Kept(next..rows.start));
                next = rows.end;
            }
            view.push(piece);
        }
        view.push(Piece::Kept(next..lines.len()));
        view
    }

    /// One view from several of the same lines, each of which changes its own rows. `None` if none changes any.
    pub fn merged<'v>(views: impl IntoIterator<Item = &'v Self>) -> Option<Self>
    where
        'a: 'v,
    {
        let is_change = |piece: &Piece<'_>| !matches!(piece, Piece::Kept(_));
        let views: Vec<&Self> = views.into_iter().filter(|view| view.pieces.iter().any(is_change)).collect();
        let first = views.first()?;
        let mut changes = Vec::new();
        for view in &views {
            // A note stays behind the piece that it follows.
            let mut start = 0;
            for piece in &view.pieces {
                start = piece.rows().map_or(start, |rows| rows.start);
                if is_change(piece) {
                    changes.push((start, piece.clone()));
                }
            }
        }
        changes.sort_by_key(|(start, _)| *start);
        let kind = if views.iter().all(|view| view.kind == first.kind) { first.kind } else { Kind::Parts };
        Some(Self::with(kind, first.lines, changes.into_iter().map(|(_, piece)| piece)))
    }

    /// The same view, with these rows taken back out of its folds. They come in order.
    pub fn keeping(&self, kept: &[usize]) -> Self {
        let mut view = Self::new(self.kind, self.lines);
        let fold = |view: &mut Self, rows: Range<usize>| {
            let is_blank = self.lines[rows.clone()].iter().all(|line| line.trim().is_empty());
            view.push(if is_blank {
                Piece::Kept(rows)
            } else {
                Piece::Folded(rows.clone(), Some(range_marker(&rows)))
            });
        };
        for piece in &self.pieces {
            let Piece::Folded(rows, marker) = piece else {
                view.push(piece.clone());
                continue;
            };
            let inside = &kept
                [kept.partition_point(|row| *row < rows.start)..kept.partition_point(|row| *row < rows.end)];
            if inside.is_empty() {
                view.push(piece.clone());
                continue;
            }
            let mut next = rows.start;
            for &row in inside {
                fold(&mut view, next..row);
                view.push(Piece::Kept(row..row + 1));
                next = row + 1;
            }
            fold(&mut view, next..rows.end);
            // A marker that says more than its range is not lost.
            if let Some(marker) = marker
                && *marker != range_marker(rows)
            {
                view.push(Piece::Note(marker.clone()));
            }
        }
        view
    }

    pub fn folds(&self) -> impl Iterator<Item = (Range<usize>, Option<&str>)> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Folded(rows, marker) => Some((rows.clone(), marker.as_deref())),
            _ => None,
        })
    }

    /// Writes the view out. It is refused unless its pieces cover every line once and in order, each fold has a
    /// marker, and each encoding decodes to its lines.
    pub fn verified(&self) -> Result<Verified, Refusal> {
        let mut body = String::new();
        let mut covered = 0;
        for piece in &self.pieces {
            let rows = piece.rows().unwrap_or(covered..covered);
            if rows.start != covered {
                return Err(Refusal::Unverified);
            }
            covered = rows.end;
            let lines = self.lines.get(rows.clone()).ok_or(Refusal::Unverified)?;
            let is_marker = |text: &str| text.starts_with('…') && !text.contains('\n');
            match piece {
                Piece::Kept(_) | Piece::Plain(_) => {
                    for (number, &line) in (rows.start + 1..).zip(lines) {
                        let line =
                            if let Piece::Plain(_) = piece { terminal::plain(line) } else { line.into() };
                        self.write_kept(&mut body, number, &line)?;
                    }
                }
                Piece::Folded(_, None) if lines.iter().all(|line| line.trim().is_empty()) => {}
                Piece::Folded(_, Some(marker)) | Piece::Note(marker) if is_marker(marker) => {
                    body.extend([marker, "\n"])
                }
                Piece::Encoded(_, text, codec) if codec.restores(text, lines) => body.extend([text, "\n"]),
                _ => return Err(Refusal::Unverified),
            }
        }
        if covered != self.lines.len() {
            return Err(Refusal::Unverified);
        }
        let folds = self.folds().map(|(rows, marker)| Fold { rows, marker: marker.map(str::to_owned) });
        let rewritten = self.pieces.iter().filter(|it| matches!(it, Piece::Plain(_) | Piece::Encoded(..)));
        let rewritten = rewritten.filter_map(Piece::rows).collect();
        Ok(Verified {
            kind: self.kind,
            body,
            line_count: self.lines.len(),
            folds: folds.collect(),
            rewritten,
        })
    }

    fn write_kept(&self, body: &mut String, number: usize, line: &str) -> Result<(), Refusal> {
        if self.kind.is_of_file() {
            body.extend([number.to_string().as_str(), "\t"]);
        } else if !self.has_answer && line.split('\r').any(looks_like_marker) {
            return Err(Refusal::Lookalike);
        }
        body.extend([line, "\n"]);
        Ok(())
    }
}

impl Verified {
    /// Without the line that names the stash, for a view that replaces nothing.
    pub fn body(&self) -> &str {
        &self.body
    }

    /// The text for the model, with the line that says how to get the original. `has_guide` says whether the agent has been told of the index.
    pub fn text(&self, id: &str, agent: &Profile, has_guide: bool) -> String {
        let Self { body, line_count: lines, .. } = self;
        let Profile { read, in_ranges, .. } = agent;
        let by_name =
            if has_guide && self.kind == Kind::Skeleton { "run press source NAME... or " } else { "" };
        let hidden = format!(
            "\"… A-B\" lines are hidden: {by_name}{read} them {in_ranges} before editing there, or {read} again"
        );
        match self.kind {
            Kind::Skeleton => format!(
                "[press: skeleton of a {lines}-line file. {hidden} for the source. Saved: press show {id}]\n{}",
                body.strip_suffix('\n').unwrap_or(body)
            ),
            Kind::Head => format!(
                "[press: start of a {lines}-line generated file. {hidden} for all of it. Saved: press show {id}]\n{}",
                body.trim_end()
            ),
            Kind::Hits => format!("{body}[press: all hits kept; press show {id}]"),
            Kind::Listing => format!("{body}[press: all paths kept; press show {id}]"),
            Kind::Log => format!("{body}[press: full log: press show {id}]"),
            Kind::Json => format!("{body}[press: same JSON, compacted; press show {id}]"),
            Kind::Diagnostics => format!("{body}[press: all findings kept; press show {id}]"),
            Kind::Parts => format!("{body}[press: full output: press show {id}]"),
            Kind::Contents => {
                format!(
                    "{body}[press: contents of a diff. For the hunks at \"… A-B\": press show {id} --lines A:B]"
                )
            }
            Kind::Digest => {
                format!("{body}[press: digest of {lines} lines. For \"… A-B\": press show {id} --lines A:B]")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(lines: &[&str], pieces: Vec<Piece<'_>>) -> Option<Refusal> {
        View { pieces, ..View::new(Kind::Hits, lines) }.verified().err()
    }

    #[test]
    fn a_view_that_misstates_its_original_is_refused() {
        let lines = ["a.py:1:x", "a.py:2:y"];
        let encoded = |text: &str| Piece::Encoded(0..2, text.into(), &crate::shorten::hits::restores);
        assert_eq!(verdict(&lines, vec![encoded("a.py\n1:x\n2:y")]), None);
        let wrong = [
            vec![Piece::Kept(0..1)],
            vec![Piece::Kept(1..2)],
            vec![Piece::Kept(0..2), Piece::Kept(1..2)],
            vec![Piece::Kept(0..1), Piece::Folded(1..2, None)],
            vec![Piece::Kept(0..2), Piece::Note("no marker".into())],
            vec![encoded("a.py\n1:x")],
            vec![encoded("a.py\n1:x\n2: y")],
        ];
        for (case, pieces) in wrong.into_iter().enumerate() {
            assert_eq!(verdict(&lines, pieces), Some(Refusal::Unverified), "case {case}");
        }
    }
}
