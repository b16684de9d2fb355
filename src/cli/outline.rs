//! `press outline`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow};

use super::{Output, write_json};
use crate::model::Refusal;
use crate::project::NoOutline;
use crate::render::export::definition_rows;
use crate::shorten::skeleton;
use crate::store::canonical;
use crate::syntax::MAX_SOURCE_BYTES;
use crate::util::text;
use crate::workspace::Workspace;

const PARSING_TIME: Duration = Duration::from_secs(120);

/// Print a file's skeleton. Needs no index, but takes call hints from one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  press outline src/invoice.py")]
pub struct Outline {
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Print the definitions as JSON Lines
    #[arg(long)]
    json: bool,
}

impl Outline {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let project = Workspace::here()?.of_owner().open();
        let outlines = project.outlines(Instant::now() + PARSING_TIME);
        for given in &self.files {
            let file = canonical(given);
            let path = project.relative(&file);
            let refused = |reason: &str| anyhow!("cannot outline {}: {reason}", given.display());
            let text = project
                .read(&file, MAX_SOURCE_BYTES)
                .with_context(|| format!("cannot read {}", given.display()))?;
            let facts = outlines.of(&file, &text).map_err(|why| match why {
                NoOutline::NotCode => refused(Refusal::NotCode.reason()),
                NoOutline::Unparsed(limit) => refused(&limit.to_string()),
            })?;
            if self.json {
                for row in definition_rows(&path, &facts.outline) {
                    write_json(out, &row)?;
                }
                continue;
            }
            if self.files.len() > 1 {
                writeln!(out, "{path}")?;
            }
            let lines = text::lines(&text);
            let skeleton = skeleton::view(&lines, &facts.outline, &facts.hints, &[]);
            let verified = skeleton.verified().map_err(|refusal| refused(refusal.reason()))?;
            out.write_all(verified.body().as_bytes())?;
        }
        Ok(())
    }
}
