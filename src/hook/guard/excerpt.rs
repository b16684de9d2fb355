//! The source that a denial carries, so that the retry needs no read.

use std::ops::RangeInclusive;

use crate::model::Profile;
use crate::syntax::model::outline::Outline;

const MAX_SOURCE_IN_REASON: usize = 10_000;
/// Shown around a touched line when its whole definition cannot be.
const NEARBY_LINES: usize = 15;

/// The definitions around the touched lines, numbered as a Read would be.
pub fn around(touched: &[usize], text: &str, outline: Option<Outline>, agent: &Profile) -> String {
    let lines = crate::util::text::lines(text);
    let bytes = |range: &RangeInclusive<usize>| {
        range.clone().map(|number| lines[number - 1].len() + 7).sum::<usize>()
    };
    let mut source = String::new();
    let mut omitted = Vec::new();
    // The first line that is not quoted yet.
    let mut next = 1;
    for &number in touched {
        if number < next {
            continue;
        }
        let definitions = outline.as_ref().and_then(|outline| {
            let inner = outline.enclosing(number as u32)?;
            Some([outline.outer(inner), inner].map(|index| outline.definition(index)))
        });
        let whole = definitions.into_iter().flatten().map(|it| it.start_line as usize..=it.end_line as usize);
        let nearby = number.saturating_sub(NEARBY_LINES)..=number + NEARBY_LINES;
        let mut choices = whole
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
            "{source}[press: it also touches hidden lines in {first}-{last}: {} them {}]",
            agent.read, agent.in_ranges
        ),
        _ => source.strip_suffix('\n').unwrap_or_default().to_owned(),
    }
}
