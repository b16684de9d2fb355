//! One argument of `press source` may stand for several requests: a list of ranges, or a stack trace.

use std::path::Path;

use anyhow::Result;

use crate::lang::format::Format;
use crate::project::Unopened;
use crate::query::code::Code;
use crate::query::lookup::{AtPath, Frame, Selector, frames};
use crate::query::note::Note;
use crate::util::text::leading_number;

/// Each is a [`Selector`]. What is in doubt about them goes to `notes`.
pub fn requests(code: &Code, written: &str, notes: &mut Vec<Note>) -> Result<Vec<String>> {
    if let Some((path, list)) = written.rsplit_once(':')
        && list.contains(',')
        && list.split(',').all(is_range)
    {
        return Ok(list.split(',').map(|range| format!("{path}:{}", range.trim())).collect());
    }
    let selector = Selector::parse(written);
    let frames = if is_plain(code, &selector)? { Vec::new() } else { frames(written) };
    let mut requests = Vec::new();
    let mut outside = Vec::new();
    for frame in &frames {
        let lines = match frame.last_line {
            Some(last) => format!("{}-{last}", frame.line),
            None if frames.len() == 1 && is_range(&selector.name) && selector.path == Some(frame.path) => {
                selector.name.clone()
            }
            None => frame.line.to_string(),
        };
        match &paths_of(code, frame, notes)?[..] {
            [] => outside.push(format!("{}:{lines}", frame.path)),
            [path] => requests.push(format!("{path}:{lines}")),
            paths => notes.push(Note::AmbiguousPath { wanted: frame.path.into(), paths: paths.to_vec() }),
        }
    }
    if outside.len() == frames.len() && frames.len() <= 1 {
        // It is no frame, or the usual words for a missing file will do.
        return Ok(vec![outside.pop().filter(|_| selector.first_line().is_none()).unwrap_or(written.into())]);
    }
    if !outside.is_empty() {
        notes.push(Note::FramesOutside(outside));
    }
    Ok(requests)
}

/// Whether it is to be taken as it stands, though it has a path and a number as a frame does.
fn is_plain(code: &Code, selector: &Selector<'_>) -> Result<bool> {
    let Some(path) = selector.path else { return Ok(false) };
    let name = &selector.name;
    // A heading may start with a number.
    let goes_on_as_frame = leading_number(name).is_some_and(|(_, rest)| rest.starts_with(':'))
        || name.strip_prefix('L').and_then(leading_number).is_some();
    if !is_range(name) && (Format::of(path).is_none() || goes_on_as_frame) {
        return Ok(false);
    }
    let may_be_from_elsewhere = path.starts_with('/') || path.contains(['\\', ':', ' ']);
    Ok(!may_be_from_elsewhere || !is_missing(code, path)?)
}

/// `12`, `12-40` or `12-`
fn is_range(text: &str) -> bool {
    let (first, last) = text.trim().split_once('-').unwrap_or((text.trim(), ""));
    first.parse::<u32>().is_ok() && (last.is_empty() || last.parse::<u32>().is_ok())
}

fn is_missing(code: &Code, path: &str) -> Result<bool> {
    Ok(matches!(code.at_path(path)?, AtPath::Nothing(Unopened::Missing)))
}

fn paths_of(code: &Code, frame: &Frame<'_>, notes: &mut Vec<Note>) -> Result<Vec<String>> {
    if frame.has_package() {
        return code.paths_of_frame(frame);
    }
    if !is_missing(code, frame.path)? {
        return Ok(vec![frame.path.into()]);
    }
    // A file that is on this machine, and not in the project, is another file.
    if Path::new(frame.path).is_absolute() && Path::new(frame.path).exists() {
        return Ok(Vec::new());
    }
    let paths = code.paths_of_frame(frame)?;
    if paths.len() == 1 && !notes.iter().any(|it| matches!(it, Note::PathsFromElsewhere)) {
        notes.push(Note::PathsFromElsewhere);
    }
    Ok(paths)
}
