//! Changing an agent's settings files, in ways that can be undone.

mod document;
pub mod hooks;
pub mod locations;
pub mod own_file;
pub mod unstaged;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::store::{self, Store, canonical};
use document::Document;
pub use document::Syntax;

const FILE: &str = "file";
const FOLDER: &str = "folder";

/// A settings file that may not exist yet, with the changes that are to be saved.
pub struct JsonFile {
    pub path: PathBuf,
    /// `None` when there is no file.
    original: Option<String>,
    pub document: Document,
}

/// What `init` added that a user might have had already. It holds nothing else of their settings.
#[derive(Default, Serialize, Deserialize)]
pub struct Receipt {
    pub added: BTreeSet<String>,
    /// The values that `init` changed, as they were before.
    #[serde(flatten)]
    pub earlier: BTreeMap<String, Option<Value>>,
}

impl Receipt {
    /// Says that `init` added these, the file and its folder. Each is removed only once it is empty.
    fn assumed(pointers: impl Iterator<Item = String>) -> Self {
        Self { added: pointers.chain([FILE, FOLDER].map(String::from)).collect(), ..Self::default() }
    }
}

/// With no receipt, all that looks like press's own is taken for it.
pub fn was_added(receipt: Option<&Receipt>, what: &str) -> bool {
    receipt.is_none_or(|receipt| receipt.added.contains(what))
}

