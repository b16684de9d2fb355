//! The one gate. Every replacement is chosen, verified, stashed and recorded here, in that order.

mod guide;
mod output;
mod read;
pub mod sources;

use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::guard::{self, record};
use crate::model::{
    Call, Change, Context, Delivery, Event, Extent, Limits, MAX_TEXT_BYTES, Refusal, Reply, Source,
};
use crate::shell;
use crate::store::context::{Fact, Memory};
use crate::store::log::{Entry, Outcome};
use crate::store::redact::{Redacted, redact};
use crate::store::{self, Project, Store};
use crate::text;
use crate::tokens::estimate;
use crate::view::{Kind, Verified};
use sources::Outlines;

const MIN_SAVED_BYTES: usize = 150;
const MIN_SAVED_PERCENT: usize = 10;
/// Stands in for the id when a view is measured before its text is stashed.
const SAMPLE_ID: &str = "1a2b3c4d5";

pub struct Gate {
    pub store: Store,
    pub project: Project,
    pub limits: Limits,
    pub context: Context,
    /// Where relative paths start.
    pub folder: PathBuf,
    /// No file is parsed after this.
    pub deadline: Instant,
    /// The folder of the user's own log rules.
    pub user_rules: Option<PathBuf>,
}

/// A view that is ready to send.
struct Replacement {
    text: String,
    id: String,
    view: String,
}

pub fn user_rules_folder() -> Option<PathBuf> {
    use etcetera::BaseStrategy;
    Some(etcetera::choose_base_strategy().ok()?.config_dir().join("press").join("logs"))
}

/// The name and text of each rule file.
pub fn user_rules(folder: &Path) -> Vec<(PathBuf, std::io::Result<String>)> {
    let files =
        store::entries(folder).into_iter().filter(|path| path.extension().is_some_and(|end| end == "toml"));
    files.map(|path| (path.clone(), text::read(&path, MAX_TEXT_BYTES))).collect()
}

impl Gate {
    /// Records that fail to be written are let go, except those that a reply depends on.
    pub fn handle(&self, event: &Event) -> Option<Reply> {
        if !self.limits.enabled {
            return None;
        }
        match event {
            Event::Start => return self.guide(),
            _ if self.store.create().is_err() => {}
            Event::Result(call) => return self.result(call),
            Event::BeforeChange(change) => return self.before_change(change),
            Event::Prompt(text) => drop(self.memory().note_prompt(text)),
            Event::AfterChange(change) if self.is_guarding() => self.after_change(change),
            Event::AfterChange(_) => {}
            Event::TurnEnd(deliveries) => self.end_turn(deliveries),
        }
        None
    }

    fn memory(&self) -> Memory {
        self.store.memory(&self.context)
    }

    fn file(&self, path: &Path) -> PathBuf {
        store::canonical(&self.folder.join(path))
    }

    fn outlines(&self) -> Outlines {
        Outlines::new(self.project.clone(), self.deadline)
    }

    fn is_guarding(&self) -> bool {
        self.limits.skeletons || self.store.has_guard_records()
    }

    fn log(&self, entry: Entry) {
        let _ = self.project.log(&self.store, entry);
    }

    /// For a result that was too large even to read.
    pub fn log_oversized(&self) {
        if self.limits.enabled && self.store.create().is_ok() {
            self.log(Entry { reason: Some(Refusal::TooLarge.reason().into()), ..Entry::default() });
        }
    }

    fn result(&self, call: &Call) -> Option<Reply> {
        let plain = call.as_sent();
        let (bytes, tokens) = (plain.len(), estimate(&plain));
        let mut entry = Entry {
            call: call.id.clone(),
            tool: call.tool.clone(),
            bytes_before: bytes,
            tokens_before: tokens,
            ..Entry::default()
        };
        let text = redact(&call.text);
        let decision = match &call.source {
            _ if self.limits.exempts(&call.tool) => Err(Refusal::Exempt),
            Source::File { path, extent } => self.read(call, &text, &self.file(path), *extent, &mut entry),
            _ => self
                .output(call, &text, &mut entry)
                .map(|replacement| self.replace(call, replacement, &mut entry)),
        };
        (entry.bytes_after, entry.tokens_after) = match &decision {
            Ok(Reply::Replace(text) | Reply::Source(text) | Reply::Deny(text) | Reply::Note(text)) => {
                (text.len(), estimate(text))
            }
            Err(_) => (bytes, tokens),
        };
        if let (Outcome::Recall | Outcome::Reread, Some(saved)) = (entry.outcome, &call.saved_to) {
            let _ = self.memory().note([Fact::HoldsRecall(&self.file(saved))]);
        }
        entry.reason = decision.as_ref().err().map(|refusal| refusal.reason().into());
        self.log(entry);
        decision.ok()
    }

