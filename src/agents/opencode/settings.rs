//! Loads every settings file that may hold for a session, and the settings that are given in a variable.

use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context as _, Result};

use super::locations::config_folder;
use crate::agents::Session;
use crate::agents::settings::locations::path_in;
use crate::agents::settings::{SettingsFile, parse_json, read_each, read_json};

const NAMES_IN_CONFIG_FOLDER: [&str; 3] = ["opencode.json", "opencode.jsonc", "config.json"];
const NAMES_IN_PROJECT: [&str; 2] = ["opencode.json", "opencode.jsonc"];
const INLINE_VARIABLE: &str = "OPENCODE_CONFIG_CONTENT";

pub struct Settings {
    /// The folders that may have settings and plugins.
    pub folders: Vec<PathBuf>,
    pub configs: Vec<SettingsFile>,
}

impl Settings {
    pub fn of(session: &Session) -> Result<Rc<Self>> {
        session.load_once(|| Self::load(session))
    }

    fn load(session: &Session) -> Result<Self> {
        let starts = session.possible_starts();
        let mut folders: Vec<PathBuf> = starts.iter().map(|start| start.join(".opencode")).collect();
        folders.extend([config_folder()?, etcetera::home_dir()?.join(".opencode"), "/etc/opencode".into()]);
        if let Some(folder) = path_in("OPENCODE_CONFIG_DIR") {
            folders.push(folder);
        }
        folders.sort();
        folders.dedup();

        let mut paths = Vec::new();
        if let Some(path) = path_in("OPENCODE_CONFIG") {
            paths.push(path);
        }
        for folder in &folders {
            paths.extend(NAMES_IN_CONFIG_FOLDER.map(|name| folder.join(name)));
        }
        for start in &starts {
            paths.extend(NAMES_IN_PROJECT.map(|name| start.join(name)));
        }
        let mut configs = read_each(paths, read_json)?;
        if let Ok(text) = std::env::var(INLINE_VARIABLE) {
            let content = parse_json(&text).with_context(|| format!("cannot parse {INLINE_VARIABLE}"))?;
            configs.push(SettingsFile { path: INLINE_VARIABLE.into(), content });
        }
        Ok(Self { folders, configs })
    }
}
