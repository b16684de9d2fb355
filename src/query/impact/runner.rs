//! The commands that run some test files, as `grammars/runners.toml` says.

use std::sync::LazyLock;

use anyhow::Result;
use serde::Deserialize;

use crate::project::File;
use crate::query::code::Code;
use crate::resolve::paths::{ancestors, folder_of, join, stem};
use crate::util::data::data_file;
use crate::util::groups::grouped;
use crate::util::text::{file_name, fits_any};

#[derive(Deserialize)]
struct Runners {
    runners: Vec<Runner>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Runner {
    /// Patterns for the names of its test files.
    tests: Vec<String>,
    /// It is run in the folder that has one of these, with `says` in its text.
    files: Vec<String>,
    #[serde(default)]
    says: String,
    /// A test file that imports a module with this in its name is another runner's.
    unless: Option<String>,
    command: String,
    #[serde(default)]
    operand: Operand,
    /// A word before each operand.
    option: Option<String>,
    /// With `between`, all the operands make one word, which starts with `start`.
    #[serde(default)]
    start: String,
    between: Option<String>,
}

/// How the runner is told of a file.
#[derive(Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Operand {
    #[default]
    Path,
    Module,
    Folder,
    Class,
    Nothing,
}

pub struct Command {
    /// Where it is run, from the root.
    pub folder: String,
    pub program: &'static str,
    /// These come from the project's paths, and are not quoted yet.
    pub arguments: Vec<String>,
}

/// A file that no runner is known for is in none of the commands.
pub fn commands(code: &Code, tests: &[&File]) -> Result<Vec<Command>> {
    let mut found = Vec::new();
    for test in tests.iter().filter(|it| !it.path.contains(char::is_control)) {
        found.extend(runner_of(code, test)?.map(|(runner, folder)| (runner, folder, &test.path)));
    }
    let mut commands = Vec::new();
    for ((_, folder), all) in grouped(found, |(runner, folder, _)| (&runner.command, *folder)) {
        let runner = all[0].0;
        let operands =
            all.iter().filter_map(|(.., path)| runner.operand(path[folder.len()..].trim_start_matches('/')));
        let operands: Vec<String> = grouped(operands, String::clone).into_iter().map(|(it, _)| it).collect();
        let arguments = match &runner.between {
            Some(between) => vec![format!("{}{}", runner.start, operands.join(between))],
            None => {
                operands.into_iter().flat_map(|it| runner.option.clone().into_iter().chain([it])).collect()
            }
        };
        commands.push(Command { folder: folder.to_owned(), program: &runner.command, arguments });
    }
    Ok(commands)
}

fn runner_of<'p>(code: &Code, test: &'p File) -> Result<Option<(&'static Runner, &'p str)>> {
    static ALL: LazyLock<Runners> = LazyLock::new(|| data_file!("runners"));
    let is_another = |word: &String| test.outline.imports.iter().any(|it| it.module.contains(word));
    let takes = |it: &&Runner| {
        fits_any(&it.tests, file_name(&test.path)) && !it.unless.as_ref().is_some_and(is_another)
    };
    for folder in ancestors(folder_of(&test.path)) {
        for runner in ALL.runners.iter().filter(takes) {
            for path in
                runner.files.iter().map(|name| join(folder, name)).filter(|it| code.index.is_listed(it))
            {
                if let Ok(file) = code.index.open(&path)?
                    && code.text(&file)?.whole.contains(&runner.says)
                {
                    return Ok(Some((runner, folder)));
                }
            }
        }
    }
    Ok(None)
}

impl Runner {
    /// No operand starts with a dash, which would make it an option.
    fn operand(&self, path: &str) -> Option<String> {
        let operand = match self.operand {
            Operand::Path if path.starts_with(['-', '@']) => format!("./{path}"),
            Operand::Path => path.to_owned(),
            Operand::Module => join(folder_of(path), stem(path)).replace('/', "."),
            Operand::Folder => format!("./{}", folder_of(path)),
            Operand::Class => stem(path).to_owned(),
            Operand::Nothing => return None,
        };
        (!operand.starts_with('-')).then_some(operand)
    }
}
