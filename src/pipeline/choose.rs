//! The best view of a classified result that fits its room.

use super::Pipeline;
use super::classify::{Classified, Kind};
use super::disk::Disk;
use super::gate::{Admitted, Room};
use crate::model::Refusal;
use crate::text::Word;
use crate::view::hits::{self, Search};
use crate::view::log::{Line, Log};
use crate::view::{digest, json, listing};

const DIGEST_FOOTER_BYTES: usize = 90;

fn for_digest(room: Room) -> usize {
    room.bytes.saturating_sub(DIGEST_FOOTER_BYTES)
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
                let log = Log::of(lines, &result.rules, &result.named);
                classes = log.classify();
                self.admit(&log.view(&classes), room)
            }
            Some(Kind::Unknown) => Err(Refusal::NoView),
        };
        if view.is_ok() || !room.is_cut {
            return view;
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
                disk.label(&mut search, room.bytes - unlabelled.bytes);
                Ok(admit(&search).unwrap_or(unlabelled))
            }
            Err(_) if room.is_cut => {
                let summary = search.summary(&disk.definitions(&search), for_digest(room));
                self.admit(&summary.ok_or(Refusal::NoView)?, room)
            }
            refused => refused,
        }
    }

    fn listing(&self, lines: &[&str], room: Room) -> Result<Admitted, Refusal> {
        match self.admit(&listing::view(lines), room) {
            Err(refusal) if room.is_cut => self.admit(
                &listing::summary(lines, &self.prompt_terms(), for_digest(room)).ok_or(refusal)?,
                room,
            ),
            view => view,
        }
    }

    fn prompt_terms(&self) -> Vec<Word> {
        self.memory().prompts().into_iter().flat_map(|prompt| prompt.terms).collect()
    }
}
