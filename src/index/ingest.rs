//! Parses one file, and adds the records that depend on that file alone.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use anyhow::Result;
use tantivy::indexer::UserOperation;
use tantivy::{IndexWriter, TantivyDocument};

use super::file_table::FileState;
use super::schema::{self, Record};
use super::walk::{ListedFile, read};
use crate::lang::dialect::Dialect;
use crate::store::ProjectStore;
use crate::store::redact::mask;
use crate::syntax::model::references::References;
use crate::syntax::{Extracted, Unparsed};
use crate::util::hash::ContentHash;

/// How long one file may take to parse.
pub const PARSE_TIME: Duration = Duration::from_secs(20);

/// Has the signature of [`crate::syntax::extract`].
pub type Extractor = fn(Dialect, &str, Instant) -> Result<Extracted, Unparsed>;

pub struct Ingested {
    pub state: FileState,
    /// `None` for a manifest, and for a file that is left out.
    pub fresh: Option<FreshFile>,
    pub warning: Option<String>,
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
    fresh: FreshFile,
    symbols: usize,
}

/// A file that cannot be read or parsed is left out, with a warning. Only a failure to write is an error.
pub fn ingest(
    project: &ProjectStore,
    file: &ListedFile,
    extractor: Extractor,
    writer: &IndexWriter,
) -> Result<Ingested> {
    let path = &file.path;
    let text = read(project, path);
    let mut state = FileState {
        stamp: file.stamp,
        text: text.as_deref().ok().map(ContentHash::of),
        ..FileState::default()
    };
    let Some(dialect) = Dialect::of(path, text.as_deref().unwrap_or_default()) else {
        return Ok(Ingested { state, fresh: None, warning: None });
    };
    let left_out = |state: FileState, why: &dyn std::fmt::Display| Ingested {
        state: FileState { is_left_out: true, ..state },
        fresh: None,
        warning: Some(format!("left out {path}: {why}")),
    };
    let text = match text {
        Ok(text) => text,
        Err(why) => return Ok(left_out(state, &why)),
    };
    // One file that meets a bug must not take the index of all the others with it.
    let prepared = match catch_unwind(AssertUnwindSafe(|| prepare(path, dialect, &text, extractor))) {
        Ok(Ok(prepared)) => prepared,
        Ok(Err(why)) => return Ok(left_out(state, &why)),
        Err(_) => return Ok(left_out(state, &"press failed on it, which is a bug")),
    };
    writer.run(prepared.documents.into_iter().map(UserOperation::Add))?;
    state.dialect = Some(dialect);
    state.symbols = prepared.symbols;
    let is_not_utf8 = text.contains('\u{fffd}') && fs::read_to_string(project.root.join(path)).is_err();
    let warning = is_not_utf8.then(|| format!("{path} is not UTF-8: indexed with its other bytes replaced"));
    Ok(Ingested { state, fresh: Some(prepared.fresh), warning })
}

/// Makes a file's documents, with its secrets masked. It writes nothing.
fn prepare(path: &str, dialect: Dialect, text: &str, extractor: Extractor) -> Result<Prepared> {
    let masked = mask(text);
    let Extracted { outline, references, mentions } =
        extractor(dialect, &masked, Instant::now() + PARSE_TIME)?;
    let outline_bytes = packed(&(ContentHash::of(text), &outline))?;
    let mentions_bytes = packed(&mentions)?;
    let mut documents = vec![
        Record::Outline.document_of_bytes(path, outline_bytes.clone()),
        Record::Mentions.document_of_bytes(path, mentions_bytes.clone()),
        Record::References.document(path, &references)?,
    ];
    documents.extend(schema::passages(path, &masked, &outline)?);
    let fresh = FreshFile { references: Some(references), outline: outline_bytes, mentions: mentions_bytes };
    Ok(Prepared { documents, fresh, symbols: outline.symbols().count() })
}

fn packed(data: &impl serde::Serialize) -> Result<Vec<u8>> {
    let mut bytes = postcard::to_stdvec(data)?;
    bytes.shrink_to_fit();
    Ok(bytes)
}
