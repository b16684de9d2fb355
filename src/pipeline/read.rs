//! What becomes of a Read.

use std::path::Path;

use super::{Gate, SAMPLE_ID, worthwhile};
use crate::files;
use crate::guard::record::{Record, record_hidden};
use crate::model::{Call, Extent, MAX_TEXT_BYTES, Refusal, Reply};
use crate::shell::{self, Program, Role};
use crate::store::context::{Fact, Facts};
use crate::store::log::{Entry, Outcome};
use crate::store::redact::{Redacted, redact};
use crate::syntax::outline::{self, Outline};
use crate::text::{self, Word};
use crate::view::{Kind, View, skeleton};

const MIN_SKELETON_SAVED_PERCENT: usize = 40;
/// The host's own limit for a whole file.
const MAX_RESTORED_BYTES: usize = 256 << 10;

impl Gate {
    pub(super) fn read(
        &self,
        call: &Call,
        text: &Redacted<'_>,
        file: &Path,
        extent: Extent,
        entry: &mut Entry,
    ) -> Result<Reply, Refusal> {
        entry.path = Some(self.project.relative(file));
        let memory = self.memory();
        let facts = memory.facts();
        if facts.has(Fact::HoldsRecall(file)) {
            entry.outcome = Outcome::Recall;
            return Err(Refusal::Recall);
        }
        if facts.has_only_skeleton(file) {
            (entry.outcome, entry.view) = (Outcome::Reread, Some(Kind::Skeleton.name()));
        }
        // Unless this is recorded, asking again would give the skeleton again.
        let noted = if self.limits.skeletons && !facts.has(Fact::Touched(file)) {
            memory.note([Fact::Touched(file)])
        } else {
            Ok(())
        };
        if entry.outcome == Outcome::Reread && extent != Extent::Range && extent != Extent::FirstPage {
            let _ = memory.note([Fact::GivenWhole(file)]);
        }
        if extent == Extent::Unchanged {
            return self.restore(file).inspect(|_| entry.outcome = Outcome::Reread);
        }
        if extent == Extent::Whole && !text.is_empty() {
            entry.id = self.store.stash(text).ok();
        }
        match () {
            () if extent == Extent::Range => Err(Refusal::Ranged),
            () if !self.limits.skeletons => Err(Refusal::SkeletonsOff),
            () if facts.has(Fact::Touched(file)) => Err(Refusal::AlreadyRead),
            () if noted.is_err() => Err(Refusal::StoreUnwritable),
            () => call.fixed.map_or(Ok(()), Err),
        }?;
        if extent == Extent::Whole {
            return self.hide(call, text, file, &facts, entry);
        }
        let whole = text::read(file, MAX_TEXT_BYTES).map_err(|_| Refusal::PageDiffers)?;
        if !whole.starts_with(&call.text) {
            return Err(Refusal::PageDiffers);
        }
        self.hide(call, &redact(&whole), file, &facts, entry)
    }

    /// Whether a command prints a file that this context has only had as a skeleton.
    pub(super) fn rereads(&self, line: &str) -> bool {
        let Some(facts) = self.limits.skeletons.then(|| self.memory().facts()) else { return false };
        let prints_hidden = |program: &Program| {
            let mut files = program.arguments.iter().map(|word| self.file(&program.folder.join(word)));
            // git prints another revision or a diff, which the skeleton did not stand in for.
            program.role == Role::Printer
                && program.name != "git"
                && files.any(|file| facts.has_only_skeleton(&file))
        };
        facts.has(Fact::GivenAnySkeleton) && shell::programs(line).iter().flatten().any(prints_hidden)
    }

    /// Whether an answer from the index prints source of a file that this context has only had as a skeleton.
    pub(super) fn serves_hidden_file(&self, answer: &str) -> bool {
        let Some(facts) = self.limits.skeletons.then(|| self.memory().facts()) else { return false };
        // Source is headed `path:A-B name`.
        let headings = answer.lines().filter_map(|line| line.split_once(':'));
        let mut paths = headings
            .filter(|(_, rest)| text::leading_number(rest).is_some_and(|(_, it)| it.starts_with('-')));
        paths.any(|(path, _)| facts.has_only_skeleton(&self.project.root.join(path)))
    }

    /// An older host answers a second Read by pointing at the first, which was a skeleton.
    fn restore(&self, file: &Path) -> Result<Reply, Refusal> {
        let record = Record::of(&self.store, file).ok_or(Refusal::AlreadyRead)?;
        let text = text::read(file, MAX_RESTORED_BYTES).map_err(|_| Refusal::TooLarge)?;
        if record.unseen(&self.memory(), file, &text).is_empty() {
            Err(Refusal::AlreadyRead)
        } else {
            Ok(Reply::Source(text))
        }
    }

    fn hide(
        &self,
        call: &Call,
        text: &Redacted<'_>,
        file: &Path,
        facts: &Facts,
        entry: &mut Entry,
    ) -> Result<Reply, Refusal> {
        let lines = text::lines(text);
        let may_cut =
            text.len() > self.limits.budget_bytes && files::is_generated(&file.to_string_lossy(), text);
        let (view, most_bytes) = match self.skeleton(text, &lines, file, facts) {
            Ok(view) if !may_cut || view.verified()?.text(SAMPLE_ID).len() <= self.limits.budget_bytes => {
                let size = if lines.len() > call.text.matches('\n').count() + 1 {
                    entry.bytes_before
                } else {
                    text.len()
                };
                (view, worthwhile(size).min(size * (100 - MIN_SKELETON_SAVED_PERCENT) / 100))
            }
            Err(refusal) if !may_cut => return Err(refusal),
            _ => (skeleton::head(&lines, self.limits.budget_bytes), worthwhile(entry.bytes_before)),
        };
        let replacement = self.seal(&view.verified()?, text, most_bytes, entry)?;
        record_hidden(&self.store, file, text, &view).map_err(|_| Refusal::StoreUnwritable)?;
        let _ = self.memory().note([Fact::GivenSkeleton(file), Fact::GivenAnySkeleton]);
        Ok(self.replace(call, replacement, entry))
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
        let found = self.outlines().of(file, text)?;
        Ok(skeleton::view(lines, &found.outline, &found.hints, &self.wanted(&found.outline, facts)))
    }

    /// The functions, and the variables that may hold one, which the user or a search has named.
    fn wanted(&self, outline: &Outline, facts: &Facts) -> Vec<u32> {
        let prompts = self.memory().prompts();
        let named: rustc_hash::FxHashSet<&Word> =
            prompts.iter().flat_map(|prompt| &prompt.identifiers).collect();
        let is_wanted = |name: &str| facts.has(Fact::SearchedFor(name)) || named.contains(&Word::of(name));
        outline
            .symbols()
            .filter(|(_, it)| {
                (it.kind.is_function() || it.kind == outline::Kind::Variable)
                    && !it.local
                    && is_wanted(&it.name)
            })
            .map(|(index, _)| index)
            .collect()
    }
}
