//! What becomes of a command's output, a search, a list of paths or another tool's result.

use std::path::PathBuf;

use super::sources::Disk;
use super::{Gate, Replacement, SAMPLE_ID, user_rules, worthwhile};
use crate::model::{Call, Refusal, Source};
use crate::shell::{self, Program, Role};
use crate::store::log::{Entry, Outcome};
use crate::store::redact::Redacted;
use crate::text::{self, Word};
use crate::tokens::estimate;
use crate::view::hits::Search;
use crate::view::log::{Line, Log};
use crate::view::{Kind, Verified, View, digest, json, listing};

/// Room for the line that names the stash.
const FOOTER_BYTES: usize = 50;
const DIGEST_FOOTER_BYTES: usize = 90;
/// The estimate must show this saving, so that its error cannot hide a loss.
const MIN_SAVED_TOKEN_PERCENT: usize = 5;

/// The sizes that a replacement must keep to.
#[derive(Clone, Copy)]
struct Room {
    bytes: usize,
    tokens: usize,
    /// Something will be cut whatever press does, so a digest may stand in for a view.
    is_cut: bool,
}

impl Room {
    fn admit(self, view: &View<'_>) -> Result<Verified, Refusal> {
        let verified = view.verified()?;
        let text = verified.text(SAMPLE_ID);
        let fits =
            text.len() <= self.bytes && (verified.kind == Kind::Digest || estimate(&text) <= self.tokens);
        if fits { Ok(verified) } else { Err(Refusal::SavesTooLittle) }
    }

    fn for_digest(self) -> usize {
        self.bytes.saturating_sub(DIGEST_FOOTER_BYTES)
    }
}

impl Gate {
    pub(super) fn output(
        &self,
        call: &Call,
        text: &Redacted<'_>,
        entry: &mut Entry,
    ) -> Result<Replacement, Refusal> {
        self.note_search(&call.source);
        match &call.source {
            Source::Command(line) => self.record_command(line, text, entry)?,
            Source::Search { pattern } => entry.pattern = Some(pattern.clone()),
            Source::Paths { pattern } => entry.pattern = pattern.clone(),
            Source::File { .. } | Source::Other => {}
        }
        match () {
            () if text.len() < self.limits.min_bytes => Err(call.fixed.unwrap_or(Refusal::Small)),
            () if text.is_changed() => Err(call.fixed.unwrap_or(Refusal::Credentials)),
            () => call.fixed.map_or(Ok(()), Err),
        }?;
        let room = Room {
            bytes: call
                .preview
                .as_ref()
                .map_or(worthwhile(text.len()), |preview| preview.chars().count())
                .min(self.limits.budget_bytes),
            tokens: entry.tokens_before * (100 - MIN_SAVED_TOKEN_PERCENT) / 100,
            is_cut: call.preview.is_some() || text.len() > self.limits.budget_bytes,
        };
        let lines = text::lines(text);
        let view = match &call.source {
            Source::Command(line) => {
                self.command(&shell::programs(line).ok_or(Refusal::CommandUnparsed)?, &lines, room)
            }
            Source::Search { .. } => self.hits(&lines, vec![PathBuf::new()], false, room),
            Source::Paths { .. } => self.listing(&lines, room),
            Source::File { .. } | Source::Other => self.or_digest(Err(Refusal::NoView), &lines, None, room),
        }?;
        self.seal(&view, text, room.bytes, entry)
    }

    /// Every output is stashed for `press last`, except one that is only a recall.
    fn record_command(&self, line: &str, text: &Redacted<'_>, entry: &mut Entry) -> Result<(), Refusal> {
        entry.command = Some(line.into());
        let programs = line.contains("press").then(|| shell::programs(line)).flatten().unwrap_or_default();
        let recalls = programs.iter().any(|it| it.role == Role::Recall);
        let only_recalls = recalls && programs.iter().all(|it| matches!(it.role, Role::Recall | Role::Quiet));
        if !only_recalls && !text.is_empty() {
            entry.id = self.store.stash(text).ok();
        }
        if recalls {
            entry.outcome = Outcome::Recall;
            return Err(Refusal::Recall);
        }
        if self.rereads(line) {
            (entry.outcome, entry.view) = (Outcome::Reread, Some(Kind::Skeleton.name()));
        }
        if programs.iter().any(Program::asks_index) {
            let rereads = entry.outcome == Outcome::Reread || self.serves_hidden_file(text);
            (entry.outcome, entry.view) = (Outcome::Served, rereads.then(|| Kind::Skeleton.name()));
            return Err(Refusal::Recall);
        }
        Ok(())
    }

