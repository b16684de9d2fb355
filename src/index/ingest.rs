//! Parses one file, and adds the records that depend on that file alone.

use std::io::ErrorKind;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use anyhow::Result;
use tantivy::indexer::UserOperation;
use tantivy::{IndexWriter, TantivyDocument};

use super::file_table::FileState;
use super::journal::Journal;
use super::omission::Cause;
use super::parsed::{ParseKey, Parsed};
use super::passages;
use super::schema::Record;
use super::sections;
use super::shelf::Shelf;
use super::walk::{ListedFile, read};
use crate::lang::dialect::Dialect;
use crate::lang::file_type::{FileType, Level};
use crate::lang::format::Format;
use crate::store::ProjectStore;
use crate::store::redact::mask;
use crate::syntax::model::outline::Outline;
use crate::syntax::model::references::References;
use crate::syntax::{self, Extracted, Unparsed};
use crate::util::decode::Decoded;
use crate::util::hash::ContentHash;

/// How long one file may take to parse.
pub const PARSE_TIME: Duration = Duration::from_secs(10);
/// A larger settings file is data. It is outlined only when it is asked for, and `explore` does not name its keys.
const MAX_SETTINGS_BYTES: usize = 64 << 10;

/// Has the signature of [`crate::syntax::extract`].
pub type Extractor = fn(Dialect, &str, &str, Instant) -> Result<Extracted, Unparsed>;

pub struct Ingested {
    pub state: FileState,
    /// `None` for a file that has no links.
    pub fresh: Option<FreshFile>,
    /// An earlier build had parsed it.
    pub was_kept: bool,
}

/// What the resolver needs of a file that has just been parsed, whose records are not committed yet.
pub struct FreshFile {
    /// `None` once the resolver has taken them.
    pub references: Option<References>,
    pub records: Records,
}

/// Where a file's outline and mentions wait until it is resolved. A cold build has those of every file at once.
pub enum Records {
    InMemory(Parsed),
    InJournal(ParseKey),
}

/// A file's records, with what was decoded of them.
struct Prepared {
    parsed: Parsed,
    outline: Outline,
    /// `None` for a file that has no links.
    references: Option<References>,
    origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Parser,
    Shelf,
    Journal,
}

pub struct Ingester<'a> {
    pub project: &'a ProjectStore,
    pub writer: &'a IndexWriter,
    /// Without one, no file gets links.
    pub extractor: Option<Extractor>,
    pub shelf: &'a Shelf,
    /// `None` for a small update, and for one in memory.
    pub journal: Option<&'a Journal>,
}

