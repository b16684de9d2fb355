//! The hook installer. It adds press's hooks to a JSON settings file, finds them there, and removes them.
//!
//! Claude Code, Codex and Gemini CLI all list hooks in the same way. An event has groups, and a group has handlers:
//!
//! ```json
//! {"hooks": {"PostToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "…"}]}]}}
//! ```
//!
//! What differs between them is in each one's [`Registration`].

mod form;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use super::Finding;
use super::files::json_file::JsonFile;
use super::files::receipt::Receipt;
use crate::agents::settings::items;
use crate::agents::settings::strict::Syntax;
pub use form::{Form, Job};

/// The hooks that press needs in one agent, and how that agent's settings file has them.
pub struct Registration {
    /// The agent's id, as `--host` takes it.
    pub agent: &'static str,
    pub syntax: Syntax,
    pub form: Form,
    /// In the agent's own unit.
    pub timeout: u32,
    pub hooks: &'static [Hook],
    /// The other lists and objects that `init` may have to add to the file, the innermost first.
    pub containers: &'static [&'static str],
}

pub struct Hook {
    pub event: &'static str,
    /// The matcher. `None` for every tool, or for an event that has no tools.
    pub tools: Option<&'static str>,
    pub job: Job,
    pub need: Need,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// `press doctor` reports a fault if the hook is missing.
    Required,
    /// `init` always adds the hook, but without it press only does less.
    Optional,
    /// `init` adds the hook only with the guide.
    ForGuide,
}

impl Hook {
    /// A required hook that runs `press hook` for every tool.
    pub const fn at(event: &'static str) -> Self {
        Self { event, tools: None, job: Job::Answer, need: Need::Required }
    }

    pub fn is_wanted(&self, with_guide: bool) -> bool {
        with_guide || self.need != Need::ForGuide
    }
}

impl Registration {
    /// The item of an event's list that registers a hook.
    pub fn group(&self, hook: &Hook, program: &str) -> Value {
        let handler = self.form.handler(program, hook.job, self.timeout);
        match hook.tools {
            Some(tools) => json!({"matcher": tools, "hooks": [handler]}),
            None => json!({"hooks": [handler]}),
        }
    }

    pub fn required_hooks(&self) -> impl Iterator<Item = &'static Hook> {
        self.hooks.iter().filter(|hook| hook.need == Need::Required)
    }

    /// The pointers of all the lists and objects that `init` may have to add, the innermost first.
    fn all_containers(&self) -> Vec<String> {
        let mut pointers: Vec<String> = self.hooks.iter().map(|hook| list_of(hook.event)).collect();
        pointers.push("/hooks".into());
        pointers.extend(self.containers.iter().map(ToString::to_string));
        pointers
    }
}

/// The pointer of an event's list.
fn list_of(event: &str) -> String {
    format!("/hooks/{event}")
}

/// A handler in a settings file that runs press.
pub struct Handler {
    pub event: &'static str,
    /// The position of its group in the event's list.
    pub group: usize,
    /// Its position in that group.
    pub index: usize,
    /// Its program, if `init` could have written the handler. If not, it is the user's own and is never removed.
    pub program: Option<String>,
    tools: Option<String>,
    jobs: Vec<Job>,
}

/// A settings file that holds hooks.
pub struct HookFile {
    pub json: JsonFile,
    registration: &'static Registration,
}

impl HookFile {
    pub fn open(path: PathBuf, registration: &'static Registration) -> Result<Self> {
        Ok(Self { json: JsonFile::open(path, registration.syntax)?, registration })
    }

    pub fn path(&self) -> &Path {
        self.json.path()
    }

    /// The handlers that run press at any of the events that it needs.
    pub fn handlers(&self) -> Vec<Handler> {
        self.registration.hooks.iter().flat_map(|hook| self.handlers_at(hook.event)).collect()
    }

    /// The handlers that do this hook's job.
    pub fn handlers_for(&self, hook: &Hook) -> Vec<Handler> {
        let mut handlers = self.handlers_at(hook.event);
        handlers.retain(|handler| handler.jobs.contains(&hook.job));
        handlers
    }

    fn handlers_at(&self, event: &'static str) -> Vec<Handler> {
        let Registration { agent, form, .. } = self.registration;
        let mut handlers = Vec::new();
        for (group, listed) in self.json.list(&list_of(event)).iter().enumerate() {
            let tools = listed["matcher"].as_str().filter(|tools| !matches!(*tools, "" | "*"));
            for (index, handler) in items(&listed["hooks"]).iter().enumerate() {
                let jobs = form.jobs_of(handler, agent);
                if !jobs.is_empty() {
                    let program = form.program_of(handler);
                    handlers.push(Handler {
                        event,
                        group,
                        index,
                        program,
                        tools: tools.map(str::to_owned),
                        jobs,
                    });
                }
            }
        }
        handlers
    }

