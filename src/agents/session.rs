//! Whom this process is working for, and so whose rules hold.

use std::any::Any;
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context as _, Result, bail};

use super::other_hooks::{self, OtherHook};
use super::process::Process;
use super::{ALL, Agent, DEFAULT, editors};
use crate::project::{Access, Folders, Viewer};
use crate::store::{Store, canonical};
use crate::util::variables::Variables;

/// Why this process is running.
#[derive(Clone, PartialEq)]
pub enum Role {
    /// A person ran it, or an agent that press does not know.
    Terminal,
    /// The agent ran it as a command.
    Command,
    /// The agent ran it as a hook, in the session with this id.
    Hook { session: String },
    /// It answers the MCP client of this name.
    Server { client: String, roots: Vec<PathBuf> },
}

pub struct Session {
    pub agent: &'static dyn Agent,
    pub role: Role,
    pub store: Store,
    pub variables: Variables,
    /// The project's root.
    pub root: PathBuf,
    /// The working directory, with its links resolved.
    pub folder: PathBuf,
    pub cache: Cache,
}

/// What a session has read from the agents' settings, so that it reads no file twice.
#[derive(Default)]
pub struct Cache {
    other_hooks: OnceCell<Vec<OtherHook>>,
    /// At most one value of each type. Each agent has types of its own, which this file does not know.
    loaded: RefCell<Vec<Rc<dyn Any>>>,
}

impl Session {
    /// Calls `load` the first time that a `T` is asked for, and gives the same value after that.
    pub(super) fn load_once<T: 'static>(&self, load: impl FnOnce() -> Result<T>) -> Result<Rc<T>> {
        for value in self.cache.loaded.borrow().iter() {
            if let Ok(value) = Rc::clone(value).downcast() {
                return Ok(value);
            }
        }
        let value = Rc::new(load()?);
        self.cache.loaded.borrow_mut().push(value.clone());
        Ok(value)
    }

    /// Whether this process is part of a session of that agent. One agent may be running inside another.
    pub fn is_in(&self, agent: &dyn Agent) -> bool {
        let id = agent.profile().id;
        match &self.role {
            Role::Terminal => false,
            Role::Command => agent.is_parent(),
            Role::Hook { .. } => self.agent.profile().id == id,
            Role::Server { client, .. } => client.to_lowercase().contains(id) || agent.is_parent(),
        }
    }

    /// Whether the agent's settings say which folders may be read. An MCP client lists its roots instead.
    pub(super) fn needs_folders(&self) -> bool {
        !matches!(self.role, Role::Server { .. })
    }

    /// The working directory and the project's folders above it. The session may have started in any of them.
    pub(super) fn working_folders(&self) -> Vec<PathBuf> {
        let is_below_root = |folder: &&Path| folder.starts_with(&self.root) && *folder != self.root;
        let mut folders: Vec<PathBuf> =
            self.folder.ancestors().take_while(is_below_root).map(PathBuf::from).collect();
        folders.push(self.root.clone());
        folders
    }

    /// The working folders, and those around this process's own directory. A hook runs where the session
    /// started, whichever folder its payload names.
    pub(super) fn possible_starts(&self) -> BTreeSet<PathBuf> {
        let own = canonical(Path::new("."));
        let above = own.ancestors().take_while(|folder| folder.starts_with(&self.root)).map(Path::to_owned);
        above.chain(self.working_folders()).collect()
    }

    /// The process of the agent with this program, unless a person ran press.
    pub(super) fn agent_process(&self, program: &str) -> Option<Process> {
        if self.role == Role::Terminal { None } else { Process::ancestor(program) }
    }

    /// The agent's other hooks, without those that the user has called harmless.
    pub fn other_hooks(&self) -> Result<&[OtherHook]> {
        if let Some(known) = self.cache.other_hooks.get() {
            return Ok(known);
        }
        let hooks = self.other_hooks_of(self.agent)?;
        Ok(self.cache.other_hooks.get_or_init(|| hooks))
    }

    fn other_hooks_of(&self, agent: &dyn Agent) -> Result<Vec<OtherHook>> {
        let mut hooks = agent.other_hooks(self)?;
        hooks.retain(|hook| !hook.is_harmless(&self.variables));
        Ok(hooks)
    }

    /// If hooks see everything that the agent reads with its own tools, press's MCP tools must not go round them.
    fn check_tools_bypass_no_hook(&self, agent: &dyn Agent) -> Result<()> {
        let hooks = self.other_hooks_of(agent)?;
        let profile = agent.profile();
        let hook_on = |tool: &str| hooks.iter().find(|hook| hook.matches(tool) && hook.program.is_none());
        if let Some(hook) = hook_on(profile.read_tool)
            && hook_on(profile.shell_tool).is_some()
            && hook_on(profile.source_tool).is_none()
        {
            bail!(
                "nothing is shown, as {hook} may take something out of what the agent reads, and is not given this tool's \
                results. The user can add the tool to its matcher, or a part of its command to {}",
                other_hooks::VARIABLE
            );
        }
        Ok(())
    }
}

impl Viewer for Session {
    fn session(&self) -> Option<String> {
        match self.role {
            Role::Command | Role::Hook { .. } => self.agent.session_id(self),
            Role::Terminal | Role::Server { .. } => None,
        }
    }

    fn access(&self) -> Result<Access> {
        let mut access = Access::default();
        for agent in ALL {
            // Claude Code's rules always hold, so that a command that misjudges its agent reveals nothing.
            let is_default = agent.profile().id == DEFAULT.profile().id;
            if is_default || self.is_in(agent) {
                let name = agent.profile().name;
                agent
                    .restrict(self, &mut access)
                    .with_context(|| format!("nothing is shown, as {name}'s read rules are not known"))?;
            }
        }
        let client = match &self.role {
            Role::Server { client, .. } => Some(client.as_str()),
            _ => None,
        };
        editors::restrict(client, &self.folder, &mut access)?;
        if let Role::Server { roots, .. } = &self.role {
            access.add(Folders(roots.clone()));
            for agent in ALL {
                if self.is_in(agent) {
                    self.check_tools_bypass_no_hook(agent)?;
                }
            }
        }
        Ok(access)
    }

    fn other_hook(&self, tool: &str, command: Option<&str>) -> Result<Option<String>> {
        // What `press run` prints becomes the result of the agent's own shell tool.
        let reaches_shell = command.is_some() && self.role != Role::Terminal;
        let shell_tool = self.agent.profile().shell_tool;
        for hook in self.other_hooks().context("nothing is shown, as the other hooks are not known")? {
            let may_run = command.is_none_or(|line| hook.may_run_after(line));
            if may_run && (hook.matches(tool) || (reaches_shell && hook.matches(shell_tool))) {
                return Ok(Some(hook.to_string()));
            }
        }
        Ok(None)
    }
}
