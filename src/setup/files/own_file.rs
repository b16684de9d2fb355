//! A file among an agent's settings that is all press's own, as its first line says.

use std::fs;
use std::path::Path;

use anyhow::{Context as _, Result, ensure};

use crate::agents::settings::{is_own_file, strict};

/// The file's text, if it exists and is press's.
pub fn read(path: &Path) -> Result<Option<String>> {
    Ok(strict::read(path)?.filter(|text| is_own_file(text)))
}

/// Returns whether the file changed.
pub fn install(path: &Path, text: &str) -> Result<bool> {
    let present = read(path)?;
    ensure!(
        present.is_some() || !path.exists(),
        "{} is not press's own, so it was left as it is. Rename it and try again",
        path.display()
    );
    if present.as_deref() == Some(text) {
        return Ok(false);
    }
    super::write(path, text)?;
    Ok(true)
}

/// Returns whether the file was there. The two folders around it are removed too, if they hold nothing else.
pub fn uninstall(path: &Path) -> Result<bool> {
    if read(path)?.is_none() {
        return Ok(false);
    }
    fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))?;
    for folder in path.ancestors().skip(1).take(2) {
        if fs::remove_dir(folder).is_err() {
            break;
        }
    }
    Ok(true)
}
