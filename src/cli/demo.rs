//! `press demo`: the real queries and pipeline, on a small project made of some of press's own source.

use std::fs;

use anyhow::{Result, bail, ensure};

use super::Output;
use crate::hook::Pipeline;
use crate::index;
use crate::model::{Action, Call, Change, Context, Event, Extent, Hunk, Limits, Status};
use crate::query;
use crate::render::{self, Answer, Audience};
use crate::setup::self_test::{SAMPLE_COMMAND, SAMPLE_LOG};
use crate::shorten::id_in;
use crate::store::{Store, canonical};
use crate::util::tokens::estimate;
use crate::util::{git, text};
use crate::workspace::Workspace;

const JSON: (&str, &str) = ("pip list --format=json | jq .", include_str!("../../samples/packages.json"));
const SOURCES: [(&str, &str); 4] = [
    ("src/store/stash.rs", include_str!("../store/stash.rs")),
    ("src/store/mod.rs", include_str!("../store/mod.rs")),
    ("src/store/disk.rs", include_str!("../store/disk.rs")),
    ("src/store/context.rs", include_str!("../store/context.rs")),
];
const BEFORE_LINES: usize = 4;
const AFTER_LINES: usize = 16;

pub fn run(out: &mut Output) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let root = canonical(scratch.path()).join("project");
    fs::create_dir_all(root.join("src/store"))?;
    for (path, source) in SOURCES {
        fs::write(root.join(path), source)?;
    }
    let workspace = Workspace::new(Store::scratch(scratch.path().join("store")), root.clone(), root);
    index::build(&workspace.store, &workspace.project, false, &|_| {})?;

    writeln!(out, "The agent asks for just the code that it needs:\n")?;
    show_queries(&workspace, out)?;
    writeln!(out, "Its other results are made smaller, and the full text is kept.")?;
    writeln!(
        out,
        "The first, a skeleton in place of a large file, is off until you run `press init --skeleton`:\n"
    )?;
    show_views(&workspace, out)?;
    show_impact(&workspace, out)?;
    writeln!(
        out,
        "To use press in a project, run `press init` there. `press init --help` names the agents."
    )?;
    Ok(())
}

fn show_queries(workspace: &Workspace, out: &mut Output) -> Result<()> {
    let code = workspace.whole_code()?;
    let style = Audience::command_line(workspace.agent.profile()).plain();
    let names = ["is_id".to_owned()];
    let source = query::source::source(&code, &names)?;
    let exploration = query::explore::explore(&code, "lock a file")?;
    let explored = render::explore::fit(&code, &exploration, 250, style)?;
    let uses = query::uses::uses(&code, &names, None, false)?;
    for (command, answer) in [
        ("source is_id", source.text(style)),
        ("explore lock a file --tokens 250", explored.text(style)),
        ("uses is_id", uses.text(style)),
    ] {
        writeln!(out, "━━ $ press {command}")?;
        excerpt("Answer", &answer, usize::MAX, out)?;
        writeln!(out)?;
    }
    Ok(())
}

/// This comes last, as it changes a file.
fn show_impact(workspace: &Workspace, out: &mut Output) -> Result<()> {
    let root = &workspace.project.root;
    let commit = ["-c", "user.name=demo", "-c", "user.email=demo@example.invalid", "commit", "-qm", "demo"];
    for arguments in [&["init", "-q"][..], &["add", "-A"], &commit] {
        let mut command = git::command(root, arguments);
        // The user's own settings could sign the commit, or run hooks.
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", root.join(".git/none"));
        if let Err(error) = git::run(command) {
            return Ok(writeln!(out, "`press impact` is not shown, as it needs git: {error:#}\n")?);
        }
    }
    let (path, source) = SOURCES[0];
    fs::write(root.join(path), source.replace("fn is_id(word: &str", "fn is_id(word: &str, strict: bool"))?;
    let impact = workspace.ask(None, |code| query::impact::impact(code, None))?;
    writeln!(
        out,
        "After it has given `is_id` a second parameter, it asks what that breaks:\n\n━━ $ press impact"
    )?;
    excerpt(
        "Answer",
        &impact.text(Audience::command_line(workspace.agent.profile()).plain()),
        usize::MAX,
        out,
    )?;
    Ok(writeln!(out)?)
}

