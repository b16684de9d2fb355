//! The guard's part in each event: what a context has seen, and the verdict on its changes.

use std::cell::LazyCell;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::classify::CommandLine;
use super::{Pipeline, Reply};
use crate::hook::guard::record::Record;
use crate::hook::guard::seen::{self, Seen};
use crate::hook::guard::{Guard, Target, Verdict};
use crate::model::{Action, Call, Change, Delivery, Hunk, MAX_TEXT_BYTES};
use crate::project::text_to_compare;
use crate::shorten::{Kind, marker};
use crate::store::context::{Fact, Facts, Sighting};
use crate::store::log::{Entry, Outcome};
use crate::syntax::MAX_SOURCE_BYTES;
use crate::util::hash::IdHash;
use crate::util::tokens::estimate;

impl Pipeline {
    /// Whether press follows what this context sees.
    fn is_guarding(&self, facts: &Facts) -> bool {
        self.limits.skeletons || self.store.has_guard_records() || facts.has(Fact::GivenAnyFoldedAnswer)
    }

    /// What is in the context now.
    pub(super) fn seen(&self) -> Seen {
        let dropped = self.or_log_error("read the transcript", (self.dropped_calls)()).unwrap_or_default();
        Seen::of(&self.memory(), &dropped)
    }

    /// `None` for a hunk that can land on no hidden line, and has no marker.
    fn target<'a>(&self, hunk: &'a Hunk, facts: &Facts) -> Option<Target<'a>> {
        let file = self.file(&hunk.path);
        // Skeletons are only for agents that report deliveries, so no other agent's context can have had one.
        let record = if self.agent.reports_deliveries { Record::of(&self.store, &file) } else { None };
        let had_part = facts.has(Fact::GivenAnyFoldedAnswer) || facts.has(Fact::GivenAnySkeleton);
        let has_marker = || hunk.new.lines().any(|line| marker::range_in(line).is_some());
        if record.is_none() && !(had_part && hunk.old.is_none()) && !has_marker() {
            return None;
        }
        let read = match &hunk.file_then {
            Some(text) => Ok(text.clone()),
            None => text_to_compare(&file, MAX_TEXT_BYTES),
        };
        let text = match read {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            text => self.or_log_error("read a guarded file", text)?,
        };
        let may_quote = hunk.old.is_some() && record.is_some() && self.may_quote(&file, facts);
        let was_folded = facts.has(Fact::GivenFoldedAnswer(&file));
        Some(Target { hunk, file, text, may_quote, was_folded, record })
    }

    /// Whether a denial may quote the file. It is sent before the agent checks its rules, and no other hook sees it.
    fn may_quote(&self, file: &Path, facts: &Facts) -> bool {
        let is_readable = if facts.has(Fact::GivenSkeleton(file)) {
            self.project.may_read_again(file)
        } else {
            self.project.may_read(file)
        };
        is_readable && self.project.other_hook(self.agent.read_tool, None).is_ok_and(|hook| hook.is_none())
    }

    pub(super) fn before_change(&self, change: &Change) -> Option<Reply> {
        let facts = self.memory().facts();
        let targets: Vec<_> = change.hunks.iter().filter_map(|hunk| self.target(hunk, &facts)).collect();
        let path = self.project.relative(&targets.first()?.file);
        let outline = |it: &Target<'_>| self.outlines().without_hints(&it.file, &it.text);
        let guard = Guard { agent: self.agent, seen: &self.seen(), tool: &change.tool };
        let Verdict { objection, sightings } = guard.judge(&targets, outline);
        let is_noted = self.note_sightings(&change.id, sightings);
        let reason = objection?.reason(is_noted);
        // The denied call is paid for, and then sent again.
        let sent = change.hunks.iter().flat_map(|hunk| hunk.old.iter().chain([&hunk.new]));
        let wasted: Vec<&String> = sent.chain([&reason]).collect();
        self.log(Entry {
            tool: change.tool.clone(),
            path: Some(path),
            outcome: Outcome::Denied,
            view: Some(Kind::Skeleton.name()),
            reason: Some("it would land on hidden lines".into()),
            bytes_after: wasted.iter().map(|text| text.len()).sum(),
            tokens_after: wasted.iter().map(|text| estimate(text)).sum(),
            ..Entry::default()
        });
        Some(Reply::denial(reason))
    }

    pub(super) fn after_change(&self, change: &Change) {
        if !self.is_guarding(&self.memory().facts()) {
            return;
        }
        for hunk in &change.hunks {
            let file = self.file(&hunk.path);
            self.note([Fact::Touched(&file)]);
            let text = text_to_compare(&file, MAX_TEXT_BYTES).unwrap_or_default();
            self.note_sightings(&change.id, [seen::written(&file, &text, &hunk.new)]);
            if hunk.old.is_none() {
                self.note_sightings(&change.id, [seen::whole(&file)]);
            }
        }
    }

    /// Records what a call has shown to the context, and returns whether that succeeded.
    fn note_sightings(&self, call: &str, sightings: impl IntoIterator<Item = Sighting>) -> bool {
        for sighting in sightings {
            let noted = self.memory().note_sighting(&Sighting { call: Some(IdHash::of(call)), ..sighting });
            if self.or_log_error("record what the context has seen", noted).is_none() {
                return false;
            }
        }
        true
    }

    /// Notes each file that the context has now seen whole, or of which it has read back most of what a skeleton hid.
    fn note_files_read(&self, deliveries: &[Delivery], facts: &Facts) {
        let seen = LazyCell::new(|| self.seen());
        for delivery in deliveries {
            let printed = delivery.command.iter().flat_map(|line| CommandLine::new(line).printed_files());
            for file in delivery.file.clone().into_iter().chain(printed).map(|path| self.file(&path)) {
                // Most of a command's words are no file.
                let Ok(text) = text_to_compare(&file, MAX_SOURCE_BYTES) else { continue };
                self.note_sightings(&delivery.call_id, seen.completes(&file, &text));
                let is_read_back = |record: Record| record.is_read_back(&seen, &file, &text);
                if facts.has_only_skeleton(&file) && Record::of(&self.store, &file).is_some_and(is_read_back)
                {
                    self.note_read_back(&file);
                }
            }
        }
    }

    /// Notes each file of which a query has hidden lines, by command or over MCP, unless the context has had it whole.
    fn note_folded_answers(&self, deliveries: &[Delivery]) {
        let facts = LazyCell::new(|| self.memory().facts());
        for Delivery { text, command, .. } in
            deliveries.iter().filter(|it| it.file.is_none() && it.text.contains('…'))
        {
            let root = self.project.root();
            let folded = marker::folded_files(text, |path| root.join(path).is_file());
            let mut files: Vec<PathBuf> = folded.iter().map(|path| root.join(path)).collect();
            // A filter may have dropped the headings.
            if files.is_empty()
                && let Some(line) = command
            {
                files.extend(CommandLine::new(line).asked_paths().into_iter().map(PathBuf::from));
            }
            for file in files.iter().map(|path| self.file(path)) {
                if let Ok(text) = text_to_compare(&file, MAX_TEXT_BYTES)
                    && !facts.has(Fact::GivenWhole(&file))
                {
                    let given = [Fact::GivenFoldedAnswer(&file), Fact::GivenAnyFoldedAnswer];
                    self.note(given.into_iter().chain(seen::distinctive_lines(&text)));
                }
            }
        }
    }

    /// For an agent that does not say what its model received: a result counts as soon as it is on its way.
    pub(super) fn deliver(&self, call: &Call, reply: Option<&Reply>) {
        let Action::Command(line) = &call.action else { return };
        let sent = reply.map(Reply::text).or(call.preview.as_deref()).unwrap_or(&call.text);
        let command = Some(line.clone());
        self.end_turn(&[Delivery { call_id: call.id.clone(), file: None, command, text: sent.into() }]);
    }

    pub(super) fn end_turn(&self, deliveries: &[Delivery]) {
        self.note_folded_answers(deliveries);
        let facts = self.memory().facts();
        let was_replaced = |delivery: &Delivery| facts.has(Fact::Replaced(&delivery.call_id));
        let is_guarding = self.is_guarding(&facts);
        for delivery in deliveries {
            let file = delivery.file.as_ref().map(|path| self.file(path));
            // The pages of a file are noted all along, as a query may fold it later.
            let is_page = file.as_ref().is_some_and(|file| !facts.has(Fact::GivenWhole(file)));
            if is_guarding || is_page {
                let hides_lines = file.is_some() && was_replaced(delivery);
                self.note_sightings(
                    &delivery.call_id,
                    [seen::delivered(file.as_deref(), &delivery.text, hides_lines)],
                );
            }
        }
        if is_guarding {
            self.note_files_read(deliveries, &facts);
        } else if !facts.has(Fact::Untracked) {
            self.or_log_error("write the context's record", self.memory().note_untracked());
        }
        for delivery in deliveries {
            if was_replaced(delivery) && !marker::has_header_or_footer(&delivery.text) {
                self.log(Entry {
                    call: delivery.call_id.clone(),
                    outcome: Outcome::Ignored,
                    ..Entry::default()
                });
            }
        }
    }
}
