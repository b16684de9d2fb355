//! Stops a change that would land on lines that press hid, once.

mod marks;
pub mod record;

use std::ops::RangeInclusive;
use std::path::Path;

use crate::model::Change;
use crate::store::Store;
use crate::store::context::{Fact, Memory};
use crate::syntax::outline::Outline;
use crate::text::{Word, abbreviate, counted};
use record::Record;

const MAX_SOURCE_IN_REASON: usize = 10_000;
/// Shown around a touched line when its whole definition cannot be.
const NEARBY_LINES: usize = 15;

/// The reason to deny a change, which has then been recorded. `text` is the file as it is now.
pub fn denial(
    store: &Store,
    memory: &Memory,
    change: &Change,
    file: &Path,
    text: &str,
    outline: impl FnOnce() -> Option<Outline>,
) -> Option<String> {
    let record = Record::of(store, file)?;
    let parts = [
        change.tool.as_str(),
        &file.to_string_lossy(),
        change.old.as_deref().unwrap_or_default(),
        &change.new,
    ]
    .map(Word::of);
    let fingerprint = parts.into_iter().reduce(Word::with)?;
    let unseen = record.unseen(memory, file, text);
    let pass = || {
        let _ =
            change.old.as_ref().map(|old| record::note_edit(memory, file, text, (old, &change.new), &unseen));
        None
    };
    if memory.facts().has(Fact::Denied(fingerprint)) {
        return pass();
    }
    let reason = match (record.marker_in(&change.new, text), &change.old) {
        (Some(marker), _) => format!(
            "press: \"{}\" is a marker from this file's skeleton, not source. It stands for hidden lines: Read the file again to get them.",
            abbreviate(marker, 80)
        ),
        (None, None) if unseen.is_empty() => return None,
        (None, None) => format!(
            "press: this Write would overwrite {} that a skeleton hid and you have not seen (the first is line {}). Read the file again first, with offset/limit if it takes several pages.",
            counted(unseen.len(), "line"),
            unseen[0]
        ),
        (None, Some(old)) => {
            let touched = touched(text, old, &unseen);
            if touched.is_empty() {
                return pass();
            }
            let source = source(text, outline(), &touched);
            format!(
                "press: this Edit touches lines that a skeleton hid. Here is their source; check the Edit against it and send it again.\n{source}"
            )
        }
    };
    memory.note([Fact::Denied(fingerprint)]).ok()?;
    Some(if change.old.is_some() && reason.contains('\n') {
        reason
    } else {
        format!("{reason} The same call sent again will pass.")
    })
}

/// The unseen lines that any match overlaps. The host refuses a second match unless all are replaced.
fn touched(text: &str, old: &str, unseen: &[usize]) -> Vec<usize> {
    // The host matches straight quotes to curly ones.
    let straight = |text: &str| text.replace(['‘', '’'], "'").replace(['“', '”'], "\"");
    let old = old.replace("\r\n", "\n");
    let (text, old) =
        if text.contains(&old) { (text.to_owned(), old) } else { (straight(text), straight(&old)) };
    let (mut touched, mut number, mut counted_to) = (Vec::new(), 1, 0);
    // A line end at either edge takes nothing from the line beyond it.
    let (lead, span) =
        (old.len() - old.trim_start_matches('\n').len(), old.trim_matches('\n').matches('\n').count());
    for (at, _) in text.match_indices(&old).filter(|_| !old.is_empty()) {
        number += text[counted_to..at + lead].matches('\n').count();
        counted_to = at + lead;
        let first = unseen.partition_point(|line| *line < number);
        touched.extend(unseen[first..].iter().take_while(|line| **line <= number + span));
    }
    touched.dedup();
    touched
}

/// The definitions around the touched lines, numbered as a Read would be.
fn source(text: &str, outline: Option<Outline>, touched: &[usize]) -> String {
    let lines = crate::text::lines(text);
    let bytes = |range: &RangeInclusive<usize>| {
        range.clone().map(|number| lines[number - 1].len() + 7).sum::<usize>()
    };
    let (mut source, mut next, mut omitted) = (String::new(), 1, Vec::new());
    for &number in touched {
        if number < next {
            continue;
        }
        let definition = outline
            .as_ref()
            .and_then(|outline| Some(outline.definition(outline.outer(outline.enclosing(number as u32)?))));
        let whole = definition.map(|it| it.start_line as usize..=it.end_line as usize);
        let nearby = number.saturating_sub(NEARBY_LINES)..=number + NEARBY_LINES;
        let mut choices = whole
            .into_iter()
            .chain([nearby, number..=number])
            .map(|it| next.max(*it.start())..=lines.len().min(*it.end()));
        let Some(range) =
            choices.find(|range| omitted.is_empty() && source.len() + bytes(range) <= MAX_SOURCE_IN_REASON)
        else {
            omitted.push(number);
            continue;
        };
        next = range.end() + 1;
        source.extend(range.map(|number| format!("{number}\t{}\n", lines[number - 1])));
    }
    match (omitted.first(), omitted.last()) {
        (Some(first), Some(last)) => format!(
            "{source}[press: it also touches hidden lines in {first}-{last}: Read them with offset/limit]"
        ),
        _ => source.strip_suffix('\n').unwrap_or_default().to_owned(),
    }
}
