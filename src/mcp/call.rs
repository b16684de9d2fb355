//! Runs each call in a process of its own, so that a cancelled call stops at once and a crash costs only that call.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

use super::tools::{Answered, Question};

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub question: Question,
    /// The name that the client gives itself.
    pub client: String,
    /// A folder of the project that is asked about.
    pub folder: PathBuf,
    /// Nothing outside these may be shown.
    pub roots: Vec<PathBuf>,
    /// Lines to add to the end of the answer.
    pub note: String,
}

/// Dropping the future ends the process. The index is never left half written.
pub async fn run(press: &Path, request: &Request) -> Result<Answered> {
    let mut command = Command::new(press);
    command.args(["mcp", "--one-call"]).stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
    let mut child = command.spawn().with_context(|| format!("cannot run {}", press.display()))?;
    let mut input = child.stdin.take().context("cannot talk to the call's process")?;
    input.write_all(&serde_json::to_vec(request)?).await?;
    drop(input);
    let output = child.wait_with_output().await?;
    serde_json::from_slice(&output.stdout)
        .with_context(|| format!("press failed on this call ({})", output.status))
}
