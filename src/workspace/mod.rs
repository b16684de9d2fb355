//! What most commands start from: the store, the project, and its index or pipeline.

pub mod faults;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use jiff::{SignedDuration, Timestamp};

use crate::agents::{self, Agent, Place, Role, Session};
use crate::hook::Pipeline;
use crate::hook::classify::rules;
use crate::model::{Call, Context, Event, Limits};
use crate::project::{Owner, Project, Viewer};
use crate::query::{self, Audience, Code};
use crate::store::log::Entry;
use crate::store::{ProjectStore, Store, canonical};
use crate::util::variables::Variables;

/// How long one call may spend on parsing files that the index lacks.
const PARSING_TIME: Duration = Duration::from_millis(1500);
/// A folder with a call in this time is taken to have a session of its own.
const RECENT: SignedDuration = SignedDuration::from_hours(4);

pub struct Workspace {
    pub agent: &'static dyn Agent,
    pub store: Store,
    pub project: ProjectStore,
    pub folder: PathBuf,
    pub variables: Variables,
    /// `None` where no rule applies.
    pub role: Option<Role>,
}

fn working_folder() -> Result<PathBuf> {
    std::env::current_dir().context("cannot find the working directory")
}

/// For a session that starts in the working directory, or the one that this process is part of.
pub fn place() -> Result<Place> {
    let (folder, started_in) = (working_folder()?, agents::DEFAULT.project_folder());
    let root = ProjectStore::root_of(&folder, started_in.clone());
    let start = started_in.map(|it| canonical(&it)).filter(|it| it.starts_with(&root));
    Ok(Place { start: start.unwrap_or_else(|| canonical(&folder)), root })
}

/// Those of a session in this place, and where it has none, those of one at the project's root.
pub fn variables_near(agent: &dyn Agent, place: &Place) -> Result<Variables> {
    let mut variables = agent.variables(place)?;
    if place.start != place.root {
        let at_root = agent.variables(&Place { start: place.root.clone(), root: place.root.clone() })?;
        variables.overrides = at_root.overrides.into_iter().chain(variables.overrides).collect();
    }
    Ok(variables)
}

impl Workspace {
    /// In a terminal, the agent's settings give the variables that the shell does not, so that the store is the hook's.
    pub fn here() -> Result<Self> {
        Self::in_place(place()?, working_folder()?)
    }

    /// As [`Self::here`], for another folder.
    pub fn at(folder: &Path) -> Result<Self> {
        Self::in_place(
            Place { start: canonical(folder), root: ProjectStore::root_of(folder, None) },
            folder.into(),
        )
    }

    fn in_place(place: Place, folder: PathBuf) -> Result<Self> {
        let (agent, mut variables) = match agents::parent() {
            Some(agent) => (agent, Variables::default()),
            None => (agents::DEFAULT, variables_near(agents::DEFAULT, &place)?),
        };
        variables.overrides.retain(|name, _| std::env::var_os(name).is_none());
        Self::with(agent, variables, place.root, folder)
    }

    /// As the hook of a session in this place has it: there, the settings win over the shell.
    pub fn of_session(agent: &'static dyn Agent, place: &Place) -> Result<Self> {
        Self::with(agent, agent.variables(place)?, place.root.clone(), working_folder()?)
    }

    /// The agent has applied its settings already.
    pub fn for_hook(
        agent: &'static dyn Agent,
        folder: Option<PathBuf>,
        variables: Variables,
    ) -> Result<Self> {
        let folder = folder.map_or_else(working_folder, Ok)?;
        Self::with(agent, variables, ProjectStore::root_of(&folder, agent.project_folder()), folder)
    }

    /// For commands that read the log. Outside git the hook logs under the folder that the session started in, which
    /// a command is not told. So this is the nearest folder with a recent row, or else the one with the latest.
    pub fn logged() -> Result<Self> {
        let here = Self::here()?;
        if here.project.root.join(".git").exists() || here.agent.project_folder().is_some() {
            return Ok(here);
        }
        let projects = here.project.root.ancestors().map(|folder| here.store.project(folder.into()));
        let recent = Timestamp::now() - RECENT;
        let dated = projects.filter_map(|it| Some((it.entries().next()?.time.min(recent), it)));
        let latest = dated.min_by_key(|(time, _)| std::cmp::Reverse(*time));
        Ok(Self { project: latest.map_or(here.project.clone(), |(_, project)| project), ..here })
    }

    fn with(agent: &'static dyn Agent, variables: Variables, root: PathBuf, folder: PathBuf) -> Result<Self> {
        let store = Store::of(&variables)?;
        let role = if agents::parent().is_some() { Role::Command } else { Role::Terminal };
        Ok(Self { agent, variables, role: Some(role), ..Self::new(store, root, folder) })
    }

    pub fn new(store: Store, root: PathBuf, folder: PathBuf) -> Self {
        Self {
            agent: agents::DEFAULT,
            project: store.project(root),
            store,
            folder,
            variables: Variables::default(),
            role: None,
        }
    }

    pub fn limits(&self) -> Result<Limits> {
        Limits::of(&self.variables)
    }

    pub fn pipeline(&self, limits: Limits, context: Context) -> Pipeline {
        Pipeline {
            agent: self.agent.profile(),
            store: self.store.clone(),
            project: self.open(),
            limits,
            context,
            deadline: Instant::now() + PARSING_TIME,
            user_rules: rules::user_folder(),
            dropped_calls: Box::new(|| Ok(Default::default())),
        }
    }

    /// What to print in place of a command's output. Whatever goes wrong is logged, and gives `None`.
    pub fn view(&self, call: Call, limits: Limits, context: Context) -> Option<String> {
        let (tool, pipeline) = (call.tool.clone(), self.pipeline(limits, context));
        let reply = self.surviving(&tool, || Ok(pipeline.handle(&Event::Result(call))));
        Some(format!("{}\n", reply??.text()))
    }

    /// The work's result if it has one. Each error and panic becomes a row of this tool's in the log.
    pub fn surviving<T>(&self, tool: &str, work: impl FnOnce() -> Result<T>) -> Option<T> {
        let caught = faults::catch(work);
        for fault in &caught.faults {
            self.log_fault(tool, fault);
        }
        caught.value
    }

    pub fn log_fault(&self, tool: &str, fault: &str) {
        self.project.log(&self.store, Entry { tool: tool.into(), ..Entry::fault(fault) });
    }

    /// Puts a query to the files as they are now, under the user's Read rules.
    pub fn ask<T>(&self, query: impl Fn(&Code) -> Result<T>) -> Result<T> {
        query::ask(&self.open(), Audience::COMMANDS, query)
    }

    pub fn session(&self, role: Role) -> Session {
        Session {
            agent: self.agent,
            role,
            store: self.store.clone(),
            variables: self.variables.clone(),
            root: self.project.root.clone(),
            folder: canonical(&self.folder),
            other_hooks: Default::default(),
        }
    }

    /// The project as whoever ran this process may see it.
    pub fn open(&self) -> Project {
        let viewer: Box<dyn Viewer> = match self.role.clone() {
            Some(role) => Box::new(self.session(role)),
            None => Box::new(Owner),
        };
        Project::new(self.store.clone(), self.project.clone(), self.folder.clone(), viewer)
    }

    /// For commands that no agent is allowed to run unasked. In a terminal, they ignore the rules.
    pub fn of_owner(self) -> Self {
        Self { role: self.role.filter(|role| *role != Role::Terminal), ..self }
    }
}
