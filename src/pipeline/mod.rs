//! From an event to a reply: classify the result, choose a view, and pass it through the gate.

mod changes;
mod choose;
pub mod classify;
mod disk;
mod gate;
pub mod outlines;
mod output;
mod read;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::model::{Call, Context, Event, Extent, Limits, Profile, Refusal, Source};
use crate::store::context::{Fact, Memory};
use crate::store::log::{Entry, Outcome};
use crate::store::{self, Project, Store};
use crate::tokens::estimate;
use crate::view::Kind;
use crate::{index, text};
use gate::Replacement;
pub use gate::{Effect, Reply};
use outlines::Outlines;

pub struct Pipeline {
    pub store: Store,
    pub project: Project,
    pub limits: Limits,
    pub host: &'static Profile,
    pub context: Context,
    /// Where relative paths start.
    pub folder: PathBuf,
    /// No file is parsed after this.
    pub deadline: Instant,
    /// The folder of the user's own log rules.
    pub user_rules: Option<PathBuf>,
}

/// What became of a result. Its row in the log is made from this, last of all.
struct Decision {
    outcome: Outcome,
    reply: Result<Reply, Refusal>,
    /// The view that was sent, or whose hidden lines are being read again.
    view: Option<Kind>,
    /// The id of its text in the stash.
    stashed: Option<String>,
}

impl Decision {
    fn left(refusal: Refusal) -> Self {
        Self { outcome: Outcome::Left, reply: Err(refusal), view: None, stashed: None }
    }

    fn of(replaced: Result<Replacement, Refusal>, stashed: Option<String>) -> Self {
        match replaced {
            Ok(Replacement { reply, id, view }) => {
                Self { outcome: Outcome::Replaced, reply: Ok(reply), view: Some(view), stashed: Some(id) }
            }
            Err(refusal) => Self { stashed, ..Self::left(refusal) },
        }
    }

    /// The same, for a result that gives lines which a skeleton hid.
    fn reread(self) -> Self {
        Self { outcome: Outcome::Reread, view: Some(Kind::Skeleton), ..self }
    }
}

impl Pipeline {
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
            Event::AfterChange(change) => self.after_change(change),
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

    fn log(&self, entry: Entry) {
        let _ = self.project.log(&self.store, entry);
    }

    /// For a result that was too large even to read.
    pub fn log_oversized(&self) {
        if self.limits.enabled && self.store.create().is_ok() {
            self.log(Entry { reason: Some(Refusal::TooLarge.reason().into()), ..Entry::default() });
        }
    }

    /// The note that tells an agent about the index, at the start of each context.
    fn guide(&self) -> Option<Reply> {
        if !self.limits.guide || !index::has_code(&self.project) {
            return None;
        }
        let reply = Reply::guide();
        // The queries need no store, so the note is given even where its cost cannot be recorded.
        if self.store.create().is_ok() {
            self.log(Entry {
                tool: "guide".into(),
                outcome: Outcome::Guide,
                bytes_after: reply.text().len(),
                tokens_after: estimate(reply.text()),
                ..Entry::default()
            });
        }
        Some(reply)
    }

    fn result(&self, call: &Call) -> Option<Reply> {
        let plain = Plain::of(call);
        let decision = match &call.source {
            _ if self.limits.exempts(&call.tool, self.host) => Decision::left(Refusal::Exempt),
            Source::File { path, extent } => self.read(call, plain, &self.file(path), *extent),
            _ => self.output(call, plain),
        };
        if let (Outcome::Recall | Outcome::Reread, Some(saved)) = (decision.outcome, &call.saved_to) {
            let _ = self.memory().note([Fact::HoldsRecall(&self.file(saved))]);
        }
        self.log(self.row(call, plain, &decision));
        decision.reply.ok()
    }

    fn row(&self, call: &Call, plain: Plain, decision: &Decision) -> Entry {
        let sent = decision.reply.as_ref().map_or(plain, |reply| Plain::text(reply.text()));
        let mut row = Entry {
            call: call.id.clone(),
            tool: call.tool.clone(),
            outcome: decision.outcome,
            view: decision.view.map(Kind::name),
            reason: decision.reply.as_ref().err().map(|refusal| refusal.reason().into()),
            id: decision.stashed.clone(),
            bytes_before: plain.bytes,
            tokens_before: plain.tokens,
            bytes_after: sent.bytes,
            tokens_after: sent.tokens,
            ..Entry::default()
        };
        match &call.source {
            _ if matches!(decision.reply, Err(Refusal::Exempt)) => {}
            Source::File { path, .. } => row.path = Some(self.project.relative(&self.file(path))),
            Source::Command(line) => row.command = Some(line.clone()),
            Source::Search { pattern } => row.pattern = Some(pattern.clone()),
            Source::Paths { pattern } => row.pattern = pattern.clone(),
            Source::Other => {}
        }
        row
    }
}

/// The size of what the model gets with no hook.
#[derive(Clone, Copy)]
struct Plain {
    bytes: usize,
    tokens: usize,
}

impl Plain {
    fn text(text: &str) -> Self {
        Self { bytes: text.len(), tokens: estimate(text) }
    }

    fn of(call: &Call) -> Self {
        let sent: Cow<'_, str> = match (&call.preview, &call.source) {
            (Some(preview), _) => preview.into(),
            (None, Source::File { extent, .. }) if *extent != Extent::Unchanged => {
                text::numbered(&call.text).into()
            }
            (None, _) => call.text.as_str().into(),
        };
        Self::text(&sent)
    }
}
