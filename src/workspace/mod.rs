//! What most commands start from: the agent, the store and the project, joined into a query or the hook's pipeline.

pub mod background;
pub mod failed_command;
pub mod faults;
pub mod hook_call;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use jiff::{SignedDuration, Timestamp};

use crate::agents::{self, Agent, Place, Role, Session};
use crate::hook::Pipeline;
use crate::hook::classify::rules;
use crate::index::{Check, Need};
use crate::model::{Call, Context, Event, Limits};
use crate::project::{Owner, Project, Viewer};
use crate::query::{self, Code};
use crate::store::log::Entry;
use crate::store::{ProjectStore, Store, canonical};
use crate::util::variables::Variables;

/// How long one call may spend on parsing files that the index lacks.
const PARSING_TIME: Duration = Duration::from_millis(1500);
/// How long a query waits for a build, by default.
const BUILD_WAIT: Duration = Duration::from_secs(15);
/// A folder with a call in this time is taken to have a session of its own.
const RECENT: SignedDuration = SignedDuration::from_hours(4);

pub struct Workspace {
    pub agent: &'static dyn Agent,
    pub store: Store,
    pub project: ProjectStore,
    /// The working directory.
    pub folder: PathBuf,
    pub variables: Variables,
    /// `None` if no read rule applies.
    pub role: Option<Role>,
}

fn working_folder() -> Result<PathBuf> {
    std::env::current_dir().context("cannot find the working directory")
}

/// The place of the session that this process is part of, or else of one that starts in the working directory.
pub fn place() -> Result<Place> {
    let folder = working_folder()?;
    let started_in = agents::DEFAULT.project_folder();
    let root = ProjectStore::root_of(&folder, started_in.clone());
    let start = match started_in.as_deref().map(canonical) {
        Some(start) if start.starts_with(&root) => start,
        _ => canonical(&folder),
    };
    Ok(Place { start, root })
}

/// The variables of a session in this place. Those of a session at the project's root fill in any that it lacks.
pub fn variables_near(agent: &dyn Agent, place: &Place) -> Result<Variables> {
    let own = agent.variables(place)?;
    if place.start == place.root {
        return Ok(own);
    }
    let mut variables = agent.variables(&Place { start: place.root.clone(), root: place.root.clone() })?;
    variables.overrides.extend(own.overrides);
    Ok(variables)
}

impl Workspace {
    /// A workspace in which no read rule applies.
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

    /// For a command in the working directory.
    pub fn here() -> Result<Self> {
        Self::of_command(place()?, working_folder()?)
    }

    /// For a command that names another folder.
    pub fn at(folder: &Path) -> Result<Self> {
        let place = Place { start: canonical(folder), root: ProjectStore::root_of(folder, None) };
        Self::of_command(place, folder.into())
    }

    fn of_command(place: Place, folder: PathBuf) -> Result<Self> {
        if let Some(agent) = agents::parent() {
            return Self::with(agent, Variables::default(), place.root, folder);
        }
        // In a terminal, the agent's settings give the variables that the shell lacks, so that the store is the hook's.
        let mut variables = variables_near(agents::DEFAULT, &place)?;
        variables.overrides.retain(|name, _| std::env::var_os(name).is_none());
        Self::with(agents::DEFAULT, variables, place.root, folder)
    }

    /// The workspace that the hook of a session in this place would have. There, the settings win over the shell.
    pub fn of_session(agent: &'static dyn Agent, place: &Place) -> Result<Self> {
        Self::with(agent, agent.variables(place)?, place.root.clone(), working_folder()?)
    }

    /// For the hook itself, whose environment has the agent's settings already.
    fn of_hook(agent: &'static dyn Agent, folder: Option<PathBuf>, variables: Variables) -> Result<Self> {
        let folder = match folder {
            Some(folder) => folder,
            None => working_folder()?,
        };
        Self::with(agent, variables, ProjectStore::root_of(&folder, agent.project_folder()), folder)
    }

