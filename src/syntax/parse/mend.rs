//! Finds the few lines that keep a file from parsing, and what to put in their place.
//!
//! After one unclosed bracket, a parser may misread all the rest of a file. The indentation still shows where each
//! block ends. So each doubtful block is parsed alone, between the first and last lines of those around it. The
//! search goes on inside those that fail, down to a block that can be closed, completed or left out.

use std::collections::BTreeMap;
use std::ops::Range;

use super::layout::{self, Block, RULES, Row};
use super::quotes;
use super::taken::{Taken, WholeTree};
use crate::util::text::{indentation, is_word_part};

/// A block may need this many of the next to make sense, as an annotation does.
const MAX_JOINED: usize = 5;
/// A longer block that cannot be mended is better left to the parser.
const MAX_ROWS_LEFT_OUT: usize = 60;
/// In a longer block, it costs too much to leave out each child in turn.
const MAX_ROWS_FOR_EACH_CHILD: usize = 200;
const MAX_HEADING_CHILDREN: usize = 32;
const MAX_CUTS: usize = 16;
/// All the tries for a file parse at most so many times its size, and this much more.
const EFFORT: usize = 8;
const MORE_EFFORT_BYTES: usize = 300_000;

/// A row keeps only its start, and gets a new ending.
#[derive(Clone, Copy)]
pub struct Mend {
    pub kept_bytes: usize,
    pub ending: &'static str,
}

pub const BLANK: Mend = Mend { kept_bytes: 0, ending: "" };

#[derive(Clone, Default)]
pub struct Mends {
    pub by_row: BTreeMap<usize, Mend>,
    /// The rows that are at fault.
    pub faults: Vec<Range<usize>>,
    /// What would leave out the blocks that were closed.
    closed_left_out: Vec<(usize, Mend)>,
}

impl Mends {
    /// The same, but with no block closed. One that parses alone may still spoil the reading of those around it.
    pub fn without_closing(&self) -> Option<Self> {
        if self.closed_left_out.is_empty() {
            return None;
        }
        let mut plainer = self.clone();
        plainer.by_row.extend(self.closed_left_out.iter().copied());
        Some(plainer)
    }
}

/// `parses` tells whether a text has no error.
pub fn find(file: &WholeTree<'_>, classes: &[Row], parses: impl FnMut(&[u8]) -> bool) -> Mends {
    let effort = file.source.len() * EFFORT + MORE_EFFORT_BYTES;
    let mut search = Search { file, classes, parses, mends: Mends::default(), effort };
    if !search.close_quote() {
        search.effort = effort;
        search.among(&layout::blocks(file.lines, classes), &[], false);
    }
    search.mends
}

struct Search<'a, P> {
    file: &'a WholeTree<'a>,
    classes: &'a [Row],
    parses: P,
    mends: Mends,
    /// How many more bytes may be parsed.
    effort: usize,
}

