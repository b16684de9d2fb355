//! From an event to a reply: classify the result, choose a view, and pass it through the gate.

mod changes;
mod choose;
pub mod classify;
mod gate;
pub mod guard;
mod held;
mod output;
mod read;
mod wishes;

use std::path::{Path, PathBuf};
use std::time::Instant;

use rustc_hash::FxHashSet;

use crate::model::{Action, Call, Context, Event, Extent, Limits, Profile, Refusal, Status};
use crate::project::{Outlines, Project};
use crate::shorten::Kind;
use crate::store::context::{Fact, Memory};
use crate::store::log::{Entry, Outcome};
use crate::store::redact::Redacted;
use crate::store::{self, Store};
use crate::util::text;
use crate::util::tokens::{Size, estimate};
use gate::Replacement;
pub use gate::{Effect, Reply};

/// Finds the ids of the calls that a rewind or a compaction has taken out of the context. Only the guard asks.
pub type DroppedCalls = Box<dyn Fn() -> anyhow::Result<FxHashSet<String>>>;

pub struct Pipeline {
    pub store: Store,
    pub project: Project,
    pub limits: Limits,
    pub agent: &'static Profile,
    pub context: Context,
    /// No file is parsed after this.
    pub deadline: Instant,
    /// The folder of the user's own log rules.
    pub user_rules: Option<PathBuf>,
    pub dropped_calls: DroppedCalls,
}

/// What became of a result. Its row in the log is made from this, last of all.
struct Decision {
    outcome: Outcome,
    reply: Result<Reply, Refusal>,
    /// The view that was sent, or whose hidden lines are being read again.
    view: Option<Kind>,
    /// The id of its text in the stash.
    stashed: Option<String>,
    relay: Option<Relay>,
}

/// A result that `press run` has dealt with, and logged, already.
#[derive(Clone, Copy)]
struct Relay {
    runs: usize,
    /// What the agent would have sent without `press run`, where that is known.
    unwrapped: Option<Size>,
}

impl Decision {
    fn left(refusal: Refusal) -> Self {
        Self { outcome: Outcome::Left, reply: Err(refusal), view: None, stashed: None, relay: None }
    }

    fn of(replaced: Result<Replacement, Refusal>, stashed: Option<String>) -> Self {
        match replaced {
            Ok(Replacement { reply, id, view }) => Self {
                outcome: Outcome::Replaced,
                reply: Ok(reply),
                view: Some(view),
                stashed: Some(id),
                relay: None,
            },
            Err(refusal) => Self { stashed, ..Self::left(refusal) },
        }
    }

    /// The same, for a result that gives lines which a skeleton hid.
    fn reread(self) -> Self {
        Self { outcome: Outcome::Reread, view: Some(Kind::Skeleton), ..self }
    }
}

impl Pipeline {
    /// Whatever fails on the way becomes a row in the log.
    pub fn handle(&self, event: &Event) -> Option<Reply> {
        if !self.limits.enabled {
            return None;
        }
        // Neither the guide nor the guard may wait for a store that can be written.
        let has_store = self.checked("create the store", self.store.create()).is_some();
        match event {
            Event::Start => return self.guide(),
            Event::Compacted => {
                self.checked("forget what the context had seen", self.memory().note_compaction());
                return self.guide();
            }
            Event::BeforeChange(change) => return self.before_change(change),
            _ if !has_store => {}
            Event::Result(call) => {
                let reply = self.result(call);
                if !self.agent.reports_deliveries {
                    self.deliver(call, reply.as_ref());
                }
                return reply;
            }
            Event::Prompt(text) => {
                _ = self.checked("note the prompt", self.memory().note_prompt(wishes::of_prompt(text)))
            }
            Event::AfterChange(change) => self.after_change(change),
            Event::TurnEnd(deliveries) => self.end_turn(deliveries),
        }
        None
    }

    /// For work that the call can go on without. `what` completes "cannot".
    fn checked<T>(&self, what: &str, result: Result<T, impl Into<anyhow::Error>>) -> Option<T> {
        result.map_err(|error| self.log(Entry::fault(&format!("cannot {what}: {:#}", error.into())))).ok()
    }

