//! For a diff that the agent has cut: each file with its counts, its changed definitions and its lines in the stash.

use std::ops::Range;

use super::log::Line;
use super::{Kind, Piece, View, digest, range_marker};
use crate::lang::dialect::Dialect;
use crate::lang::files;
use crate::syntax::model::outline::Outline;
use crate::util::diff::{HunkHeader, without_side};
use crate::util::text::{counted, file_name};
use crate::util::tokens::Size;

/// A diff of more files has no room for their names.
pub const MAX_FILES_WITH_DEFINITIONS: usize = 250;
/// Lines that are no part of a diff, such as a commit's message, take at most this share of the room.
const OTHERS_SHARE: usize = 5;
/// How many of each file's definitions are named, if they fit.
const DEFINITIONS_NAMED: [usize; 4] = [12, 4, 2, 1];

/// How a line of git's header starts, and the word for a file that has it.
const STATUSES: [(&str, &str); 4] =
    [("new file", "new"), ("deleted file", "deleted"), ("rename to", "renamed"), ("Binary", "binary")];

/// One file's part of a diff.
#[derive(Default)]
pub struct FileDiff<'a> {
    pub path: &'a str,
    rows: Range<usize>,
    added: usize,
    removed: usize,
    /// "new", "deleted", "renamed" or "binary".
    status: Option<&'static str>,
    /// The lines that its hunks give the new file, with their numbers.
    pub quoted: Vec<(usize, &'a str)>,
    /// Where, in the new file, lines came or went.
    touched: Vec<usize>,
    definitions: Vec<String>,
}

/// Without git's `b/`, its quotes, or the time that `diff` adds.
fn path_in(header: &str) -> Option<&str> {
    let path = without_side(header.split('\t').next()?.trim_matches('"'));
    (path != "/dev/null").then_some(path)
}

impl<'a> FileDiff<'a> {
    fn new(path: &'a str, row: usize) -> Self {
        Self { path, rows: row..row, ..Self::default() }
    }

    /// Reads the hunk whose lines start at a row, and returns the row after it.
    fn read_hunk(&mut self, lines: &[&'a str], mut row: usize, header: HunkHeader) -> usize {
        let HunkHeader { old_length: mut old_left, new_start: mut number, new_length: mut new_left } = header;
        while row < lines.len() && (old_left > 0 || new_left > 0) {
            // An empty line is one of context that has lost its space.
            let (sign, text) = lines[row].split_at_checked(1).unwrap_or((" ", ""));
            let has_text = !text.trim().is_empty();
            match sign {
                "+" => self.added += 1,
                "-" => self.removed += 1,
                " " | "\\" => {}
                _ => break,
            }
            if has_text && matches!(sign, "+" | "-") {
                self.touched.push(if sign == "+" { number } else { number.saturating_sub(1) });
            }
            if matches!(sign, " " | "-") {
                old_left = old_left.saturating_sub(1);
            }
            if matches!(sign, " " | "+") {
                self.quoted.push((number, text));
                new_left = new_left.saturating_sub(1);
                number = number.saturating_add(1);
            }
            row += 1;
        }
        row
    }

    /// `outline` is that of the new file.
    pub fn name_definitions(&mut self, outline: &Outline) {
        for &line in &self.touched {
            let Some(index) = outline.enclosing(line as u32) else { continue };
            let name = outline.qualified_name(outline.outer(index));
            if !self.definitions.contains(&name) {
                self.definitions.push(name);
            }
        }
    }

    /// Source comes first, then tests, other files, and last what a tool wrote.
    fn rank(&self) -> usize {
        let start: Vec<&str> =
            self.quoted.iter().take_while(|(number, _)| *number <= 5).map(|it| it.1).collect();
        if files::is_generated(self.path, &start.join("\n")) {
            return 3;
        }
        let is_source = Dialect::knows(self.path) || files::other_language(self.path).is_some();
        if is_source { usize::from(files::is_test(self.path)) } else { 2 }
    }

    fn folder(&self) -> &str {
        &self.path[..self.path.len() - file_name(self.path).len()]
    }
}

/// The files of the unified diffs in some stretches of the lines.
pub fn changed<'a>(lines: &[&'a str], parts: impl Iterator<Item = Range<usize>>) -> Vec<FileDiff<'a>> {
    let mut found: Vec<FileDiff<'a>> = Vec::new();
    for part in parts {
        let lines = &lines[..part.end];
        let first = found.len();
        let mut row = part.start;
        // git names a file in a header of its own, before the pair of lines that any unified diff has.
        let mut is_in_header = false;
        while let Some(&line) = lines.get(row) {
            let pair =
                line.strip_prefix("--- ").zip(lines.get(row + 1).and_then(|it| it.strip_prefix("+++ ")));
            if let Some(paths) = line.strip_prefix("diff --git ") {
                let new = paths.rfind(" b/").or(paths.rfind(' ')).map_or(paths, |at| &paths[at + 1..]);
                found.push(FileDiff::new(path_in(new).unwrap_or(new), row));
                is_in_header = true;
            } else if pair.is_some() && !is_in_header {
                found.push(FileDiff::new("", row));
            }
            row += 1;
            let Some(file) = found[first..].last_mut() else { continue };
            if let Some((old, new)) = pair {
                file.path = path_in(new).or(path_in(old)).unwrap_or(file.path);
            } else if let Some(header) = HunkHeader::parse(line) {
                row = file.read_hunk(lines, row, header);
                is_in_header = false;
            }
            if let Some((_, status)) = STATUSES.iter().find(|(start, _)| line.starts_with(start)) {
                file.status = Some(status);
            }
            file.rows.end = row;
        }
    }
    found
}

