//! The one gate. A [`Reply`] can be made only here, so no view gets round the promises.

use std::path::Path;

use super::Pipeline;
use super::classify::{Classified, Kind};
use super::preview::Preview;
use crate::hook::guard::record::record_hidden;
use crate::hook::guard::seen::distinctive_lines;
use crate::model::{Call, Profile, Refusal};
use crate::shorten::{self, Fold, Verified, View};
use crate::store::context::Fact;
use crate::store::redact::Redacted;
use crate::util::tokens::Size;
use crate::util::trace::trace;

/// Stands in for the id when a view is measured before its text is stashed. An id is longer only if two texts'
/// hashes share 36 bits.
const SAMPLE_ID: &str = "1a2b3c4d5";
const MIN_SAVED_BYTES: usize = 150;
const MIN_SAVED_PERCENT: usize = 10;
/// This helps because the hook is given all the output of a command that succeeds.
const RERUN: &str =
    "[press: this failure was cut, perhaps at its end too. For all of it, run it again with `|| true` added]";

pub struct Reply {
    effect: Effect,
    text: String,
}

/// What the agent is to do with a reply's text.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Replace,
    /// Replace a read with a file's own text, for the agent to number.
    Source,
    Deny,
    /// Add it to the context.
    Note,
}

impl Reply {
    pub fn effect(&self) -> Effect {
        self.effect
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn note(text: String) -> Self {
        Self { effect: Effect::Note, text }
    }

    pub(super) fn rerun() -> Self {
        Self { effect: Effect::Note, text: RERUN.into() }
    }

    pub(super) fn denial(reason: String) -> Self {
        Self { effect: Effect::Deny, text: reason }
    }
}

/// The limits that a replacement must keep to.
#[derive(Clone, Copy)]
pub struct Room {
    pub most: Size,
    /// A view that keeps every line may have this size instead.
    pub most_if_whole: Size,
    pub cut: Cut,
    pub preview: Preview,
}

/// How a result would be cut in any case. Only a result that is cut may be replaced by a digest, which drops lines.
#[derive(Clone, Copy, PartialEq)]
pub enum Cut {
    Nothing,
    /// press keeps the result to a size of its own.
    Budget,
    /// The agent would send only its start.
    Preview,
    /// The agent would drop its middle, and perhaps its end.
    Failure,
}

/// The largest replacement that saves enough of `bytes`.
pub fn worthwhile(bytes: usize) -> usize {
    bytes.saturating_sub(MIN_SAVED_BYTES.max((bytes * MIN_SAVED_PERCENT).div_ceil(100)))
}

/// A view that is verified, and fits its room.
pub struct Admitted {
    view: Verified,
    /// How much larger it could be.
    pub spare: Size,
    /// It stands for a text that the agent would not have sent whole either, and may hide a file's lines.
    may_hide_content: bool,
}

pub struct Replacement {
    pub reply: Reply,
    pub id: String,
    pub view: shorten::Kind,
}

impl Pipeline {
    /// Checks that a view accounts for every line, fits its room, and would reach the model whole.
    pub(super) fn admit(&self, view: &View<'_>, room: Room) -> Result<Admitted, Refusal> {
        let view = view.verified()?;
        let text = view.text(SAMPLE_ID, self.agent, self.limits.guide);
        let size = Size::of(&text);
        // What stands in for a preview is held to the agent's own unit, and not to an estimate.
        let most = if view.kind.is_for_cut() { Size { tokens: size.tokens, ..room.most } } else { room.most };
        trace(format_args!("{} view: {size:?}, room {most:?}", view.kind.name()));
        let spare_if_whole = room.most_if_whole.minus(size).filter(|_| view.folds.is_empty());
        let spare = most.minus(size).or(spare_if_whole).ok_or(Refusal::SavesTooLittle)?;
        if !self.agent.can_send(&text) {
            return Err(Refusal::Unsendable);
        }
        let may_hide_content = match room.cut {
            Cut::Nothing | Cut::Budget => false,
            Cut::Preview => view.kind == shorten::Kind::Contents,
            Cut::Failure => view.kind.is_for_cut(),
        };
        Ok(Admitted { view, spare, may_hide_content })
    }

