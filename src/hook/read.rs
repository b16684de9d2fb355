//! What becomes of a file that was read.

use std::path::Path;

use super::classify::{self, Classified, CommandLine};
use super::gate::{Admitted, Cut, Replacement, Room, worthwhile};
use super::preview::Preview;
use super::result::Decision;
use super::{Pipeline, Reply, prompt};
use crate::hook::guard::record::Record;
use crate::lang::files;
use crate::lang::format::Format;
use crate::model::{Action, Call, Extent, MAX_TEXT_BYTES, Refusal};
use crate::shorten::{View, marker, skeleton};
use crate::store::context::{Fact, Facts};
use crate::store::log::Outcome;
use crate::store::redact::{Redacted, redact};
use crate::util::text;
use crate::util::tokens::Size;

const MIN_SKELETON_SAVED_PERCENT: usize = 40;

impl Pipeline {
    pub(super) fn read(&self, call: &Call, plain: Size, file: &Path, extent: Extent) -> Decision {
        if files::holds_secrets(&file.to_string_lossy()) || is_named_for_secrets(call) {
            return Decision::left(Refusal::SecretFile);
        }
        let facts = self.memory().facts();
        if facts.has(Fact::HoldsRecall(file)) {
            return Decision { outcome: Outcome::Recall, ..Decision::left(Refusal::Recall) };
        }
        let is_reread = facts.has_only_skeleton(file);
        if is_reread && matches!(extent, Extent::Whole | Extent::Unchanged) {
            self.note([Fact::GivenWhole(file)]);
            self.note_read_back(file);
        }
        let may_hide = self.may_hide(call, file, extent, &facts);
        let decision = if extent == Extent::Unchanged {
            let reply = self.restore(file);
            let outcome = if reply.is_ok() { Outcome::Reread } else { Outcome::Left };
            Decision { outcome, reply, view: None, stashed: None, inner_run: None }
        } else {
            let text = redact(&call.text);
            let is_kept = extent == Extent::Whole && !text.is_empty();
            let stashed = if is_kept { self.stash(&text) } else { None };
            let replaced = may_hide.and_then(|()| match extent {
                Extent::FirstPage => {
                    self.hide(call, plain, &redact(&self.rest_of_page(call, file)?), file, &facts, None)
                }
                _ => self.hide(call, plain, &text, file, &facts, stashed.as_deref()),
            });
            if extent == Extent::Whole && replaced.is_err() && !facts.has(Fact::GivenWhole(file)) {
                self.note([Fact::GivenWhole(file)]);
            }
            Decision::of(replaced, stashed)
        };
        if is_reread { decision.reread() } else { decision }
    }

    /// Only a context's first read of a file may hide anything. This notes that there has been one.
    fn may_hide(&self, call: &Call, file: &Path, extent: Extent, facts: &Facts) -> Result<(), Refusal> {
        let is_first = !facts.has(Fact::Touched(file));
        // Unless this is recorded, asking again would give the skeleton again.
        let is_noted = self.limits.skeletons && is_first && self.note([Fact::Touched(file)]);
        if extent == Extent::Range {
            return Err(Refusal::Ranged);
        }
        if !self.limits.skeletons {
            return Err(Refusal::SkeletonsOff);
        }
        if !is_first {
            return Err(Refusal::AlreadyRead);
        }
        if !is_noted {
            return Err(Refusal::StoreUnwritable);
        }
        if facts.has(Fact::ReadBackTwice) {
            return Err(Refusal::ReadsBack);
        }
        if prompt::is_under_review(&self.memory().prompts(), file) {
            return Err(Refusal::UnderReview);
        }
        match call.refusal {
            Some(refusal) => Err(refusal),
            None => Ok(()),
        }
    }

    /// Whether a command prints a file that this context has only had as a skeleton.
    pub(super) fn rereads(&self, command: &CommandLine<'_>) -> bool {
        if !self.limits.skeletons {
            return false;
        }
        let facts = self.memory().facts();
        facts.has(Fact::GivenAnySkeleton)
            && command.printed_files().iter().any(|path| facts.has_only_skeleton(&self.file(path)))
    }

