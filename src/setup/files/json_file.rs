//! A JSON settings file that may not exist yet, with the changes that are to be saved.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use serde_json::{Value, json};

use super::document::Document;
use super::receipt::{FILE, FOLDER, Receipt};
use super::write;
use crate::agents::settings::items;
use crate::agents::settings::strict::{self, Syntax};
use crate::store::Store;

/// A place in it is a JSON pointer, such as `/hooks/Stop/0`.
pub struct JsonFile {
    path: PathBuf,
    /// `None` if there is no file.
    original: Option<String>,
    document: Document,
}

impl JsonFile {
    pub fn open(path: PathBuf, syntax: Syntax) -> Result<Self> {
        let original = strict::read(&path)?;
        let text = match &original {
            Some(text) if !text.trim().is_empty() => text.clone(),
            _ => "{}\n".into(),
        };
        let document = Document::parse(text, syntax).with_context(|| {
            format!("cannot parse {}, so it was left as it is. Fix it and try again", path.display())
        })?;
        Ok(Self { path, original, document })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn exists(&self) -> bool {
        self.original.is_some()
    }

    pub fn content(&self) -> &Value {
        self.document.value()
    }

    pub fn get(&self, pointer: &str) -> Option<&Value> {
        self.content().pointer(pointer)
    }

    /// The items of a list. There are none if it is missing.
    pub fn list(&self, pointer: &str) -> &[Value] {
        self.get(pointer).map_or(&[], items)
    }

    /// Adds a member unless it exists, with any objects around it that are missing. The receipt lists each.
    pub fn add_missing(&mut self, pointer: &str, value: &Value, receipt: &mut Receipt) -> Result<()> {
        if self.get(pointer).is_some() {
            return Ok(());
        }
        let (outer, key) = pointer.rsplit_once('/').context("a pointer starts with a slash")?;
        self.add_missing(outer, &json!({}), receipt)?;
        receipt.add(pointer);
        self.document.add_member(outer, key, value).with_context(|| self.unexpected_shape())
    }

    /// Adds an item to the end of a list, and the list itself if that is missing.
    pub fn push(&mut self, list: &str, item: &Value, receipt: &mut Receipt) -> Result<()> {
        self.add_missing(list, &json!([]), receipt)?;
        self.document.add_item(list, item).with_context(|| self.unexpected_shape())
    }

    pub fn replace(&mut self, pointer: &str, value: &Value) -> Result<()> {
        self.document.replace(pointer, value).with_context(|| self.unexpected_shape())
    }

    pub fn remove(&mut self, pointer: &str) -> Result<()> {
        self.document.remove(pointer).with_context(|| self.unexpected_shape())
    }

    fn unexpected_shape(&self) -> String {
        format!("{} has an unexpected shape, so it was left as it is", self.path.display())
    }

    fn is_changed(&self) -> bool {
        self.original.as_deref() != Some(self.document.text())
    }

    /// Saves what `init` has done. Returns whether the file changed.
    pub fn save_installed(self, store: &Store, mut receipt: Receipt) -> Result<bool> {
        if !self.is_changed() {
            return Ok(false);
        }
        if !self.exists() {
            receipt.add(FILE);
        }
        if self.path.parent().is_some_and(|folder| !folder.exists()) {
            receipt.add(FOLDER);
        }
        // The receipt is saved first, so that no change is ever without one.
        receipt.save(store, &self.path)?;
        write(&self.path, self.document.text())?;
        Ok(true)
    }

    /// Saves what `uninstall` has done, or deletes a file that held only press. Returns whether the file changed.
    pub fn save_uninstalled(self, store: &Store, receipt: &Receipt) -> Result<bool> {
        // This goes by the text, as a comment of the user's keeps the file.
        let is_empty = self.document.text().split_whitespace().collect::<String>() == "{}";
        if is_empty && receipt.has(FILE) && !self.path.is_symlink() {
            fs::remove_file(&self.path)?;
            if receipt.has(FOLDER)
                && let Some(folder) = self.path.parent()
            {
                // This fails, as it should, if the folder holds anything else.
                let _ = fs::remove_dir(folder);
            }
        } else if self.is_changed() {
            write(&self.path, self.document.text())?;
        }
        Receipt::delete(store, &self.path);
        Ok(self.is_changed())
    }
}
