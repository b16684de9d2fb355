//! The hooks besides press's that may change a result: from settings and extensions.

use anyhow::Result;

use super::READ_TOOL;
use super::settings::Settings;
use crate::agents::Session;
use crate::agents::other_hooks::{self, OtherHook};
use crate::agents::settings::{SettingsFile, read_each, read_json};

pub fn find(session: &Session) -> Result<Vec<OtherHook>> {
    let settings = Settings::of(session)?;
    let paths = settings.extensions.iter().map(|folder| folder.join("hooks/hooks.json"));
    let of_extensions = read_each(paths, read_json)?;
    let mut hooks = Vec::new();
    for SettingsFile { path, content } in settings.files.iter().chain(&of_extensions) {
        hooks.extend(other_hooks::in_list(&content["hooks"]["AfterTool"], path));
        // A hook that refuses the read of a view would turn any shortened result into an error.
        for hook in other_hooks::in_list(&content["hooks"]["BeforeTool"], path) {
            if hook.matches(READ_TOOL) {
                hooks.push(OtherHook::of_every_tool(hook.name, path));
            }
        }
    }
    Ok(hooks)
}
