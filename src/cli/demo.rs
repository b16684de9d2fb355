//! `press demo`: the real queries and pipeline, on a small project made of some of press's own source.

use std::fs;

use anyhow::{Result, bail, ensure};

use super::Output;
use crate::hook::Pipeline;
use crate::index;
use crate::model::{Action, Call, Change, Context, Event, Extent, Hunk, Limits, Status};
use crate::query::{self, Code};
use crate::render::{self, Answer, Audience};
use crate::setup::self_test::{SAMPLE_COMMAND, SAMPLE_LOG};
use crate::shorten::id_in;
use crate::store::{Store, canonical};
use crate::util::text;
use crate::util::tokens::estimate;
use crate::workspace::Workspace;

const JSON: (&str, &str) = ("pip list --format=json | jq .", include_str!("../../samples/packages.json"));
const SOURCES: [(&str, &str); 3] = [
    ("src/store/stash.rs", include_str!("../store/stash.rs")),
    ("src/store/mod.rs", include_str!("../store/mod.rs")),
    ("src/store/context.rs", include_str!("../store/context.rs")),
];
const BEFORE_LINES: usize = 4;
const AFTER_LINES: usize = 16;

pub fn run(out: &mut Output) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let root = canonical(scratch.path()).join("project");
    fs::create_dir_all(root.join("src/store"))?;
    SOURCES.iter().try_for_each(|(path, source)| fs::write(root.join(path), source))?;
    let workspace = Workspace::new(Store::scratch(scratch.path().join("store")), root.clone(), root);
    index::build(&workspace.store, &workspace.project, false, &|_, _| {})?;
    let limits = Limits { skeletons: true, skeleton_min_bytes: 0, ..Limits::default() };
    let pipeline = || Pipeline { user_rules: None, ..workspace.pipeline(limits.clone(), Context::default()) };

    let code = Code::of(&workspace.open())?;
    let style = Audience::command_line(workspace.agent.profile()).plain();
    let exploration = query::explore::explore(&code, "lock a file")?;
    let answers = [
        ("source is_id", query::source::source(&code, &["is_id".into()])?.text(style)),
        (
            "explore lock a file --tokens 250",
            render::explore::fit(&code, &exploration, 250, style)?.text(style),
        ),
        ("uses is_id", query::uses::uses(&code, &["is_id".into()], None, false)?.text(style)),
    ];
    writeln!(out, "The agent asks for just the code that it needs:\n")?;
    for (command, answer) in answers {
        writeln!(out, "━━ $ press {command}")?;
        excerpt("Answer", &answer, usize::MAX, out)?;
        writeln!(out)?;
    }

    writeln!(out, "Its other results are made smaller, and the full text is kept:\n")?;
    let (path, source) = SOURCES[0];
    let skeleton = show(
        &pipeline(),
        &format!("Read {path}"),
        Action::File { path: path.into(), extent: Extent::Whole },
        source,
        out,
    )?;
    deny(
        &pipeline(),
        path,
        source.lines().find(|line| line.contains("let ") && !skeleton.contains(line)).unwrap_or_default(),
        out,
    )?;

    let numbered = SOURCES
        .iter()
        .flat_map(|(path, source)| (1..).zip(source.lines()).map(move |(number, line)| (path, number, line)));
    let hits: String = numbered
        .filter(|(.., line)| line.contains("self"))
        .map(|(path, number, line)| format!("{path}:{number}:{line}\n"))
        .collect();
    let paths: String = ["app/migrations", "app/fixtures"]
        .iter()
        .flat_map(|folder| (1..30).map(move |number| format!("{folder}/{number:04}.sql\n")))
        .collect();
    let batch = |number| {
        if number == 700 {
            "error: batch 700 has no header\n".into()
        } else {
            format!("imported batch {number} of 1500\n")
        }
    };
    let long_log: String = (1..=1500).map(batch).collect();
    for (command, output) in [
        ("grep -rn self src", hits.as_str()),
        ("find app -name '*.sql'", &paths),
        (SAMPLE_COMMAND, SAMPLE_LOG),
        JSON,
        ("./import-batches", &long_log),
    ] {
        show(&pipeline(), &format!("$ {command}"), Action::Command(command.into()), output, out)?;
    }
    Ok(writeln!(
        out,
        "To use press in a project, run `press init` there. `press init --help` names the agents."
    )?)
}

fn show(pipeline: &Pipeline, title: &str, source: Action, text: &str, out: &mut Output) -> Result<String> {
    let call = Call {
        preview: pipeline.agent.cut(text, Status::Succeeded).map(str::to_owned),
        ..Call::new("demo", source, text.into())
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
    let change = Change { id: String::new(), tool: "Edit".into(), hunks: vec![hunk] };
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
    start.iter().try_for_each(|line| writeln!(out, "  │ {line}"))?;
    Ok(rest.last().map_or(Ok(()), |last| writeln!(out, "  ┊\n  │ {last}"))?)
}