fn counts<'c>(files: impl Iterator<Item = &'c FileDiff<'c>>) -> String {
    let (added, removed) =
        files.fold((0, 0), |(added, removed), it| (added + it.added, removed + it.removed));
    let parts = [(added, '+'), (removed, '-')].into_iter().filter(|(count, _)| *count > 0);
    parts.map(|(count, sign)| format!(" {sign}{count}")).collect()
}

/// `named` is how many definitions it may name.
fn entry(file: &FileDiff<'_>, path: &str, named: usize) -> String {
    let mut entry = format!("{} {path}{}", range_marker(&file.rows), counts([file].into_iter()));
    if let Some(status) = file.status {
        entry += &format!(" {status}");
    }
    let shown = &file.definitions[..named.min(file.definitions.len())];
    if !shown.is_empty() {
        entry += &format!(": {}", shown.join(", "));
        if shown.len() < file.definitions.len() {
            entry += &format!(", {} more", file.definitions.len() - shown.len());
        }
    }
    entry
}

/// One line for files that follow each other in the diff, with the folder that holds them all.
fn run_entry(run: &[&FileDiff<'_>]) -> String {
    let (first, last) = (run[0], run[run.len() - 1]);
    if run.len() == 1 {
        return entry(first, first.path, 0);
    }
    let mut folders = first.path.rmatch_indices('/').map(|(at, _)| &first.path[..=at]);
    let shared = folders.find(|folder| run.iter().all(|it| it.path.starts_with(folder)));
    let place = shared.map_or_else(|| format!("from {}", first.path), |folder| format!("in {folder}"));
    let rows = range_marker(&(first.rows.start..last.rows.end));
    format!("{rows} {} {place}{}", counted(run.len(), "file"), counts(run.iter().copied()))
}

/// `order` has the files by rank. The first `listed` get a line each, and the others one for each run.
fn notes(files: &[FileDiff<'_>], order: &[usize], listed: usize, named: usize) -> Vec<String> {
    let mut notes = vec![format!("… {}{}", counted(files.len(), "file"), counts(files.iter()))];
    for together in order[..listed].chunk_by(|a, b| files[*a].folder() == files[*b].folder()) {
        let folder = if together.len() > 1 { files[together[0]].folder() } else { "" };
        let paths = together.iter().map(|index| (&files[*index], &files[*index].path[folder.len()..]));
        let entries = paths.map(|(file, path)| entry(file, path, named));
        if folder.is_empty() {
            notes.extend(entries);
        } else {
            notes.push(format!("… {folder}"));
            notes.extend(entries.map(|entry| entry.replacen(' ', "  ", 1)));
        }
    }
    let mut others = order[listed..].to_vec();
    others.sort_unstable();
    let runs = others.chunk_by(|a, b| a + 1 == *b);
    notes.extend(runs.map(|run| run_entry(&run.iter().map(|index| &files[*index]).collect::<Vec<_>>())));
    notes
}

/// The view's body fits `room`. `None` where the start of the diff would say as much.
pub fn view<'a>(lines: &'a [&'a str], files: &[FileDiff<'_>], room: Size) -> Option<View<'a>> {
    if files.len() < 2 && files.iter().all(|it| it.definitions.is_empty()) {
        return None;
    }
    let mut classes = vec![Line::Unknown; lines.len()];
    for file in files {
        classes[file.rows.clone()].fill(Line::SUMMARIZED);
    }
    let has_others = classes.contains(&Line::Unknown);
    let mut view = View::new(Kind::Contents, lines);
    if has_others {
        view.pieces = digest::view(lines, &classes, &[], Size::at_most(room.length / OTHERS_SHARE)).pieces;
    }
    let bytes = room.length.checked_sub(view.verified().map_or(0, |it| it.body().len()))?;
    let mut order: Vec<usize> = (0..files.len()).collect();
    order.sort_by_cached_key(|index| files[*index].rank());
    let fitting = |(listed, named): (usize, usize)| {
        let notes = notes(files, &order, listed, named);
        (notes.iter().map(|note| Size::of_line(note).length).sum::<usize>() <= bytes).then_some(notes)
    };
    // No entry is shorter than this, which bounds the tries.
    let most = files.len().min(bytes / "… 1-2 a +1".len());
    let with_names = DEFINITIONS_NAMED.into_iter().map(|named| (files.len(), named));
    let mut notes =
        with_names.chain((0..=most).rev().map(|listed| (listed, 0))).find_map(fitting)?.into_iter();
    if !has_others {
        view.push(Piece::Folded(0..lines.len(), notes.next()));
    }
    view.pieces.extend(notes.map(Piece::Note));
    Some(view)
}
