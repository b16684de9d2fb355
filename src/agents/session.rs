//! Whom this process is working for, and so whose rules hold.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};

use super::other_hooks::{self, OtherHook};
use super::process::Process;
use super::{ALL, Agent, editors};
use crate::project::{Access, Folders, Viewer};
use crate::store::{Store, canonical};
use crate::util::variables::Variables;

#[derive(Clone, PartialEq)]
pub enum Role {
    /// A person ran it, or an agent that press does not know.
    Terminal,
    /// One of the agent's commands.
    Command,
    Hook {
        session: String,
    },
    /// It answers the MCP client of this name.
    Server {
        client: String,
        roots: Vec<PathBuf>,
    },
}

pub struct Session {
    pub agent: &'static dyn Agent,
    pub role: Role,
    pub store: Store,
    pub variables: Variables,
    /// Of the project.
    pub root: PathBuf,
    /// The working directory, with its links resolved.
    pub folder: PathBuf,
    pub other_hooks: OnceCell<Vec<OtherHook>>,
}

impl Session {
    /// Whether this process is a part of one of that agent's sessions. One agent may be running inside another.
    pub fn is_in(&self, agent: &dyn Agent) -> bool {
        let id = agent.profile().id;
        match &self.role {
            Role::Terminal => false,
            Role::Command => agent.is_parent(),
            Role::Hook { .. } => self.agent.profile().id == id,
            Role::Server { client, .. } => client.to_lowercase().contains(id) || agent.is_parent(),
        }
    }

    /// Whether its folders are the agent's to say. An MCP client lists its own.
    pub(super) fn needs_folders(&self) -> bool {
        !matches!(self.role, Role::Server { .. })
    }

    /// The working directory and the project's folders above it, which are where the session may have started.
    pub(super) fn working_folders(&self) -> Vec<PathBuf> {
        let inner = self.folder.ancestors().take_while(|it| it.starts_with(&self.root) && *it != self.root);
        inner.map(PathBuf::from).chain([self.root.clone()]).collect()
    }

    /// The same, with this process's own: a hook runs where the session started, whichever folder its payload names.
    pub(super) fn possible_starts(&self) -> BTreeSet<PathBuf> {
        let own = canonical(Path::new("."));
        let above = own.ancestors().take_while(|it| it.starts_with(&self.root)).map(Path::to_owned);
        above.chain(self.working_folders()).collect()
    }

    /// The process of the client with this program, unless a person ran press.
    pub(super) fn client(&self, program: &str) -> Option<Process> {
        if self.role == Role::Terminal { None } else { Process::ancestor(program) }
    }

    /// Those that the user has not called harmless.
    pub fn other_hooks(&self) -> Result<&[OtherHook]> {
        if let Some(known) = self.other_hooks.get() {
            return Ok(known);
        }
        let hooks = self.other_hooks_of(self.agent)?;
        Ok(self.other_hooks.get_or_init(|| hooks))
    }

    fn other_hooks_of(&self, agent: &dyn Agent) -> Result<Vec<OtherHook>> {
        let mut hooks = agent.other_hooks(self)?;
        hooks.retain(|hook| !other_hooks::is_harmless(hook, &self.variables));
        Ok(hooks)
    }

    /// Where hooks see all that the agent reads by itself, an MCP tool must not be a way round them.
    fn check_not_unhooked(&self, agent: &dyn Agent) -> Result<()> {
        let (hooks, profile) = (self.other_hooks_of(agent)?, agent.profile());
        let of_tool = |tool: &str| hooks.iter().find(|hook| hook.matches(tool) && hook.program.is_none());
        match (of_tool(profile.read_tool), of_tool(profile.shell_tool), of_tool(profile.source_tool)) {
            (Some(hook), Some(_), None) => bail!(
                "nothing is shown, as {hook} may take something out of what the agent reads, and is not given this tool's \
                results. The user can add the tool to its matcher, or a part of its command to {}",
                other_hooks::VARIABLE
            ),
            _ => Ok(()),
        }
    }
}

impl Viewer for Session {
    fn session(&self) -> Option<String> {
        match self.role {
            Role::Command | Role::Hook { .. } => self.agent.session_id(self),
            Role::Terminal | Role::Server { .. } => None,
        }
    }

    /// What is kept from Claude Code is kept from every agent, so a command that misjudges its agent reveals nothing.
    fn access(&self) -> Result<Access> {
        let mut access = Access::default();
        for (index, agent) in ALL.into_iter().enumerate() {
            if index == 0 || self.is_in(agent) {
                let name = agent.profile().name;
                agent
                    .restrict(self, &mut access)
                    .with_context(|| format!("nothing is shown, as {name}'s read rules are not known"))?;
            }
        }
        editors::restrict(self, &mut access)?;
        if let Role::Server { roots, .. } = &self.role {
            access.add(Folders(roots.clone()));
            ALL.into_iter()
                .filter(|agent| self.is_in(*agent))
                .try_for_each(|agent| self.check_not_unhooked(agent))?;
        }
        Ok(access)
    }

    fn other_hook(&self, tool: &str, command: Option<&str>) -> Result<Option<String>> {
        // What `press run` prints is the result of the agent's own shell.
        let shell =
            (command.is_some() && self.role != Role::Terminal).then_some(self.agent.profile().shell_tool);
        let matches = |hook: &&OtherHook| hook.matches(tool) || shell.is_some_and(|it| hook.matches(it));
        let hooks = self.other_hooks().context("nothing is shown, as the other hooks are not known")?;
        let may_run = |hook: &&OtherHook| command.is_none_or(|line| hook.may_run_after(line));
        Ok(hooks.iter().filter(may_run).find(matches).map(ToString::to_string))
    }
}
