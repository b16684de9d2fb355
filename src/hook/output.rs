//! What becomes of a command's output, a search, a list of paths or another tool's result.

use super::choose::for_digest;
use super::classify::{self, Classified, CommandLine, Surroundings, classify, secrets};
use super::gate::{Cut, Replacement, Room, worthwhile};
use super::held::Held;
use super::{Decision, Pipeline, Relay};
use crate::model::{Action, Call, MAX_TEXT_BYTES, Refusal, Status};
use crate::shorten::{self, Kind, digest};
use crate::store::context::Fact;
use crate::store::log::Outcome;
use crate::store::redact::{Redacted, redact};
use crate::util::text;
use crate::util::tokens::Size;
use crate::util::trace::trace;

/// The estimate must show this saving, so that its error cannot hide a loss.
const MIN_SAVED_TOKEN_PERCENT: usize = 5;

impl Pipeline {
    pub(super) fn output(&self, call: &Call, plain: Size) -> Decision {
        if let Action::Command(line) = &call.action {
            return self.command_output(call, &CommandLine::new(line), plain);
        }
        if let Action::Search { pattern, .. } | Action::Paths { pattern: Some(pattern) } = &call.action {
            self.note_search(|| vec![pattern]);
        }
        if matches!(call.action, Action::Search { .. }) && secrets::are_shown_in(&call.text) {
            return Decision::left(Refusal::SecretFile);
        }
        Decision::of(self.shrink(call, None, &redact(&call.text), plain, None), None)
    }

    fn command_output(&self, call: &Call, command: &CommandLine<'_>, plain: Size) -> Decision {
        if command.switches_off() {
            return Decision::left(Refusal::SwitchedOff);
        }
        if secrets::are_printed_by(command) || secrets::are_shown_in(&call.text) {
            return Decision::left(Refusal::SecretFile);
        }
        self.note_search(|| command.patterns());
        // Every output is stashed for `press last`, unless the stash has it already.
        let text = redact(&call.text);
        let is_kept = !command.only_recalls() && command.sole_run().is_none() && !text.is_empty();
        let stashed = is_kept.then(|| self.stash(&text)).flatten();
        if command.runs() > 0 {
            let relay = Relay { runs: command.runs(), unwrapped: self.without_run(call, command) };
            return Decision { relay: Some(relay), stashed, ..Decision::left(Refusal::Recall) };
        }
        if command.recalls() {
            return Decision { outcome: Outcome::Recall, stashed, ..Decision::left(Refusal::Recall) };
        }
        let rereads = self.rereads(command);
        if command.asks_index() {
            let view = (rereads || self.serves_hidden_file(&text)).then_some(Kind::Skeleton);
            return Decision { outcome: Outcome::Served, view, stashed, ..Decision::left(Refusal::Recall) };
        }
        if let Some(id) = self.id_of_inner_run(&text, command) {
            let (relay, stashed) = (Some(Relay { runs: 1, unwrapped: None }), Some(id.to_owned()));
            return Decision { relay, stashed, ..Decision::left(Refusal::Recall) };
        }
        let decision =
            Decision::of(self.shrink(call, Some(command), &text, plain, stashed.as_deref()), stashed);
        if rereads { decision.reread() } else { decision }
    }

    fn shrink(
        &self,
        call: &Call,
        command: Option<&CommandLine<'_>>,
        text: &Redacted<'_>,
        plain: Size,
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
        let room = self.room(call, plain);
        let around = Surroundings {
            folder: self.project.folder().into(),
            root: self.project.root().into(),
            user_rules: self.user_rules.clone(),
            status: call.status,
            is_cut: room.cut != Cut::Nothing,
        };
        let replaced = classify(&call.action, command, &lines, &around).and_then(|result| {
            trace(format_args!("classified as {:?}", result.parts));
            self.replace(call, &result, text, stashed, self.choose(&result, room)?)
        });
        if replaced.is_ok() || room.cut != Cut::Failure {
            return replaced;
        }
        // Whatever a failure is, it must not lose its end.
        let ends = self.admit(&digest::ends(&lines, for_digest(room)), room)?;
        self.replace(call, &Classified::all(classify::Kind::Unknown, &lines), text, stashed, ends)
    }

    /// A script or a Makefile may call `press run` too, whose view then ends the output.
    fn id_of_inner_run<'t>(&self, output: &'t str, command: &CommandLine<'_>) -> Option<&'t str> {
        let id = shorten::id_in(output.lines().next_back()?)?;
        (command.printed_files().is_empty() && self.project.recall(id).is_ok()).then_some(id)
    }

    /// What the agent would have sent for the command that `press run` trimmed. Behind a pipe that is not known.
    fn without_run(&self, call: &Call, command: &CommandLine<'_>) -> Option<Size> {
        command.sole_run().filter(|run| !run.is_piped)?;
        let whole = self.project.recall(shorten::id_in(&call.text)?).ok()?;
        Some(Size::of(self.agent.cut(&whole, call.status).unwrap_or(&whole)))
    }

    fn room(&self, call: &Call, plain: Size) -> Room {
        let budget =
            if call.is_unlimited { Some(self.limits.budget_or_default()) } else { self.limits.budget_bytes };
        let budget = budget.unwrap_or(MAX_TEXT_BYTES);
        // A preview is so many characters, however many bytes they take.
        let (bytes, length) = match call.preview {
            Some(_) if !self.agent.keeps_end => {
                (budget.min(self.agent.max_output_bytes), plain.length.min(budget))
            }
            _ => (worthwhile(plain.bytes).min(budget), plain.length.min(worthwhile(plain.bytes)).min(budget)),
        };
        // While most of the text and its end would arrive, nothing that drops lines is an improvement.
        let is_cut = call.preview.is_some() && !(self.agent.keeps_end && plain.bytes * 2 >= call.text.len());
        let cut = match is_cut {
            true if call.status == Status::Failed && !self.agent.keeps_end => Cut::Failure,
            true => Cut::Preview,
            false if plain.bytes > budget => Cut::Budget,
            false => Cut::Nothing,
        };
        let held = match cut {
            Cut::Nothing | Cut::Budget => Held::default(),
            Cut::Failure => Held { start: plain.bytes / 2, end: plain.bytes / 2 },
            // These agents differ in how they share it out.
            Cut::Preview if self.agent.keeps_end => Held { start: plain.bytes / 2, end: plain.bytes },
            Cut::Preview => Held { start: self.agent.preview(&call.text).len(), end: 0 },
        };
        Room {
            held,
            most: Size { bytes, length, tokens: plain.tokens * (100 - MIN_SAVED_TOKEN_PERCENT) / 100 },
            cut,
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
            self.note(text::identifiers(&redact(&unescaped.join(" "))).map(Fact::SearchedFor));
        }
    }
}
