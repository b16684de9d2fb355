//! Lines that belong together: a finding's, and a table's header.

use std::ops::Range;

const MAX_PARAGRAPH_LINES: usize = 12;
const MIN_TABLE_ROWS: usize = 10;
const MAX_TABLES: usize = 3;
/// What parts a table's cells, and how often a row must have it.
const SEPARATORS: [(&str, usize); 7] =
    [("\t", 1), ("|", 1), ("│", 1), (",", 2), (";", 2), ("  ", 1), (",", 1)];

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

/// Whether a line goes on from the one above: it is indented, or a compiler's quotation such as `12 | code`.
fn continues(line: &str) -> bool {
    let is_quotation = line.trim_start_matches(|it: char| it.is_ascii_digit() || it == ' ').starts_with('|');
    !is_blank(line) && (line.starts_with([' ', '\t']) || (is_quotation && !line.starts_with('|')))
}

/// For each row, the rows of its finding: a short paragraph, or else a line with those that go on from it. `fits`
/// says whether some rows are few enough to be taken as one.
pub fn findings(lines: &[&str], fits: impl Fn(&Range<usize>) -> bool) -> Vec<Range<usize>> {
    let mut findings: Vec<Range<usize>> = Vec::with_capacity(lines.len());
    for paragraph in lines.chunk_by(|above, line| !is_blank(above) && !is_blank(line)) {
        let rows = findings.len()..findings.len() + paragraph.len();
        if rows.len() <= MAX_PARAGRAPH_LINES && fits(&rows) {
            findings.resize(rows.end, rows);
            continue;
        }
        // A Python traceback ends in its error, which is not indented.
        let mut in_traceback = false;
        let joins = |above: &&str, line: &&str| {
            in_traceback |= above.starts_with("Traceback (");
            if continues(line) {
                return true;
            }
            let ends_traceback = in_traceback;
            in_traceback = false;
            ends_traceback
        };
        for finding in paragraph.chunk_by(joins) {
            let rows = findings.len()..findings.len() + finding.len();
            if fits(&rows) {
                findings.resize(rows.end, rows);
            } else {
                findings.extend(rows.map(|row| row..row + 1));
            }
        }
    }
    findings
}

/// The first row of each of the longest tables.
pub fn table_headers(lines: &[&str]) -> Vec<usize> {
    let is_rule = |line: &str| !line.contains(char::is_alphanumeric);
    let separator =
        |line: &str| SEPARATORS.iter().position(|(it, least)| line.trim().matches(it).count() >= *least);
    let rows: Vec<_> = (0..lines.len())
        .filter(|&row| !is_rule(lines[row]))
        .map(|row| (row, separator(lines[row])))
        .collect();
    let mut tables: Vec<_> = rows.chunk_by(|above, row| above.1 == row.1).collect();
    tables.retain(|rows| rows[0].1.is_some() && rows.len() >= MIN_TABLE_ROWS);
    tables.sort_by_key(|rows| std::cmp::Reverse(rows.len()));
    tables.iter().take(MAX_TABLES).map(|rows| rows[0].0).collect()
}
