//! What one context has asked for and been shown. Only hashes are kept, but for the old text of a file that is
//! edited, which goes when the turn ends.

use std::path::{Path, PathBuf};
use std::{fs, io};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::cap::on_disk;
use super::redact::Redacted;
use super::{Store, append_record, records};
use crate::model::Context;
use crate::util::hash::{IdHash, PathHash, TermHash, hash_type};

const FACTS: &str = "facts";
const SEEN: &str = "seen";
const PROMPTS: &str = "prompts";
const LAUNCH: &str = "launch";
const ORIGINALS: &str = "originals";
/// The extensions of a context's files.
pub(super) const KINDS: [&str; 5] = [FACTS, SEEN, PROMPTS, LAUNCH, ORIGINALS];
/// One context's sightings take at most this share of the cap. Past it, the older half goes.
const SIGHTINGS_SHARE: u64 = 8;
const RECENT_PROMPTS: usize = 3;

/// One context's files in the store.
pub struct Memory {
    store: Store,
    own: PathBuf,
    /// A subagent works for its session's prompts.
    session: PathBuf,
}

/// Something that has happened in a context.
pub enum Fact<'a> {
    /// Read, edited or written.
    Touched(&'a Path),
    GivenSkeleton(&'a Path),
    GivenAnySkeleton,
    GivenWhole(&'a Path),
    /// A query gave it this file with some lines folded.
    GivenFoldedAnswer(&'a Path),
    GivenAnyFoldedAnswer,
    /// It has had a skeleton or a folded answer of a file with this line, which the file keeps when it is moved.
    GivenPartOf(&'a str),
    /// The agent saved a recall or a re-read to this file, and sent only its start.
    HoldsRecall(&'a Path),
    SearchedFor(&'a str),
    /// The call with this id.
    Replaced(&'a str),
    /// A turn ended while press had hidden nothing anywhere, so what it received was not recorded.
    Untracked,
    Compacted,
    /// It has read most of what this file's skeleton hid.
    ReadBack(&'a Path),
    ReadBackOnce,
    ReadBackTwice,
    /// A command that goes on in the background writes to the file of this name, which may be read at any time.
    Follows(&'a Path),
}

hash_type! {
    struct FactHash;
}

hash_type! {
    /// Something that a context has seen, such as a line between its neighbours. `hook/guard/marks.rs` makes them.
    pub struct Mark;
}

/// Each with its latest place in the record.
pub struct Facts(FxHashMap<FactHash, usize>);

/// Lines that the model has received.
#[derive(Serialize, Deserialize)]
pub struct Sighting {
    /// The file that they are from, if that is known.
    pub file: Option<PathHash>,
    pub marks: Vec<Mark>,
    /// The id of the call that brought them.
    #[serde(deserialize_with = "super::added_field")]
    pub call: Option<IdHash>,
}

#[derive(Serialize, Deserialize)]
pub struct Prompt {
    pub identifiers: Vec<TermHash>,
    pub terms: Vec<TermHash>,
    /// The words that code is ranked by, each with how much it counts.
    pub query: Vec<(TermHash, f32)>,
    pub review: Review,
}

/// A file's text from before a change, with its credentials masked.
#[derive(Serialize, Deserialize)]
pub struct Original {
    pub path: String,
    pub text: String,
}

/// What a prompt asks to have reviewed.
#[derive(PartialEq, Serialize, Deserialize)]
pub enum Review {
    Nothing,
    NamedFiles,
    Everything,
}

impl Store {
    pub fn memory(&self, context: &Context) -> Memory {
        let file = |subagent: &str| {
            let name = blake3::hash(format!("{}\n{subagent}", context.session).as_bytes()).to_hex();
            self.folder.join("contexts").join(&name[..24])
        };
        Memory { store: self.clone(), own: file(&context.subagent), session: file("") }
    }

    /// What the hook has recorded of the agent with this process id.
    pub fn launch(&self, process: u32) -> Option<Vec<u8>> {
        fs::read(self.launch_file(process)).ok()
    }

    pub fn note_launch(&self, process: u32, record: &[u8]) -> anyhow::Result<()> {
        self.create()?;
        self.reserve(on_disk(record.len() as u64))?;
        Ok(super::replace(&self.launch_file(process), record)?)
    }

    fn launch_file(&self, process: u32) -> PathBuf {
        self.folder.join("contexts").join(format!("{process:08x}.{LAUNCH}"))
    }
}

/// Keeps facts about the same thing apart. These numbers are stored, so none may change or be used again.
enum Tag {
    Touched = 1,
    GivenSkeleton = 2,
    GivenWhole = 3,
    SearchedFor = 4,
    Replaced = 5,
    GivenAnySkeleton = 7,
    HoldsRecall = 8,
    Untracked = 9,
    Compacted = 10,
    ReadBack = 11,
    ReadBackOnce = 12,
    ReadBackTwice = 13,
    Follows = 14,
    GivenFoldedAnswer = 15,
    GivenAnyFoldedAnswer = 16,
    GivenPartOf = 17,
}

impl Fact<'_> {
    fn hash(&self) -> FactHash {
        let (tag, subject) = match *self {
            Self::Touched(path) => (Tag::Touched, path.to_string_lossy()),
            Self::GivenSkeleton(path) => (Tag::GivenSkeleton, path.to_string_lossy()),
            Self::GivenWhole(path) => (Tag::GivenWhole, path.to_string_lossy()),
            Self::GivenFoldedAnswer(path) => (Tag::GivenFoldedAnswer, path.to_string_lossy()),
            Self::GivenAnyFoldedAnswer => (Tag::GivenAnyFoldedAnswer, "".into()),
            Self::GivenPartOf(line) => (Tag::GivenPartOf, line.into()),
            Self::HoldsRecall(path) => (Tag::HoldsRecall, path.to_string_lossy()),
            Self::SearchedFor(name) => (Tag::SearchedFor, name.into()),
            Self::Replaced(call) => (Tag::Replaced, call.into()),
            Self::GivenAnySkeleton => (Tag::GivenAnySkeleton, "".into()),
            Self::Untracked => (Tag::Untracked, "".into()),
            Self::Follows(path) => (Tag::Follows, path.to_string_lossy()),
            Self::Compacted => (Tag::Compacted, "".into()),
            Self::ReadBack(path) => (Tag::ReadBack, path.to_string_lossy()),
            Self::ReadBackOnce => (Tag::ReadBackOnce, "".into()),
            Self::ReadBackTwice => (Tag::ReadBackTwice, "".into()),
        };
        FactHash::of(&subject).with(tag as u64)
    }
}

impl Facts {
    pub fn has(&self, fact: Fact<'_>) -> bool {
        let Some(place) = self.0.get(&fact.hash()) else { return false };
        // A compaction takes the text of every file out of the context.
        let is_about_text = matches!(fact, Fact::Touched(_) | Fact::GivenWhole(_));
        let is_compacted_since = self.0.get(&Fact::Compacted.hash()).is_some_and(|it| it > place);
        !(is_about_text && is_compacted_since)
    }

    pub fn has_only_skeleton(&self, file: &Path) -> bool {
        self.has(Fact::GivenSkeleton(file))
            && self.has(Fact::Touched(file))
            && !self.has(Fact::GivenWhole(file))
    }
}

impl Memory {
    pub fn note<'a>(&self, facts: impl IntoIterator<Item = Fact<'a>>) -> io::Result<()> {
        let hashes: Vec<FactHash> = facts.into_iter().map(|fact| fact.hash()).collect();
        append_record(&self.own.with_extension(FACTS), &hashes)
    }

    /// Other facts come with a stashed text, which keeps the cap in check. This one may be all that a context leaves.
    pub fn note_untracked(&self) -> io::Result<()> {
        self.store.reserve(on_disk(1))?;
        self.note([Fact::Untracked])
    }

    pub fn facts(&self) -> Facts {
        Facts(
            records::<Vec<FactHash>>(&self.own.with_extension(FACTS))
                .into_iter()
                .flatten()
                .zip(0..)
                .collect(),
        )
    }

    pub fn note_sighting(&self, sighting: &Sighting) -> io::Result<()> {
        let path = self.own.with_extension(SEEN);
        self.store.reserve((sighting.marks.len() as u64 + 4) * size_of::<Mark>() as u64)?;
        append_record(&path, sighting)?;
        // A file in use is never the oldest, so the cap alone would not stop one long context from filling the store.
        if path.metadata()?.len() > self.store.cap_bytes / SIGHTINGS_SHARE {
            let bytes = fs::read(&path)?;
            let newer = bytes[bytes.len() / 2..].iter().skip_while(|byte| **byte != 0);
            super::replace(&path, &newer.copied().collect::<Vec<u8>>())?;
        }
        Ok(())
    }

    /// A summary has taken the place of all that the context had received.
    pub fn note_compaction(&self) -> io::Result<()> {
        super::remove_if_there(&self.own.with_extension(SEEN))?;
        self.note([Fact::Compacted])
    }

    pub fn sightings(&self) -> Vec<Sighting> {
        records(&self.own.with_extension(SEEN))
    }

    pub fn note_original(&self, path: String, text: &Redacted<'_>) -> io::Result<()> {
        self.store.reserve(on_disk(text.len() as u64))?;
        append_record(&self.own.with_extension(ORIGINALS), &Original { path, text: text.to_string() })
    }

    /// Those of this turn, in order. They are removed from the store.
    pub fn take_originals(&self) -> io::Result<Vec<Original>> {
        let path = self.own.with_extension(ORIGINALS);
        let originals = records(&path);
        super::remove_if_there(&path)?;
        Ok(originals)
    }

    pub fn note_prompt(&self, prompt: Prompt) -> io::Result<()> {
        let mut prompts = self.prompts();
        prompts.truncate(RECENT_PROMPTS - 1);
        prompts.insert(0, prompt);
        let bytes = postcard::to_stdvec(&prompts).map_err(io::Error::other)?;
        self.store.reserve(on_disk(bytes.len() as u64))?;
        super::replace(&self.session.with_extension(PROMPTS), &bytes)
    }

    /// The latest first.
    pub fn prompts(&self) -> Vec<Prompt> {
        let bytes = fs::read(self.session.with_extension(PROMPTS)).unwrap_or_default();
        postcard::from_bytes(&bytes).unwrap_or_default()
    }
}
