//! The conflicts that a merge has left in a text.

use std::ops::Range;

/// Each is a range of rows, with its markers.
pub struct Conflict {
    pub all: Range<usize>,
    /// The first marker is above it.
    ours: Range<usize>,
    /// The last marker is below it.
    theirs: Range<usize>,
}

impl Conflict {
    /// The rows to leave out. Two sides that are whole statements can both stay, but two headings of one function cannot.
    pub fn left_out(&self, keeps_theirs: bool) -> impl Iterator<Item = usize> {
        let is_kept =
            move |row: &usize| self.ours.contains(row) || (keeps_theirs && self.theirs.contains(row));
        self.all.clone().filter(move |row| !is_kept(row))
    }
}

pub fn find(lines: &[&str]) -> Vec<Conflict> {
    let mut conflicts = Vec::new();
    // The rows of the markers so far. A third one comes before the text of the common ancestor.
    let mut markers: Vec<usize> = Vec::new();
    for (row, line) in lines.iter().enumerate() {
        match (line.split_whitespace().next().filter(|word| line.starts_with(word)), &markers[..]) {
            (Some("<<<<<<<"), _) => markers = vec![row],
            (Some("|||||||" | "======="), [_, ..]) => markers.push(row),
            (Some(">>>>>>>"), &[first, second, ..]) => {
                let theirs = markers[markers.len() - 1] + 1..row;
                conflicts.push(Conflict { all: first..row + 1, ours: first + 1..second, theirs });
                markers.clear();
            }
            _ => {}
        }
    }
    conflicts
}
