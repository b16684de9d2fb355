use std::path::Path;

use anyhow::Result;

use super::workspace::Workspace;
use crate::mcp::{self, Answered, Question};
use crate::store::log::{Entry, Outcome};
use crate::tokens::Size;

pub fn run() -> Result<()> {
    mcp::serve(Box::new(ask))
}

/// No hook counts these answers, so they are logged here.
fn ask(folder: &Path, question: &Question) -> Result<Answered> {
    let workspace = Workspace::at(folder)?;
    let answer = workspace.ask(|code| question.put_to(code))?;
    let text = answer.text();
    let Size { bytes, tokens, .. } = Size::of(&text);
    let row = Entry {
        tool: "mcp".into(),
        outcome: Outcome::Served,
        bytes_before: bytes,
        bytes_after: bytes,
        tokens_before: tokens,
        tokens_after: tokens,
        ..Entry::default()
    };
    workspace.project.log(&workspace.store, row);
    Ok(Answered { text, is_found: answer.is_found() })
}
