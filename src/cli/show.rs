//! `press show`.

use std::path::Path;
use std::str::FromStr;

use anyhow::{Context as _, Result, bail, ensure};

use super::Output;
use crate::lang::files;
use crate::project::{Project, Text};
use crate::query::definitions_in_text;
use crate::store::{canonical, stash};
use crate::workspace::Workspace;

/// Print the full text of a result, by the id in a [press …] line or the path of a file that was Read
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  press show 3f9c2d1a --lines 120:180\n  press show src/invoice.py --symbol Invoice.total"
)]
pub struct Show {
    #[arg(value_name = "PATH|ID")]
    what: String,
    /// Only these lines, counted from 1, both included. Either end may be left out
    #[arg(long, value_name = "A:B", group = "part")]
    lines: Option<Span>,
    /// Only the bytes from A, counted from 0, up to B
    #[arg(long, value_name = "A:B", group = "part")]
    range: Option<Span>,
    /// Only the definitions with this name
    #[arg(long, value_name = "NAME", group = "part")]
    symbol: Option<String>,
}

/// `A:B`, of which either end may be left out.
#[derive(Clone, Copy)]
struct Span {
    start: Option<usize>,
    end: Option<usize>,
}

impl FromStr for Span {
    type Err = anyhow::Error;

    /// Also takes `A-B`, as markers spell it, and a single number.
    fn from_str(text: &str) -> Result<Self> {
        let number = |part: &str| -> Result<Option<usize>> {
            if part.is_empty() {
                return Ok(None);
            }
            Ok(Some(part.parse().context("expected A:B, such as 10:40")?))
        };
        let (start, end) = text.split_once([':', '-']).unwrap_or((text, text));
        let span = Self { start: number(start)?, end: number(end)? };
        ensure!(span.end.is_none() || span.start <= span.end, "it ends before it starts");
        Ok(span)
    }
}

/// A text from the stash.
struct Saved {
    id: String,
    text: Text,
}

impl Show {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let project = Workspace::logged()?.open();
        let Saved { id, text } = if stash::is_id(&self.what) {
            Saved { id: self.what.clone(), text: Text::new(project.recall(&self.what)?) }
        } else {
            latest_read(&project, &self.what)?
        };
        if let Some(name) = &self.symbol {
            let path = project.entries().find(|row| row.id.as_ref() == Some(&id)).and_then(|row| row.path);
            for lines in definitions_in_text(&text.whole, path.as_deref(), name)? {
                out.write_all(text.slice(*lines.start(), *lines.end()).as_bytes())?;
            }
        } else if let Some(span) = self.lines {
            out.write_all(lines_in(&text, span)?.as_bytes())?;
        } else if let Some(span) = self.range {
            out.write_all(bytes_in(text.whole.as_bytes(), span)?)?;
        } else {
            out.write_all(text.whole.as_bytes())?;
        }
        Ok(())
    }
}

fn lines_in(text: &Text, span: Span) -> Result<&str> {
    let line_count = text.line_count() as usize;
    let first = span.start.unwrap_or(1);
    let last = span.end.unwrap_or(line_count).min(line_count);
    ensure!(first > 0, "lines are counted from 1");
    ensure!(first <= line_count, "the text has only {line_count} lines");
    Ok(text.slice(first as u32, last as u32))
}

fn bytes_in(bytes: &[u8], span: Span) -> Result<&[u8]> {
    let start = span.start.unwrap_or(0);
    let end = span.end.unwrap_or(bytes.len()).min(bytes.len());
    ensure!(start <= bytes.len(), "the text has only {} bytes", bytes.len());
    Ok(&bytes[start..end])
}

/// What the agent last read of a file, whose path may start at the working directory or at the project's root.
fn latest_read(project: &Project, written: &str) -> Result<Saved> {
    ensure!(
        !files::holds_secrets(written),
        "{written} is a file of secrets, which press never stashes. Read the file"
    );
    for start in [project.folder(), project.root()] {
        let path = project.relative(&canonical(&start.join(written)));
        for row in project.entries() {
            if row.path.as_ref() == Some(&path)
                && let Some(id) = &row.id
            {
                return Ok(Saved { id: id.clone(), text: Text::new(project.recall_row(&row, id)?) });
            }
        }
    }
    if Path::new(written).extension().is_none() && !written.contains('/') {
        bail!("unknown id {written}, and no file of that name was Read");
    }
    bail!("{written} is not in the stash: no Read in this project has returned all of it. Read the file")
}
