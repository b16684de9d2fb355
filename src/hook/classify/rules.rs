//! Which log rules hold for a command's output.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::model::MAX_TEXT_BYTES;
use crate::shell::Program;
use crate::shorten::log;
use crate::shorten::log::rules::{BUILT_IN, BuiltIn, Rule};
use crate::store;
use crate::util::text;

pub fn user_folder() -> Option<PathBuf> {
    use etcetera::BaseStrategy;
    Some(etcetera::choose_base_strategy().ok()?.config_dir().join("press").join("logs"))
}

/// Each rule file in a folder.
pub fn in_folder(folder: &Path) -> Vec<(PathBuf, Result<Rule>)> {
    let files =
        store::entries(folder).into_iter().filter(|path| path.extension().is_some_and(|end| end == "toml"));
    let checked = |source: io::Result<String>| Rule::checked(&source?);
    files.map(|path| (path.clone(), checked(text::read(&path, MAX_TEXT_BYTES)))).collect()
}

/// By command, and behind a wrapper also by a banner in the output.
pub(super) fn select(user_folder: Option<&Path>, programs: &[&Program], lines: &[&str]) -> Vec<Rule> {
    let by_banner = programs.iter().any(|program| program.is_wrapper());
    let is_run = |command: &&str| programs.iter().any(|program| program.is(command));
    let built_in =
        BUILT_IN.iter().filter(|rule| by_banner || rule.commands.iter().any(is_run)).map(BuiltIn::parse);
    // `press doctor` reports the files that are skipped here.
    let own = user_folder.into_iter().flat_map(in_folder).filter_map(|(_, rule)| rule.ok());
    let plain: Vec<_> = lines.iter().filter(|_| by_banner).map(|line| log::as_matched(line)).collect();
    let holds = |rule: &Rule| {
        programs.iter().any(|program| program.is_any(&rule.commands))
            || rule.banner.iter().any(|banner| plain.iter().any(|line| banner.matches(line)))
    };
    let mut rules: Vec<Rule> = own.chain(built_in).filter(holds).collect();
    for noise in rules.iter_mut().flat_map(|rule| &mut rule.noise).filter(|it| !it.unless_flags.is_empty()) {
        noise.is_off = programs.iter().any(|program| program.has_flag(&noise.unless_flags));
    }
    rules
}
