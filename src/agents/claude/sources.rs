//! Every set of settings that may hold for a session, opened to be read and not changed.
//!
//! Where it is not known which folder the client started in, those of every folder that it may have been count. That
//! withholds too much sooner than too little.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use serde_json::Value;

use super::launch::{Launch, is_json};
use super::locations::{DEVICE_POLICY, config_folder, managed_files, project_folder, settings_path};
use crate::agents::place::main_checkout;
use crate::agents::settings::{parse_json, read_json, read_rules_file};
use crate::agents::{Scope, Session};
use crate::store::canonical;

pub const COMMAND_LINE: &str = "Claude Code's command line";

pub struct SettingsLayer {
    pub file: PathBuf,
    pub settings: Value,
    /// `None` for managed settings and those of the command line, which always hold.
    pub scope: Option<Scope>,
    /// Where a rule's `/path` may start.
    pub anchors: Vec<PathBuf>,
    /// Whether the client is known to read it, and does not only perhaps.
    pub is_certain: bool,
}

pub struct Sources {
    /// `None` outside a session of Claude Code.
    pub launch: Option<Launch>,
    /// The session's own folder, if it is known.
    pub start: Option<PathBuf>,
    /// Where a rule's `./path` may start.
    pub working: Vec<PathBuf>,
    pub all: Vec<SettingsLayer>,
    /// The main checkout's root, or else the project's.
    pub repository: PathBuf,
}

impl Sources {
    pub fn of(session: &Session) -> Result<Self> {
        let launch = Launch::of(session)?;
        let told = project_folder().as_deref().map(canonical);
        let start = launch.as_ref().and_then(|it| it.start.clone().or(told.clone()));
        let working: BTreeSet<_> =
            session.working_folders().into_iter().chain(start.clone()).chain(told).collect();
        let repository = main_checkout(&session.root).unwrap_or_else(|| session.root.clone());
        let mut sources =
            Self { launch, start, working: Vec::from_iter(working), all: Vec::new(), repository };
        sources.add_managed()?;
        sources.add_given()?;
        let user = canonical(&config_folder()?);
        sources.add(user.join("settings.json"), Some(Scope::User), vec![user], true)?;
        sources.add_projects()?;
        Ok(sources)
    }

    /// The folders that the session may have started in.
    pub fn starts(&self) -> Vec<PathBuf> {
        self.start.clone().map_or_else(|| self.working.clone(), |start| vec![start])
    }

    fn add(
        &mut self,
        file: PathBuf,
        scope: Option<Scope>,
        anchors: Vec<PathBuf>,
        is_certain: bool,
    ) -> Result<()> {
        if let Some(settings) = read_json(&file)? {
            self.all.push(SettingsLayer { file, settings, scope, anchors, is_certain });
        }
        Ok(())
    }

    fn add_managed(&mut self) -> Result<()> {
        let cached = config_folder()?.join("remote-settings.json");
        for file in managed_files().into_iter().chain([cached]) {
            self.add(file, None, self.starts(), true)?;
        }
        for SettingsLayer { file, settings, .. } in &self.all {
            ensure!(settings["policyHelper"].is_null(), "{} has a program make them", file.display());
        }
        if let Some(policy) = DEVICE_POLICY.map(Path::new) {
            let has_rules = read_rules_file(policy)?.is_some_and(|text| text.contains("permissions"));
            ensure!(!has_rules, "press cannot read the device policy in {}", policy.display());
        }
        Ok(())
    }

    fn add_given(&mut self) -> Result<()> {
        for given in self.launch.iter().flat_map(|launch| launch.settings.clone()).collect::<Vec<_>>() {
            let (file, settings) = self.given_json(&given)?;
            let anchors = match file.parent().filter(|_| !is_json(&given)) {
                Some(folder) => vec![canonical(folder)],
                None => self.starts(),
            };
            self.all.push(SettingsLayer { file, settings, scope: None, anchors, is_certain: true });
        }
        Ok(())
    }

    /// A flag's JSON, which may be in a file, and where it is from.
    pub fn given_json(&self, given: &str) -> Result<(PathBuf, Value)> {
        if is_json(given) {
            return Ok((COMMAND_LINE.into(), parse_json(given).context("bad JSON on its command line")?));
        }
        let file = self.given_path(given);
        // `/dev/stdin` and `/dev/fd/63` are other files here than in the client.
        let is_shared = !["/dev/fd", "/dev/stdin", "/proc/self"].iter().any(|it| file.starts_with(it));
        let settings = if is_shared { read_json(&file)? } else { None };
        Ok((file, settings.with_context(|| format!("{given}, on its command line, cannot be read again"))?))
    }

    /// A client that has gone into a worktree took its flags' paths from the folder that it left.
    pub fn given_path(&self, given: &str) -> PathBuf {
        let starts = self.starts().into_iter().chain(project_folder()).chain([self.repository.clone()]);
        starts.map(|start| start.join(given)).find(|path| path.exists()).unwrap_or_else(|| given.into())
    }

    fn add_projects(&mut self) -> Result<()> {
        let user = canonical(&config_folder()?);
        let around = self.working.iter().flat_map(|it| it.ancestors()).chain([self.repository.as_path()]);
        for folder in around.map(Path::to_owned).collect::<BTreeSet<_>>() {
            let own = folder.join(".claude");
            if !own.is_dir() {
                continue;
            }
            let is_start = self.start.as_ref() == Some(&folder);
            // The user's settings are no project's, even where a session starts in the home folder.
            if canonical(&own) != user {
                let shared = settings_path(Scope::Project, &folder)?;
                self.add(shared, Some(Scope::Project), vec![folder.clone()], is_start)?;
            }
            let is_repository = folder == self.repository;
            let mut anchors = if is_repository { self.starts() } else { Vec::new() };
            anchors.push(folder.clone());
            self.add(
                settings_path(Scope::Local, &folder)?,
                Some(Scope::Local),
                anchors,
                is_start || is_repository,
            )?;
        }
        Ok(())
    }
}
