//! A built-in folder of TOML files, each of which is parsed the first time that it is asked for.

use std::sync::OnceLock;

use include_dir::Dir;
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

/// By the file's name, without its extension.
pub struct Tables<T>(FxHashMap<&'static str, (&'static [u8], OnceLock<T>)>);

impl<T: DeserializeOwned> Tables<T> {
    pub fn of(folder: &'static Dir<'static>) -> Self {
        let mut by_name = FxHashMap::default();
        for file in folder.files() {
            if let Some(name) = file.path().to_str().and_then(|path| path.strip_suffix(".toml")) {
                by_name.insert(name, (file.contents(), OnceLock::new()));
            }
        }
        Self(by_name)
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        let (source, parsed) = self.0.get(name)?;
        Some(parsed.get_or_init(|| toml::from_slice(source).expect("built-in table")))
    }
}