    /// The programs of the handlers that `init` could have written.
    pub fn programs(&self) -> Vec<String> {
        self.handlers().into_iter().filter_map(|handler| handler.program).collect()
    }

    /// Registers a hook exactly once, unless a handler of the user's own already does its job.
    pub fn register(&mut self, hook: &Hook, program: &str, receipt: &mut Receipt) -> Result<()> {
        let handlers = self.handlers_for(hook);
        if handlers.iter().any(|handler| handler.program.is_none()) {
            return Ok(());
        }
        if let [only] = handlers.as_slice()
            && only.program.as_deref() == Some(program)
            && only.tools.as_deref() == hook.tools
        {
            return Ok(());
        }
        self.unregister(hook)?;
        self.json.push(&list_of(hook.event), &self.registration.group(hook, program), receipt)
    }

    /// Registers each hook that is wanted, and removes the others.
    pub fn register_all(&mut self, program: &str, with_guide: bool, receipt: &mut Receipt) -> Result<()> {
        for hook in self.registration.hooks {
            if hook.is_wanted(with_guide) {
                self.register(hook, program, receipt)?;
            } else {
                self.unregister(hook)?;
            }
        }
        Ok(())
    }

    /// Removes the handlers that `init` could have written for a hook. Returns whether there were any.
    pub fn unregister(&mut self, hook: &Hook) -> Result<bool> {
        let mut handlers = self.handlers_for(hook);
        handlers.retain(|handler| handler.program.is_some());
        // The last is removed first, so that the positions of the others hold.
        for handler in handlers.iter().rev() {
            let group = format!("{}/{}", list_of(handler.event), handler.group);
            if self.json.list(&format!("{group}/hooks")).len() == 1 {
                self.json.remove(&group)?;
            } else {
                self.json.remove(&format!("{group}/hooks/{}", handler.index))?;
            }
        }
        Ok(!handlers.is_empty())
    }

    /// Returns whether there was anything to remove.
    pub fn unregister_all(&mut self) -> Result<bool> {
        let mut had_hooks = false;
        for hook in self.registration.hooks {
            had_hooks |= self.unregister(hook)?;
        }
        Ok(had_hooks)
    }

    /// Removes the lists and objects that `init` added and that are now empty.
    pub fn remove_emptied(&mut self, receipt: &Receipt) -> Result<()> {
        for pointer in self.registration.all_containers() {
            let is_empty = self.json.get(&pointer).is_some_and(|it| *it == json!([]) || *it == json!({}));
            if is_empty && receipt.has(&pointer) {
                self.json.remove(&pointer)?;
            }
        }
        Ok(())
    }

    /// Stands in for a receipt that the store lacks, as in a fresh clone. It says that `init` added every container.
    pub fn assumed_receipt(&self) -> Receipt {
        let mut receipt = Receipt::of_new_file();
        for pointer in self.registration.all_containers() {
            receipt.add(pointer);
        }
        receipt
    }
}

/// The path of a file, once for each time that the file registers a hook.
pub fn places<'f>(files: impl IntoIterator<Item = &'f HookFile>, hook: &Hook) -> Vec<String> {
    let mut places = Vec::new();
    for file in files {
        for _ in file.handlers_for(hook) {
            places.push(file.path().display().to_string());
        }
    }
    places
}

/// A fault if a hook has several places. `uninstall` is the command that the user should then run.
pub fn ensure_not_twice(places: &[String], uninstall: &str) -> Result<()> {
    if places.len() > 1 {
        bail!(
            "registered more than once, in {}. Run `{uninstall}`, then register in one place",
            places.join(" and ")
        );
    }
    Ok(())
}

/// Checks that these files together register each required hook exactly once.
pub fn check(files: &[HookFile], registration: &Registration) -> Finding {
    let agent = registration.agent;
    let mut place = String::new();
    for hook in registration.required_hooks() {
        let places = places(files, hook);
        ensure!(!places.is_empty(), "not registered for {}. Run `press init --host {agent}`", hook.event);
        ensure_not_twice(&places, &format!("press uninstall --host {agent}"))?;
        place = places.concat();
    }
    Ok(format!("registered once, in {place}"))
}