    fn replace(&self, call: &Call, replacement: Replacement, entry: &mut Entry) -> Reply {
        (entry.outcome, entry.view, entry.id) =
            (Outcome::Replaced, Some(replacement.view), Some(replacement.id));
        if !call.id.is_empty() {
            let _ = self.memory().note([Fact::Replaced(&call.id)]);
        }
        Reply::Replace(replacement.text)
    }

    /// The only way from a view to text that may be sent. `most_bytes` is what promises allow it.
    fn seal(
        &self,
        view: &Verified,
        text: &Redacted<'_>,
        most_bytes: usize,
        entry: &Entry,
    ) -> Result<Replacement, Refusal> {
        if text.is_changed() {
            return Err(Refusal::Credentials);
        }
        if view.text(SAMPLE_ID).len() > most_bytes {
            return Err(Refusal::SavesTooLittle);
        }
        let id = match &entry.id {
            Some(id) => id.clone(),
            None => self.store.stash(text).map_err(|_| Refusal::StoreUnwritable)?,
        };
        let text =
            Some(view.text(&id)).filter(|text| text.len() <= most_bytes).ok_or(Refusal::SavesTooLittle)?;
        Ok(Replacement { text, id, view: view.kind.name() })
    }

    /// Functions that were searched for are shown whole in a later skeleton.
    fn note_search(&self, source: &Source) {
        let patterns: Vec<String> = match source {
            _ if !self.limits.skeletons => return,
            Source::Search { pattern } | Source::Paths { pattern: Some(pattern) } => vec![pattern.clone()],
            Source::Command(line) if line.contains("grep") || line.contains("rg ") => shell::programs(line)
                .iter()
                .flatten()
                .flat_map(shell::Program::patterns)
                .map(str::to_owned)
                .collect(),
            _ => return,
        };
        // The `b` of `\b` is no part of a name.
        let unescaped = patterns
            .join(" ")
            .split('\\')
            .enumerate()
            .map(|(index, part)| part.get(index.min(1)..).unwrap_or(part))
            .collect::<Vec<_>>()
            .join(" ");
        let _ = self.memory().note(text::identifiers(&redact(&unescaped)).map(Fact::SearchedFor));
    }

    fn before_change(&self, change: &Change) -> Option<Reply> {
        let file = self.file(&change.path);
        if self.store.guard_records(&file).is_empty() {
            return None;
        }
        let text = match change.file_then.clone().map_or_else(|| text::read(&file, MAX_TEXT_BYTES), Ok) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => String::new(),
            text => text.ok()?,
        };
        let outline = || self.outlines().of(&file, &text).ok().map(|facts| facts.outline);
        let reason = guard::denial(&self.store, &self.memory(), change, &file, &text, outline)?;
        // The denied call is paid for, and then sent again.
        let wasted = [reason.as_str(), change.old.as_deref().unwrap_or_default(), &change.new];
        self.log(Entry {
            tool: change.tool.clone(),
            path: Some(self.project.relative(&file)),
            outcome: Outcome::Denied,
            view: Some(Kind::Skeleton.name()),
            reason: Some("it would land on hidden lines".into()),
            bytes_after: wasted.iter().map(|text| text.len()).sum(),
            tokens_after: wasted.into_iter().map(estimate).sum(),
            ..Entry::default()
        });
        Some(Reply::Deny(reason))
    }

    fn after_change(&self, change: &Change) {
        let (memory, file) = (self.memory(), self.file(&change.path));
        let _ = memory.note([Fact::Touched(&file)]);
        let text = text::read(&file, MAX_TEXT_BYTES).unwrap_or_default();
        let _ = record::note_written(&memory, &file, &text, &change.new);
    }

    fn end_turn(&self, deliveries: &[Delivery]) {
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

/// The largest replacement that saves enough of `bytes`.
fn worthwhile(bytes: usize) -> usize {
    bytes.saturating_sub(MIN_SAVED_BYTES.max((bytes * MIN_SAVED_PERCENT).div_ceil(100)))
}

impl Call {
    /// What the model gets with no hook.
    fn as_sent(&self) -> std::borrow::Cow<'_, str> {
        match (&self.preview, &self.source) {
            (Some(preview), _) => preview.into(),
            (None, Source::File { extent, .. }) if *extent != Extent::Unchanged => {
                text::numbered(&self.text).into()
            }
            (None, _) => self.text.as_str().into(),
        }
    }
}
