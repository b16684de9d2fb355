//! Loads every `config.toml` that may hold for a session, and the settings on Codex's command line.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;

use super::PROFILE;
use super::locations::{self, CONFIG_FILE, SYSTEM_FOLDER};
use crate::agents::Session;
use crate::agents::place::main_checkout;
use crate::agents::settings::{SettingsFile, read_each, read_toml};

const SYSTEM_FILES: [&str; 2] = ["managed_config.toml", "requirements.toml"];

pub struct Settings {
    /// The folders that the session may have started in.
    pub starts: BTreeSet<PathBuf>,
    /// The folders that may have a `config.toml` and a `hooks.json`.
    pub folders: Vec<PathBuf>,
    pub configs: Vec<SettingsFile>,
}

impl Settings {
    pub fn of(session: &Session) -> Result<Rc<Self>> {
        session.load_once(|| Self::load(session))
    }

    fn load(session: &Session) -> Result<Self> {
        let mut starts = session.possible_starts();
        if let Some(checkout) = main_checkout(&session.root) {
            starts.insert(checkout);
        }
        let home = locations::home()?;
        let mut folders: Vec<PathBuf> = starts.iter().map(|start| start.join(".codex")).collect();
        folders.retain(|folder| *folder != home);
        folders.extend([home.clone(), SYSTEM_FOLDER.into()]);

        let process = session.agent_process(PROFILE.id);
        let values_of = |flags: &[&str]| process.as_ref().map(|it| it.values(flags)).unwrap_or_default();
        let mut paths: Vec<PathBuf> = folders.iter().map(|folder| folder.join(CONFIG_FILE)).collect();
        paths.extend(SYSTEM_FILES.map(|name| Path::new(SYSTEM_FOLDER).join(name)));
        for profile in values_of(&["-p", "--profile"]) {
            paths.push(home.join(format!("{profile}.{CONFIG_FILE}")));
        }
        let mut configs = read_each(paths, read_toml)?;
        for setting in values_of(&["-c", "--config"]) {
            // Codex takes a value that is not TOML for a plain string, which can hold neither a rule nor a hook.
            if let Ok(content) = toml::from_str(setting) {
                configs.push(SettingsFile { path: "Codex's command line".into(), content });
            }
        }
        Ok(Self { starts, folders, configs })
    }
}
