//! `press init`, `press uninstall` and `press doctor`.
//!
//! Each agent has an [`Installer`]. Those whose hooks are in a JSON file share `hooks/`, and `files/` makes every
//! change in a way that can be undone.

mod claude;
mod codex;
pub mod doctor;
mod files;
mod gemini;
mod hooks;
pub mod init;
mod opencode;
mod other_agents;
pub mod self_test;
pub mod uninstall;

use std::path::Path;

use anyhow::Result;

use crate::agents::{Agent, Place, Scope, Session};
use crate::model::Profile;
use crate::store::Store;

/// The first is used when the user names no agent.
pub const ALL: [&dyn Installer; 4] =
    [&claude::ClaudeCode, &codex::Codex, &gemini::Gemini, &opencode::OpenCode];
const DEFAULT: &dyn Installer = ALL[0];

/// Puts press into one agent's settings, takes it out again, and reports on it.
pub trait Installer: Sync {
    fn agent(&self) -> &'static dyn Agent;
    fn install(&self, place: &Place, store: &Store, choices: &Choices, report: &mut Report) -> Result<()>;
    /// Removes press from every settings file, or only from those of one scope.
    fn uninstall(
        &self,
        place: &Place,
        store: &Store,
        scope: Option<Scope>,
        report: &mut Report,
    ) -> Result<()>;
    fn inspect(&self, place: &Place) -> Result<Inspection>;
    /// For an agent in which a rule of the user's can keep a view from reaching the model.
    fn check_views(&self, _session: &Session) -> Option<Finding> {
        None
    }

    fn profile(&self) -> &'static Profile {
        self.agent().profile()
    }
}

/// What `press init` is to set up.
#[derive(Clone, Copy)]
pub struct Options {
    pub scope: Scope,
    pub skeletons: bool,
    pub guide: bool,
    pub failures: bool,
}

/// What an [`Installer`] is to set up.
pub struct Choices {
    pub options: Options,
    /// What the hooks run: `press`, or its full path.
    pub program: String,
}

/// Sentences for the user.
#[derive(Default)]
pub struct Report {
    pub done: Vec<String>,
    pub problems: Vec<String>,
}

impl Report {
    fn note_registration(&mut self, agent: &Profile, file: &Path, is_changed: bool) {
        let file = file.display();
        self.done.push(if is_changed {
            format!("Registered press in {file}. It works from the next {} session.", agent.name)
        } else {
            format!("press is already registered in {file}.")
        });
    }

    /// A file that cannot be changed is a problem, but the other files are still tried.
    fn note_removal(&mut self, file: &Path, is_changed: Result<bool>) {
        match is_changed {
            Ok(true) => self.done.push(format!("Removed press from {}.", file.display())),
            Ok(false) => {}
            Err(error) => self.problems.push(format!("{error:#}")),
        }
    }
}

/// What a check has found. `Err` is a fault, and its message ends with the fix.
pub type Finding = Result<String>;

/// One row of `press doctor`.
pub struct Check {
    pub name: &'static str,
    pub finding: Finding,
}

/// What an agent's settings say about press.
#[derive(Default)]
pub struct Inspection {
    pub checks: Vec<Check>,
    /// What the registered hooks run.
    pub programs: Vec<String>,
    /// The fault, if a setting stops every hook.
    pub switched_off: Option<String>,
}

impl Inspection {
    fn add(&mut self, name: &'static str, finding: Finding) {
        self.checks.push(Check { name, finding });
    }

    /// Whether the hooks are registered, and only once.
    fn hooks(&self) -> Option<&Finding> {
        self.checks.iter().find(|check| check.name == "hooks").map(|check| &check.finding)
    }

    /// Keeps the files that could be opened, and adds a fault for each of the others.
    fn keep_readable<T>(&mut self, files: impl IntoIterator<Item = Result<T>>) -> Vec<T> {
        let mut readable = Vec::new();
        for file in files {
            match file {
                Ok(file) => readable.push(file),
                Err(fault) => self.add("settings", Err(fault)),
            }
        }
        readable
    }

    fn add_guide(&mut self, agent: &Profile, is_on: bool) {
        let detail = if is_on {
            "on".into()
        } else {
            format!(
                "off, so the agent is not told of the index. `press init --host {}` turns it on",
                agent.id
            )
        };
        self.add("guide", Ok(detail));
    }
}

#[cfg(test)]
mod tests {
    use crate::agents;

    #[test]
    fn every_agent_has_an_installer() {
        assert_eq!(super::ALL.map(|it| it.profile().id), agents::ALL.map(|it| it.profile().id));
    }
}
