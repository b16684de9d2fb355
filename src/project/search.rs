//! Searches the text of the project's files for whole words. A file that is withheld is never opened.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Read as _};
use std::path::Path;
use std::rc::Rc;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use anyhow::Result;

use super::access::Barrier;
use super::file::File;
use super::index::Index;
use super::opening::{MAX_FILE_BYTES, has_link_in, outlined};
use crate::index::{Cause, Omission, is_source_path};
use crate::lang::files::{self, Purpose};
use crate::lang::format::Format;
use crate::syntax::MAX_SOURCE_BYTES;
use crate::util::decode::{self, Decoded, SNIFFED_BYTES};
use crate::util::text::is_whole_word;

/// The time to make the fastest kind of finder may grow with the square of a word's length.
const MAX_DFA_WORD_BYTES: usize = 500;
const BATCH_FILES: usize = 32;
/// Most files are smaller, and take one read.
const FIRST_READ_BYTES: usize = 8 * SNIFFED_BYTES;

#[derive(Default)]
pub struct TextSearch {
    /// By path.
    pub holders: Vec<Holder>,
    /// The files that may hold a word too.
    pub unreadable: Vec<Omission>,
    /// How many files were not opened, for each reason.
    pub withheld: BTreeMap<Barrier, usize>,
}

/// A file that holds some of the words.
pub struct Holder {
    pub file: Rc<File>,
    pub purpose: Purpose,
    /// The index of each word that it holds, and the byte at which that starts. In file order.
    pub places: Vec<(usize, usize)>,
}

struct Words {
    finder: AhoCorasick,
    are_ascii: bool,
}

/// What one file has, before the index is asked about it.
struct Matched {
    decoded: Decoded,
    places: Vec<(usize, usize)>,
    purpose: Purpose,
    /// `None` if the index has the file's outline.
    outlined: Option<File>,
}

impl Index {
    /// Searches the files whose paths pass a test. No word may be empty.
    pub fn search(&self, words: &[&str], is_wanted: impl Fn(&str) -> bool) -> Result<TextSearch> {
        let mut search = TextSearch::default();
        if words.is_empty() {
            return Ok(search);
        }
        let has_long_word = words.iter().any(|it| it.len() > MAX_DFA_WORD_BYTES);
        let finder = AhoCorasick::builder()
            .kind(has_long_word.then_some(AhoCorasickKind::ContiguousNFA))
            .build(words)?;
        let words = Words { finder, are_ascii: words.iter().all(|it| it.is_ascii()) };
        let root = self.root();
        let wanted: Vec<(&str, Option<u64>)> =
            self.current.with_indexed_sizes().filter(|(path, _)| is_wanted(path)).collect();
        let mut results: Vec<Vec<_>> = wanted.chunks(BATCH_FILES).map(|_| Vec::new()).collect();
        // The rules can be asked only on this thread, so it checks one batch while the others search those before.
        rayon::in_place_scope(|scope| {
            for (batch, results) in wanted.chunks(BATCH_FILES).zip(&mut results) {
                let mut allowed = Vec::new();
                for &(path, size) in batch {
                    match self.access.barrier(&root.join(path)) {
                        Some(barrier) => *search.withheld.entry(barrier).or_default() += 1,
                        None => allowed.push((path, size)),
                    }
                }
                let words = &words;
                scope.spawn(move |_| {
                    let mut buffer = Vec::with_capacity(FIRST_READ_BYTES);
                    for (path, size) in allowed {
                        let result = search_file(root, path, size, words, &mut buffer).transpose();
                        results.extend(result.map(|result| (path, result)));
                    }
                });
            }
        });
        for (path, result) in results.into_iter().flatten() {
            match result {
                Ok(matched) => search.holders.extend(self.holder(path, matched)?),
                // A file that has been deleted holds nothing.
                Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
                Err(error) => {
                    search
                        .unreadable
                        .push(Omission { path: path.into(), cause: Cause::Unreadable(error.to_string()) });
                }
            }
        }
        Ok(search)
    }

    fn holder(&self, path: &str, matched: Matched) -> Result<Option<Holder>> {
        let Matched { decoded, places, purpose, outlined } = matched;
        let file = match outlined.filter(|_| self.known_file(path).is_none()) {
            Some(file) => self.remember(file, decoded.text),
            None => {
                let Some(file) = self.file(path)? else { return Ok(None) };
                self.checked_text(&file, decoded.text)?;
                file
            }
        };
        Ok(Some(Holder { file, purpose, places }))
    }
}