    fn command(&self, programs: &[Program], lines: &[&str], room: Room) -> Result<Verified, Refusal> {
        let any = |role: Role| programs.iter().any(|program| program.role == role);
        let searches = || programs.iter().filter(|program| program.role == Role::Search);
        match () {
            () if any(Role::Own) => return Err(Refusal::Recall),
            () if any(Role::Printer) => return Err(Refusal::PrintsFile),
            () if any(Role::Fragments) => return Err(Refusal::NoView),
            // Whatever `echo` prints from a variable may be a file.
            () if programs.iter().all(|it| it.role == Role::Quiet) => return Err(Refusal::NoView),
            () if any(Role::Search) && searches().all(Program::searches_one_file) => {
                return Err(Refusal::OneFile);
            }
            () if any(Role::Search) => {
                let folders = searches().map(|it| it.folder.clone());
                // The host reports the folder that the line ended in, which is often the search's.
                return self.hits(lines, folders.chain([PathBuf::new()]).collect(), any(Role::Listing), room);
            }
            () => {}
        }
        let tools: Vec<&Program> = programs.iter().filter(|program| program.role == Role::Other).collect();
        if let Some(table) = json::view(lines) {
            return self.or_digest(room.admit(&table), lines, None, room);
        }
        let rules = self.user_rules.iter().flat_map(|folder| user_rules(folder));
        let log = Log::of(lines, &tools, &rules.filter_map(|(_, source)| source.ok()).collect::<Vec<_>>());
        if log.has_rules() && tools.iter().any(|tool| tool.filtered) {
            return Err(Refusal::Filtered);
        }
        let classes = log.has_rules().then(|| log.classify());
        let view = match (classes.as_ref().map(|classes| log.view(classes)), any(Role::Listing)) {
            (Some(trimmed), _) => room.admit(&trimmed),
            (None, true) => return self.listing(lines, room),
            (None, false) => Err(Refusal::NoView),
        };
        self.or_digest(view, lines, classes.as_deref(), room)
    }

    fn hits(
        &self,
        lines: &[&str],
        folders: Vec<PathBuf>,
        has_listing: bool,
        room: Room,
    ) -> Result<Verified, Refusal> {
        let disk =
            Disk::new(self.outlines(), folders.iter().map(|folder| self.folder.join(folder)).collect());
        let mut search = Search::of(lines, &disk);
        let view = |search: &Search<'_>| {
            room.admit(&if has_listing { listing::within(search.view()) } else { search.view() })
        };
        match view(&search) {
            Ok(plain) => {
                search.add_labels(&disk, room.bytes.saturating_sub(plain.body().len() + FOOTER_BYTES));
                Ok(view(&search).unwrap_or(plain))
            }
            Err(_) if room.is_cut => {
                room.admit(&search.summary(&disk, room.for_digest()).ok_or(Refusal::NoView)?)
            }
            refused => refused,
        }
    }

    fn listing(&self, lines: &[&str], room: Room) -> Result<Verified, Refusal> {
        let view = room.admit(&listing::view(lines)).or_else(|refusal| {
            let summary =
                room.is_cut.then(|| listing::summary(lines, &self.prompt_terms(), room.for_digest()));
            room.admit(&summary.flatten().ok_or(refusal)?)
        });
        self.or_digest(view, lines, None, room)
    }

    fn prompt_terms(&self) -> Vec<Word> {
        self.memory().prompts().into_iter().flat_map(|prompt| prompt.terms).collect()
    }

    /// `classes` are those of a known tool's log.
    fn or_digest(
        &self,
        view: Result<Verified, Refusal>,
        lines: &[&str],
        classes: Option<&[Line<'_>]>,
        room: Room,
    ) -> Result<Verified, Refusal> {
        if view.is_ok() || !room.is_cut {
            return view;
        }
        if classes.is_none() && digest::holds_diff(lines) {
            return Err(Refusal::PrintsFile);
        }
        let unknown = vec![Line::Unknown; lines.len()];
        let view = digest::view(lines, classes.unwrap_or(&unknown), &self.prompt_terms(), room.for_digest());
        // One enormous line: the host's preview of its start says more than a marker.
        if view.folds().next().is_some_and(|(rows, _)| rows.len() == lines.len()) {
            return Err(Refusal::NoView);
        }
        room.admit(&view)
    }
}
