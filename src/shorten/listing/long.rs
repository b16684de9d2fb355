//! What `ls -l` prints, with the columns that most rows share given once.

use std::ops::Range;

use crate::shorten::summary::tally;
use crate::shorten::{Kind, Piece, View};

const HEADING: &str = "… size, name, and what differs from: ";
/// What the heading calls files and folders. A folder's name ends in a slash. Of folders it gives only what differs from files.
const ENTRY_KINDS: [&str; 2] = ["file ", "folder/ "];
const BETWEEN_KINDS: &str = "; ";
/// With fewer rows, the heading costs what it saves.
const MIN_ROWS: usize = 6;
const MAX_DATE_WORDS: usize = 3;

/// The mode, the number of links, the owner and group, the day, and the time or year.
type Columns = [String; 5];

#[derive(PartialEq)]
struct Entry<'a> {
    columns: Columns,
    size: &'a str,
    name: &'a str,
}

impl Entry<'_> {
    /// Its index in [`ENTRY_KINDS`].
    fn kind(&self) -> usize {
        usize::from(self.columns[0].starts_with('d'))
    }
}

fn is_mode(word: &str) -> bool {
    let Some((kind, rights)) = word.trim_end_matches(['.', '+', '@']).split_at_checked(1) else {
        return false;
    };
    "-dlps".contains(kind) && rights.len() == 9 && rights.chars().all(|it| "-rwxsStT".contains(it))
}

fn is_time(word: &str) -> bool {
    let digits = |part: &str, count: usize| part.len() == count && part.bytes().all(|it| it.is_ascii_digit());
    digits(word, 4) || word.split_once(':').is_some_and(|(hour, minute)| digits(hour, 2) && digits(minute, 2))
}

fn entry(line: &str) -> Option<Entry<'_>> {
    let mut rest = line;
    let mut word = || {
        let (word, after) = rest.trim_start_matches(' ').split_once(' ')?;
        rest = after;
        Some(word)
    };
    let mode = word().filter(|mode| is_mode(mode) && line.starts_with(mode))?;
    let links: u32 = word()?.parse().ok()?;
    let owner = word()?;
    let group = word()?;
    let size = word().filter(|size| size.starts_with(|first: char| first.is_ascii_digit()))?;
    let mut date = vec![word()?];
    while !is_time(date[date.len() - 1]) && date.len() < MAX_DATE_WORDS {
        date.push(word()?);
    }
    let time = date.pop().filter(|time| is_time(time) && !date.is_empty())?;
    let columns =
        [mode.into(), format!("links {links}"), format!("by {owner}:{group}"), date.join(" "), time.into()];
    (!rest.contains('\t')).then_some(Entry { columns, size, name: rest })
}

/// Which column a value is of.
fn column_of(value: &str) -> usize {
    let tests = [is_mode(value), value.starts_with("links "), value.starts_with("by "), !is_time(value)];
    tests.iter().position(|holds| *holds).unwrap_or(tests.len())
}

/// The stretches of rows. One may span several folders, with their headings and totals.
pub fn find(lines: &[&str]) -> Vec<Range<usize>> {
    let is_between = |line: &&str| {
        let is_heading =
            line.ends_with(':') && !line.starts_with(|first: char| first.is_ascii_digit() || first == '…');
        line.is_empty() || line.starts_with("total ") || is_heading
    };
    let mut found: Vec<(Range<usize>, usize)> = Vec::new();
    for row in (0..lines.len()).filter(|&row| entry(lines[row]).is_some()) {
        match found.last_mut() {
            Some((rows, count)) if lines[rows.end..row].iter().all(is_between) => {
                rows.end = row + 1;
                *count += 1;
            }
            _ => found.push((row..row + 1, 1)),
        }
    }
    found.into_iter().filter(|(_, count)| *count >= MIN_ROWS).map(|(rows, _)| rows).collect()
}

/// The rows of a listing that opens an output with its total.
pub fn opening(lines: &[&str]) -> Option<Range<usize>> {
    let (total, rest) = lines.split_first()?;
    let count = rest.iter().take_while(|line| entry(line).is_some()).count();
    (total.starts_with("total ") && count >= MIN_ROWS).then_some(1..1 + count)
}

pub fn view<'a>(lines: &'a [&'a str], parts: impl Iterator<Item = Range<usize>>) -> View<'a> {
    let encoded = |rows: Range<usize>| Piece::Encoded(rows.clone(), encode(&lines[rows]), &restores);
    View::with(Kind::Listing, lines, parts.map(encoded))
}

/// The commonest value of each column. `None` if no row is of this kind.
fn usual(entries: &[Option<Entry<'_>>], kind: usize) -> Option<Vec<String>> {
    let commonest = |column: usize| {
        let own = entries.iter().flatten().filter(|it| it.kind() == kind);
        Some(tally(own.map(|it| it.columns[column].as_str()).enumerate()).first()?.name.to_owned())
    };
    (0..Columns::default().len()).map(commonest).collect()
}

fn encode(lines: &[&str]) -> String {
    let entries: Vec<_> = lines.iter().map(|line| entry(line)).collect();
    let usual = [0, 1].map(|kind| usual(&entries, kind));
    let described = (0..ENTRY_KINDS.len()).filter_map(|kind| {
        let said = usual[..kind].iter().flatten().flatten();
        let new = usual[kind].as_ref()?.iter().filter(|value| !said.clone().any(|it| it == *value));
        Some(format!("{}{}", ENTRY_KINDS[kind], new.cloned().collect::<Vec<_>>().join(", ")))
    });
    let mut encoded = vec![HEADING.to_owned() + &described.collect::<Vec<_>>().join(BETWEEN_KINDS)];
    for (line, entry) in lines.iter().zip(&entries) {
        let Some(entry) = entry else {
            encoded.push(line.to_string());
            continue;
        };
        let compared = entry.columns.iter().zip(usual[entry.kind()].iter().flatten());
        let own: Vec<&str> =
            compared.filter(|(own, usual)| own != usual).map(|(own, _)| own.as_str()).collect();
        let slash = ["", "/"][entry.kind()];
        let tab = if own.is_empty() { "" } else { "\t" };
        encoded.push(format!("{} {}{slash}{tab}{}", entry.size, entry.name, own.join(", ")));
    }
    encoded.join("\n")
}

/// `usual` describes each kind.
fn decode_row<'a>(line: &'a str, usual: &[Option<&str>; 2]) -> Option<Entry<'a>> {
    let (start, own) = line.split_once('\t').unwrap_or((line, ""));
    let (size, name) = start.split_once(' ')?;
    // A link to `src/` ends in a slash too.
    let is_folder = name.ends_with('/') && !name.contains(" -> ");
    let mut columns = Columns::default();
    let described = usual[..=usize::from(is_folder)].iter().flatten().chain([&own]);
    for value in described.flat_map(|values| values.split_terminator(", ")) {
        columns[column_of(value)] = value.into();
    }
    Some(Entry { columns, size, name: &name[..name.len() - usize::from(is_folder)] })
}

fn restores(encoded: &str, original: &[&str]) -> bool {
    let lines: Vec<&str> = encoded.split('\n').collect();
    let Some(heading) = lines[0].strip_prefix(HEADING) else { return false };
    let usual = ENTRY_KINDS.map(|kind| heading.split(BETWEEN_KINDS).find_map(|it| it.strip_prefix(kind)));
    let is_same = |(line, original): (&&str, &&str)| match entry(original) {
        Some(entry) => decode_row(line, &usual) == Some(entry),
        None => line == original,
    };
    lines.len() == original.len() + 1 && lines[1..].iter().zip(original).all(is_same)
}
