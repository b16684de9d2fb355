//! press in a JSON file whose hooks are shell lines, as those of Codex and Gemini CLI are.

use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};
use serde_json::{Value, json};

use super::{JsonFile, Receipt, Syntax};
use crate::agents::Finding;
use crate::shell::quoted;
use crate::store::Store;
use crate::util::text::file_name;

const SERVERS: &str = "/mcpServers";
const SERVER: &str = "/mcpServers/press";

/// What one agent's file is like.
pub struct Format {
    /// As `--host` takes it.
    pub agent: &'static str,
    pub syntax: Syntax,
    /// What follows the program on a hook's line.
    pub arguments: &'static str,
    /// In the agent's own unit.
    pub timeout: u32,
    /// Makes the entry for `press mcp` from the program, if the agent gets its guide that way.
    pub server: Option<fn(&str) -> Value>,
    pub hooks: &'static [Hook],
}

pub struct Hook {
    pub event: &'static str,
    /// `None` for an event that has no tools.
    pub tools: Option<&'static str>,
    /// A set-up without the guide is whole without it.
    pub for_guide: bool,
}

/// A hook that runs press.
pub struct Handler {
    pub event: &'static str,
    /// The places of its group in the event's list, and of itself in that group.
    pub position: (usize, usize),
    /// Its program, if `init` could have written it. No other handler is ever removed.
    pub program: Option<String>,
    tools: Option<String>,
}

pub struct HookFile {
    pub file: JsonFile,
    format: &'static Format,
}

impl HookFile {
    pub fn open(path: &Path, format: &'static Format) -> Result<Self> {
        Ok(Self { file: JsonFile::open(path.into(), format.syntax)?, format })
    }

    pub fn handlers(&self) -> Vec<Handler> {
        self.format.hooks.iter().flat_map(|hook| self.handlers_for(hook)).collect()
    }

    fn handlers_for(&self, &Hook { event, .. }: &Hook) -> Vec<Handler> {
        let mut handlers = Vec::new();
        for (outer, (pointer, group)) in self.file.list(&format!("/hooks/{event}")).enumerate() {
            for (inner, (_, handler)) in self.file.list(&format!("{pointer}/hooks")).enumerate() {
                let line = handler["command"].as_str().unwrap_or_default();
                let program = self.program_in(line);
                if program.is_some() || line.contains(&format!("press hook --host {}", self.format.agent)) {
                    let tools = group["matcher"].as_str().map(str::to_owned);
                    handlers.push(Handler { event, position: (outer, inner), program, tools });
                }
            }
        }
        handlers
    }

