//! Finds credentials. The tests are narrow, since a match stops a result from being replaced.
//!
//! Every result passes through here, so there are no regular expressions: compiling one costs more than a call.

mod keys;
mod looks;
mod names;
mod settings;
mod vendors;

use std::borrow::Cow;
use std::ops::{Deref, Range};

/// No vendor's token is shorter.
const MIN_RUN_BYTES: usize = 17;

/// Text that may be stored.
pub struct Redacted<'a>(Cow<'a, str>);

impl Redacted<'_> {
    pub fn is_changed(&self) -> bool {
        matches!(self.0, Cow::Owned(_))
    }
}

impl Deref for Redacted<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

pub fn redact(text: &str) -> Redacted<'_> {
    rewrite(text, false, |_| "[redacted]".into())
}

/// For a command line, on which even plain words after `--password` are one.
pub fn redact_command(line: &str) -> Redacted<'_> {
    rewrite(line, true, |_| "[redacted]".into())
}

/// Overwrites only letters and digits, so that source still parses, at the same positions.
pub fn mask(text: &str) -> Redacted<'_> {
    rewrite(text, false, |secret| {
        let escaped = std::iter::once(false).chain(secret.chars().map(|letter| letter == '\\'));
        secret
            .chars()
            .zip(escaped)
            .map(|(it, escaped)| if it.is_ascii_alphanumeric() && !escaped { 'x' } else { it })
            .collect()
    })
}

fn rewrite(text: &str, is_command: bool, replacement: impl Fn(&str) -> String) -> Redacted<'_> {
    let secrets = secrets(text, is_command);
    if secrets.is_empty() {
        return Redacted(text.into());
    }
    let mut rewritten = String::new();
    let mut done = 0;
    for secret in secrets {
        if secret.end > done {
            let start = secret.start.max(done);
            rewritten += &text[done..start];
            rewritten += &replacement(&text[start..secret.end]);
            done = secret.end;
        }
    }
    Redacted((rewritten + &text[done..]).into())
}

/// In order. None spans two lines.
fn secrets(text: &str, is_command: bool) -> Vec<Range<usize>> {
    let runs = long_runs(text.as_bytes());
    let mut secrets = settings::find(text, &runs, is_command);
    secrets.extend(keys::find(text, &runs));
    secrets.extend(runs.into_iter().flat_map(|run| vendors::find(text, run)));
    secrets.sort_by_key(|secret| secret.start);
    secrets
}

/// Letters, digits and the punctuation of base64 and of URLs.
const IS_TOKEN_PART: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric()
            || matches!(byte, b'_' | b'-' | b'.' | b'+' | b'/' | b'=' | b'%' | b'~');
        byte += 1;
    }
    table
};

/// The long runs of the characters that tokens are made of. Most bytes need not be looked at.
fn long_runs(bytes: &[u8]) -> Vec<Range<usize>> {
    let is_part = |byte: &&u8| IS_TOKEN_PART[usize::from(**byte)];
    let mut runs = Vec::new();
    let mut start = 0;
    while let Some(window) = bytes.get(start..start + MIN_RUN_BYTES) {
        match window.iter().rposition(|byte| !is_part(&byte)) {
            Some(other) => start += other + 1,
            None => {
                let end = start + bytes[start..].iter().take_while(is_part).count();
                runs.push(start..end);
                start = end;
            }
        }
    }
    runs
}

#[cfg(test)]
mod tests;
