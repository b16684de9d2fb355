//! The files that Gemini CLI's ignore files keep from the agent.
//!
//! Only those of the folder that the client started in count, but a command is not told which that is. So those of
//! every folder that it may have been do, which withholds too much sooner than too little.

use std::path::Path;

use anyhow::{Context as _, Result};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::setup::setting;
use crate::host::settings;
use crate::query::IsDenied;
use crate::store::canonical;

const FURTHER_FILES: &str = "/context/fileFiltering/customIgnoreFilePaths";

pub fn read_rules(root: &Path, folder: &Path) -> Result<IsDenied> {
    let folder = canonical(folder);
    let sets = folder.ancestors().map(|start| {
        of_session(start).with_context(|| {
            format!("cannot read the ignore rules of {}, so nothing is shown", start.display())
        })
    });
    let (sets, root) = (sets.collect::<Result<Vec<_>>>()?, root.to_owned());
    Ok(Box::new(move |path| {
        let file = root.join(path);
        let covers = |set: &Gitignore| {
            file.strip_prefix(set.path())
                .is_ok_and(|inside| set.matched_path_or_any_parents(inside, false).is_ignore())
        };
        sets.iter().any(covers)
    }))
}

fn of_session(start: &Path) -> Result<Gitignore> {
    let further: Vec<String> =
        setting(start, FURTHER_FILES)?.map(serde_json::from_value).transpose()?.unwrap_or_default();
    let mut set = GitignoreBuilder::new(start);
    // Unlike git, the client ignores case and indentation.
    set.case_insensitive(true)?;
    for name in [".geminiignore"].into_iter().chain(further.iter().map(String::as_str)) {
        for line in settings::read(&start.join(name))?.unwrap_or_default().lines() {
            set.add_line(None, line.trim_start_matches('\u{feff}').trim())?;
        }
    }
    Ok(set.build()?)
}