    fn program_in(&self, line: &str) -> Option<String> {
        let word = line.strip_suffix(self.format.arguments)?;
        let program = word.trim_matches('\'').replace(r#"'"'"'"#, "'");
        (quoted(&program) == word && matches!(file_name(&program), "press" | "press.exe")).then_some(program)
    }

    /// With none stored, as in a clone, what is exactly as `init` writes it is taken for press's.
    fn receipt(&self, store: &Store) -> Option<Receipt> {
        self.file.receipt(store).or_else(|| {
            let program = self.handlers().into_iter().find_map(|handler| handler.program)?;
            let server = self.format.server.filter(|entry| self.server() == Some(&entry(&program)));
            Some(Receipt::assumed(self.containers().chain(server.map(|_| SERVER.into()))))
        })
    }

    /// The lists and objects that `init` may have to add.
    fn containers(&self) -> impl Iterator<Item = String> + use<> {
        let lists = self.format.hooks.iter().map(|hook| format!("/hooks/{}", hook.event));
        lists.chain(["/hooks", SERVERS].map(String::from))
    }

    pub fn server(&self) -> Option<&Value> {
        self.file.document.get(SERVER)
    }

    /// Whether the file changed.
    pub fn install(mut self, store: &Store, program: &str, guide: bool) -> Result<bool> {
        let mut receipt = self.receipt(store).unwrap_or_default();
        self.add(program, guide, &mut receipt).with_context(|| self.file.unexpected_shape())?;
        self.file.save_installed(store, receipt)
    }

    fn add(&mut self, program: &str, guide: bool, receipt: &mut Receipt) -> Result<()> {
        for hook in self.format.hooks {
            let (own, is_wanted) = (self.handlers_for(hook), guide || !hook.for_guide);
            let is_right =
                |it: &Handler| it.program.as_deref() == Some(program) && it.tools.as_deref() == hook.tools;
            if own.iter().any(|it| it.program.is_none())
                || (is_wanted && matches!(&own[..], [only] if is_right(only)))
            {
                continue;
            }
            self.remove_handlers(&own)?;
            if is_wanted {
                let list = format!("/hooks/{}", hook.event);
                self.file.ensure(&list, json!([]), receipt)?;
                self.file.document.append(&list, None, &self.group(hook, program))?;
            }
        }
        let server = self.format.server.filter(|_| guide).map(|entry| entry(program));
        let is_outdated =
            |entry: &Value| server.as_ref().is_none_or(|new| new["command"] != entry["command"]);
        if self.server().is_some_and(is_outdated) && receipt.added.remove(SERVER) {
            self.file.document.remove(SERVER)?;
        }
        server.map_or(Ok(()), |server| self.file.ensure(SERVER, server, receipt))?;
        self.file.remove_emptied(self.containers(), Some(receipt))
    }

    fn group(&self, hook: &Hook, program: &str) -> Value {
        let line = quoted(program) + self.format.arguments;
        let handler = json!({"type": "command", "command": line, "timeout": self.format.timeout});
        group_of(hook.tools, handler)
    }

    /// Whether the file changed.
    pub fn uninstall(mut self, store: &Store) -> Result<bool> {
        let Some(receipt) = self.receipt(store).filter(|_| self.file.exists()) else { return Ok(false) };
        self.remove_handlers(&self.handlers())?;
        if self.server().is_some() && receipt.added.contains(SERVER) {
            self.file.document.remove(SERVER)?;
        }
        self.file.remove_emptied(self.containers(), Some(&receipt))?;
        self.file.save_uninstalled(store, Some(&receipt))
    }

    fn remove_handlers(&mut self, handlers: &[Handler]) -> Result<()> {
        let own = handlers.iter().filter(|handler| handler.program.is_some());
        own.rev().try_for_each(|Handler { event, position: (group, index), .. }| {
            self.file.remove_handler(&format!("/hooks/{event}/{group}/hooks/{index}"))
        })
    }
}

/// An element of an event's list.
pub fn group_of(tools: Option<&str>, handler: Value) -> Value {
    match tools {
        Some(tools) => json!({"matcher": tools, "hooks": [handler]}),
        None => json!({"hooks": [handler]}),
    }
}

/// Whether the files that hold in a place register each hook once.
pub fn check(files: &[HookFile], format: &Format) -> Finding {
    let agent = format.agent;
    let mut places: Vec<String> = Vec::new();
    for hook in format.hooks.iter().filter(|hook| !hook.for_guide) {
        let in_file = |it: &HookFile| vec![it.file.path.display().to_string(); it.handlers_for(hook).len()];
        places = files.iter().flat_map(in_file).collect();
        ensure!(!places.is_empty(), "not registered for {}. Run `press init --host {agent}`", hook.event);
        if places.len() > 1 {
            bail!(
                "registered more than once, in {}. Run `press uninstall --host {agent}`, then register in one place",
                places.join(" and ")
            );
        }
    }
    Ok(format!("registered once, in {}", places.concat()))
}

/// What the hooks in these files run.
pub fn programs(files: &[HookFile]) -> Vec<String> {
    files.iter().flat_map(HookFile::handlers).filter_map(|handler| handler.program).collect()
}
