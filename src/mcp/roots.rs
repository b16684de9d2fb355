//! Which project a call is about.

// The protocol has deprecated roots, but editors still name their folders that way.
#![allow(deprecated)]

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result};
use percent_encoding::percent_decode_str;
use rmcp::RoleServer;
use rmcp::model::{CallToolRequestParams, InputRequest, InputRequiredResult, ListRootsResult};
use rmcp::service::RequestContext;

use crate::store::{Project, canonical};

const PATIENCE: Duration = Duration::from_secs(5);
const REQUEST: &str = "roots";

/// The folders that the client has open.
pub struct Roots(Vec<PathBuf>);

pub struct Choice {
    pub folder: PathBuf,
    /// A line that names the projects which were not searched, or nothing.
    pub note: String,
}

impl Roots {
    /// Asked for at each call, as they may change. `Err` tells the client to repeat the call with them.
    pub async fn of(
        call: &CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> Result<Self, InputRequiredResult> {
        let listed: Option<ListRootsResult> =
            if context.client_capabilities().is_none_or(|it| it.roots.is_none()) {
                None
            } else if context.protocol_version().is_none_or(|version| version.has_initialize()) {
                tokio::time::timeout(PATIENCE, context.peer.list_roots()).await.ok().and_then(Result::ok)
            } else if let Some(responses) = &call.input_responses {
                responses.get(REQUEST).and_then(|roots| serde_json::from_value(roots.clone()).ok())
            } else {
                let request = (REQUEST.into(), InputRequest::ListRoots(Default::default()));
                return Err(InputRequiredResult::from_input_requests([request].into()));
            };
        let folders = listed.into_iter().flat_map(|it| it.roots).filter_map(|root| folder_of(&root.uri));
        Ok(Self(folders.filter(|folder| folder.is_dir()).map(|folder| canonical(&folder)).collect()))
    }

    /// The root that is `wanted`, else the one that the server runs in, else the first. With none, its own folder.
    pub fn choose(mut self, wanted: Option<&str>) -> Result<Choice> {
        let own = canonical(Path::new("."));
        self.0.sort_by_key(|root| !own.starts_with(root));
        if self.0.is_empty() {
            self.0.push(own);
        }
        let folder = match wanted {
            Some(wanted) => self.0.iter().find(|root| root.ends_with(wanted)).with_context(|| {
                format!("`root` must be one of the client's folders: {}", listed(self.0.iter()))
            })?,
            None => &self.0[0],
        };
        let project = Project::root_of(folder, None);
        let others = listed(self.0.iter().filter(|root| !root.starts_with(&project)));
        let note = match others.is_empty() || wanted.is_some() {
            true => String::new(),
            false => format!(
                "[press: only {} was searched. For another, give root: {others}]\n",
                project.display()
            ),
        };
        Ok(Choice { folder: folder.clone(), note })
    }
}

fn listed<'a>(folders: impl Iterator<Item = &'a PathBuf>) -> String {
    folders.map(|folder| folder.to_string_lossy()).collect::<Vec<_>>().join(", ")
}

fn folder_of(uri: &str) -> Option<PathBuf> {
    let path = percent_decode_str(uri.strip_prefix("file://")?).decode_utf8_lossy();
    // `file:///C:/work`
    Some(if cfg!(windows) { path.trim_start_matches('/') } else { &path }.into())
}
