//! What becomes of a command's output, a search, a list of paths or another tool's result.

use super::classify::{CommandLine, Surroundings, classify};
use super::gate::{Replacement, Room, worthwhile};
use super::{Decision, Pipeline, Plain};
use crate::model::{Call, Refusal, Source, Status};
use crate::store::context::Fact;
use crate::store::log::Outcome;
use crate::store::redact::{Redacted, redact};
use crate::text;
use crate::view::Kind;

/// The estimate must show this saving, so that its error cannot hide a loss.
const MIN_SAVED_TOKEN_PERCENT: usize = 5;

impl Pipeline {
    pub(super) fn output(&self, call: &Call, plain: Plain) -> Decision {
        let text = redact(&call.text);
        let Source::Command(line) = &call.source else {
            if let Source::Search { pattern } | Source::Paths { pattern: Some(pattern) } = &call.source {
                self.note_search(|| vec![pattern]);
            }
            return Decision::of(self.shrink(call, None, &text, plain, None), None);
        };
        let command = CommandLine::new(line);
        self.note_search(|| command.patterns());
        // Every output is stashed for `press last`, except one that is only a recall.
        let is_kept = !command.only_recalls() && !text.is_empty();
        let stashed = is_kept.then(|| self.store.stash(&text).ok()).flatten();
        if command.recalls() {
            return Decision { outcome: Outcome::Recall, stashed, ..Decision::left(Refusal::Recall) };
        }
        let rereads = self.rereads(&command);
        if command.asks_index() {
            let view = (rereads || self.serves_hidden_file(&text)).then_some(Kind::Skeleton);
            return Decision { outcome: Outcome::Served, view, stashed, ..Decision::left(Refusal::Recall) };
        }
        let decision =
            Decision::of(self.shrink(call, Some(&command), &text, plain, stashed.as_deref()), stashed);
        if rereads { decision.reread() } else { decision }
    }

    fn shrink(
        &self,
        call: &Call,
        command: Option<&CommandLine<'_>>,
        text: &Redacted<'_>,
        plain: Plain,
        stashed: Option<&str>,
    ) -> Result<Replacement, Refusal> {
        if call.status == Status::Unfinished {
            return Err(Refusal::Unfinished);
        }
        if let Some(refusal) = call.fixed {
            return Err(refusal);
        }
        if text.len() < self.limits.min_bytes {
            return Err(Refusal::Small);
        }
        if text.is_changed() {
            return Err(Refusal::Credentials);
        }
        let lines = text::lines(text);
        let around = Surroundings { folder: self.folder.clone(), user_rules: self.user_rules.clone() };
        let result = classify(&call.source, command, &lines, &around)?;
        let view = self.choose(&result, self.room(call, plain))?;
        self.replace(call, &result, text, stashed, view)
    }

    fn room(&self, call: &Call, plain: Plain) -> Room {
        let most = call.preview.as_ref().map_or(worthwhile(plain.bytes), |preview| preview.chars().count());
        Room {
            bytes: most.min(self.limits.budget_bytes),
            tokens: plain.tokens * (100 - MIN_SAVED_TOKEN_PERCENT) / 100,
            is_cut: call.preview.is_some() || plain.bytes > self.limits.budget_bytes,
        }
    }

    /// Functions that were searched for are shown whole in a later skeleton.
    fn note_search<'a>(&self, patterns: impl FnOnce() -> Vec<&'a str>) {
        if !self.limits.skeletons {
            return;
        }
        let patterns = patterns().join(" ");
        // The `b` of `\b` is no part of a name.
        let parts = patterns.split('\\').enumerate();
        let unescaped: Vec<_> = parts.map(|(index, part)| part.get(index.min(1)..).unwrap_or(part)).collect();
        if !patterns.is_empty() {
            let _ =
                self.memory().note(text::identifiers(&redact(&unescaped.join(" "))).map(Fact::SearchedFor));
        }
    }
}
