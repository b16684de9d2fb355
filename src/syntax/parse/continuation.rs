//! Inside brackets, Python lets a line have any indentation. Its grammar ends the block at one that has too little.

use crate::util::lazy_regex::LazyRegex;

/// Joins each such line to the one above it. `prose` matches a string or a comment. Where the brackets do not pair
/// up, nothing is joined.
pub fn joined(source: &[u8], prose: &LazyRegex) -> Vec<u8> {
    let mut code = source.to_vec();
    let mut comments = Vec::new();
    for found in prose.compiled().expect("built-in pattern").find_iter(source) {
        code[found.range()].fill(b'_');
        if found.as_bytes().starts_with(b"#") {
            comments.push(found.range());
        }
    }
    let indentation = |from: usize| code[from..].iter().take_while(|it| b" \t".contains(it)).count();
    let mut joined = source.to_vec();
    let mut depth: usize = 0;
    let mut least = indentation(0);
    for (at, byte) in code.iter().enumerate() {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' if depth == 0 => return source.to_vec(),
            b')' | b']' | b'}' => depth -= 1,
            b'\n' if depth == 0 => least = indentation(at + 1),
            b'\n' if indentation(at + 1) < least => {
                joined[at] = b' ';
                if let Ok(comment) = comments.binary_search_by_key(&at, |it| it.end) {
                    joined[comments[comment].clone()].fill(b' ');
                }
            }
            _ => {}
        }
    }
    if depth == 0 { joined } else { source.to_vec() }
}
