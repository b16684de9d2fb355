use std::path::Path;
use std::str::FromStr;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail, ensure};

use super::Output;
use crate::lang::dialect::Dialect;
use crate::lang::files;
use crate::project::Project;
use crate::store::log::Entry;
use crate::store::{canonical, stash};
use crate::syntax;
use crate::workspace::Workspace;

const PARSING_TIME: Duration = Duration::from_secs(30);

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

#[derive(Clone, Copy)]
struct Span(Option<usize>, Option<usize>);

impl FromStr for Span {
    type Err = anyhow::Error;

    /// `A-B` too, as markers spell it.
    fn from_str(text: &str) -> Result<Self> {
        let (start, end) = text.split_once([':', '-']).unwrap_or((text, text));
        let number = |part: &str| {
            Some(part)
                .filter(|part| !part.is_empty())
                .map(str::parse)
                .transpose()
                .context("expected A:B, such as 10:40")
        };
        let span = Self(number(start)?, number(end)?);
        ensure!(span.1.is_none() || span.0 <= span.1, "it ends before it starts");
        Ok(span)
    }
}

impl Show {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let project = Workspace::logged()?.open();
        let (id, text) = if stash::is_id(&self.what) {
            (self.what.clone(), project.recall(&self.what)?)
        } else {
            let (row, id) = self.latest_read(&project)?;
            let text = project.recall_row(&row, &id)?;
            (id, text)
        };
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        let spans = match (&self.symbol, self.lines, self.range) {
            (Some(name), ..) => {
                let path = project
                    .entries()
                    .find(|entry| entry.id.as_ref() == Some(&id))
                    .and_then(|entry| entry.path);
                definitions(&text, path.as_deref(), name)?
            }
            (None, Some(span), _) => vec![span],
            (None, None, Some(Span(start, end))) => {
                let start = start.unwrap_or(0);
                ensure!(start <= text.len(), "the text has only {} bytes", text.len());
                return Ok(out.write_all(&text.as_bytes()[start..end.unwrap_or(usize::MAX).min(text.len())])?);
            }
            (None, None, None) => return Ok(out.write_all(text.as_bytes())?),
        };
        for Span(start, end) in spans {
            let start = start.unwrap_or(1);
            ensure!(start > 0, "lines are counted from 1");
            ensure!(start <= lines.len(), "the text has only {} lines", lines.len());
            out.write_all(lines[start - 1..end.unwrap_or(usize::MAX).min(lines.len())].concat().as_bytes())?;
        }
        Ok(())
    }

    /// Its row and its id. The path may start from the working directory or from the project's root.
    fn latest_read(&self, project: &Project) -> Result<(Entry, String)> {
        ensure!(
            !files::holds_secrets(&self.what),
            "{} is a file of secrets, which press never stashes. Read the file",
            self.what
        );
        let paths = [project.folder(), project.root()]
            .map(|start| project.relative(&canonical(&start.join(&self.what))));
        let latest = |path: &String| {
            let mut rows = project.entries().filter(|row| row.path.as_ref() == Some(path));
            rows.find_map(|row| row.id.clone().map(|id| (row, id)))
        };
        match paths.iter().find_map(latest) {
            Some(found) => Ok(found),
            None if Path::new(&self.what).extension().is_none() && !self.what.contains('/') => {
                bail!("unknown id {}, and no file of that name was Read", self.what)
            }
            None => bail!(
                "{} is not in the stash: no Read in this project has returned all of it. Read the file",
                self.what
            ),
        }
    }
}

/// An id from another project comes with no path, so each language is tried.
fn definitions(text: &str, path: Option<&str>, name: &str) -> Result<Vec<Span>> {
    let dialects =
        path.map_or_else(|| Dialect::all().collect(), |path| Vec::from_iter(Dialect::of(path, text)));
    ensure!(!dialects.is_empty(), "--symbol needs source in a language that press knows. Use --lines");
    let outlines = dialects
        .into_iter()
        .filter_map(|dialect| syntax::outline(dialect, text, Instant::now() + PARSING_TIME).ok());
    let spans = outlines.map(|outline| {
        let named = outline.symbols().filter(|(index, _)| outline.is_named(*index, name));
        named
            .map(|(_, it)| Span(Some(it.start_line as usize), Some(it.end_line as usize)))
            .collect::<Vec<_>>()
    });
    spans
        .into_iter()
        .find(|spans| !spans.is_empty())
        .with_context(|| format!("the text has no definition named {name}"))
}
