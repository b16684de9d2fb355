//! What becomes of a tool's result, and the row that this leaves in the log.

use std::path::Path;

use super::gate::Replacement;
use super::{Pipeline, Reply};
use crate::model::{Action, Call, Context, Extent, Refusal, Status};
use crate::shorten::Kind;
use crate::store::context::Fact;
use crate::store::log::{Entry, Outcome};
use crate::util::text;
use crate::util::tokens::Size;

/// What became of a result. Its row in the log is made from this, last of all.
pub struct Decision {
    pub outcome: Outcome,
    pub reply: Result<Reply, Refusal>,
    /// The view that was sent, or whose hidden lines are being read again.
    pub view: Option<Kind>,
    /// The id of its text in the stash.
    pub stashed: Option<String>,
    pub inner_run: Option<InnerRun>,
}

/// A result that `press run` has dealt with, and logged, already.
#[derive(Clone, Copy)]
pub struct InnerRun {
    pub runs: usize,
    /// What the agent would have sent without `press run`, where that is known.
    pub unwrapped: Option<Size>,
}

impl Decision {
    pub fn left(refusal: Refusal) -> Self {
        Self { outcome: Outcome::Left, reply: Err(refusal), view: None, stashed: None, inner_run: None }
    }

    pub fn of(replaced: Result<Replacement, Refusal>, stashed: Option<String>) -> Self {
        match replaced {
            Ok(Replacement { reply, id, view }) => Self {
                outcome: Outcome::Replaced,
                reply: Ok(reply),
                view: Some(view),
                stashed: Some(id),
                inner_run: None,
            },
            Err(refusal) => Self { stashed, ..Self::left(refusal) },
        }
    }

    /// Marks a result as giving lines that a skeleton hid, which counts against that skeleton's saving.
    pub fn reread(self) -> Self {
        Self { outcome: Outcome::Reread, view: Some(Kind::Skeleton), ..self }
    }
}

impl Pipeline {
    pub(super) fn result(&self, call: &Call) -> Option<Reply> {
        let plain = size_without_hook(call);
        let decision = match (self.may_touch(call), &call.action) {
            (Err(refusal), _) => Decision::left(refusal),
            (Ok(()), Action::File { path, extent }) => self.read(call, plain, &self.file(path), *extent),
            (Ok(()), _) => self.output(call, plain),
        };
        if let Some(saved) = &call.saved_to {
            self.note_saved_output(saved, call.status, decision.outcome);
        }
        let needs_rerun = call.is_truncated && matches!(decision.reply, Err(Refusal::Failed));
        let hint = if needs_rerun { Some(self.log_note("hint", Reply::rerun())) } else { None };
        self.log(self.row(call, plain, &decision));
        decision.reply.ok().or(hint)
    }

    /// Remembers what is in a file that the agent wrote a result to, for when the model reads that file.
    fn note_saved_output(&self, saved: &Path, status: Status, outcome: Outcome) {
        if matches!(outcome, Outcome::Recall | Outcome::Reread) {
            self.note([Fact::HoldsRecall(&self.file(saved))]);
        }
        if status == Status::Unfinished
            && let Some(name) = saved.file_name()
        {
            // `press shell` knows its session, but not its subagent.
            let session = self.store.memory(&Context { subagent: String::new(), ..self.context.clone() });
            self.or_log_error("write the context's record", session.note([Fact::Follows(name.as_ref())]));
        }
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
    pub(super) fn origin(&self, call: &Call) -> Entry {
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
        let plain = decision.inner_run.and_then(|inner_run| inner_run.unwrapped).unwrap_or(plain);
        // The log holds nothing of what an exempt tool was given.
        let is_exempt = matches!(decision.reply, Err(Refusal::Exempt));
        let origin = if is_exempt { Entry::default() } else { self.origin(call) };
        Entry {
            runs: decision.inner_run.map_or(0, |inner_run| inner_run.runs),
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
            ..origin
        }
    }
}

/// The size of what the model gets with no hook.
fn size_without_hook(call: &Call) -> Size {
    match (&call.preview, &call.action) {
        (Some(preview), _) => Size::of(preview),
        (None, Action::File { extent, .. }) if *extent != Extent::Unchanged => {
            Size::of(&text::numbered(&call.text))
        }
        (None, _) => Size::of(&call.text),
    }
}
