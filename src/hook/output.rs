//! What becomes of a command's output, a search, a list of paths or another tool's result.

use super::Pipeline;
use super::choose::for_digest;
use super::classify::{self, Classified, CommandLine, Environment, classify, secrets};
use super::gate::{Cut, Replacement, Room, worthwhile};
use super::preview::Preview;
use super::result::{Decision, InnerRun};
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
/// A view that keeps every line can cause no further call, so a small saving is enough.
const MIN_SAVED_TOKENS_IF_WHOLE: usize = 60;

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
        let stashed = if is_kept { self.stash(&text) } else { None };
        if command.runs() > 0 {
            let inner_run = InnerRun { runs: command.runs(), unwrapped: self.without_run(call, command) };
            return Decision { inner_run: Some(inner_run), stashed, ..Decision::left(Refusal::Recall) };
        }
        if command.recalls() {
            return Decision { outcome: Outcome::Recall, stashed, ..Decision::left(Refusal::Recall) };
        }
        let rereads = self.rereads(command);
        if command.asks_index() {
            let view = (rereads || self.serves_hidden_file(&text)).then_some(Kind::Skeleton);
            let has_hits = view.is_none() && !command.patterns().is_empty() && call.preview.is_none();
            if has_hits
                && let Ok(grouped) = self.shrink(call, Some(command), &text, plain, stashed.as_deref())
            {
                return Decision::of(Ok(grouped), stashed);
            }
            return Decision { outcome: Outcome::Served, view, stashed, ..Decision::left(Refusal::Recall) };
        }
        if let Some(id) = self.id_of_inner_run(&text, command) {
            let inner_run = Some(InnerRun { runs: 1, unwrapped: None });
            return Decision { inner_run, stashed: Some(id.to_owned()), ..Decision::left(Refusal::Recall) };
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
        if let Some(refusal) = call.refusal {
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
        let environment = Environment {
            folder: self.project.folder().into(),
            root: self.project.root().into(),
            user_rules: self.user_rules.clone(),
            status: call.status,
            is_cut: room.cut != Cut::Nothing,
        };
        let replaced = classify(&call.action, command, &lines, &environment).and_then(|result| {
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
        if command.sole_run()?.is_piped {
            return None;
        }
        let whole = self.project.recall(shorten::id_in(&call.text)?).ok()?;
        Some(Size::of(self.agent.cut(&whole, call.status).unwrap_or(&whole)))
    }

    /// The limits on a view of this result. `plain` is the size of what the model gets with no hook.
    fn room(&self, call: &Call, plain: Size) -> Room {
        let budget = if call.is_unlimited {
            self.limits.budget_or_default()
        } else {
            self.limits.budget_bytes.unwrap_or(MAX_TEXT_BYTES)
        };
        let tokens = plain.tokens * (100 - MIN_SAVED_TOKEN_PERCENT) / 100;
        let most = if call.preview.is_some() && !self.agent.keeps_end {
            // A preview is so many characters, however many bytes they take.
            Size { bytes: budget.min(self.agent.max_output_bytes), length: plain.length.min(budget), tokens }
        } else {
            let bytes = worthwhile(plain.bytes).min(budget);
            Size { bytes, length: plain.length.min(bytes), tokens }
        };
        let cut = self.cut(call, plain, budget);
        let preview = match cut {
            Cut::Nothing | Cut::Budget => Preview::default(),
            Cut::Failure => Preview { start: plain.bytes / 2, end: plain.bytes / 2 },
            // These agents differ in how they share it out between the start and the end.
            Cut::Preview if self.agent.keeps_end => Preview { start: plain.bytes / 2, end: plain.bytes },
            Cut::Preview => Preview { start: self.agent.preview(&call.text).len(), end: 0 },
        };
        let most_if_whole = match cut {
            Cut::Nothing => Size { tokens: plain.tokens.saturating_sub(MIN_SAVED_TOKENS_IF_WHOLE), ..plain },
            _ => Size::default(),
        };
        Room { most, most_if_whole, cut, preview }
    }

    fn cut(&self, call: &Call, plain: Size, budget: usize) -> Cut {
        // While most of the text and its end would arrive, nothing that drops lines is an improvement.
        let mostly_arrives = self.agent.keeps_end && plain.bytes * 2 >= call.text.len();
        if call.preview.is_none() || mostly_arrives {
            return if plain.bytes > budget { Cut::Budget } else { Cut::Nothing };
        }
        if call.status == Status::Failed && !self.agent.keeps_end { Cut::Failure } else { Cut::Preview }
    }

    /// Functions that were searched for are shown whole in a later skeleton.
    fn note_search<'a>(&self, patterns: impl FnOnce() -> Vec<&'a str>) {
        if !self.limits.skeletons {
            return;
        }
        let patterns = patterns().join(" ");
        if patterns.is_empty() {
            return;
        }
        // The `b` of `\b` is no part of a name.
        let mut parts = patterns.split('\\');
        let mut unescaped = parts.next().unwrap_or_default().to_owned();
        for after_backslash in parts {
            unescaped.push(' ');
            unescaped.push_str(after_backslash.get(1..).unwrap_or(after_backslash));
        }
        self.note(text::identifiers(&redact(&unescaped)).map(Fact::SearchedFor));
    }
}
