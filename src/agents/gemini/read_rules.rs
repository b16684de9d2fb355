//! The files that Gemini CLI may not read without asking: by ignore files, by policies, and by its folders.

use anyhow::Result;

use super::policies::Policies;
use super::settings::Settings;
use crate::agents::Session;
use crate::agents::rules::git_ignored::GitIgnored;
use crate::agents::rules::ignore_files;
use crate::project::{Access, Folders};
use crate::store::canonical;

const CUSTOM_IGNORE_FILES: &str = "/context/fileFiltering/customIgnoreFilePaths";
const RESPECTS_GITIGNORE: &str = "/context/fileFiltering/respectGitIgnore";

pub fn restrict(session: &Session, access: &mut Access) -> Result<()> {
    let settings = Settings::of(session)?;
    access.add(ignore_files::named(".geminiignore", &session.folder)?);
    if settings.value(&settings.starts[0], RESPECTS_GITIGNORE)? != Some(false.into()) {
        access.add(GitIgnored::in_project(&session.root));
    }
    for start in &settings.starts {
        for name in settings.united(CUSTOM_IGNORE_FILES) {
            if let Some(rules) = ignore_files::read(&start.join(name), start)? {
                access.add(rules);
            }
        }
    }
    access.add(Policies::of(session)?);
    if session.needs_folders() {
        let mut folders = settings.paths("--include-directories", "/context/includeDirectories")?;
        folders.push(settings.starts[0].clone());
        access.add(Folders(folders.iter().map(|folder| canonical(folder)).collect()));
    }
    Ok(())
}
