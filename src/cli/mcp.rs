use anyhow::Result;

use super::{Output, write_json};
use crate::agents::Role;
use crate::agents::editors::Editor;
use crate::mcp::{self, Answered, Request};
use crate::render::Audience;
use crate::store::log::{Entry, Outcome};
use crate::util::tokens::Size;
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Mcp {
    /// Answer the one request on stdin. The server runs each call this way
    #[arg(long, hide = true)]
    one_call: bool,
}

impl Mcp {
    pub fn run(self, out: &mut Output) -> Result<()> {
        if !self.one_call {
            return mcp::serve();
        }
        let request = serde_json::from_reader(std::io::stdin().lock())?;
        write_json(out, &answer(request).unwrap_or_else(Answered::error))
    }
}

/// No hook counts these answers, so they are logged here.
fn answer(Request { question, client, folder, roots, note }: Request) -> Result<Answered> {
    let limit = Editor::of_client(&client).and_then(|editor| editor.max_result_bytes);
    let limit = limit.map(|bytes| bytes.saturating_sub(note.len()));
    let workspace = Workspace { role: Some(Role::Server { client, roots }), ..Workspace::at(&folder)? };
    let audience = Audience::mcp(workspace.agent.profile(), limit);
    let answer = workspace.ask(question.subject().as_deref(), |code| question.answer(code, audience))?;
    let text = answer.text + &note;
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
    Ok(Answered { text, is_found: answer.is_found })
}
