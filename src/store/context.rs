//! What one context has asked for and been shown. Only hashes are kept, never its text.

use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::redact::redact;
use super::{Store, append_record, records};
use crate::model::Context;
use crate::text::{self, Word};

const FACTS: &str = "facts";
const SEEN: &str = "seen";
const PROMPTS: &str = "prompts";
/// The extensions of a context's files.
pub(super) const KINDS: [&str; 3] = [FACTS, SEEN, PROMPTS];
const RECENT_PROMPTS: usize = 3;
const MAX_PROMPT_BYTES: usize = 20_000;

pub struct Memory {
    own: PathBuf,
    /// A subagent works for its session's prompts.
    session: PathBuf,
}

pub enum Fact<'a> {
    /// Read, edited or written.
    Touched(&'a Path),
    GivenSkeleton(&'a Path),
    GivenAnySkeleton,
    GivenWhole(&'a Path),
    /// The host saved a recall or a re-read to this file, and sent only its start.
    HoldsRecall(&'a Path),
    SearchedFor(&'a str),
    /// The call with this id.
    Replaced(&'a str),
    /// The change with this fingerprint.
    Denied(Word),
}

pub struct Facts(FxHashSet<Word>);

/// Lines that the model has received.
#[derive(Serialize, Deserialize)]
pub struct Sighting {
    /// The file that they are from, if that is known.
    pub file: Option<Word>,
    pub marks: Vec<Word>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Prompt {
    pub identifiers: Vec<Word>,
    pub terms: Vec<Word>,
}

impl Store {
    pub fn memory(&self, context: &Context) -> Memory {
        let file = |agent: &str| {
            let name = blake3::hash(format!("{}\n{agent}", context.session).as_bytes()).to_hex();
            self.folder.join("contexts").join(&name[..24])
        };
        Memory { own: file(&context.agent), session: file("") }
    }
}

impl Fact<'_> {
    fn word(&self) -> Word {
        let file = |path: &Path| Word::of(&path.to_string_lossy());
        match self {
            Self::Touched(path) => file(path).numbered(1),
            Self::GivenSkeleton(path) => file(path).numbered(2),
            Self::GivenWhole(path) => file(path).numbered(3),
            Self::SearchedFor(name) => Word::of(name).numbered(4),
            Self::Replaced(call) => Word::of(call).numbered(5),
            Self::Denied(change) => change.numbered(6),
            Self::HoldsRecall(path) => file(path).numbered(8),
            Self::GivenAnySkeleton => Word::of("").numbered(7),
        }
    }
}

impl Facts {
    pub fn has(&self, fact: Fact<'_>) -> bool {
        self.0.contains(&fact.word())
    }

    pub fn has_only_skeleton(&self, file: &Path) -> bool {
        self.has(Fact::GivenSkeleton(file)) && !self.has(Fact::GivenWhole(file))
    }
}

impl Memory {
    pub fn note<'a>(&self, facts: impl IntoIterator<Item = Fact<'a>>) -> io::Result<()> {
        let words: Vec<Word> = facts.into_iter().map(|fact| fact.word()).collect();
        append_record(&self.own.with_extension(FACTS), &words)
    }

    pub fn facts(&self) -> Facts {
        Facts(records::<Vec<Word>>(&self.own.with_extension(FACTS)).into_iter().flatten().collect())
    }

    pub fn note_sighting(&self, sighting: &Sighting) -> io::Result<()> {
        append_record(&self.own.with_extension(SEEN), sighting)
    }

    pub fn sightings(&self) -> Vec<Sighting> {
        records(&self.own.with_extension(SEEN))
    }

    pub fn note_prompt(&self, text: &str) -> io::Result<()> {
        let text = redact(text);
        let text = &text[..text.floor_char_boundary(MAX_PROMPT_BYTES)];
        let mut prompts = self.prompts();
        prompts.truncate(RECENT_PROMPTS - 1);
        let prompt = Prompt {
            identifiers: text::identifiers(text).map(Word::of).collect(),
            terms: text::terms(text).iter().map(|term| Word::of(term)).collect(),
        };
        prompts.insert(0, prompt);
        super::replace(
            &self.session.with_extension(PROMPTS),
            &postcard::to_stdvec(&prompts).map_err(io::Error::other)?,
        )
    }

    /// The latest first.
    pub fn prompts(&self) -> Vec<Prompt> {
        let bytes = std::fs::read(self.session.with_extension(PROMPTS)).unwrap_or_default();
        postcard::from_bytes(&bytes).unwrap_or_default()
    }
}
