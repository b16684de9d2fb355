//! Arguments in, text out: one file for each command.

mod agent_flag;
mod ask;
mod build;
mod calls;
mod demo;
mod doctor;
mod export;
mod find;
mod hook;
mod init;
mod last;
mod log;
mod map;
mod mcp;
mod outline;
mod replay;
mod run;
mod shell;
mod show;
mod stats;
mod uninstall;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::query::calls::Direction;

type Output = dyn Write;

/// Gives a coding agent just the code that it asks for, and makes its other tool results smaller.
#[derive(Parser)]
#[command(name = "press", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  press demo                     See what press does, on built-in samples
  press replay                   See what press would have saved in this project
  press init                     Set press up for Claude Code in this project
  press init --host codex        Or for Codex, gemini or opencode
  press source Invoice.total     Print a method, and who calls it
  press explore late fees        Print the code that best fits some words
  press show 3f9c2d1a            Print a replaced result in full";

#[derive(Subcommand)]
enum Command {
    Init(init::Init),
    Uninstall(uninstall::Uninstall),
    /// Check the set-up, and say how to fix each fault
    #[command(after_help = "Examples:\n  press doctor\n  press doctor --host gemini")]
    Doctor(doctor::Doctor),
    /// Show the queries and the shortened results on built-in samples, in a temporary folder
    Demo,
    Source(ask::Source),
    Explore(ask::Explore),
    Uses(ask::Uses),
    Impact(ask::Impact),
    Routes(ask::Routes),
    /// Serve source, explore, uses and impact to an MCP client, over stdio
    #[command(after_help = "Example:\n  claude mcp add press -- press mcp")]
    Mcp(mcp::Mcp),
    Show(show::Show),
    Last(last::Last),
    Run(run::Run),
    Build(build::Build),
    Outline(outline::Outline),
    Find(find::Find),
    /// List what calls a symbol
    #[command(
        after_help = "Examples:\n  press callers total --depth 2\n  press callers billing/invoice.py:Invoice.total --format dot"
    )]
    Callers(calls::Calls),
    /// List what a symbol calls
    #[command(
        after_help = "Examples:\n  press callees Invoice.total --depth 3\n  press callees checkout --to Card.charge"
    )]
    Callees(calls::Callees),
    Map(map::Map),
    Export(export::Export),
    Stats(stats::Stats),
    Log(log::Log),
    Replay(replay::Replay),
    /// Answer one hook event on stdin. Always exits 0
    Hook(agent_flag::AgentFlag),
    #[command(hide = true)]
    Shell(shell::Shell),
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  press completions bash > ~/.local/share/bash-completion/completions/press"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    #[command(after_help = "Example:\n  press man | man -l -")]
    Man,
}

pub fn run() -> Result<ExitCode> {
    if run_as_hook() {
        return Ok(ExitCode::SUCCESS);
    }
    let mut buffer = BufWriter::new(io::stdout());
    let out = &mut buffer;
    let mut code = ExitCode::SUCCESS;
    match Arguments::parse().command {
        Command::Hook(_) => hook::run(&[]),
        Command::Run(command) => code = command.run()?,
        Command::Shell(command) => command.run()?,
        Command::Doctor(command) => code = command.run(out)?,
        Command::Init(command) => command.run(out)?,
        Command::Uninstall(command) => command.run(out)?,
        Command::Demo => demo::run(out)?,
        Command::Source(command) => code = command.run(out)?,
        Command::Explore(command) => code = command.run(out)?,
        Command::Uses(command) => code = command.run(out)?,
        Command::Impact(command) => code = command.run(out)?,
        Command::Routes(command) => code = command.run(out)?,
        Command::Mcp(command) => command.run(out)?,
        Command::Show(command) => command.run(out)?,
        Command::Last(command) => command.run(out)?,
        Command::Build(command) => command.run(out)?,
        Command::Outline(command) => command.run(out)?,
        Command::Find(command) => command.run(out)?,
        Command::Callers(command) => command.run(Direction::Callers, out)?,
        Command::Callees(command) => command.run(out)?,
        Command::Map(command) => command.run(out)?,
        Command::Export(command) => command.run(out)?,
        Command::Stats(command) => command.run(out)?,
        Command::Log(command) => command.run(out)?,
        Command::Replay(command) => command.run(out)?,
        Command::Completions { shell } => {
            // clap_complete panics when a write fails.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "press", &mut script);
            out.write_all(&script)?;
        }
        Command::Man => manual(out)?,
    }
    buffer.flush()?;
    Ok(code)
}

/// Returns whether this was a call of the hook. That does not go through clap, which exits 2 on a usage error and
/// would so block the agent's tool call.
fn run_as_hook() -> bool {
    let given: Vec<String> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect();
    let asks_help = given.iter().any(|word| word == "--help" || word == "-h");
    match given.split_first() {
        Some((first, rest)) if first == "hook" && !asks_help => {
            hook::run(rest);
            true
        }
        Some(_) => false,
        None => !io::stdin().is_terminal() && hook::run_if_given_input(),
    }
}

/// One page, with each command's help as a part of it.
fn manual(out: &mut Output) -> Result<()> {
    let mut press = Arguments::command().disable_help_subcommand(true);
    press.build();
    let page = clap_mangen::Man::new(press.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    writeln!(out, ".SH COMMANDS")?;
    for command in press.get_subcommands_mut().filter(|it| !it.is_hide_set()) {
        let help = command.render_long_help().to_string().replace('\\', "\\e").replace("\n.", "\n\\&.");
        writeln!(out, ".SS {}\n.nf\n{help}.fi", command.get_name())?;
    }
    Ok(page.render_extra_section(out)?)
}

fn write_json(out: &mut Output, row: &impl serde::Serialize) -> Result<()> {
    Ok(writeln!(out, "{}", serde_json::to_string(row)?)?)
}

/// Notes go to stderr, after the output that they are about.
fn write_notes(out: &mut Output, notes: &[String]) -> Result<()> {
    out.flush()?;
    for note in notes {
        warn(note);
    }
    Ok(())
}

/// Prints a warning. A closed stderr is no reason to stop.
fn warn(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "press: {message}");
}
