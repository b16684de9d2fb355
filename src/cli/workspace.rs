//! What most commands start from: the store, the project, and its index or gate.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use indicatif::ProgressBar;
use serde_json::{Value, json};

use super::warn;
use crate::index::graph::Symbol;
use crate::index::{self, Snapshot};
use crate::model::{Context, Limits};
use crate::pipeline::{self, Gate};
use crate::store::{Project, Store};

/// How long one call may spend on parsing files that the index lacks.
const PARSING_TIME: Duration = Duration::from_millis(1500);

pub struct Workspace {
    pub store: Store,
    pub project: Project,
    pub folder: PathBuf,
}

impl Workspace {
    pub fn here() -> Result<Self> {
        Self::at(std::env::current_dir().context("cannot find the working directory")?)
    }

    pub fn at(folder: PathBuf) -> Result<Self> {
        let root = Project::root_of(&folder, crate::host::project_folder());
        Ok(Self::new(Store::from_environment()?, root, folder))
    }

    pub fn new(store: Store, root: PathBuf, folder: PathBuf) -> Self {
        Self { project: store.project(root), store, folder }
    }

    pub fn gate(&self, limits: Limits, context: Context) -> Gate {
        Gate {
            store: self.store.clone(),
            project: self.project.clone(),
            limits,
            context,
            folder: self.folder.clone(),
            deadline: Instant::now() + PARSING_TIME,
            user_rules: pipeline::user_rules_folder(),
        }
    }

    /// Up to date, or else as it stands, with a warning.
    pub fn index(&self) -> Result<Snapshot> {
        match index::build(&self.store, &self.project, false, &ProgressBar::hidden()) {
            Ok((_, snapshot)) => Ok(snapshot),
            Err(error) => {
                let Ok(snapshot) = Snapshot::open(&self.project) else { return Err(error) };
                warn(format_args!("{error:#}. Answering from the index as it is, which may be stale"));
                Ok(snapshot)
            }
        }
    }
}

impl Symbol<'_> {
    /// `path:start-end`, ready for a ranged Read.
    pub(super) fn place(&self) -> String {
        self.definition()
            .map_or(self.path.into(), |it| format!("{}:{}-{}", self.path, it.start_line, it.end_line))
    }

    /// The fields that every command's JSON gives for a symbol.
    pub(super) fn json(&self) -> Value {
        let Some(definition) = self.definition() else {
            return json!({"path": self.path, "kind": "file", "name": self.name()});
        };
        json!({
            "path": self.path,
            "line": definition.line,
            "start_line": definition.start_line,
            "end_line": definition.end_line,
            "kind": definition.kind,
            "name": definition.name,
            "qualified_name": self.name(),
            "parent": definition.parent.map(|parent| self.outline.qualified_name(parent)),
            "local": definition.local,
            "signature": definition.signature,
            "doc": definition.doc,
        })
    }
}
