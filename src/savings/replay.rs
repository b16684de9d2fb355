//! Plays past Claude Code sessions through the hook, to find what press would have saved in them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::ledger::Ledger;
use crate::agents::claude::transcript::{self, Step};
use crate::agents::claude::transcript_files;
use crate::hook::Effect;
use crate::model::{Change, Event, Limits, Refusal};
use crate::shell::{self, Role};
use crate::shorten::id_in;
use crate::store::Store;
use crate::store::log::{Entry, Outcome};
use crate::util::text::numbered;
use crate::util::tokens::estimate;
use crate::workspace::Workspace;

const LARGEST_LISTED: usize = 5;

pub struct Replay {
    pub transcripts: usize,
    pub counts: Counts,
    pub by_default: Ledger,
    pub with_skeletons: Ledger,
    /// The largest kinds of output that press has no view for, the largest first.
    pub without_view: Vec<OutputClass>,
}

/// What the transcripts hold, whatever press would have done.
#[derive(Default)]
pub struct Counts {
    pub results: usize,
    /// The size of those results as the model received them.
    result_tokens: usize,
    /// The results that press had replaced in the real session.
    pub already_replaced: usize,
    /// The rows that were not JSON.
    pub broken_rows: usize,
}

/// All the output of one program or tool.
pub struct OutputClass {
    /// Such as `docker ps`.
    pub name: String,
    pub tokens: usize,
    pub calls: usize,
}

/// Plays the transcripts in the given files and folders, or else the project's own. The real store is not touched.
pub fn run(workspace: &Workspace, given: &[PathBuf]) -> Result<Replay> {
    let files = transcript_files::find(&workspace.project.root, given)?;
    let limits = Limits { enabled: true, guide: false, ..workspace.limits()? };
    let by_default = Pass::over(&files, workspace, Limits { skeletons: false, ..limits.clone() })?;
    let with_skeletons = Pass::over(&files, workspace, Limits { skeletons: true, ..limits })?;
    Ok(Replay {
        transcripts: files.len(),
        by_default: by_default.ledger(),
        with_skeletons: with_skeletons.ledger(),
        without_view: largest_without_view(&by_default.entries),
        counts: by_default.counts,
    })
}

/// One pass over all the transcripts, with one choice of limits.
struct Pass {
    limits: Limits,
    entries: Vec<Entry>,
    counts: Counts,
    /// The views of the current turn, by the id of their call.
    views: FxHashMap<String, String>,
}

impl Pass {
    fn over(files: &[PathBuf], real: &Workspace, limits: Limits) -> Result<Self> {
        let mut pass =
            Self { limits, entries: Vec::new(), counts: Counts::default(), views: FxHashMap::default() };
        for file in files {
            pass.play_file(file, real)?;
        }
        Ok(pass)
    }

    fn play_file(&mut self, file: &Path, real: &Workspace) -> Result<()> {
        // Each transcript gets its own store, as sessions that were weeks apart never guarded one another's files.
        let scratch = tempfile::tempdir()?;
        let store = Store::scratch(scratch.path().into());
        let mut workspace = Workspace::new(store, real.project.root.clone(), real.folder.clone());
        self.views.clear();
        let broken_rows = transcript::play(file, &mut |step| {
            workspace.folder = step.folder.clone().unwrap_or_else(|| real.folder.clone());
            self.play_step(step, &workspace);
        })?;
        self.counts.broken_rows += broken_rows;
        self.entries.extend(workspace.project.entries());
        Ok(())
    }

    fn play_step(&mut self, step: Step, workspace: &Workspace) {
        let Step { context, mut event, sent, .. } = step;
        if let Some(sent) = sent {
            self.counts.add_result(&sent);
        }
        if let Event::AfterChange(change) = &mut event {
            // The project's files are no longer those that the change left, so no use can be checked against them.
            change.original = None;
        }
        if let Event::TurnEnd(deliveries) = &mut event {
            // The guard must see what the model would have been given, and not what it really was given.
            for delivery in deliveries {
                if let Some(view) = self.views.remove(&delivery.call_id) {
                    delivery.text = view;
                }
            }
        }
        let Some(reply) = workspace.pipeline(self.limits.clone(), context).handle(&event) else { return };
        match &event {
            Event::Result(call) if reply.effect() == Effect::Replace => {
                self.views.insert(call.id.clone(), reply.text().to_owned());
            }
            Event::BeforeChange(denied) => self.charge_for_rereads(denied),
            _ => {}
        }
    }

    /// Before it could overwrite a file, the agent would now have to read it again, which the real session never did.
    fn charge_for_rereads(&mut self, denied: &Change) {
        for hunk in &denied.hunks {
            if hunk.old.is_none()
                && let Some(text) = &hunk.file_then
            {
                let tokens_after = estimate(&numbered(text));
                self.entries.push(Entry { outcome: Outcome::Reread, tokens_after, ..Entry::default() });
            }
        }
    }

    fn ledger(&self) -> Ledger {
        // The log lacks the results that press has no part in, so the total is the transcripts' own.
        Ledger { result_tokens: self.counts.result_tokens as i64, ..Ledger::of(&self.entries) }
    }
}

impl Counts {
    fn add_result(&mut self, sent: &str) {
        self.results += 1;
        self.result_tokens += estimate(sent);
        if id_in(sent).is_some() {
            self.already_replaced += 1;
        }
    }
}

fn largest_without_view(entries: &[Entry]) -> Vec<OutputClass> {
    let mut by_name: BTreeMap<String, OutputClass> = BTreeMap::new();
    for entry in entries {
        if entry.reason.as_deref() == Some(Refusal::NoView.reason()) {
            let name = class_name(entry);
            let class = by_name.entry(name.clone()).or_insert(OutputClass { name, tokens: 0, calls: 0 });
            class.tokens += entry.tokens_before;
            class.calls += 1;
        }
    }
    let mut classes: Vec<OutputClass> = by_name.into_values().collect();
    classes.sort_by_key(|class| Reverse((class.tokens, class.calls)));
    classes.truncate(LARGEST_LISTED);
    classes
}

/// The first program of the command line that prints anything, or else the tool.
fn class_name(entry: &Entry) -> String {
    let programs = entry.command.as_deref().and_then(shell::programs).unwrap_or_default();
    match programs.iter().find(|program| program.role != Role::Quiet) {
        Some(program) => program.class(),
        None => entry.tool.clone(),
    }
}
