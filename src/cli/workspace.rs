//! What most commands start from: the store, the project, and its index or pipeline.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};

use crate::host::{self, Host};
use crate::index::{self, Current};
use crate::model::{Context, Limits};
use crate::pipeline::Pipeline;
use crate::pipeline::classify::rules;
use crate::query::{Code, FileChanged};
use crate::store::{Project, Store};

/// How long one call may spend on parsing files that the index lacks.
const PARSING_TIME: Duration = Duration::from_millis(1500);
/// A file may change between the update of the index and the reading of its text.
const QUERY_ATTEMPTS: usize = 4;

pub struct Workspace {
    pub host: &'static dyn Host,
    pub store: Store,
    pub project: Project,
    pub folder: PathBuf,
}

impl Workspace {
    pub fn here() -> Result<Self> {
        Self::at(std::env::current_dir().context("cannot find the working directory")?)
    }

    pub fn at(folder: PathBuf) -> Result<Self> {
        let root = Project::root_of(&folder, host::DEFAULT.project_folder());
        Ok(Self::new(Store::from_environment()?, root, folder))
    }

    pub fn new(store: Store, root: PathBuf, folder: PathBuf) -> Self {
        Self { host: host::DEFAULT, project: store.project(root), store, folder }
    }

    pub fn pipeline(&self, limits: Limits, context: Context) -> Pipeline {
        Pipeline {
            host: self.host.profile(),
            store: self.store.clone(),
            project: self.project.clone(),
            limits,
            context,
            folder: self.folder.clone(),
            deadline: Instant::now() + PARSING_TIME,
            user_rules: rules::user_folder(),
        }
    }

    /// Puts a query to the files as they are now, under the user's Read rules.
    pub fn ask<T>(&self, query: impl Fn(&Code) -> Result<T>) -> Result<T> {
        let attempt = || {
            let index = index::current(&self.store, &self.project)?;
            let mut paths = index.files.iter().chain(&index.others);
            let is_denied = self.host.read_rules(&self.project.root, &self.folder, &mut paths)?;
            query(&self.code(index, is_denied))
        };
        for _ in 1..QUERY_ATTEMPTS {
            match attempt() {
                Err(error) if error.is::<FileChanged>() => {}
                answer => return answer,
            }
        }
        attempt()
    }

    /// For commands that the agent must ask permission to run.
    pub fn whole_code(&self) -> Result<Code> {
        Ok(self.code(index::current(&self.store, &self.project)?, Box::new(|_| false)))
    }

    fn code(&self, index: Current, is_denied: Box<dyn Fn(&str) -> bool>) -> Code {
        Code::new(self.project.root.clone(), self.folder.clone(), index, is_denied)
    }
}