    /// Whether an answer from the index prints source of a file that this context has only had as a skeleton.
    pub(super) fn serves_hidden_file(&self, answer: &str) -> bool {
        if !self.limits.skeletons {
            return false;
        }
        let facts = self.memory().facts();
        let mut paths = answer.lines().filter_map(marker::path_in_heading);
        paths.any(|path| facts.has_only_skeleton(&self.project.root().join(path)))
    }

    /// An older agent answers a second read by pointing at the first, which was a skeleton.
    fn restore(&self, file: &Path) -> Result<Reply, Refusal> {
        let record = Record::of(&self.store, file).ok_or(Refusal::AlreadyRead)?;
        let reply = self.whole_file(file)?;
        if record.unseen(&self.seen(), file, reply.text()).is_empty() {
            return Err(Refusal::AlreadyRead);
        }
        Ok(reply)
    }

    /// Replaces a read with the file's skeleton, or with the start of a generated file. `text` is the whole file.
    fn hide(
        &self,
        call: &Call,
        plain: Size,
        text: &Redacted<'_>,
        file: &Path,
        facts: &Facts,
        stashed: Option<&str>,
    ) -> Result<Replacement, Refusal> {
        let lines = text::lines(text);
        let budget = self.limits.budget_or_default();
        let admit = |view: &View<'_>, bytes: usize| -> Result<Admitted, Refusal> {
            self.admit(
                view,
                Room {
                    most: Size::at_most(bytes),
                    most_if_whole: Size::default(),
                    cut: Cut::Nothing,
                    preview: Preview::default(),
                },
            )
        };
        let is_paged = lines.len() > call.text.matches('\n').count() + 1;
        let size = if is_paged { plain.bytes } else { text.len() };
        let most = worthwhile(size).min(size * (100 - MIN_SKELETON_SAVED_PERCENT) / 100);
        let skeleton = self.skeleton(text, &lines, file, facts);
        let view = if text.len() > budget && files::is_generated(&file.to_string_lossy(), text) {
            let fitting = skeleton.ok().filter(|view| admit(view, budget).is_ok());
            match fitting {
                Some(view) => admit(&view, most)?,
                None => admit(&skeleton::head(&lines, budget), worthwhile(plain.bytes))?,
            }
        } else {
            admit(&skeleton?, most)?
        };
        let result = Classified::all(classify::Kind::File(Some(file.to_owned())), &lines);
        self.replace(call, &result, text, stashed, view)
    }

    fn skeleton<'a>(
        &self,
        text: &Redacted<'_>,
        lines: &'a [&'a str],
        file: &Path,
        facts: &Facts,
    ) -> Result<View<'a>, Refusal> {
        if text.len() < self.limits.skeleton_min_bytes.max(self.limits.min_bytes) {
            return Err(Refusal::Small);
        }
        if files::instructs_agent(&file.to_string_lossy()) {
            return Err(Refusal::Instructions);
        }
        let found = self.outlines().of(file, text)?;
        if Format::of(&file.to_string_lossy()).is_some()
            && found.outline.definitions.len() < skeleton::MIN_SECTIONS
        {
            return Err(Refusal::FewSections);
        }
        let wanted = prompt::wanted(&self.memory().prompts(), facts, &found.outline, text);
        Ok(skeleton::view(lines, &found.outline, &found.hints, &wanted))
    }

    /// For a context that has now had most of what a file's skeleton hid.
    pub(super) fn note_read_back(&self, file: &Path) {
        let facts = self.memory().facts();
        if !facts.has(Fact::ReadBack(file)) {
            let count = if facts.has(Fact::ReadBackOnce) { Fact::ReadBackTwice } else { Fact::ReadBackOnce };
            self.note([Fact::ReadBack(file), count]);
        }
    }

    /// The whole file whose first page a call returned.
    fn rest_of_page(&self, call: &Call, file: &Path) -> Result<String, Refusal> {
        let whole = self.project.read_again(file, MAX_TEXT_BYTES).map_err(|_| Refusal::PageDiffers)?;
        if whole.starts_with(&call.text) { Ok(whole) } else { Err(Refusal::PageDiffers) }
    }
}

/// `.env` may be a link to a file of any name.
fn is_named_for_secrets(call: &Call) -> bool {
    matches!(&call.action, Action::File { path, .. } if files::holds_secrets(&path.to_string_lossy()))
}
