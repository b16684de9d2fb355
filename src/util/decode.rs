//! From a file's bytes to its text. A byte order mark is honoured, and nothing else is guessed.

use std::io;
use std::path::Path;

use encoding_rs::UTF_8;
use serde::{Deserialize, Serialize};

/// As in git, a file is binary if it has a NUL this early.
pub const SNIFFED_BYTES: usize = 8_000;

/// A file's text, with LF line ends and no byte order mark.
pub struct Decoded {
    pub text: String,
    pub form: Form,
}

/// How a file's bytes differ from the text that press prints, apart from a byte order mark and CRLF.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Form {
    pub encoding: Encoding,
    pub lines_end_in_cr: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf16,
    /// The bytes that are not UTF-8 were replaced.
    Unknown,
}

impl Form {
    pub fn is_plain(self) -> bool {
        self == Self::default()
    }
}

impl std::fmt::Display for Form {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let encoding = match self.encoding {
            Encoding::Utf8 => None,
            Encoding::Utf16 => Some("UTF-16, not UTF-8"),
            Encoding::Unknown => Some("not UTF-8, so some bytes are replaced"),
        };
        let line_ends = self.lines_end_in_cr.then_some("lines end in CR alone");
        formatter.write_str(&encoding.into_iter().chain(line_ends).collect::<Vec<_>>().join("; "))
    }
}

pub fn decode(bytes: &[u8]) -> Decoded {
    let (text, used, has_errors) = UTF_8.decode(bytes);
    let encoding = match (has_errors, used == UTF_8) {
        (true, _) => Encoding::Unknown,
        (false, true) => Encoding::Utf8,
        (false, false) => Encoding::Utf16,
    };
    let mut text = if text.contains('\r') { text.replace("\r\n", "\n") } else { text.into_owned() };
    // A stray CR among LFs is a character of its line, as it is to a compiler and to grep.
    let count = |byte: u8| memchr::memchr_iter(byte, text.as_bytes()).count();
    let returns = count(b'\r');
    let lines_end_in_cr = returns > 0 && returns > count(b'\n');
    if lines_end_in_cr {
        text = text.replace('\r', "\n");
    }
    Decoded { text, form: Form { encoding, lines_end_in_cr } }
}

/// Whether a file that starts with these bytes holds no text.
pub fn is_binary(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(SNIFFED_BYTES)];
    start.contains(&0) && UTF_8.decode(start).0.contains('\0')
}

pub fn read(path: &Path, most_bytes: usize) -> io::Result<Decoded> {
    Ok(decode(&read_bytes(path, most_bytes)?))
}

pub fn read_bytes(path: &Path, most_bytes: usize) -> io::Result<Vec<u8>> {
    check_readable(&path.metadata()?, most_bytes)?;
    std::fs::read(path)
}

/// A FIFO or a device would never end.
pub fn check_readable(metadata: &std::fs::Metadata, most_bytes: usize) -> io::Result<()> {
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    if metadata.len() > most_bytes as u64 {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("over {} MB", most_bytes >> 20)));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn described(bytes: &[u8]) -> (String, String) {
        let Decoded { text, form } = decode(bytes);
        (text, form.to_string())
    }

    #[test]
    fn a_byte_order_mark_and_crlf_are_plain() {
        assert_eq!(described(b"\xef\xbb\xbfa\r\nb\r\n"), ("a\nb\n".into(), String::new()));
    }

    #[test]
    fn utf16_is_read_in_either_order_and_is_not_binary() {
        for bytes in [b"\xff\xfea\0\n\0", b"\xfe\xff\0a\0\n"] {
            assert_eq!(described(bytes), ("a\n".into(), "UTF-16, not UTF-8".into()));
            assert!(!is_binary(bytes));
        }
        assert!(is_binary(b"a\0\n\0"));
    }

    #[test]
    fn a_cr_ends_a_line_only_where_it_is_the_usual_end() {
        assert_eq!(described(b"a\rb\rc\n"), ("a\nb\nc\n".into(), "lines end in CR alone".into()));
        assert_eq!(described(b"a\rb\nc\n"), ("a\rb\nc\n".into(), String::new()));
    }
}