/// `None` when there is no such file.
pub fn read(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        text => text.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// As [`read`], for a file that press only obeys. A sandbox may put a device in the place of one that is not there.
pub fn read_rules_file(path: &Path) -> Result<Option<String>> {
    if !path.is_file() {
        return Ok(None);
    }
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
}

/// Takes comments and trailing commas, whether or not the agent does: a rule that it ignores is still meant.
pub fn parse_json(text: &str) -> Result<Value> {
    Ok(jsonc_parser::parse_to_serde_value(text, &Default::default())?)
}

pub fn read_json(path: &Path) -> Result<Option<Value>> {
    let parse = |text: String| parse_json(&text).with_context(|| format!("cannot parse {}", path.display()));
    read_rules_file(path)?.map(parse).transpose()
}

pub fn read_toml(path: &Path) -> Result<Option<Value>> {
    let parse =
        |text: String| toml::from_str(&text).with_context(|| format!("cannot parse {}", path.display()));
    read_rules_file(path)?.map(parse).transpose()
}

/// Those of some files that are there, each with what it holds.
pub fn read_each(
    files: impl IntoIterator<Item = PathBuf>,
    read: fn(&Path) -> Result<Option<Value>>,
) -> Result<Vec<(PathBuf, Value)>> {
    let mut found = Vec::new();
    for file in files {
        found.extend(read(&file)?.map(|content| (file, content)));
    }
    Ok(found)
}

/// A setting that may be a list, or its only item.
pub fn as_list(setting: &Value) -> &[Value] {
    setting.as_array().map_or(std::slice::from_ref(setting), Vec::as_slice)
}

/// Atomic. A link stays a link, and the file keeps its permissions.
fn write(path: &Path, text: &str) -> Result<()> {
    let target = fs::read_link(path).map_or(path.to_owned(), |link| canonical(&path.with_file_name(link)));
    let replace = || -> Result<()> {
        let folder = target.parent().context("it has no folder")?;
        fs::create_dir_all(folder)?;
        // Unlike the default for a temporary file, this leaves the permissions to the umask.
        let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(text.as_bytes())?;
        if let Ok(existing) = fs::metadata(&target) {
            file.as_file().set_permissions(existing.permissions())?;
        }
        file.as_file().sync_all()?;
        file.persist(&target)?;
        Ok(())
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

impl JsonFile {
    pub fn open(path: PathBuf, syntax: Syntax) -> Result<Self> {
        let original = read(&path)?;
        let text = original.clone().filter(|text| !text.trim().is_empty()).unwrap_or("{}\n".into());
        let document = Document::parse(text, syntax).with_context(|| {
            format!("cannot parse {}, so it was left as it is. Fix it and try again", path.display())
        })?;
        Ok(Self { path, original, document })
    }

    pub fn exists(&self) -> bool {
        self.original.is_some()
    }

    /// The items of a list, each with its pointer.
    pub fn list(&self, pointer: &str) -> impl Iterator<Item = (String, &Value)> + use<'_> {
        let pointer = pointer.to_owned();
        let items = self.document.get(&pointer).and_then(Value::as_array).into_iter().flatten();
        items.enumerate().map(move |(index, item)| (format!("{pointer}/{index}"), item))
    }

    /// Gives a missing member this value, adding the objects around it.
    pub fn ensure(&mut self, pointer: &str, value: Value, receipt: &mut Receipt) -> Result<()> {
        let Some((outer, key)) = pointer.rsplit_once('/').filter(|_| self.document.get(pointer).is_none())
        else {
            return Ok(());
        };
        self.ensure(outer, json!({}), receipt)?;
        receipt.added.insert(pointer.into());
        self.document.append(outer, Some(key), &value)
    }

    /// Takes out a hook's handler, and its group too if that has no other.
    pub fn remove_handler(&mut self, pointer: &str) -> Result<()> {
        let group = pointer.rsplit_once("/hooks/").map_or("", |(group, _)| group);
        let is_alone = self.list(&format!("{group}/hooks")).count() == 1;
        self.document.remove(if is_alone { group } else { pointer })
    }

    /// Takes out those of these lists and objects that `init` added, where nothing is left in them.
    pub fn remove_emptied(
        &mut self,
        pointers: impl Iterator<Item = String>,
        receipt: Option<&Receipt>,
    ) -> Result<()> {
        for pointer in pointers.filter(|it| was_added(receipt, it)) {
            if self.document.get(&pointer).is_some_and(|value| *value == json!([]) || *value == json!({})) {
                self.document.remove(&pointer)?;
            }
        }
        Ok(())
    }

    pub fn receipt(&self, store: &Store) -> Option<Receipt> {
        serde_json::from_slice(&fs::read(store.receipt(&self.path)).ok()?).ok()
    }

    /// For an edit that has failed.
    pub fn unexpected_shape(&self) -> String {
        format!("{} has an unexpected shape, so it was left as it is", self.path.display())
    }

    fn is_changed(&self) -> bool {
        self.original.as_ref() != Some(&self.document.text)
    }

    /// Saves what `init` has done, the receipt first. Returns whether the file changed.
    pub fn save_installed(self, store: &Store, mut receipt: Receipt) -> Result<bool> {
        if !self.is_changed() {
            return Ok(false);
        }
        receipt.added.extend(self.original.is_none().then(|| FILE.into()));
        receipt.added.extend(self.path.parent().filter(|folder| !folder.exists()).map(|_| FOLDER.into()));
        store.create()?;
        store::replace(&store.receipt(&self.path), &serde_json::to_vec(&receipt)?)
            .context("cannot write the store")?;
        write(&self.path, &self.document.text)?;
        Ok(true)
    }

    /// Saves what `uninstall` has done, or deletes a file that held only press. Returns whether the file changed.
    pub fn save_uninstalled(self, store: &Store, receipt: Option<&Receipt>) -> Result<bool> {
        let receipt_path = store.receipt(&self.path);
        let is_empty = self.document.text.split_whitespace().collect::<String>() == "{}";
        if is_empty && was_added(receipt, FILE) && !self.path.is_symlink() {
            fs::remove_file(&self.path)?;
            let _ = self.path.parent().filter(|_| was_added(receipt, FOLDER)).map(fs::remove_dir);
        } else if self.is_changed() {
            write(&self.path, &self.document.text)?;
        }
        let _ = fs::remove_file(receipt_path);
        Ok(self.is_changed())
    }
}
