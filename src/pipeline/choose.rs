//! The best view of a classified result that fits its room.

use super::Pipeline;
use super::classify::{Classified, Kind};
use super::disk::Disk;
use super::gate::{Admitted, Room};
use crate::model::Refusal;
use crate::text::Word;
use crate::tokens::Size;
use crate::view::hits::{self, Search};
use crate::view::log::{Line, Log};
use crate::view::{digest, json, listing};

/// For the line that names the stash.
const DIGEST_FOOTER: Size = Size { bytes: 90, length: 90, tokens: 32 };

fn for_digest(room: Room) -> Size {
    room.most.minus(DIGEST_FOOTER).unwrap_or_default()
}

impl Pipeline {
    pub(super) fn choose(&self, result: &Classified<'_>, room: Room) -> Result<Admitted, Refusal> {
        let lines = result.lines;
        let mut classes = vec![Line::Unknown; lines.len()];
        let view = match result.viewable() {
            None | Some(Kind::File(_) | Kind::Diff) => return Err(Refusal::PrintsFile),
            Some(Kind::Hits) => return self.hits(result, false, room),
            Some(Kind::HitsAndPaths) => return self.hits(result, true, room),
            Some(Kind::Listing) => self.listing(lines, room),
            Some(Kind::Json) => json::view(lines).map_or(Err(Refusal::NoView), |it| self.admit(&it, room)),
            Some(Kind::Log) => {
                let log = Log::of(lines, &result.tools);
                classes = log.classify(result.content());
                self.admit(&log.view(&classes), room)
            }
            Some(Kind::Unknown) => Err(Refusal::NoView),
        };
        if view.is_ok() || !room.is_cut {
            return view;
        }
        if result.content().next().is_some() {
            return Err(Refusal::PrintsFile);
        }
        let view = digest::view(lines, &classes, &self.prompt_terms(), for_digest(room));
        // One enormous line: the host's preview of its start says more than a marker.
        if view.folds().next().is_some_and(|(rows, _)| rows.len() == lines.len()) {
            return Err(Refusal::NoView);
        }
        self.admit(&view, room)
    }

    fn hits(&self, result: &Classified<'_>, has_paths: bool, room: Room) -> Result<Admitted, Refusal> {
        let disk = Disk::new(self.outlines(), &result.folders, result.lines);
        let mut search = Search::of(result.lines, hits::parse::hits(result.lines, &disk.files()));
        let admit = |search: &Search<'_>| {
            self.admit(&if has_paths { listing::within(search.view()) } else { search.view() }, room)
        };
        match admit(&search) {
            Ok(unlabelled) => {
                disk.label(&mut search, room.most.minus(unlabelled.size).unwrap_or_default().length);
                Ok(admit(&search).unwrap_or(unlabelled))
            }
            Err(_) if room.is_cut => {
                if let Some(Ok(view)) = search.without_long_lines().map(|view| self.admit(&view, room)) {
                    return Ok(view);
                }
                let summary = search.summary(&disk.definitions(&search), for_digest(room).length);
                self.admit(&summary.ok_or(Refusal::NoView)?, room)
            }
            refused => refused,
        }
    }

    fn listing(&self, lines: &[&str], room: Room) -> Result<Admitted, Refusal> {
        match self.admit(&listing::view(lines), room) {
            Err(refusal) if room.is_cut => self.admit(
                &listing::summary(lines, &self.prompt_terms(), for_digest(room).length).ok_or(refusal)?,
                room,
            ),
            view => view,
        }
    }

    fn prompt_terms(&self) -> Vec<Word> {
        self.memory().prompts().into_iter().flat_map(|prompt| prompt.terms).collect()
    }
}