    /// As [`Self::admit`], for a view of a result that the agent would cut. `kept` has the rows that it may not drop.
    pub(super) fn admit_keeping(
        &self,
        view: &View<'_>,
        kept: &[usize],
        room: Room,
    ) -> Result<Admitted, Refusal> {
        let admitted = self.admit(&view.keeping(kept), room)?;
        let drops_one = |fold: &Fold| kept.iter().any(|row| fold.rows.contains(row));
        if admitted.view.folds.iter().any(drops_one) { Err(Refusal::DropsHeldLines) } else { Ok(admitted) }
    }

    /// Stashes the text, records the lines of a file that the view hides, and only then replies. `stashed` is
    /// the text's id, if it is in the stash already.
    pub(super) fn replace(
        &self,
        call: &Call,
        result: &Classified<'_>,
        text: &Redacted<'_>,
        stashed: Option<&str>,
        Admitted { view, may_hide_content, .. }: Admitted,
    ) -> Result<Replacement, Refusal> {
        if text.is_changed() {
            return Err(Refusal::Credentials);
        }
        // A text that this agent cannot get back would be lost to it.
        if !self.project.could_recall(&self.origin(call), text).map_err(|_| Refusal::RulesUnknown)? {
            return Err(Refusal::Withheld);
        }
        let file = if may_hide_content { None } else { file_to_guard(result, &view, self.agent)? };
        let id = match stashed {
            Some(id) => id.to_owned(),
            None => self.stash(text).ok_or(Refusal::StoreUnwritable)?,
        };
        let shown = view.text(&id, self.agent, self.limits.guide);
        let mut facts = Vec::new();
        if !call.id.is_empty() {
            facts.push(Fact::Replaced(&call.id));
        }
        if let Some(file) = file {
            let recorded = record_hidden(&self.store, file, text, &view.folds);
            self.or_log_error("record the hidden lines", recorded).ok_or(Refusal::StoreUnwritable)?;
            facts.extend([Fact::GivenSkeleton(file), Fact::GivenAnySkeleton]);
            facts.extend(distinctive_lines(text));
        }
        if !facts.is_empty() {
            self.note(facts);
        }
        Ok(Replacement { reply: Reply { effect: Effect::Replace, text: shown }, id, view: view.kind })
    }

    /// A file as it is on disk, which hides nothing.
    pub(super) fn whole_file(&self, file: &Path) -> Result<Reply, Refusal> {
        let text = self.project.read_again(file, self.agent.max_file_bytes).map_err(|_| Refusal::TooLarge)?;
        Ok(Reply { effect: Effect::Source, text })
    }
}

/// The file whose lines a view hides. Content that the guard cannot watch may not be changed at all.
fn file_to_guard<'r>(
    result: &'r Classified<'_>,
    view: &Verified,
    agent: &Profile,
) -> Result<Option<&'r Path>, Refusal> {
    let mut guarded = None;
    for part in result.parts.iter().filter(|part| part.kind.is_content()) {
        let mut changed = view.folds.iter().map(|fold| &fold.rows).chain(&view.rewritten);
        let is_changed = changed.any(|rows| rows.start < part.rows.end && part.rows.start < rows.end);
        match &part.kind {
            Kind::File(Some(_)) if agent.file_view_end.is_some_and(|end| view.body().contains(end)) => {
                return Err(Refusal::Lookalike);
            }
            Kind::File(Some(file)) => guarded = Some(file.as_path()),
            _ if is_changed => return Err(Refusal::PrintsFile),
            _ => {}
        }
    }
    Ok(guarded)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shorten::skeleton;

    #[test]
    fn whatever_the_view_content_is_guarded_or_may_not_be_hidden() {
        let lines = ["a line of some length"; 40];
        let view = skeleton::head(&lines, 400).verified().unwrap();
        let verdict = |kind: Kind| {
            let result = Classified::all(kind, &lines);
            file_to_guard(&result, &view, crate::agents::DEFAULT.profile())
                .map(|file| file.map(Path::to_owned))
        };
        assert_eq!(verdict(Kind::File(Some("a.py".into()))), Ok(Some("a.py".into())));
        assert_eq!([verdict(Kind::File(None)), verdict(Kind::Diff)], [const { Err(Refusal::PrintsFile) }; 2]);
        assert_eq!(verdict(Kind::Log), Ok(None));
    }
}