    /// For a command that reads the log.
    ///
    /// Outside git, the hook logs under the folder that the session started in, and a command is not told which that
    /// is. So this takes the nearest folder with a recent row, or else the folder with the latest row.
    pub fn logged() -> Result<Self> {
        let mut workspace = Self::here()?;
        let root = workspace.project.root.clone();
        if root.join(".git").exists() || workspace.agent.project_folder().is_some() {
            return Ok(workspace);
        }
        let recent = Timestamp::now() - RECENT;
        let mut best_time = None;
        for folder in root.ancestors() {
            let project = workspace.store.project(folder.into());
            let Some(latest) = project.entries().next() else { continue };
            // All recent rows count as equally new, so that the nearest folder wins among them.
            let time = latest.time.min(recent);
            if best_time.is_none_or(|best| time > best) {
                best_time = Some(time);
                workspace.project = project;
            }
        }
        Ok(workspace)
    }

    fn with(agent: &'static dyn Agent, variables: Variables, root: PathBuf, folder: PathBuf) -> Result<Self> {
        let store = Store::of(&variables)?;
        let role = if agents::parent().is_some() { Role::Command } else { Role::Terminal };
        Ok(Self { agent, variables, role: Some(role), ..Self::new(store, root, folder) })
    }

    /// For commands that no agent may run without asking. In a terminal, they ignore the read rules.
    pub fn of_owner(self) -> Self {
        Self { role: self.role.filter(|role| *role != Role::Terminal), ..self }
    }

    pub fn limits(&self) -> Result<Limits> {
        Limits::of(&self.variables)
    }

    pub fn session(&self, role: Role) -> Session {
        Session {
            agent: self.agent,
            role,
            store: self.store.clone(),
            variables: self.variables.clone(),
            root: self.project.root.clone(),
            folder: canonical(&self.folder),
            cache: Default::default(),
        }
    }

    /// The project as whoever ran this process may see it.
    pub fn open(&self) -> Project {
        match self.role.clone() {
            Some(role) => self.open_for(self.session(role)),
            None => self.open_for(Owner),
        }
    }

    fn open_for(&self, viewer: impl Viewer + 'static) -> Project {
        Project::new(self.store.clone(), self.project.clone(), self.folder.clone(), Box::new(viewer))
    }

    /// Puts a query to the files as they are now, under the user's Read rules. With a `subject`, it is answered from
    /// the files that have those words if a build would take too long.
    pub fn ask<T>(&self, subject: Option<&str>, query: impl Fn(&Code) -> Result<T>) -> Result<T> {
        let wait = self.variables.number("PRESS_WAIT_SECONDS")?.map_or(BUILD_WAIT, Duration::from_secs);
        let start_build = || background::start_build(&self.store, &self.project, &[]);
        let need = Need { subject, wait: Some(wait), check: Check::AsRead, start_build: &start_build };
        query::ask(&self.open(), need, query)
    }

    /// The code for a command that prints as it goes, and so cannot start again. It waits for any build.
    pub fn whole_code(&self) -> Result<Code> {
        let start_build = || background::start_build(&self.store, &self.project, &[]);
        Code::of(
            &self.open(),
            Need { subject: None, wait: None, check: Check::Whole, start_build: &start_build },
        )
    }

    pub fn pipeline(&self, limits: Limits, context: Context) -> Pipeline {
        self.pipeline_on(self.open(), limits, context)
    }

    fn pipeline_on(&self, project: Project, limits: Limits, context: Context) -> Pipeline {
        Pipeline {
            agent: self.agent.profile(),
            store: self.store.clone(),
            project,
            limits,
            context,
            deadline: Instant::now() + PARSING_TIME,
            user_rules: rules::user_folder(),
            dropped_calls: Box::new(|| Ok(Default::default())),
        }
    }

    /// What to print in place of a command's output, if anything. Whatever goes wrong is logged, and gives `None`.
    pub fn view(&self, call: Call, limits: Limits, context: Context) -> Option<String> {
        let tool = call.tool.clone();
        let pipeline = self.pipeline(limits, context);
        let reply = self.logging_faults(&tool, || Ok(pipeline.handle(&Event::Result(call)))).flatten()?;
        Some(format!("{}\n", reply.text()))
    }

    /// The work's result, if it has one. Each error and panic becomes a row in the log, under this tool's name.
    fn logging_faults<T>(&self, tool: &str, work: impl FnOnce() -> Result<T>) -> Option<T> {
        let caught = faults::catch(work);
        for fault in &caught.faults {
            self.log_fault(tool, fault);
        }
        caught.value
    }

    fn log_fault(&self, tool: &str, fault: &str) {
        self.project.log(&self.store, Entry { tool: tool.into(), ..Entry::fault(fault) });
    }
}