impl Words {
    /// Matches may overlap: of the two `a.a` in `xa.a.a`, only the second is whole.
    fn places<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = (usize, usize)> + 'a {
        let whole =
            self.finder.find_overlapping_iter(text).filter(|found| is_whole_word(text, found.range()));
        whole.map(|found| (found.pattern().as_usize(), found.start()))
    }
}

/// `indexed_size` is `None` for a file that is not in the index.
fn search_file(
    root: &Path,
    path: &str,
    indexed_size: Option<u64>,
    words: &Words,
    bytes: &mut Vec<u8>,
) -> io::Result<Option<Matched>> {
    if let Some(size) = indexed_size {
        read_indexed(&root.join(path), size as usize, bytes)?;
    } else if !read_unless_binary(&root.join(path), bytes)? {
        // Text that has no byte order mark looks binary if it is UTF-16.
        let should_be_text =
            is_source_path(path) || (files::is_text(path) && files::purpose(path) != Purpose::Bulk);
        let has_text = should_be_text && !bytes.is_empty();
        return if has_text { Err(io::Error::other("not text")) } else { Ok(None) };
    }
    let is_utf16 =
        encoding_rs::Encoding::for_bom(bytes).is_some_and(|(found, _)| found != encoding_rs::UTF_8);
    if !is_utf16 && words.places(bytes).next().is_none() {
        let is_in_doubt = !words.are_ascii && str::from_utf8(bytes).is_err();
        return if is_in_doubt { Err(io::Error::other("not UTF-8")) } else { Ok(None) };
    }
    let decoded = decode::decode(bytes);
    let mut places: Vec<_> = words.places(decoded.text.as_bytes()).collect();
    if places.is_empty() || (indexed_size.is_none() && has_link_in(root, path)) {
        return Ok(None);
    }
    places.sort_by_key(|(_, byte)| *byte);
    let is_data =
        decoded.text.len() > MAX_SOURCE_BYTES && Format::of(path).is_some_and(|it| !it.is_document());
    let purpose = if is_data || files::is_generated(path, &decoded.text) {
        Purpose::Bulk
    } else {
        files::purpose(path)
    };
    // Code that the index lacks did not parse, and the names in other people's code need no labels.
    let is_parsed = purpose != Purpose::Bulk && Format::of(path).is_some();
    let outlined = indexed_size.is_none().then(|| outlined(path, &decoded, is_parsed));
    Ok(Some(Matched { decoded, places, purpose, outlined }))
}

/// Fills `bytes` with a file that this query has already seen as plain text of this size.
///
/// A search spends most of its time in system calls, so this makes none to find the end of the file.
fn read_indexed(path: &Path, size: usize, bytes: &mut Vec<u8>) -> io::Result<()> {
    if size == 0 {
        bytes.clear();
        return Ok(());
    }
    let mut file = std::fs::File::open(path)?;
    // The spare byte shows a file that has grown since.
    bytes.resize(size + 1, 0);
    let length = file.read(bytes)?;
    bytes.truncate(length);
    if length != size {
        file.take(MAX_SOURCE_BYTES as u64).read_to_end(bytes)?;
    }
    Ok(())
}

/// Fills `bytes`, and returns whether the file is text. Of a binary one it reads only the start, and of a link nothing.
fn read_unless_binary(path: &Path, bytes: &mut Vec<u8>) -> io::Result<bool> {
    bytes.clear();
    let metadata = path.symlink_metadata()?;
    // A FIFO would never open.
    if !metadata.is_file() {
        return Ok(false);
    }
    let mut file = std::fs::File::open(path)?;
    (&mut file).take(metadata.len().min(FIRST_READ_BYTES as u64)).read_to_end(bytes)?;
    if decode::is_binary(bytes) {
        return Ok(false);
    }
    if bytes.len() == FIRST_READ_BYTES {
        decode::check_readable(&metadata, MAX_FILE_BYTES)?;
        file.read_to_end(bytes)?;
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_read_whole_though_its_size_has_changed() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "total").unwrap();
        for size in [2, 5, 9] {
            let mut bytes = b"another file".to_vec();
            read_indexed(file.path(), size, &mut bytes).unwrap();
            assert_eq!(bytes, b"total");
        }
    }
}
