//! What Gemini CLI keeps from its agent, and the other hooks that may.

use anyhow::Result;

use super::policies::Policies;
use super::sources::Sources;
use super::wire::READ;
use crate::agents::Session;
use crate::agents::other_hooks::{self, OtherHook};
use crate::agents::rules::ignore_files;
use crate::agents::settings::{read_each, read_json};
use crate::project::{Access, Folders};
use crate::store::canonical;

const FURTHER_FILES: &str = "/context/fileFiltering/customIgnoreFilePaths";

pub fn restrict(session: &Session, access: &mut Access) -> Result<()> {
    let sources = Sources::of(session)?;
    access.add(ignore_files::named(".geminiignore", &session.folder)?);
    for start in &sources.starts {
        for name in sources.united(FURTHER_FILES) {
            ignore_files::read(&start.join(name), start)?.into_iter().for_each(|file| access.add(file));
        }
    }
    access.add(Policies::of(&sources)?);
    if session.needs_folders() {
        let mut folders = sources.paths("--include-directories", "/context/includeDirectories")?;
        folders.push(sources.starts[0].clone());
        access.add(Folders(folders.iter().map(|folder| canonical(folder)).collect()));
    }
    Ok(())
}

pub fn other_hooks(session: &Session) -> Result<Vec<OtherHook>> {
    let sources = Sources::of(session)?;
    let of_extensions = sources.extensions()?.into_iter().map(|folder| folder.join("hooks/hooks.json"));
    let of_extensions = read_each(of_extensions, read_json)?;
    let mut hooks = Vec::new();
    for (file, settings) in sources.files.iter().chain(&of_extensions) {
        hooks.extend(other_hooks::in_list(&settings["hooks"]["AfterTool"], file));
        // One that may refuse the read of a view would turn any shortened result into an error.
        let before = other_hooks::in_list(&settings["hooks"]["BeforeTool"], file);
        hooks.extend(
            before
                .into_iter()
                .filter(|it| it.matches(READ))
                .map(|it| OtherHook::of_every_tool(it.name, file)),
        );
    }
    Ok(hooks)
}
