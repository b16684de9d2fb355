//! The editors that reach press only over MCP or through a terminal, as `grammars/editors.toml` describes them.

use std::sync::LazyLock;

use anyhow::Result;
use serde::Deserialize;

use super::rules::ignore_files;
use super::{Role, Session};
use crate::project::Access;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Editors {
    editor: Vec<Editor>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Editor {
    clients: Vec<String>,
    ignore_file: Option<String>,
    command_variable: Option<String>,
    folders_variable: Option<String>,
    pub max_result_bytes: Option<usize>,
}

static EDITORS: LazyLock<Editors> =
    LazyLock::new(|| toml::from_str(include_str!("../../grammars/editors.toml")).expect("built-in editors"));

impl Editor {
    /// The one whose MCP client has this name.
    pub fn of_client(name: &str) -> Option<&'static Self> {
        let name = name.to_lowercase();
        EDITORS.editor.iter().find(|editor| editor.clients.iter().any(|part| name.contains(part)))
    }
}

/// The open folders, if the editor that started this server has named them in a variable.
pub fn folders_in_variable() -> Option<Vec<String>> {
    let mut values = EDITORS.editor.iter().filter_map(|it| std::env::var(it.folders_variable.as_ref()?).ok());
    let value = values.find(|value| !value.trim().is_empty())?;
    // A folder's own name may have a comma.
    let is_one = std::path::Path::new(&value).is_dir();
    Some(if is_one { vec![value] } else { value.split(',').map(|it| it.trim().into()).collect() })
}

pub fn restrict(session: &Session, access: &mut Access) -> Result<()> {
    let is_set = |name: &Option<String>| name.as_ref().is_some_and(|it| std::env::var_os(it).is_some());
    let by_name = match &session.role {
        Role::Server { client, .. } => Editor::of_client(client),
        _ => None,
    };
    let by_variable = EDITORS.editor.iter().filter(|it| is_set(&it.command_variable));
    for name in by_name.into_iter().chain(by_variable).filter_map(|it| it.ignore_file.as_ref()) {
        access.add(ignore_files::named(name, &session.folder)?);
    }
    Ok(())
}
