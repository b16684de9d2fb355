//! A quick look at which source files a project has, for the hook, which cannot wait for a whole listing.

use std::path::Path;

use super::{from_folders, is_source_path};
use crate::util::git;

const SAMPLE_SIZE: usize = 1_000;
/// Outside git, the folders are walked only so far.
const MAX_WALKED: usize = 20_000;

/// Paths from the root, evenly spread over the project.
pub fn source_sample(root: &Path) -> Vec<String> {
    let tracked = git::is_repository(root).then(|| git::printed_by(git::command(root, &["ls-files", "-z"])));
    let tracked = tracked.and_then(Result::ok).unwrap_or_default();
    let mut paths: Vec<String> =
        tracked.split('\0').filter(|it| is_source_path(it)).map(str::to_owned).collect();
    if paths.is_empty() {
        paths = from_folders::paths(root).take(MAX_WALKED).filter(|it| is_source_path(it)).collect();
        paths.sort_unstable();
    }
    let step = paths.len().div_ceil(SAMPLE_SIZE).max(1);
    paths.into_iter().step_by(step).collect()
}
