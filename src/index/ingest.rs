//! Parses one file, and adds the records that depend on that file alone.

use std::io::ErrorKind;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use anyhow::Result;
use tantivy::indexer::UserOperation;
use tantivy::{IndexWriter, TantivyDocument};

use super::file_table::FileState;
use super::omission::Cause;
use super::schema::{self, Record};
use super::sections;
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
pub const PARSE_TIME: Duration = Duration::from_secs(20);
/// A larger settings file is data. It is outlined only when it is asked for, and `explore` does not name its keys.
const MAX_SETTINGS_BYTES: usize = 64 << 10;

/// Has the signature of [`crate::syntax::extract`].
pub type Extractor = fn(Dialect, &str, &str, Instant) -> Result<Extracted, Unparsed>;

pub struct Ingested {
    pub state: FileState,
    /// `None` for a file that has no links.
    pub fresh: Option<FreshFile>,
}

/// What the resolver needs of a file that has just been parsed, whose records are not committed yet.
pub struct FreshFile {
    /// `None` once the resolver has taken them.
    pub references: Option<References>,
    /// These two stay serialised until the file is resolved, as a cold build holds those of every file at once.
    pub outline: Vec<u8>,
    pub mentions: Vec<u8>,
}

struct Prepared {
    documents: Vec<TantivyDocument>,
    fresh: Option<FreshFile>,
    outline: Outline,
}

/// A file that cannot be read or parsed is left out, and its state says why. Only a failure to write is an error.
pub fn ingest(
    project: &ProjectStore,
    file: &ListedFile,
    old: Option<&FileState>,
    extractor: Extractor,
    writer: &IndexWriter,
) -> Result<Ingested> {
    let path = &file.path;
    let decoded = read(project, path);
    let text = decoded.as_ref().map_or("", |it| &it.text);
    let mut state = FileState { stamp: file.stamp, ..FileState::default() };
    if let Ok(Decoded { text, form }) = &decoded {
        state.text = Some(ContentHash::of(text));
        state.form = *form;
    }
    let file_type = FileType::of(path, text);
    let is_data = Format::of(path).is_some_and(Format::is_settings) && text.len() > MAX_SETTINGS_BYTES;
    let Some(file_type) = file_type.filter(|_| !is_data) else { return Ok(Ingested { state, fresh: None }) };
    let left_out = |state: FileState, cause: Cause| {
        let is_left_out = file_type.level() >= Level::Definitions;
        Ok(Ingested { state: FileState { is_left_out, fault: Some(cause), ..state }, fresh: None })
    };
    match &decoded {
        Err(error) if error.kind() == ErrorKind::FileTooLarge => {
            return left_out(state, Cause::Unparsed(error.to_string()));
        }
        Err(error) => return left_out(state, Cause::Unreadable(error.to_string())),
        Ok(_) => {}
    }
    // One file that meets a bug must not take the index of all the others with it.
    let prepared = match catch_unwind(AssertUnwindSafe(|| prepare(path, file_type, text, extractor))) {
        Ok(Ok(prepared)) => prepared,
        Ok(Err(why)) => {
            if why.downcast_ref() == Some(&Unparsed::TooSlow) {
                let before = old.filter(|old| old.text == state.text).map_or(0, |old| old.missed_deadlines);
                state.missed_deadlines = before.saturating_add(1);
            }
            return left_out(state, Cause::Unparsed(why.to_string()));
        }
        Err(_) => return left_out(state, Cause::Unparsed("press failed on it, which is a bug".into())),
    };
    writer.run(prepared.documents.into_iter().map(UserOperation::Add))?;
    state.level = file_type.level();
    state.dialect = file_type.dialect().filter(|it| it.has_links());
    state.has_routes = !prepared.outline.routes.is_empty();
    state.fault = prepared.outline.unparsed.first().map(|lines| Cause::SyntaxError(*lines.start()));
    if state.level >= Level::Definitions {
        state.symbols = prepared.outline.symbols().count();
    }
    Ok(Ingested { state, fresh: prepared.fresh })
}

/// Makes a file's documents, with its secrets masked. It writes nothing.
fn prepare(path: &str, file_type: FileType, text: &str, extractor: Extractor) -> Result<Prepared> {
    let masked = mask(text);
    let deadline = Instant::now() + PARSE_TIME;
    let hash = ContentHash::of(text);
    let Some(dialect) = file_type.dialect().filter(|it| it.has_links()) else {
        let outline = syntax::outline(file_type, path, &masked, deadline)?;
        let mut documents = match file_type.level() {
            Level::Sections => sections::passages(path, &masked, &outline)?,
            _ => schema::passages(path, &masked, &outline, file_type.dialect().is_some())?,
        };
        documents.push(Record::Outline.document(path, &(hash, &outline))?);
        return Ok(Prepared { documents, fresh: None, outline });
    };
    let Extracted { outline, references, mentions } = extractor(dialect, path, &masked, deadline)?;
    let outline_bytes = packed(&(hash, &outline))?;
    let mentions_bytes = packed(&mentions)?;
    let mut documents = vec![
        Record::Outline.document_of_bytes(path, outline_bytes.clone()),
        Record::Mentions.document_of_bytes(path, mentions_bytes.clone()),
        Record::References.document(path, &references)?,
    ];
    documents.extend(schema::passages(path, &masked, &outline, true)?);
    let fresh = FreshFile { references: Some(references), outline: outline_bytes, mentions: mentions_bytes };
    Ok(Prepared { documents, fresh: Some(fresh), outline })
}

fn packed(data: &impl serde::Serialize) -> Result<Vec<u8>> {
    let mut bytes = postcard::to_stdvec(data)?;
    bytes.shrink_to_fit();
    Ok(bytes)
}
