//! A text's size. `docs/benchmarks.md` gives the error of the token estimate against o200k_base.

/// In each unit that a limit may be in.
#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    pub bytes: usize,
    /// In characters as JavaScript counts them, which is UTF-16 units.
    pub length: usize,
    pub tokens: usize,
}

impl Size {
    pub fn of(text: &str) -> Self {
        // A character of four bytes takes two units. Counting bytes is much faster than decoding.
        let length = text.chars().count() + text.bytes().filter(|byte| *byte >= 0xF0).count();
        Self { bytes: text.len(), length, tokens: estimate(text) }
    }

    /// With its line end.
    pub fn of_line(line: &str) -> Self {
        Self::of(line).plus(Self { bytes: 1, length: 1, tokens: 1 })
    }

    /// A limit in bytes alone. No text has more characters or tokens than bytes.
    pub fn at_most(bytes: usize) -> Self {
        Self { bytes, length: bytes, tokens: bytes }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            bytes: self.bytes + other.bytes,
            length: self.length + other.length,
            tokens: self.tokens + other.tokens,
        }
    }

    /// `None` if the other is larger in any unit.
    pub fn minus(self, other: Self) -> Option<Self> {
        Some(Self {
            bytes: self.bytes.checked_sub(other.bytes)?,
            length: self.length.checked_sub(other.length)?,
            tokens: self.tokens.checked_sub(other.tokens)?,
        })
    }
}

/// Follows that tokenizer's first split, into words, numbers, punctuation and space, and
/// charges each piece by its length, in hundredths of a token.
pub fn estimate(text: &str) -> usize {
    let bytes = text.as_bytes();
    let run = |from: usize, test: fn(&u8) -> bool| bytes[from..].iter().take_while(|byte| test(byte)).count();
    let (mut at, mut cost) = (0, 0);
    while let Some(first) = bytes.get(at) {
        let next = |length: usize| bytes.get(at + length).copied().unwrap_or(b'\n');
        let (length, price) = match first {
            b'a'..=b'z' | b'A'..=b'Z' => {
                let capitals = run(at, u8::is_ascii_uppercase);
                let length = capitals + run(at + capitals, u8::is_ascii_lowercase);
                (length, 100 + 9 * length.saturating_sub(5) + 15 * capitals.saturating_sub(2))
            }
            b'0'..=b'9' => {
                let length = run(at, u8::is_ascii_digit);
                (length, 100 * length.div_ceil(3))
            }
            b'\n' | b'\r' => (run(at, |byte| matches!(byte, b'\n' | b'\r')), 100),
            b' ' | b'\t' => {
                let length = run(at, |byte| matches!(byte, b' ' | b'\t'));
                (
                    length,
                    100 * (usize::from(length > 1)
                        + usize::from(next(length).is_ascii_digit())
                        + length / 64),
                )
            }
            0x80.. => (run(at, |byte| !byte.is_ascii()), 0),
            _ => {
                let length = 1 + run(at + 1, u8::is_ascii_punctuation);
                let is_rule = bytes[at..at + length].iter().all(|byte| byte == first);
                let joins_word =
                    length == 1 && next(1).is_ascii_alphabetic() && at > 0 && bytes[at - 1] != b' ';
                let price = if joins_word {
                    35
                } else {
                    100 + length.saturating_sub(2) * if is_rule { 3 } else { 30 }
                };
                (length + run(at + length, |byte| *byte == b'\n'), price)
            }
        };
        cost += if first.is_ascii() { price } else { 60 + 18 * length };
        at += length;
    }
    cost.div_ceil(100)
}
