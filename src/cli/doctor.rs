//! `press doctor`

use std::process::ExitCode;

use anyhow::Result;
use serde_json::json;

use super::agent_flag::AgentFlag;
use super::{Output, write_json};
use crate::setup::{self, Check};

#[derive(clap::Args)]
pub struct Doctor {
    #[command(flatten)]
    agent: AgentFlag,
    /// Print JSON Lines, a row for each check
    #[arg(long)]
    json: bool,
}

impl Doctor {
    pub fn run(self, out: &mut Output) -> Result<ExitCode> {
        let mut code = ExitCode::SUCCESS;
        for Check { name, finding } in setup::doctor::run(self.agent.named)? {
            let is_ok = finding.is_ok();
            let detail = finding.unwrap_or_else(|fault| format!("{fault:#}"));
            if self.json {
                write_json(out, &json!({"check": name, "ok": is_ok, "detail": detail}))?;
            } else {
                let verdict = if is_ok { "ok" } else { "FAULT" };
                writeln!(out, "{verdict:<6}{name:<13}{}", detail.replace('\n', &format!("\n{:19}", "")))?;
            }
            if !is_ok {
                code = ExitCode::FAILURE;
            }
        }
        Ok(code)
    }
}
