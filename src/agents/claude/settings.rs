//! Loads every layer of settings that may hold for a session.
//!
//! If the folder that Claude Code started in is not known, the settings of every possible folder count. It is better
//! to withhold too much than too little.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context as _, Result, ensure};
use serde_json::Value;

use super::launch::{Launch, is_json};
use super::locations::{DEVICE_POLICY, config_folder, managed_files, project_folder, settings_path};
use crate::agents::place::main_checkout;
use crate::agents::settings::{SettingsFile, parse_json, read_json, read_rules_file};
use crate::agents::{Scope, Session};
use crate::store::canonical;

pub const COMMAND_LINE: &str = "Claude Code's command line";

/// The settings of one file, or of one flag.
pub struct Layer {
    pub path: PathBuf,
    pub content: Value,
    /// `None` for managed settings and those of the command line, which always hold.
    pub scope: Option<Scope>,
    /// The folders that a rule's `/path` may be relative to.
    pub anchors: Vec<PathBuf>,
    /// Whether Claude Code is known to read this layer. If not, it can add rules but no folders.
    pub is_certain: bool,
}

pub struct Settings {
    /// `None` outside a session of Claude Code.
    pub launch: Option<Launch>,
    /// The session's own folder, if it is known.
    pub start: Option<PathBuf>,
    /// The folders that a rule's `./path` may be relative to.
    pub working: Vec<PathBuf>,
    /// The main checkout's root, or else the project's.
    pub repository: PathBuf,
    pub layers: Vec<Layer>,
}

impl Settings {
    pub fn of(session: &Session) -> Result<Rc<Self>> {
        session.load_once(|| Self::load(session))
    }

    fn load(session: &Session) -> Result<Self> {
        let launch = Launch::of(session)?;
        let named_in_variable = project_folder().as_deref().map(canonical);
        let start = launch.as_ref().and_then(|launch| launch.start.clone().or(named_in_variable.clone()));
        let working: BTreeSet<PathBuf> =
            session.working_folders().into_iter().chain(start.clone()).chain(named_in_variable).collect();
        let mut settings = Self {
            launch,
            start,
            working: Vec::from_iter(working),
            repository: main_checkout(&session.root).unwrap_or_else(|| session.root.clone()),
            layers: Vec::new(),
        };
        settings.add_managed()?;
        settings.add_command_line()?;
        let user_folder = canonical(&config_folder()?);
        settings.add(
            user_folder.join("settings.json"),
            Some(Scope::User),
            vec![user_folder.clone()],
            true,
        )?;
        settings.add_projects(&user_folder)?;
        Ok(settings)
    }

    /// The folders that the session may have started in.
    pub fn starts(&self) -> Vec<PathBuf> {
        match &self.start {
            Some(start) => vec![start.clone()],
            None => self.working.clone(),
        }
    }

    fn add(
        &mut self,
        path: PathBuf,
        scope: Option<Scope>,
        anchors: Vec<PathBuf>,
        is_certain: bool,
    ) -> Result<()> {
        if let Some(content) = read_json(&path)? {
            self.layers.push(Layer { path, content, scope, anchors, is_certain });
        }
        Ok(())
    }

    fn add_managed(&mut self) -> Result<()> {
        let cached_from_server = config_folder()?.join("remote-settings.json");
        for path in managed_files().into_iter().chain([cached_from_server]) {
            self.add(path, None, self.starts(), true)?;
        }
        for Layer { path, content, .. } in &self.layers {
            ensure!(content["policyHelper"].is_null(), "{} has a program make them", path.display());
        }
        if let Some(policy) = DEVICE_POLICY.map(Path::new) {
            let has_rules = read_rules_file(policy)?.is_some_and(|text| text.contains("permissions"));
            ensure!(!has_rules, "press cannot read the device policy in {}", policy.display());
        }
        Ok(())
    }

    fn add_command_line(&mut self) -> Result<()> {
        let Some(launch) = &self.launch else { return Ok(()) };
        for given in &launch.settings {
            let SettingsFile { path, content } = self.json_of_flag(given)?;
            let anchors = match path.parent() {
                Some(folder) if !is_json(given) => vec![canonical(folder)],
                _ => self.starts(),
            };
            self.layers.push(Layer { path, content, scope: None, anchors, is_certain: true });
        }
        Ok(())
    }

    fn add_projects(&mut self, user_folder: &Path) -> Result<()> {
        let above_working = self.working.iter().flat_map(|folder| folder.ancestors());
        let mut folders: BTreeSet<PathBuf> = above_working.map(Path::to_owned).collect();
        folders.insert(self.repository.clone());
        for folder in folders {
            let claude_folder = folder.join(".claude");
            if !claude_folder.is_dir() {
                continue;
            }
            let is_start = self.start.as_ref() == Some(&folder);
            let is_repository = folder == self.repository;
            // The user's settings are not a project's, even if a session starts in the home folder.
            if canonical(&claude_folder) != user_folder {
                let shared = settings_path(Scope::Project, &folder)?;
                self.add(shared, Some(Scope::Project), vec![folder.clone()], is_start)?;
            }
            // The repository's local settings hold wherever in it a session starts.
            let mut anchors = if is_repository { self.starts() } else { Vec::new() };
            anchors.push(folder.clone());
            let local = settings_path(Scope::Local, &folder)?;
            self.add(local, Some(Scope::Local), anchors, is_start || is_repository)?;
        }
        Ok(())
    }

    /// Reads a flag's value, which is either JSON or the path of a JSON file.
    pub fn json_of_flag(&self, given: &str) -> Result<SettingsFile> {
        if is_json(given) {
            let content = parse_json(given).context("bad JSON on its command line")?;
            return Ok(SettingsFile { path: COMMAND_LINE.into(), content });
        }
        let path = self.path_of_flag(given);
        // A path such as `/dev/stdin` names another file in this process than it did in Claude Code.
        let is_per_process = ["/dev/fd", "/dev/stdin", "/proc/self"].iter().any(|it| path.starts_with(it));
        let content = if is_per_process { None } else { read_json(&path)? };
        let content =
            content.with_context(|| format!("{given}, on its command line, cannot be read again"))?;
        Ok(SettingsFile { path, content })
    }

    /// Finds a flag's relative path. If Claude Code has entered a worktree, that is relative to the folder it left.
    pub fn path_of_flag(&self, given: &str) -> PathBuf {
        let folders = self.starts().into_iter().chain(project_folder()).chain([self.repository.clone()]);
        folders.map(|folder| folder.join(given)).find(|path| path.exists()).unwrap_or_else(|| given.into())
    }
}
