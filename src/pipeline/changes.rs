//! The guard's part in each event: what a context has seen, and the verdict on its changes.

use std::io::ErrorKind;

use super::{Pipeline, Reply};
use crate::guard::record::{self, Record};
use crate::guard::{Guard, Target};
use crate::model::{Change, Delivery, Hunk, MAX_TEXT_BYTES};
use crate::store::context::{Fact, Memory};
use crate::store::log::{Entry, Outcome};
use crate::text;
use crate::tokens::estimate;
use crate::view::Kind;

impl Pipeline {
    fn is_guarding(&self) -> bool {
        self.limits.skeletons || self.store.has_guard_records()
    }

    /// `None` for a hunk in a file in which press hid nothing.
    fn target<'a>(&self, hunk: &'a Hunk, memory: &Memory) -> Option<Target<'a>> {
        let file = self.file(&hunk.path);
        let record = Record::of(&self.store, &file)?;
        let text = match hunk.file_then.clone().map_or_else(|| text::read(&file, MAX_TEXT_BYTES), Ok) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            text => text.ok()?,
        };
        Some(Target::new(hunk, file, text, record, memory))
    }

    pub(super) fn before_change(&self, change: &Change) -> Option<Reply> {
        let memory = self.memory();
        let targets: Vec<_> = change.hunks.iter().filter_map(|hunk| self.target(hunk, &memory)).collect();
        let path = self.project.relative(&targets.first()?.file);
        let outline = |it: &Target<'_>| self.outlines().without_hints(&it.file, &it.text);
        let reason =
            Guard { host: self.host, memory: &memory, tool: &change.tool }.denial(&targets, outline)?;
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
        if !self.is_guarding() {
            return;
        }
        let memory = self.memory();
        for hunk in &change.hunks {
            let file = self.file(&hunk.path);
            let _ = memory.note([Fact::Touched(&file)]);
            let text = text::read(&file, MAX_TEXT_BYTES).unwrap_or_default();
            let _ = record::note_written(&memory, &file, &text, &hunk.new);
        }
    }

    pub(super) fn end_turn(&self, deliveries: &[Delivery]) {
        let (memory, is_guarding) = (self.memory(), self.is_guarding());
        let facts = memory.facts();
        for delivery in deliveries {
            if is_guarding {
                let file = delivery.file.as_ref().map(|path| self.file(path));
                let _ = record::note_delivered(&memory, file.as_deref(), &delivery.text);
            }
            if facts.has(Fact::Replaced(&delivery.call_id)) && !delivery.text.contains("[press: ") {
                self.log(Entry {
                    call: delivery.call_id.clone(),
                    outcome: Outcome::Ignored,
                    ..Entry::default()
                });
            }
        }
    }
}
