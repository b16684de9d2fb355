//! From an event to a reply: classify the result, choose a view, and pass it through the gate.

mod choose;
pub mod classify;
mod gate;
pub mod guard;
mod guarding;
mod guide;
mod misfits;
mod output;
mod preview;
mod prompt;
mod read;
mod result;

use std::path::{Path, PathBuf};
use std::time::Instant;

use rustc_hash::FxHashSet;

use crate::model::{Context, Event, Limits, Profile};
use crate::project::{Outlines, Project};
use crate::store::context::{Fact, Memory};
use crate::store::log::{Entry, Outcome};
use crate::store::redact::Redacted;
use crate::store::{self, Store};
use crate::util::tokens::estimate;
pub use gate::{Effect, Reply};

/// Finds the ids of the calls that a rewind or a compaction has taken out of the context. Only the guard asks.
pub type DroppedCalls = Box<dyn Fn() -> anyhow::Result<FxHashSet<String>>>;

/// All that the hook needs to answer the events of one context.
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

impl Pipeline {
    /// The reply to an event, if it needs one. An error on the way becomes a row in the log.
    pub fn handle(&self, event: &Event) -> Option<Reply> {
        if !self.limits.enabled {
            return None;
        }
        // Neither the guide nor the guard may wait for a store that can be written.
        let has_store = self.or_log_error("create the store", self.store.create()).is_some();
        match event {
            Event::Start => return self.guide(),
            Event::Compacted => {
                self.or_log_error("forget what the context had seen", self.memory().note_compaction());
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
                self.or_log_error("note the prompt", self.memory().note_prompt(prompt::summarize(text)));
            }
            Event::AfterChange(change) => {
                self.after_change(change);
                self.keep_original(change);
            }
            Event::TurnEnd(deliveries) => {
                self.end_turn(deliveries);
                return self.misfits();
            }
        }
        None
    }

    /// For work that the call can go on without. An error is logged as "cannot `what`: …".
    fn or_log_error<T>(&self, what: &str, result: Result<T, impl Into<anyhow::Error>>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(error) => {
                self.log(Entry::fault(&format!("cannot {what}: {:#}", error.into())));
                None
            }
        }
    }

    /// Records facts about this context, and returns whether that succeeded.
    fn note<'a>(&self, facts: impl IntoIterator<Item = Fact<'a>>) -> bool {
        self.or_log_error("write the context's record", self.memory().note(facts)).is_some()
    }

    fn stash(&self, text: &Redacted<'_>) -> Option<String> {
        self.or_log_error("stash a result", self.store.stash(text))
    }

    fn memory(&self) -> Memory {
        self.store.memory(&self.context)
    }

    /// The one name of a file that a tool was given: absolute, with its links resolved.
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
        Some(self.log_note("guide", Reply::note(guide::text(&self.project.source_sample()))))
    }

    /// Logs what a note costs.
    fn log_note(&self, name: &str, reply: Reply) -> Reply {
        self.log(Entry {
            tool: name.into(),
            outcome: Outcome::Guide,
            bytes_after: reply.text().len(),
            tokens_after: estimate(reply.text()),
            ..Entry::default()
        });
        reply
    }
}
