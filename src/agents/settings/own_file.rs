//! A file among an agent's settings that is all press's, as its first line says.

use std::fs;
use std::path::Path;

use anyhow::{Context as _, Result, ensure};

const MARK: &str = "Written by `press init`";

/// Its text, if it is there and is press's.
pub fn read(path: &Path) -> Result<Option<String>> {
    Ok(super::read(path)?.filter(|text| is_own(text)))
}

pub fn is_own(text: &str) -> bool {
    text.lines().next().is_some_and(|line| line.contains(MARK))
}

/// Whether the file changed.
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

/// Whether it was there. The two folders around it go too, if they hold nothing else.
pub fn uninstall(path: &Path) -> Result<bool> {
    if read(path)?.is_none() {
        return Ok(false);
    }
    fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))?;
    let _ = path.ancestors().skip(1).take(2).try_for_each(fs::remove_dir);
    Ok(true)
}
