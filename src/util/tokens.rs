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

/// Splits a text as that tokenizer first does, into words, numbers, punctuation and space, and prices each piece.
pub fn estimate(text: &str) -> usize {
    let mut at = 0;
    let mut price = 0;
    while at < text.len() {
        let piece = Piece::starting(text.as_bytes(), at);
        at += piece.length;
        price += piece.price;
    }
    price.div_ceil(100)
}

struct Piece {
    length: usize,
    /// In hundredths of a token.
    price: usize,
}

impl Piece {
    fn starting(bytes: &[u8], at: usize) -> Self {
        let run =
            |from: usize, test: fn(&u8) -> bool| bytes[from..].iter().take_while(|byte| test(byte)).count();
        let next = |length: usize| bytes.get(at + length).copied().unwrap_or(b'\n');
        match bytes[at] {
            b'a'..=b'z' | b'A'..=b'Z' => {
                let capitals = run(at, u8::is_ascii_uppercase);
                let length = capitals + run(at + capitals, u8::is_ascii_lowercase);
                Self { length, price: 100 + 9 * length.saturating_sub(5) + 15 * capitals.saturating_sub(2) }
            }
            b'0'..=b'9' => {
                let length = run(at, u8::is_ascii_digit);
                Self { length, price: 100 * length.div_ceil(3) }
            }
            b'\n' | b'\r' => Self { length: run(at, |byte| matches!(byte, b'\n' | b'\r')), price: 100 },
            b' ' | b'\t' => {
                let length = run(at, |byte| matches!(byte, b' ' | b'\t'));
                // One space joins the word after it, but not a number.
                let tokens =
                    usize::from(length > 1) + usize::from(next(length).is_ascii_digit()) + length / 64;
                Self { length, price: 100 * tokens }
            }
            0x80.. => {
                let length = run(at, |byte| !byte.is_ascii());
                Self { length, price: 60 + 18 * length }
            }
            first => {
                let length = 1 + run(at + 1, u8::is_ascii_punctuation);
                let is_ruled_line = bytes[at..at + length].iter().all(|byte| *byte == first);
                let joins_word =
                    length == 1 && next(1).is_ascii_alphabetic() && at > 0 && bytes[at - 1] != b' ';
                let per_byte = if is_ruled_line { 3 } else { 30 };
                let price = if joins_word { 35 } else { 100 + length.saturating_sub(2) * per_byte };
                Self { length: length + run(at + length, |byte| *byte == b'\n'), price }
            }
        }
    }
}