impl<P: FnMut(&[u8]) -> bool> Search<'_, P> {
    /// For a file whose only fault is a lost quote.
    fn close_quote(&mut self) -> bool {
        let tries = quotes::tries(self.file.lines, self.classes, &self.file.language.mending.filler);
        for (row, kept_bytes, ending) in tries {
            let mends = vec![(row, Mend { kept_bytes, ending })];
            if self.parses(&[], 0..self.file.lines.len(), &mends) {
                self.keep(mends, row..row + 1);
                return true;
            }
        }
        false
    }

    /// `frame` has the own rows of all the blocks around these. It goes upwards, so that an annotation is tried with a
    /// definition that has been mended.
    fn among(&mut self, blocks: &[Block], frame: &[usize], is_frame_misread: bool) {
        // A sound block further down was misread, so an error above it is not as harmless as it seems.
        let mut has_victim = false;
        let mut index = blocks.len();
        while index > 0 && self.effort > 0 {
            index -= 1;
            let block = &blocks[index];
            let taken = self.file.taken(block);
            let is_passed_over = match taken {
                Taken::Harmless if is_frame_misread && block.rows.len() == 1 => false,
                Taken::Harmless => !has_victim,
                // Inside a block that fails, a stray bracket may seem to be in order.
                Taken::WithoutError => frame.is_empty(),
                _ => false,
            };
            if is_passed_over {
                let may_be_victim = taken == Taken::Harmless && block.rows.len() > 1;
                has_victim |= may_be_victim && self.parses(frame, block.rows.clone(), &[]);
                continue;
            }
            if self.parses(frame, block.rows.clone(), &[]) {
                has_victim |= taken != Taken::WithoutError && taken != Taken::Unusual;
                continue;
            }
            if self.belongs_to_next(block, &blocks[index + 1..], frame) {
                continue;
            }
            if index > 0 && self.parses(frame, blocks[index - 1].rows.start..block.rows.end, &[]) {
                index -= 1;
                continue;
            }
            self.mend(block, frame, taken);
            has_victim = false;
        }
    }

    fn belongs_to_next(&mut self, block: &Block, later: &[Block], frame: &[usize]) -> bool {
        // An annotation fails alone, and also with a definition that could not be mended.
        let lines = &self.file.lines[block.rows.clone()];
        let count = |letter: char| lines.iter().map(|line| line.matches(letter).count()).sum::<usize>();
        let is_whole = count('(') == count(')') && count('{') == count('}') && count('"') % 2 == 0;
        let is_annotation = RULES.leads.matches(lines[0].trim_start()) && is_whole && !later.is_empty();
        let mut next = later.iter().take(MAX_JOINED);
        (is_annotation && !lines.iter().any(|line| line.ends_with([':', '{'])))
            || next.any(|last| self.parses(frame, block.rows.start..last.rows.end, &[]))
    }

    /// For a block that does not parse.
    fn mend(&mut self, block: &Block, frame: &[usize], taken: Taken) {
        let may_be_valid = self.file.language.mending.often_rejects();
        let faults_before = self.mends.faults.len();
        let has_looked = self.look_inside(block, frame, taken != Taken::Bounded);
        // Each child may be sound alone, and the block still fail.
        let is_done = (has_looked && (may_be_valid || self.mends.faults.len() > faults_before))
            || (taken == Taken::Bounded && may_be_valid)
            || self.close(block, frame)
            || self.mend_own_rows(block, frame)
            || self.leave_out_one_child(block, frame);
        let does_harm =
            !frame.is_empty() || (!may_be_valid && matches!(taken, Taken::Overrun | Taken::Swallowed));
        if !is_done && !has_looked && does_harm && self.effort > 0 && block.rows.len() <= MAX_ROWS_LEFT_OUT {
            self.keep(self.left_out(block), block.rows.clone());
        }
    }

    /// Goes on among a block's children, if its own rows are sound. They may need the first few children, where
    /// those are the rest of a long heading.
    fn look_inside(&mut self, block: &Block, frame: &[usize], is_misread: bool) -> bool {
        let mut inner = [frame, &block.own_rows()].concat();
        for count in 0..=block.children.len().min(MAX_HEADING_CHILDREN) {
            let rest = &block.children[count..];
            if self.parses(&inner, std::iter::empty(), &[]) {
                self.among(rest, &inner, is_misread);
                return true;
            }
            let Some((next, later)) = rest.split_first() else { break };
            if !next.children.is_empty() && self.parses(&inner, next.own_rows().into_iter(), &[]) {
                self.among(&rest[..1], &inner, is_misread);
                inner.extend(next.rows.clone());
                if self.parses(&inner, std::iter::empty(), &[]) {
                    self.among(later, &inner, is_misread);
                }
                return true;
            }
            inner.extend(next.rows.clone());
        }
        false
    }

    fn leave_out_one_child(&mut self, block: &Block, frame: &[usize]) -> bool {
        if block.rows.len() > MAX_ROWS_FOR_EACH_CHILD {
            return false;
        }
        for child in &block.children {
            let mends = self.left_out(child);
            if self.parses(frame, block.rows.clone(), &mends) {
                self.keep(mends, child.rows.clone());
                return true;
            }
        }
        false
    }

    /// For a block that lacks only its end.
    fn close(&mut self, block: &Block, frame: &[usize]) -> bool {
        let last = block.rows.end - 1;
        let kept_bytes = self.file.lines[last].trim_end().len();
        for ending in &RULES.closers {
            let mends = vec![(last, Mend { kept_bytes, ending })];
            if self.parses(frame, block.rows.clone(), &mends) {
                self.keep(mends, block.rows.start..block.rows.start + 1);
                if block.rows.len() <= MAX_ROWS_LEFT_OUT {
                    self.mends.closed_left_out.extend(self.left_out(block));
                }
                return true;
            }
        }
        false
    }

    /// Completes a block's heading, or drops one of its later rows.
    fn mend_own_rows(&mut self, block: &Block, frame: &[usize]) -> bool {
        let mut own = block.own_rows();
        own.retain(|&row| self.classes[row] != Row::Ignored);
        // Each try comes with the row that it takes to be at fault.
        let mut tries: Vec<(Vec<(usize, Mend)>, usize)> = Vec::new();
        let starts_child = |row: &usize| block.children.binary_search_by_key(row, |it| it.rows.start).is_ok();
        let next_code = |row: usize| (row + 1..block.rows.end).find(|&it| self.classes[it] != Row::Ignored);
        let opens = |row: &&usize| next_code(**row).is_some_and(|next| starts_child(&next));
        let openings: Vec<usize> = own.iter().filter(opens).copied().take(MAX_CUTS).collect();
        for &row in &openings {
            let line = self.file.lines[row].trim_end();
            if !line.ends_with(['{', '(', '[', ':']) {
                let ended =
                    |ending: &'static String| (vec![(row, Mend { kept_bytes: line.len(), ending })], row);
                tries.extend(RULES.openers.iter().map(ended));
            }
        }
        tries.extend(own[1..].iter().rev().take(MAX_CUTS).map(|&row| (vec![(row, BLANK)], row)));
        if let Some(&last_opening) = openings.last() {
            let mut cut_rows = vec![last_opening, own[0]];
            cut_rows.dedup();
            for row in cut_rows {
                for kept_bytes in cuts(self.file.lines[row]) {
                    for ending in &RULES.openers {
                        tries.push((vec![(row, Mend { kept_bytes, ending })], row));
                    }
                }
            }
        }
        // The own rows and one child are quick to parse, and rule out most tries.
        let first_child = block.children.first().map_or(0..0, |it| it.rows.clone());
        let sample: Vec<usize> = own.iter().copied().chain(first_child).collect();
        let found = tries.into_iter().find(|(mends, _)| {
            self.parses(frame, sample.iter().copied(), mends) && self.parses(frame, block.rows.clone(), mends)
        });
        found.map(|(mends, row)| self.keep(mends, row..row + 1)).is_some()
    }

    /// Where a block ends with its last line, something must stay on that.
    fn left_out(&self, block: &Block) -> Vec<(usize, Mend)> {
        let mut mends: Vec<_> = block.rows.clone().map(|row| (row, BLANK)).collect();
        let kept_bytes = indentation(self.file.lines[block.rows.start]);
        let last = block.rows.end - 1;
        if indentation(self.file.lines[last]) >= kept_bytes {
            mends[last - block.rows.start].1 =
                Mend { kept_bytes, ending: &self.file.language.mending.filler };
        }
        mends
    }

    fn keep(&mut self, mends: Vec<(usize, Mend)>, fault: Range<usize>) {
        self.mends.by_row.extend(mends);
        self.mends.faults.push(fault);
    }

    /// Whether these rows parse inside the frame, with the mends so far and those that are `tried`.
    fn parses(
        &mut self,
        frame: &[usize],
        rows: impl Iterator<Item = usize>,
        tried: &[(usize, Mend)],
    ) -> bool {
        let mut rows: Vec<usize> = rows.chain(frame.iter().copied()).collect();
        rows.sort_unstable();
        let tried: BTreeMap<usize, Mend> = tried.iter().copied().collect();
        let mut text = self.file.language.mending.opening.clone();
        for row in rows.into_iter().filter(|&row| self.classes[row] != Row::Ignored) {
            let line = self.file.lines[row];
            match tried.get(&row).or(self.mends.by_row.get(&row)) {
                Some(mend) => text.extend([&line[..line.floor_char_boundary(mend.kept_bytes)], mend.ending]),
                None => text += line,
            }
            text.push(if self.file.is_joined_to_next(row) { ' ' } else { '\n' });
        }
        self.effort = self.effort.saturating_sub(text.len());
        self.effort > 0 && (self.parses)(text.as_bytes())
    }
}

/// Where a heading may be cut, the latest first: at its end, after a word, and after an opening bracket. All that is
/// before the first bracket stays, as the name is there.
fn cuts(line: &str) -> Vec<usize> {
    let line = line.trim_end();
    let mut cuts = Vec::new();
    for (at, letter) in line.char_indices() {
        let end = at + letter.len_utf8();
        if letter == '(' || (is_word_part(letter) && !line[end..].starts_with(is_word_part)) {
            cuts.push(end);
        }
    }
    cuts.retain(|cut| line.find('(').is_none_or(|bracket| *cut > bracket));
    cuts.truncate(MAX_CUTS);
    cuts.push(line.len());
    cuts.dedup();
    cuts.reverse();
    cuts
}
