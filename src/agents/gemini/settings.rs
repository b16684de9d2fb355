//! Loads every settings file that may hold for a session, and Gemini CLI's own flags.
//!
//! If the folder that it started in is not known, the files of every possible folder count. It is better to withhold
//! too much than too little.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use serde_json::Value;

use super::PROFILE;
use super::locations::{self, SETTINGS_FILE};
use crate::agents::Session;
use crate::agents::process::Process;
use crate::agents::settings::locations::expanded;
use crate::agents::settings::{SettingsFile, read_json, strings};
use crate::store::{canonical, entries};

pub struct Settings {
    process: Option<Process>,
    /// The folders that the session may have started in, the likeliest first.
    pub starts: Vec<PathBuf>,
    pub files: Vec<SettingsFile>,
    /// The folder of each extension.
    pub extensions: Vec<PathBuf>,
}

impl Settings {
    pub fn of(session: &Session) -> Result<Rc<Self>> {
        session.load_once(|| Self::load(session))
    }

    fn load(session: &Session) -> Result<Self> {
        let process = session.agent_process(PROFILE.id);
        let named_in_variable = locations::project_folder().as_deref().map(canonical);
        let starts = match process.as_ref().and_then(|it| it.folder.clone()).or(named_in_variable) {
            Some(start) => vec![start],
            None => session.folder.ancestors().map(Path::to_owned).collect(),
        };
        let home = locations::home()?;
        let mut paths = Vec::from(locations::system_files());
        paths.push(home.join("settings.json"));
        paths.extend(starts.iter().map(|start| start.join(SETTINGS_FILE)));
        let mut files: Vec<SettingsFile> = Vec::new();
        for path in paths {
            let is_loaded = files.iter().any(|file| file.path == path);
            if !is_loaded && let Some(content) = read_json(&path)? {
                files.push(SettingsFile { path, content });
            }
        }
        Ok(Self { process, starts, files, extensions: extensions(&home)? })
    }

    /// The project's value of a setting, or else the user's, for a session that is known to start in this folder.
    pub fn value(&self, start: &Path, pointer: &str) -> Result<Option<Value>> {
        for path in locations::settings_files(start)?.all() {
            let value = match self.files.iter().find(|file| file.path == path) {
                Some(loaded) => loaded.content.pointer(pointer).cloned(),
                None => read_json(&path)?.and_then(|content| content.pointer(pointer).cloned()),
            };
            if value.is_some() {
                return Ok(value);
            }
        }
        Ok(None)
    }

    /// The strings that all the files have in one list.
    pub fn united(&self, pointer: &str) -> Vec<&str> {
        self.files.iter().filter_map(|file| file.content.pointer(pointer)).flat_map(strings).collect()
    }

    /// The paths that a flag and a setting name together. The flag takes lists with commas.
    pub fn paths(&self, flag: &str, pointer: &str) -> Result<Vec<PathBuf>> {
        let mut written = Vec::new();
        if let Some(process) = &self.process {
            for list in process.values(&[flag]) {
                written.extend(list.split(',').map(str::trim));
            }
        }
        written.extend(self.united(pointer));
        written.into_iter().map(|path| expanded(path, &self.starts[0])).collect()
    }
}

fn extensions(home: &Path) -> Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for folder in entries(&home.join("extensions")).into_iter().filter(|it| it.is_dir()) {
        let origin = read_json(&folder.join(".gemini-extension-install.json"))?.unwrap_or_default();
        match origin["source"].as_str() {
            Some(linked) if origin["type"] == "link" => folders.push(linked.into()),
            _ => folders.push(folder),
        }
    }
    Ok(folders)
}