fn show_views(workspace: &Workspace, out: &mut Output) -> Result<()> {
    let limits = Limits { skeletons: true, skeleton_min_bytes: 0, ..Limits::default() };
    let pipeline = || Pipeline { user_rules: None, ..workspace.pipeline(limits.clone(), Context::default()) };

    let (path, source) = SOURCES[0];
    let read = Action::File { path: path.into(), extent: Extent::Whole };
    let skeleton = show(&pipeline(), &format!("Read {path}"), read, source, out)?;
    let hidden_line = source.lines().find(|line| line.contains("let ") && !skeleton.contains(line));
    deny(&pipeline(), path, hidden_line.unwrap_or_default(), out)?;

    for (command, output) in [
        ("grep -rn self src", search_hits("self").as_str()),
        ("find app -name '*.sql'", &file_list()),
        (SAMPLE_COMMAND, SAMPLE_LOG),
        JSON,
        ("./import-batches", &long_log()),
    ] {
        show(&pipeline(), &format!("$ {command}"), Action::Command(command.into()), output, out)?;
    }
    Ok(())
}

fn search_hits(word: &str) -> String {
    let mut hits = String::new();
    for (path, source) in SOURCES {
        for (number, line) in (1..).zip(source.lines()) {
            if line.contains(word) {
                hits += &format!("{path}:{number}:{line}\n");
            }
        }
    }
    hits
}

fn file_list() -> String {
    let files_in = |folder: &'static str| (1..30).map(move |number| format!("{folder}/{number:04}.sql\n"));
    files_in("app/migrations").chain(files_in("app/fixtures")).collect()
}

fn long_log() -> String {
    let line = |batch| match batch {
        700 => "error: batch 700 has no header\n".to_owned(),
        _ => format!("imported batch {batch} of 1500\n"),
    };
    (1..=1500).map(line).collect()
}

fn show(pipeline: &Pipeline, title: &str, action: Action, text: &str, out: &mut Output) -> Result<String> {
    let call = Call {
        preview: pipeline.agent.cut(text, Status::Succeeded).map(str::to_owned),
        ..Call::new("demo", action, text.into())
    };
    let Some(reply) = pipeline.handle(&Event::Result(call)) else {
        bail!("`{title}` was left alone. Is the temporary folder writable?")
    };
    let view = reply.text().to_owned();
    writeln!(out, "━━ {title}")?;
    excerpt("Before", text, BEFORE_LINES, out)?;
    excerpt("After", &view, AFTER_LINES, out)?;
    let id = id_in(&view).unwrap_or_default();
    ensure!(pipeline.project.recall(id)? == text, "the stash gave back another text");
    writeln!(out, "Recovery: `press show {id}` gave back all {} bytes, identical.\n", text.len())?;
    Ok(view)
}

fn deny(pipeline: &Pipeline, path: &str, hidden_line: &str, out: &mut Output) -> Result<()> {
    let hunk = Hunk { path: path.into(), old: Some(hidden_line.into()), new: String::new(), file_then: None };
    let change = Change { id: String::new(), tool: "Edit".into(), hunks: vec![hunk], original: None };
    let Some(denial) = pipeline.handle(&Event::BeforeChange(change)) else {
        bail!("an Edit of a hidden line was let through")
    };
    writeln!(out, "━━ Edit {path}, on a line that the skeleton hid")?;
    excerpt("Denied", denial.text(), BEFORE_LINES, out)?;
    Ok(writeln!(out)?)
}

fn excerpt(title: &str, text: &str, most: usize, out: &mut Output) -> Result<()> {
    let lines = text::lines(text);
    writeln!(out, "{title}: {} lines, about {} tokens", lines.len(), estimate(text))?;
    let (start, rest) = lines.split_at(most.min(lines.len()));
    for line in start {
        writeln!(out, "  │ {line}")?;
    }
    if let Some(last) = rest.last() {
        writeln!(out, "  ┊\n  │ {last}")?;
    }
    Ok(())
}