    /// Whether the facts were recorded.
    fn note<'a>(&self, facts: impl IntoIterator<Item = Fact<'a>>) -> bool {
        self.checked("write the context's record", self.memory().note(facts)).is_some()
    }

    fn stash(&self, text: &Redacted<'_>) -> Option<String> {
        self.checked("stash a result", self.store.stash(text))
    }

    fn memory(&self) -> Memory {
        self.store.memory(&self.context)
    }

    fn file(&self, path: &Path) -> PathBuf {
        store::canonical(&self.project.folder().join(path))
    }

    fn outlines(&self) -> Outlines<'_> {
        self.project.outlines(self.deadline)
    }

    fn log(&self, entry: Entry) {
        self.project.log(entry);
    }

    /// The note that tells an agent about the index, at the start of each context.
    fn guide(&self) -> Option<Reply> {
        if !self.limits.guide || !self.project.has_code() {
            return None;
        }
        Some(self.told("guide", Reply::guide()))
    }

    /// Logs what a note costs.
    fn told(&self, name: &str, reply: Reply) -> Reply {
        self.log(Entry {
            tool: name.into(),
            outcome: Outcome::Guide,
            bytes_after: reply.text().len(),
            tokens_after: estimate(reply.text()),
            ..Entry::default()
        });
        reply
    }

    fn result(&self, call: &Call) -> Option<Reply> {
        let plain = unhooked_size(call);
        let decision = match (self.may_touch(call), &call.action) {
            (Err(refusal), _) => Decision::left(refusal),
            (Ok(()), Action::File { path, extent }) => self.read(call, plain, &self.file(path), *extent),
            (Ok(()), _) => self.output(call, plain),
        };
        if let (Outcome::Recall | Outcome::Reread, Some(saved)) = (decision.outcome, &call.saved_to) {
            self.note([Fact::HoldsRecall(&self.file(saved))]);
        }
        if let (Status::Unfinished, Some(output)) =
            (call.status, call.saved_to.as_deref().and_then(Path::file_name))
        {
            // `press shell` knows its session, but not its subagent.
            let session = self.store.memory(&Context { subagent: String::new(), ..self.context.clone() });
            self.checked("write the context's record", session.note([Fact::Follows(output.as_ref())]));
        }
        let needs_rerun = call.is_truncated && matches!(decision.reply, Err(Refusal::Failed));
        let hint = needs_rerun.then(|| self.told("hint", Reply::rerun()));
        self.log(self.row(call, plain, &decision));
        decision.reply.ok().or(hint)
    }

    /// Whether a result may be saved or replaced at all.
    fn may_touch(&self, call: &Call) -> Result<(), Refusal> {
        if self.limits.exempts(&call.tool, self.agent) {
            return Err(Refusal::Exempt);
        }
        let command = if let Action::Command(line) = &call.action { Some(line.as_str()) } else { None };
        match self.project.other_hook(&call.tool, command) {
            Ok(None) => Ok(()),
            Ok(Some(_)) => Err(Refusal::OtherHook),
            Err(_) => Err(Refusal::RulesUnknown),
        }
    }

    /// The part of a result's row that says where it came from.
    fn origin(&self, call: &Call) -> Entry {
        let mut row = Entry { tool: call.tool.clone(), ..Entry::default() };
        match &call.action {
            Action::File { path, .. } => row.path = Some(self.project.relative(&self.file(path))),
            Action::Command(line) => row.command = Some(line.clone()),
            Action::Search { pattern, .. } => row.pattern = Some(pattern.clone()),
            Action::Paths { pattern } => row.pattern = pattern.clone(),
            Action::Other => {}
        }
        self.project.sign(&mut row);
        row
    }

    fn row(&self, call: &Call, plain: Size, decision: &Decision) -> Entry {
        let sent = decision.reply.as_ref().map_or(plain, |reply| Size::of(reply.text()));
        let plain = decision.relay.and_then(|relay| relay.unwrapped).unwrap_or(plain);
        let is_exempt = matches!(decision.reply, Err(Refusal::Exempt));
        Entry {
            runs: decision.relay.map_or(0, |relay| relay.runs),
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
            ..if is_exempt { Entry::default() } else { self.origin(call) }
        }
    }
}

/// The size of what the model gets with no hook.
fn unhooked_size(call: &Call) -> Size {
    match (&call.preview, &call.action) {
        (Some(preview), _) => Size::of(preview),
        (None, Action::File { extent, .. }) if *extent != Extent::Unchanged => {
            Size::of(&text::numbered(&call.text))
        }
        (None, _) => Size::of(&call.text),
    }
}
