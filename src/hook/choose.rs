//! The best view of a classified result that fits its room.

use super::Pipeline;
use super::classify::{Classified, Kind};
use super::gate::{Admitted, Cut, Room};
use super::preview::Subject;
use crate::model::Refusal;
use crate::shorten::hits::Search;
use crate::shorten::log::{Line, Log};
use crate::shorten::{View, diagnostics, diff, digest, json, listing};
use crate::util::hash::TermHash;
use crate::util::tokens::Size;

/// For the line that names the stash.
const DIGEST_FOOTER: Size = Size { bytes: 100, length: 100, tokens: 32 };
/// A diff's contents may stand for an output of which other files' lines are no more than this share.
const FILES_IN_DIFF_SHARE: usize = 10;

pub(super) fn for_digest(room: Room) -> Size {
    room.most.minus(DIGEST_FOOTER).unwrap_or_default()
}

/// The size of some rows in a view, with a marker after each run of them.
fn size_of_rows(lines: &[&str], rows: &[usize]) -> Size {
    let runs = rows.chunk_by(|a, b| a + 1 == *b).count();
    let markers = std::iter::repeat_n(Size::of_line("… 10000-10000"), runs);
    rows.iter().map(|row| Size::of_line(lines[*row])).chain(markers).fold(Size::default(), Size::plus)
}

/// What a digest must know of each line.
fn classes<'a>(result: &'a Classified<'a>, log: &Log<'a>) -> Vec<Line<'a>> {
    let class = |kind: &Kind| if kind.is_content() { Line::Content } else { Line::Foreign };
    log.classify(
        result.parts.iter().filter(|it| it.kind != Kind::Log).map(|it| (it.rows.clone(), class(&it.kind))),
    )
}

impl Pipeline {
    pub(super) fn choose(&self, result: &Classified<'_>, room: Room) -> Result<Admitted, Refusal> {
        let lines = result.lines;
        let has = |kind: Kind| result.rows(kind).next().is_some();
        let log = Log::of(lines, &result.tools);
        let classes = classes(result, &log);
        let mut views = vec![
            listing::view(lines, result.rows(Kind::Listing)),
            listing::long::view(lines, result.rows(Kind::LongListing)),
            listing::counts::view(lines, result.rows(Kind::Counts)),
            listing::folders_view(lines, result.rows(Kind::Folder)),
            listing::tree::view(lines, result.rows(Kind::Tree)),
            diagnostics::view(lines, &result.reports()),
        ];
        if has(Kind::Log) {
            views.push(log.view(&classes));
        }
        views.push(log.uncoloured(result.rows(Kind::FilteredLog)));
        if has(Kind::Json)
            && let Some(view) = json::view(lines)
        {
            views.push(view);
        }
        let mut search = Search::of(lines, result.hits.clone());
        let admit = |search: &Search<'_>| {
            let merged = View::merged(views.iter().chain([&search.view()]));
            let view = merged.ok_or_else(|| why_unchanged(result))?;
            self.admit(&if result.programs.has_query { view.beside_answer() } else { view }, room)
        };
        match admit(&search) {
            Ok(unlabelled) if search.groups.is_empty() => Ok(unlabelled),
            Ok(unlabelled) => {
                result.disk.label(&mut search, &self.outlines(), unlabelled.spare.length);
                Ok(admit(&search).unwrap_or(unlabelled))
            }
            Err(refusal) if room.cut == Cut::Nothing => Err(refusal),
            Err(_) => self.for_cut(result, &search, classes, room),
        }
    }

    /// The view of a result that cannot all be sent, which depends on what most of the result is.
    fn for_cut<'a>(
        &self,
        result: &'a Classified<'a>,
        search: &Search<'a>,
        classes: Vec<Line<'a>>,
        room: Room,
    ) -> Result<Admitted, Refusal> {
        let lines = result.lines;
        let subject = Subject::of(result);
        if subject != Subject::Diff && result.bytes(Kind::is_content) > for_digest(room).length / 2 {
            return Err(Refusal::PrintsFile);
        }
        let kept = room.preview.rows(result, subject, &classes);
        let size = for_digest(room).minus(size_of_rows(lines, &kept)).ok_or(Refusal::DropsHeldLines)?;
        let admit = |view: &View<'_>| self.admit_keeping(view, &kept, room);
        if subject == Subject::Diff {
            return admit(&self.diff(result, room.cut, size)?);
        }
        if subject == Subject::Hits {
            if let Some(Ok(view)) = search.without_long_lines().map(|view| admit(&view)) {
                return Ok(view);
            }
            let summary = search.summary(&result.disk.definitions(search, &self.outlines()), size.length);
            return admit(&summary.ok_or(Refusal::NoView)?);
        }
        let prompt = self.prompt_terms();
        if result.bytes(|kind| matches!(kind, Kind::Diagnostics(_))) * 2 > result.bytes(|_| true) {
            return admit(&diagnostics::summary::view(lines, &result.reports(), classes, &prompt, size));
        }
        if subject == Subject::Listing
            && let Some(summary) = listing::summary(lines, &prompt, size.length)
            && let Ok(view) = admit(&summary)
        {
            return Ok(view);
        }
        if room.cut != Cut::Failure && result.rows(Kind::FilteredLog).next().is_some() {
            return Err(Refusal::Filtered);
        }
        let view = digest::view(lines, &classes, &prompt, size);
        // One enormous line: the agent's preview of its start says more than a marker.
        if view.folds().next().is_some_and(|(rows, _)| rows.len() == lines.len()) {
            return Err(Refusal::NoView);
        }
        admit(&view)
    }

    fn diff<'a>(&self, result: &Classified<'a>, cut: Cut, size: Size) -> Result<View<'a>, Refusal> {
        let files = result.bytes(|kind| matches!(kind, Kind::File(_)));
        if cut == Cut::Budget || files * FILES_IN_DIFF_SHARE > result.bytes(|_| true) {
            return Err(Refusal::PrintsFile);
        }
        let mut changed = diff::changed(result.lines, result.rows(Kind::Diff));
        let outlines = self.outlines();
        for file in changed.iter_mut().take(diff::MAX_FILES_WITH_DEFINITIONS) {
            if let Some(outline) = result.disk.outline(&outlines, file.path, &file.quoted) {
                file.name_definitions(&outline);
            }
        }
        diff::view(result.lines, &changed, size).ok_or(Refusal::PrintsFile)
    }

    fn prompt_terms(&self) -> Vec<TermHash> {
        self.memory().prompts().into_iter().flat_map(|prompt| prompt.terms).collect()
    }
}

/// Why no view changes anything.
fn why_unchanged(result: &Classified<'_>) -> Refusal {
    let has = |is_it: fn(&Kind) -> bool| result.parts.iter().any(|part| is_it(&part.kind));
    if has(Kind::is_content) {
        return Refusal::PrintsFile;
    }
    if has(|kind| *kind == Kind::FilteredLog) {
        return Refusal::Filtered;
    }
    if has(|kind| matches!(kind, Kind::Unknown | Kind::Json)) {
        Refusal::NoView
    } else {
        Refusal::SavesTooLittle
    }
}
