//! Which project a call is about.

// The protocol has deprecated roots, but editors still name their folders that way.
#![allow(deprecated)]

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use percent_encoding::percent_decode_str;
use rmcp::model::{CallToolRequestParams, InputRequest, InputRequiredResult, ListRootsResult};
use rmcp::service::RequestContext;
use rmcp::{RoleServer, ServiceError};

use crate::agents::editors;
use crate::store::{ProjectStore, canonical};
use crate::util::text::echo;

const REPLY_TIME: Duration = Duration::from_secs(5);
const REQUEST_KEY: &str = "roots";

/// What the client says of the folders that it has open.
pub enum Roots {
    /// As the client writes them. The list is empty if it has none, or does not know the request.
    Listed(Vec<String>),
    /// The client says that it has roots, but gave no usable list.
    Unknown,
}

pub struct Choice {
    pub folder: PathBuf,
    /// All the roots that are folders on this machine.
    pub roots: Vec<PathBuf>,
    /// Lines that name the roots which were not searched, or nothing.
    pub note: String,
}

impl Roots {
    /// Asks for them at each call, because they may change. `Err` tells the client to repeat the call with them.
    pub async fn of(
        call: &CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> Result<Self, InputRequiredResult> {
        if context.client_capabilities().is_none_or(|it| it.roots.is_none()) {
            return Ok(Self::Listed(Vec::new()));
        }
        if context.protocol_version().is_none_or(|version| version.has_initialize()) {
            return Ok(match tokio::time::timeout(REPLY_TIME, context.peer.list_roots()).await {
                Ok(Ok(reply)) => Self::from_reply(reply),
                Ok(Err(ServiceError::McpError(_))) => Self::Listed(Vec::new()),
                Ok(Err(_)) | Err(_) => Self::Unknown,
            });
        }
        // In a protocol with no session, a server cannot send a request. The client attaches its reply to the call.
        let Some(responses) = &call.input_responses else {
            let request = (REQUEST_KEY.into(), InputRequest::ListRoots(Default::default()));
            return Err(InputRequiredResult::from_input_requests([request].into()));
        };
        let reply = responses.get(REQUEST_KEY).and_then(|roots| serde_json::from_value(roots.clone()).ok());
        Ok(reply.map_or(Self::Unknown, Self::from_reply))
    }

    fn from_reply(reply: ListRootsResult) -> Self {
        Self::Listed(reply.roots.into_iter().map(|root| root.uri).collect())
    }

    /// The root that is `wanted`, else the one that the server runs in, else the first.
    pub fn choose(self, wanted: Option<&str>) -> Result<Choice> {
        let own = canonical(Path::new("."));
        let written = match (self, editors::folders_in_variable()) {
            (Self::Listed(roots), _) if !roots.is_empty() => roots,
            (_, Some(folders)) => folders,
            (Self::Listed(_), None) => vec![own.to_string_lossy().into_owned()],
            (Self::Unknown, None) => bail!("the client did not list its roots, so the project is not known"),
        };
        let mut roots = Vec::new();
        let mut unusable = Vec::new();
        for root in &written {
            match folder_of(root) {
                Some(folder) => roots.push(folder),
                None => unusable.push(echo(root)),
            }
        }
        let unusable = unusable.join(", ");
        ensure!(!roots.is_empty(), "the client's root is not a folder on this machine: {unusable}");
        roots.sort_by_key(|root| !own.starts_with(root));
        let folder = match wanted {
            Some(wanted) => roots.iter().find(|root| root.ends_with(wanted)).with_context(|| {
                format!("`root` must be one of the client's folders: {}", listed(roots.iter()))
            })?,
            None => &roots[0],
        };
        let project = ProjectStore::root_of(folder, None);
        let others = listed(roots.iter().filter(|root| !root.starts_with(&project)));
        let project = project.display();
        let mut note = String::new();
        if wanted.is_none() && !unusable.is_empty() {
            note += &format!("[press: this is from {project}. Not a folder on this machine: {unusable}]\n");
        }
        if wanted.is_none() && !others.is_empty() {
            note += &format!("[press: only {project} was searched. For another, give root: {others}]\n");
        }
        Ok(Choice { folder: folder.clone(), roots, note })
    }
}

fn listed<'a>(folders: impl Iterator<Item = &'a PathBuf>) -> String {
    folders.map(|folder| folder.to_string_lossy()).collect::<Vec<_>>().join(", ")
}

/// A root is a `file:` address, or in some editors a bare path. `None` unless it is a folder here.
fn folder_of(root: &str) -> Option<PathBuf> {
    let path = match root.strip_prefix("file://") {
        Some(address) => {
            let path =
                percent_decode_str(address.strip_prefix("localhost").unwrap_or(address)).decode_utf8_lossy();
            // On Windows, `file:///C:/work` means `C:/work`.
            PathBuf::from(if cfg!(windows) { path.trim_start_matches('/') } else { &path })
        }
        None => root.into(),
    };
    if path.is_absolute() && path.is_dir() { Some(canonical(&path)) } else { None }
}
