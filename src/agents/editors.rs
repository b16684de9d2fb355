//! The editors that reach press only over MCP or through a terminal, as `grammars/editors.toml` describes them.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use serde::Deserialize;

use super::rules::ignore_files;
use crate::project::Access;
use crate::util::data::data_file;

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

static EDITORS: LazyLock<Editors> = LazyLock::new(|| data_file!("editors"));

impl Editor {
    /// The editor whose MCP client has this name.
    pub fn of_client(name: &str) -> Option<&'static Self> {
        let name = name.to_lowercase();
        EDITORS.editor.iter().find(|editor| editor.clients.iter().any(|part| name.contains(part)))
    }

    /// Whether the editor's agent ran this process as a command.
    fn is_parent(&self) -> bool {
        self.command_variable.as_ref().is_some_and(|name| std::env::var_os(name).is_some())
    }
}

/// The open folders, if the editor that started this server has named them in a variable.
pub fn folders_in_variable() -> Option<Vec<String>> {
    let names = EDITORS.editor.iter().filter_map(|editor| editor.folders_variable.as_ref());
    let value = names.filter_map(|name| std::env::var(name).ok()).find(|value| !value.trim().is_empty())?;
    // A folder's own name may have a comma.
    if Path::new(&value).is_dir() {
        return Some(vec![value]);
    }
    Some(value.split(',').map(|folder| folder.trim().into()).collect())
}

/// Adds the ignore files in `folder` of each editor that this process works for. `client` is its MCP client, if it has one.
pub fn restrict(client: Option<&str>, folder: &Path, access: &mut Access) -> Result<()> {
    let by_name = client.and_then(Editor::of_client);
    let by_variable = EDITORS.editor.iter().filter(|editor| editor.is_parent());
    for editor in by_name.into_iter().chain(by_variable) {
        if let Some(name) = &editor.ignore_file {
            access.add(ignore_files::named(name, folder)?);
        }
    }
    Ok(())
}
