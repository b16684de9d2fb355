//! Every settings file that may hold for a session, and the client's own flags.
//!
//! Where the client's process is not found, the folder that it started in is not known. The files of every folder that
//! it may have been then count, which withholds too much sooner than too little.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::PROFILE;
use crate::agents::Session;
use crate::agents::process::Process;
use crate::agents::settings::locations::{expanded, folder_in, user_folder};
use crate::agents::settings::read_json;
use crate::store::{canonical, entries};

pub const SYSTEM_FOLDER: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/GeminiCli"
} else if cfg!(windows) {
    r"C:\ProgramData\gemini-cli"
} else {
    "/etc/gemini-cli"
};

pub struct Sources {
    pub client: Option<Process>,
    /// The folders that the session may have started in, the likeliest first.
    pub starts: Vec<PathBuf>,
    pub files: Vec<(PathBuf, Value)>,
    /// The user's `.gemini`.
    pub home: PathBuf,
}

impl Sources {
    pub fn of(session: &Session) -> Result<Self> {
        let client = session.client(PROFILE.id);
        let told = folder_in("GEMINI_PROJECT_DIR").as_deref().map(canonical);
        let starts = match client.as_ref().and_then(|it| it.folder.clone()).or(told) {
            Some(start) => vec![start],
            None => session.folder.ancestors().map(Path::to_owned).collect(),
        };
        let home = user_folder("GEMINI_CLI_HOME", "")?.join(".gemini");
        let system = folder_in("GEMINI_CLI_SYSTEM_SETTINGS_PATH")
            .unwrap_or_else(|| Path::new(SYSTEM_FOLDER).join("settings.json"));
        let defaults = folder_in("GEMINI_CLI_SYSTEM_DEFAULTS_PATH")
            .unwrap_or_else(|| system.with_file_name("system-defaults.json"));
        let mut paths = vec![system, defaults, home.join("settings.json")];
        paths.extend(starts.iter().map(|start| start.join(".gemini/settings.json")));
        let mut files: Vec<(PathBuf, Value)> = Vec::new();
        for path in paths {
            if !files.iter().any(|(known, _)| *known == path) {
                files.extend(read_json(&path)?.map(|settings| (path, settings)));
            }
        }
        Ok(Self { client, starts, files, home })
    }

    /// The strings of one list, from all the files.
    pub fn united(&self, pointer: &str) -> Vec<&str> {
        let lists = self.files.iter().filter_map(|(_, settings)| settings.pointer(pointer)?.as_array());
        lists.flatten().filter_map(Value::as_str).collect()
    }

    /// What the command line gives a flag that takes lists with commas.
    pub fn given(&self, flag: &str) -> Vec<&str> {
        let values = self.client.iter().flat_map(|client| client.values(&[flag]));
        values.flat_map(|list| list.split(',')).map(str::trim).collect()
    }

    /// The paths that a flag and a setting name.
    pub fn paths(&self, flag: &str, pointer: &str) -> Result<Vec<PathBuf>> {
        let written = self.given(flag).into_iter().chain(self.united(pointer));
        written.map(|path| expanded(path, &self.starts[0])).collect()
    }

    /// The folder of each extension.
    pub fn extensions(&self) -> Result<Vec<PathBuf>> {
        let mut folders = Vec::new();
        for folder in entries(&self.home.join("extensions")).into_iter().filter(|it| it.is_dir()) {
            let origin = read_json(&folder.join(".gemini-extension-install.json"))?.unwrap_or_default();
            let linked = origin["source"].as_str().filter(|_| origin["type"] == "link");
            folders.push(linked.map_or(folder, PathBuf::from));
        }
        Ok(folders)
    }
}
