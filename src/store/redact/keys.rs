//! Private keys: whole or in part, behind a search's paths, or in base64 again.

use std::ops::Range;

use super::looks::is_name;
use crate::util::text::{offset_in, range_in};

const LINE_WIDTHS: [usize; 2] = [64, 70];
const MIN_LINE_BYTES: usize = 32;
/// Between two lines of a key there may be a path and a line number, and after its heading some fields.
const MAX_GAP_BYTES: usize = 300;
/// `PRIVATE KEY` and what follows it, in base64 at each alignment. The last is PGP's.
const ENCODED_HEADINGS: [&str; 4] =
    ["UFJJVkFURSBLRVktLS0t", "SSVZBVEUgS0VZLS0tL", "QUklWQVRFIEtFWS0tLS0t", "UFJJVkFURSBLRVkgQkxP"];
/// How a key's body starts, with `?` for what its size decides: RSA, EC, Ed25519 and Ed448, then OpenSSH. A private
/// key has a version number where a certificate or a public key has a structure.
const BODIES: [&str; 10] = [
    "MII???IBAAK",
    "MII???IBADAN",
    "MH?CAQEEI",
    "MIG?AgEBB",
    "MIH?AgEBB",
    "MIG?AgEAM",
    "MIH?AgEAM",
    "MC4CAQAwBQYDK2V",
    "MEcCAQAwBQYDK2V",
    "b3BlbnNzaC1rZXktdjE",
];

fn is_base64(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "+/=".contains(letter)
}

fn starts_key(line: &str) -> bool {
    let starts = |start: &str| {
        start.bytes().zip(line.bytes()).all(|(wanted, found)| wanted == b'?' || wanted == found)
    };
    BODIES.into_iter().any(starts) || ENCODED_HEADINGS.iter().any(|heading| line.contains(heading))
}

/// The stretches of base64 in some long runs.
fn base64_lines(text: &str, runs: &[Range<usize>]) -> Vec<Range<usize>> {
    let long = runs.iter().filter(|run| run.len() >= MIN_LINE_BYTES);
    let pieces = long.flat_map(|run| text[run.clone()].split(|letter| !is_base64(letter)));
    let located = pieces.filter(|it| it.len() >= MIN_LINE_BYTES && !is_name(it)).filter_map(|piece| {
        let start = offset_in(text, piece)?;
        // Not the `n` of a `\n` before it, nor the `NAME=`.
        let name = piece.trim_end_matches('=').rfind('=').map(|at| at + 1);
        Some(start + name.unwrap_or(usize::from(text[..start].ends_with('\\')))..start + piece.len())
    });
    located.filter(|line| line.len() >= MIN_LINE_BYTES).collect()
}

/// `runs` are the text's long runs of the characters that tokens are made of.
pub fn find(text: &str, runs: &[Range<usize>]) -> Vec<Range<usize>> {
    let near = |range: Range<usize>| {
        &text[text.ceil_char_boundary(range.start)..text.floor_char_boundary(range.end)]
    };
    let is_one_block = |above: &Range<usize>, line: &Range<usize>| {
        let gap = &text[above.end..line.start];
        gap.len() <= MAX_GAP_BYTES && !gap.contains("-----") && gap.matches('\n').count() <= 2
    };
    let mut keys = Vec::new();
    for block in base64_lines(text, runs).chunk_by(is_one_block) {
        let (start, end) = (block[0].start, block[block.len() - 1].end);
        let before = near(start.saturating_sub(MAX_GAP_BYTES)..start);
        let after = near(end..end + MAX_GAP_BYTES);
        let heading =
            before.rsplit_once("-----BEGIN").is_some_and(|(_, it)| names_key(it) && !it.contains("-----END"));
        let footing = after
            .split_once("-----END")
            .is_some_and(|(gap, it)| names_key(it) && !gap.contains("-----BEGIN"));
        // From the middle of a file, a key's lines cannot be told from a certificate's.
        let is_unlabelled = !before.contains("-----BEGIN") && !after.contains("-----END");
        let is_body =
            is_unlabelled && block.iter().filter(|line| is_full_line(&text[(*line).clone()])).count() > 1;
        let first = if heading || footing || is_body || before.contains("Private-Lines: ") {
            Some(0)
        } else {
            block.iter().position(|line| starts_key(&text[line.clone()]))
        };
        if let Some(first) = first {
            keys.extend(block[first..].iter().cloned());
            if let Some(last) = last_line(after, footing).and_then(|line| range_in(text, line)) {
                keys.push(last);
            }
        }
    }
    keys.extend(in_hexadecimal(text));
    keys
}

/// As PEM and OpenSSH wrap them. A hash of that length has letters of one case.
fn is_full_line(line: &str) -> bool {
    let line = line.strip_prefix('+').filter(|it| LINE_WIDTHS.contains(&it.len())).unwrap_or(line);
    LINE_WIDTHS.contains(&line.len())
        && line.contains(char::is_uppercase)
        && line.contains(char::is_lowercase)
}

/// The numbers of a key, as `openssl pkey -text` prints them.
fn in_hexadecimal(text: &str) -> Vec<Range<usize>> {
    let Some(start) = memchr::memmem::find(text.as_bytes(), b"Private-Key: (") else { return Vec::new() };
    let lines = text[start..].lines().map(str::trim);
    let numbers = lines
        .filter(|it| it.contains(':') && it.bytes().all(|byte| byte == b':' || byte.is_ascii_hexdigit()));
    numbers.filter_map(|line| range_in(text, line)).collect()
}

/// `label` is what follows `BEGIN` or `END`.
fn names_key(label: &str) -> bool {
    label.split('-').next().is_some_and(|label| label.contains("PRIVATE KEY"))
}

/// A key's last line is short. `after` is what follows its other lines, and may hold the line that ends the key.
fn last_line(after: &str, has_footing: bool) -> Option<&str> {
    let rest = if has_footing {
        after.split("-----END").next()?
    } else {
        after.strip_prefix(['\r', '\n'])?.trim_start_matches(['\r', '\n']).lines().next()?
    };
    // Base64 comes in fours. One over is the `+` of a diff, or the `n` of a `\n`.
    let pieces = rest.split(|letter| !is_base64(letter)).filter(|it| it.len() >= 4 && it.len() % 4 <= 1);
    let longest = pieces.max_by_key(|piece| (piece.ends_with('='), piece.len()))?;
    (has_footing || rest.trim_end().ends_with(longest)).then(|| &longest[longest.len() % 4..])
}
