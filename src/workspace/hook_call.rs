//! One call of the hook, from an agent's payload to the reply that it is to print.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use serde_json::Value;

use super::faults::{self, Caught};
use super::{Workspace, background};
use crate::agents::{Agent, Role};
use crate::model::{Event, Limits};
use crate::store::log::Entry;
use crate::util::trace::trace;
use crate::util::variables::Variables;

pub struct HookCall {
    agent: &'static dyn Agent,
    /// The payload's working directory, once that is known. It decides which project's log gets a fault.
    folder: Option<PathBuf>,
}

impl HookCall {
    pub fn new(agent: &'static dyn Agent) -> Self {
        Self { agent, folder: None }
    }

    /// What to print, if anything. Each error and panic is logged.
    pub fn answer(&mut self, payload: &[u8]) -> Option<String> {
        let Caught { value, faults } = faults::catch(|| self.try_answer(payload));
        for fault in faults {
            self.log_fault(&fault);
        }
        value.flatten()
    }

    fn try_answer(&mut self, payload: &[u8]) -> Result<Option<String>> {
        let agent = self.agent;
        let payload: &Value = &serde_json::from_slice(payload).context("the payload is not JSON")?;
        self.folder = agent.folder(payload);
        let variables = Variables::default();
        let guide = variables.switch("PRESS_GUIDE").unwrap_or(agent.profile().guides_by_default);
        let limits = Limits { guide, ..Limits::of(&variables)? };
        if !limits.enabled {
            trace(format_args!("switched off"));
            return Ok(None);
        }

        let context = agent.context(payload);
        let workspace = Workspace::of_hook(agent, self.folder.clone(), variables)?;
        let session = workspace.session(Role::Hook { session: context.session.clone() });
        if let Err(error) = agent.prepare(payload, &session) {
            workspace.log_fault("hook", &format!("{error:#}"));
        }
        let Some(event) = agent.decode(payload, &session).context("bad payload")? else {
            trace(format_args!("press has no part in this event"));
            return Ok(None);
        };

        // The pipeline takes over this session, and with it the settings that have been read so far.
        let mut pipeline = workspace.pipeline_on(workspace.open_for(session), limits, context);
        pipeline.dropped_calls = agent.dropped_calls(payload);
        let reply = pipeline.handle(&event);
        if agent.profile().builds_at_prompt && matches!(event, Event::Prompt(_)) {
            background::start_build(&workspace.store, &workspace.project, &["--auto"])
                .context("cannot start a build")?;
        }
        let Some(reply) = reply else { return Ok(None) };
        Ok(Some(format!("{}\n", agent.encode(payload, &reply)?)))
    }

    pub fn log_fault(&self, fault: &str) {
        self.log(Entry::fault(fault));
    }

    /// Writes a row for a call that did not reach the pipeline, or did not come back from it.
    pub fn log(&self, entry: Entry) {
        if Variables::default().switch("PRESS") == Some(false) {
            return;
        }
        match self.workspace_for_log() {
            Ok(workspace) => workspace.project.log(&workspace.store, entry),
            Err(error) => {
                trace(format_args!("cannot log \"{}\": {error:#}", entry.reason.unwrap_or_default()))
            }
        }
    }

    fn workspace_for_log(&self) -> Result<Workspace> {
        // A bad value of the cap must not keep the row that reports it out of the log.
        let without_cap = Variables { overrides: [("PRESS_STORE_MAX_MB".into(), String::new())].into() };
        let workspace = Workspace::of_hook(self.agent, self.folder.clone(), without_cap)?;
        workspace.store.create()?;
        Ok(workspace)
    }
}
