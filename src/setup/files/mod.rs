//! Changes an agent's settings files in ways that can be undone.

mod document;
pub mod git_exclude;
pub mod json_file;
pub mod own_file;
pub mod receipt;
pub mod scopes;

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context as _, Result};

use crate::store::canonical;

/// Replaces a file atomically. A link stays a link, and the file keeps its permissions.
fn write(path: &Path, text: &str) -> Result<()> {
    let target = match fs::read_link(path) {
        Ok(link) => canonical(&path.with_file_name(link)),
        Err(_) => path.to_owned(),
    };
    replace(&target, text).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(target: &Path, text: &str) -> Result<()> {
    let folder = target.parent().context("it has no folder")?;
    fs::create_dir_all(folder)?;
    // Unlike the default for a temporary file, this leaves the permissions to the umask.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(text.as_bytes())?;
    if let Ok(existing) = fs::metadata(target) {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(target)?;
    Ok(())
}
