//! The files through which a view reaches the model.
//!
//! A hook can replace a result only with an error, or with another tool's result. So press writes the view to a file,
//! has Gemini CLI read that, and deletes it when Gemini CLI reports the read.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result};
use serde_json::{Value, json};

use super::locations;
use super::policies::Policies;
use crate::agents::{Session, payload};
use crate::store::{canonical, create_folder, entries, is_older};
use crate::util::hash::IdHash;

/// A view that is still there after this time was not read.
const READ_WITHIN: Duration = Duration::from_secs(2);

pub struct ViewFiles {
    folder: PathBuf,
    /// How the names of this session's files start.
    prefix: String,
}

impl ViewFiles {
    /// `None` if Gemini CLI might refuse to read from the folder, which would lose the result.
    pub fn of(payload: &Value) -> Option<Self> {
        // The transcript is `FOLDER/chats/NAME`, and Gemini CLI may read anything in that folder.
        let temporary = Path::new(payload["transcript_path"].as_str()?).parent()?.parent()?;
        let project = canonical(Path::new(payload["cwd"].as_str()?));
        // Inside the project, its ignore rules would apply.
        if !temporary.is_absolute() || canonical(temporary).starts_with(project) {
            return None;
        }
        let prefix = format!("view-{:x}-", IdHash::of(&payload::context(payload).session));
        Some(Self { folder: temporary.join("press"), prefix })
    }

    /// Whether Gemini CLI can be expected to read a view.
    pub fn will_be_read(&self, session: &Session) -> bool {
        !self.has_unread_view() && matches!(file_refusing_views(&self.folder, session), Ok(None))
    }

    /// An unread view shows that some rule forbids the read. Each further view would cost the session a result.
    fn has_unread_view(&self) -> bool {
        let is_of_session = |view: &Path| {
            view.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&self.prefix))
        };
        entries(&self.folder).iter().any(|view| is_of_session(view) && is_older(view, READ_WITHIN))
    }

    /// Writes a view, and returns the arguments of the call that reads it.
    pub fn write(&self, view: &str) -> Result<Value> {
        let write = || -> Result<PathBuf> {
            create_folder(&self.folder)?;
            let mut file =
                tempfile::Builder::new().prefix(&self.prefix).suffix(".txt").tempfile_in(&self.folder)?;
            file.write_all(view.as_bytes())?;
            let (_, path) = file.keep()?;
            Ok(path)
        };
        let path = write().with_context(|| format!("cannot write a view in {}", self.folder.display()))?;
        Ok(read_arguments(&path, view.split('\n').count()))
    }

    /// Deletes a file that has been read, if it is a view.
    pub fn delete(&self, file: &Path) -> Result<()> {
        if file.parent() == Some(&self.folder) {
            fs::remove_file(file).context("cannot delete a view that the agent has read")?;
        }
        Ok(())
    }
}

/// Where the views of a session in this folder would go. This is for `press doctor`, which has no payload.
pub fn usual_folder(start: &Path) -> Result<PathBuf> {
    Ok(locations::home()?.join("tmp").join(start.file_name().unwrap_or_default()).join("press"))
}

/// The settings or policy file that would keep Gemini CLI from reading a view in this folder.
pub fn file_refusing_views(folder: &Path, session: &Session) -> Result<Option<PathBuf>> {
    let arguments = read_arguments(&folder.join("view-0.txt"), 1);
    Ok(Policies::of(session)?.file_refusing(&arguments).map(Path::to_owned))
}

/// The range is needed, as a read without one stops at 2,000 lines.
fn read_arguments(view: &Path, lines: usize) -> Value {
    json!({"end_line": lines, "file_path": view.to_string_lossy(), "start_line": 1})
}
