//! How one handler that runs press is written, and how it is recognised.

use serde_json::{Value, json};

use crate::shell::quoted;
use crate::util::text::file_name;

/// The command of press that a hook runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Job {
    /// `press hook`
    Answer,
    /// `press build --auto`, in the background.
    Build,
}

impl Job {
    fn named(command: &str) -> Option<Self> {
        match command {
            "hook" => Some(Self::Answer),
            "build" => Some(Self::Build),
            _ => None,
        }
    }
}

pub enum Form {
    /// A program and a list of arguments, which spares each call a shell.
    Exec,
    /// A shell line of the program and then this text. An agent with this form has no background hooks.
    ShellLine { arguments: &'static str },
}

impl Form {
    pub fn handler(&self, program: &str, job: Job, timeout: u32) -> Value {
        match (self, job) {
            (Self::Exec, Job::Answer) => {
                json!({"type": "command", "command": program, "args": ["hook"], "timeout": timeout})
            }
            (Self::Exec, Job::Build) => {
                json!({"type": "command", "command": program, "args": ["build", "--auto"], "async": true})
            }
            (Self::ShellLine { arguments }, _) => {
                json!({"type": "command", "command": quoted(program) + arguments, "timeout": timeout})
            }
        }
    }

    /// The program of a handler, if `init` could have written that handler.
    pub fn program_of(&self, handler: &Value) -> Option<String> {
        let command = handler["command"].as_str()?;
        let program = match self {
            Self::Exec => {
                Job::named(handler["args"][0].as_str()?)?;
                command.to_owned()
            }
            Self::ShellLine { arguments } => unquoted(command.strip_suffix(arguments)?)?,
        };
        let is_press = matches!(file_name(&program), "press" | "press.exe");
        if is_press { Some(program) } else { None }
    }

    /// What a handler has press do, whether `init` or the user wrote it. `agent` is the id that `--host` takes.
    pub fn jobs_of(&self, handler: &Value, agent: &str) -> Vec<Job> {
        let line = handler["command"].as_str().unwrap_or_default();
        let is_from_init = self.program_of(handler).is_some();
        match self {
            Self::Exec if is_from_init => Vec::from_iter(handler["args"][0].as_str().and_then(Job::named)),
            Self::Exec if handler["args"].is_null() => jobs_in_line(line),
            Self::ShellLine { .. }
                if is_from_init || line.contains(&format!("press hook --host {agent}")) =>
            {
                vec![Job::Answer]
            }
            _ => Vec::new(),
        }
    }
}

/// The text of one shell word, if it is quoted just as `init` would quote it.
fn unquoted(word: &str) -> Option<String> {
    shlex::Shlex::new(word).next().filter(|text| quoted(text) == word)
}

/// Finds `press hook` and `press build` anywhere in a line, even inside the quotes of `sh -c '…'`.
fn jobs_in_line(line: &str) -> Vec<Job> {
    let words: Vec<&str> =
        line.split_whitespace().map(|word| word.trim_matches(['"', '\'', ';', ')'])).collect();
    let after_press = words.windows(2).filter(|pair| file_name(pair[0]) == "press").map(|pair| pair[1]);
    after_press.filter_map(Job::named).collect()
}
