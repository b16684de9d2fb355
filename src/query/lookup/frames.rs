//! The places that a stack trace names, and the project's files that its paths mean.

use std::sync::LazyLock;

use anyhow::Result;
use serde::Deserialize;

use crate::query::code::Code;
use crate::util::data::data_file;
use crate::util::lazy_regex::LazyRegex;
use crate::util::text::{file_name, fits_any};

const MAX_FRAMES: usize = 100;
/// A path from another machine must end like the project's in so many parts, unless it has all the parts of that.
const MIN_COMMON_PARTS: usize = 2;

static FORMS: LazyLock<Forms> = LazyLock::new(|| data_file!("frames"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Forms {
    patterns: Vec<LazyRegex>,
    library_folders: Vec<String>,
}

#[derive(PartialEq)]
pub struct Frame<'a> {
    pub path: &'a str,
    pub line: u32,
    pub last_line: Option<u32>,
    pub function: Option<&'a str>,
    /// Such a frame has only its file's name for a path.
    package: Option<&'a str>,
}

impl Frame<'_> {
    pub fn has_package(&self) -> bool {
        self.package.is_some()
    }
}

/// In the order of the text, each once.
pub fn frames(text: &str) -> Vec<Frame<'_>> {
    let mut frames = Vec::new();
    for frame in text.lines().filter_map(frame) {
        if frames.len() < MAX_FRAMES && !frames.contains(&frame) {
            frames.push(frame);
        }
    }
    frames
}

fn frame(text: &str) -> Option<Frame<'_>> {
    // Most text has no frame, and so needs no pattern compiled.
    if !text.contains('.') || !text.contains(|letter: char| letter.is_ascii_digit()) {
        return None;
    }
    let groups = FORMS
        .patterns
        .iter()
        .find_map(|it| it.groups(text, ["path", "line", "last", "function", "package"]))?;
    let [path, line, last, function, package] = groups.map(|bytes| Some(&text[bytes?]));
    Some(Frame {
        path: path?,
        line: line?.parse().ok()?,
        last_line: last.and_then(|it| it.parse().ok()),
        function,
        package,
    })
}

impl Code {
    /// The project's files that a frame may be in.
    pub(in crate::query) fn paths_of_frame(&self, frame: &Frame<'_>) -> Result<Vec<String>> {
        let Some(package) = frame.package else { return Ok(self.paths_like(frame.path)) };
        let package: Vec<&str> = package.split_terminator('.').collect();
        let mut files = self.files_matching(frame.path)?;
        files.retain(|file| file.outline.namespaces == package);
        Ok(files.iter().map(|file| file.path.clone()).collect())
    }

    /// The project's files whose paths end most like one that may have been written on another machine.
    pub(in crate::query) fn paths_like(&self, written: &str) -> Vec<String> {
        let written = written.replace('\\', "/");
        let parts: Vec<&str> = written.rsplit('/').filter(|part| !matches!(*part, "" | "." | "..")).collect();
        let in_library = parts.iter().position(|part| fits_any(&FORMS.library_folders, part));
        let mut alike = Vec::new();
        for path in self.index.all_paths(|path| Some(&file_name(path)) == parts.first()) {
            let common = path.rsplit('/').zip(&parts).take_while(|(own, other)| own == *other).count();
            let is_all_of_path = common == path.split('/').count();
            let fits = match in_library {
                Some(count) => common >= count && (is_all_of_path || common >= MIN_COMMON_PARTS),
                None => is_all_of_path || common >= MIN_COMMON_PARTS.min(parts.len()),
            };
            if fits {
                alike.push((common, is_all_of_path, path));
            }
        }
        let best = alike.iter().map(|&(common, is_all, _)| (common, is_all)).max();
        alike.retain(|&(common, is_all, _)| Some((common, is_all)) == best);
        alike.into_iter().map(|(.., path)| path.to_owned()).collect()
    }
}
