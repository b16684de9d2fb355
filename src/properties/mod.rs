//! What must hold for any input at all. The tests below try seeded inputs, and the targets in `fuzz/` search for more.

use std::time::{Duration, Instant};

use crate::hook::Pipeline;
use crate::hook::classify::{CommandLine, Environment, classify};
use crate::lang::file_type::FileType;
use crate::model::{Action, Call, Context, Event, Limits, Status};
use crate::project::{Owner, Project};
use crate::shorten::{id_in, skeleton};
use crate::store::Store;
use crate::util::text;
use crate::{agents, shell, syntax};

fn deadline() -> Instant {
    Instant::now() + Duration::from_secs(10)
}

/// `input` is a file's name on one line, and then its text.
///
/// Each definition lies inside the file, and the skeleton accounts for every line.
pub fn any_source_is_outlined(input: &str) {
    let Some((name, source)) = input.split_once('\n') else { return };
    let outline = match FileType::of(name, source) {
        Some(FileType::Code(dialect)) => {
            syntax::facts(dialect, name, source, deadline()).map(|facts| facts.outline)
        }
        Some(format) => syntax::outline(format, name, source, deadline()),
        None => return,
    };
    let Ok(outline) = outline else { return };
    let lines = text::lines(source);
    for definition in &outline.definitions {
        let numbers = [1, definition.start_line, definition.line, definition.end_line, lines.len() as u32];
        assert!(numbers.is_sorted(), "the lines of {definition:?}");
        let bytes = definition.bytes.start as usize..definition.bytes.end as usize;
        assert!(source.get(bytes).is_some(), "the bytes of {definition:?}");
    }
    for pair in outline.folds.windows(2) {
        assert!(pair[0].lines.end() < pair[1].lines.start(), "{pair:?} overlap");
    }
    assert!(skeleton::view(&lines, &outline, &[], &[]).verified().is_ok());
}

/// No question about a command line panics, and a quoted word is read back as it was.
pub fn any_command_line_is_read(line: &str) {
    for program in shell::programs(line).unwrap_or_default() {
        let _ = (program.class(), program.patterns(), program.printed_paths(), program.quoted_files());
        let _ = (program.selectors().count(), program.is_asked_for_json(), program.is_interpreted_here());
    }
    let command = CommandLine::new(line);
    let _ = (command.runs(), command.switches_off(), command.asked_paths(), command.printed_files());

    if let Some(programs) = shell::programs(&format!("program {}", shell::quoted(line))) {
        assert_eq!(programs.len(), 1);
        assert_eq!(programs[0].arguments, [line]);
    }
}

/// `input` is a command on one line, and then its output.
///
/// The classifier puts every line in one part. A replacement is smaller, and its id gives back the whole output.
pub fn any_output_is_kept(input: &str) {
    let Some((command, output)) = input.split_once('\n') else { return };
    let scratch = tempfile::tempdir().expect("a temporary folder");
    let root = scratch.path().join("project");
    let action = Action::Command(command.into());
    let lines = text::lines(output);
    let environment = Environment {
        folder: root.clone(),
        root: root.clone(),
        user_rules: None,
        status: Status::Succeeded,
        is_cut: false,
    };
    if let Ok(result) = classify(&action, Some(&CommandLine::new(command)), &lines, &environment) {
        assert!(result.parts.iter().flat_map(|part| part.rows.clone()).eq(0..lines.len()));
    }

    // With a budget, a small output takes the ways of one that must be cut.
    for budget_bytes in [None, Some(700)] {
        let store = Store::scratch(scratch.path().join("store"));
        let pipeline = Pipeline {
            project: Project::new(store.clone(), store.project(root.clone()), root.clone(), Box::new(Owner)),
            store,
            limits: Limits { min_bytes: 0, budget_bytes, ..Limits::default() },
            agent: agents::DEFAULT.profile(),
            context: Context::default(),
            deadline: deadline(),
            user_rules: None,
            dropped_calls: Box::new(|| Ok(Default::default())),
        };
        let call = Call::new("Bash", Action::Command(command.into()), output.into());
        if let Some(reply) = pipeline.handle(&Event::Result(call)) {
            assert!(reply.text().len() < output.len());
            let id = id_in(reply.text()).expect("a view names its original");
            assert_eq!(pipeline.project.recall(id).expect("the original"), output);
        }
    }
}

#[cfg(test)]
mod tests;
