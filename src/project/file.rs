//! An indexed file that may be read, and its text.

use crate::syntax::model::outline::Outline;
use crate::util::hash::ContentHash;
use crate::util::text;

/// Only [`super::Index`] can make one, so to hold one is to have passed the rules.
pub struct File {
    pub path: String,
    pub outline: Outline,
    pub is_test: bool,
    /// Of the text that the outline describes.
    pub(super) hash: ContentHash,
}

/// A file's text, by line.
pub struct Text {
    pub whole: String,
    line_starts: Vec<usize>,
}

impl Text {
    pub(super) fn new(whole: String) -> Self {
        Self { line_starts: text::line_starts(&whole), whole }
    }

    pub fn line_count(&self) -> u32 {
        self.line_starts.partition_point(|start| *start < self.whole.len()) as u32
    }

    /// Counted from 1, without its line end.
    pub fn line(&self, number: u32) -> &str {
        let start = self.line_starts.get(number as usize - 1).copied().unwrap_or(self.whole.len());
        self.whole[start..].split('\n').next().unwrap_or_default()
    }

    pub fn line_of(&self, byte: usize) -> u32 {
        self.line_starts.partition_point(|start| *start <= byte) as u32
    }

    pub fn line_start(&self, number: u32) -> Option<u32> {
        self.line_starts.get((number as usize).checked_sub(1)?).map(|start| *start as u32)
    }
}