impl Ingester<'_> {
    /// A file that cannot be read or parsed is left out, and its state says why. Only a failure to write is an error.
    pub fn ingest(&self, file: &ListedFile, old: Option<&FileState>) -> Result<Ingested> {
        let path = &file.path;
        let decoded = read(self.project, path);
        let text = decoded.as_ref().map_or("", |it| &it.text);
        let hash = ContentHash::of(text);
        let mut state = FileState { stamp: file.stamp, ..FileState::default() };
        if let Ok(Decoded { form, .. }) = &decoded {
            state.text = Some(hash);
            state.form = *form;
        }
        let without_records = |state: FileState| Ok(Ingested { state, fresh: None, was_kept: false });
        let is_data = Format::of(path).is_some_and(Format::is_settings) && text.len() > MAX_SETTINGS_BYTES;
        let Some(file_type) = FileType::of(path, text).filter(|_| !is_data) else {
            return without_records(state);
        };
        let left_out = |state: FileState, cause: Cause| {
            let is_left_out = file_type.level() >= Level::Definitions;
            without_records(FileState { is_left_out, fault: Some(cause), ..state })
        };
        match &decoded {
            Err(error) if error.kind() == ErrorKind::FileTooLarge => {
                return left_out(state, Cause::Unparsed(error.to_string()));
            }
            Err(error) => return left_out(state, Cause::Unreadable(error.to_string())),
            Ok(_) => {}
        }
        let prepare = || {
            let masked = mask(text);
            let prepared = self.prepare(path, file_type, &masked, hash)?;
            anyhow::Ok((documents(path, file_type, &masked, &prepared)?, prepared))
        };
        // One file that meets a bug must not take the index of all the others with it.
        let (documents, prepared) = match catch_unwind(AssertUnwindSafe(prepare)) {
            Ok(Ok(prepared)) => prepared,
            Ok(Err(why)) if why.downcast_ref() == Some(&Unparsed::Binary) => {
                return left_out(state, Cause::NotText);
            }
            Ok(Err(why)) => {
                if why.downcast_ref() == Some(&Unparsed::TooSlow) {
                    let before =
                        old.filter(|old| old.text == state.text).map_or(0, |old| old.missed_deadlines);
                    state.missed_deadlines = before.saturating_add(1);
                }
                return left_out(state, Cause::Unparsed(why.to_string()));
            }
            Err(_) => return left_out(state, Cause::Unparsed("press failed on it, which is a bug".into())),
        };
        self.writer.run(documents.into_iter().map(UserOperation::Add))?;
        let Prepared { parsed, outline, references, origin } = prepared;
        let key = ParseKey::new(path, hash);
        let is_in_journal =
            origin == Origin::Journal || self.journal.and_then(|it| it.add(key, &parsed)).is_some();
        state.dialect = file_type.dialect().filter(|_| references.is_some());
        state.level =
            if references.is_some() { Level::Links } else { file_type.level().min(Level::Definitions) };
        state.has_routes = references.is_some() && !outline.routes.is_empty();
        state.fault = outline.unparsed.first().map(|lines| Cause::SyntaxError(*lines.start()));
        if state.level >= Level::Definitions {
            state.symbols = outline.symbols().count();
        }
        let records = match is_in_journal {
            true => Records::InJournal(key),
            false => Records::InMemory(Parsed { references: Vec::new(), ..parsed }),
        };
        let fresh = references.is_some().then_some(FreshFile { references, records });
        Ok(Ingested { state, fresh, was_kept: origin != Origin::Parser })
    }

    /// `masked` is the file's text with its secrets masked, and `hash` is that of the text itself.
    fn prepare(&self, path: &str, file_type: FileType, masked: &str, hash: ContentHash) -> Result<Prepared> {
        let with_links = file_type.dialect().filter(|it| it.has_links()).zip(self.extractor);
        if let Some((parsed, origin)) = self.kept(ParseKey::new(path, hash)) {
            let (_, outline): (ContentHash, Outline) = postcard::from_bytes(&parsed.outline)?;
            let references = with_links.map(|_| postcard::from_bytes(&parsed.references)).transpose()?;
            return Ok(Prepared { parsed, outline, references, origin });
        }
        let deadline = Instant::now() + PARSE_TIME;
        let mut parsed = Parsed::default();
        let (outline, references) = match with_links {
            Some((dialect, extract)) => {
                let Extracted { outline, references, mentions } = extract(dialect, path, masked, deadline)?;
                parsed.references = postcard::to_stdvec(&references)?;
                parsed.mentions = packed(&mentions)?;
                (outline, Some(references))
            }
            None => (syntax::outline(file_type, path, masked, deadline)?, None),
        };
        parsed.outline = packed(&(hash, &outline))?;
        Ok(Prepared { parsed, outline, references, origin: Origin::Parser })
    }

    fn kept(&self, key: ParseKey) -> Option<(Parsed, Origin)> {
        match self.journal.and_then(|it| it.get(key)) {
            Some(parsed) => Some((parsed, Origin::Journal)),
            None => Some((self.shelf.get(key)?, Origin::Shelf)),
        }
    }
}

fn documents(
    path: &str,
    file_type: FileType,
    masked: &str,
    prepared: &Prepared,
) -> Result<Vec<TantivyDocument>> {
    let Prepared { parsed, outline, references, .. } = prepared;
    let mut documents = vec![Record::Outline.document_of_bytes(path, &parsed.outline)];
    if references.is_some() {
        documents.push(Record::Mentions.document_of_bytes(path, &parsed.mentions));
        documents.push(Record::References.document_of_bytes(path, &parsed.references));
    }
    documents.extend(match file_type.level() {
        Level::Sections => sections::passages(path, masked, outline)?,
        _ => passages::of(path, masked, outline, file_type.dialect().is_some())?,
    });
    Ok(documents)
}

fn packed(data: &impl serde::Serialize) -> Result<Vec<u8>> {
    let mut bytes = postcard::to_stdvec(data)?;
    bytes.shrink_to_fit();
    Ok(bytes)
}
