//! Adds press to a settings file and takes it out again, leaving all else as it was.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use serde_json::{Value, json};

use super::failures;
use super::registration::{HOOKS, Hook, QUERIES, RECALLS, SHELLS, press_actions, press_program, rules};
use crate::agents::Choices;
use crate::agents::settings::{JsonFile, Receipt, Syntax, was_added};
use crate::store::Store;

const ALLOW: &str = "/permissions/allow";
const SKELETON: &str = "/env/PRESS_SKELETON";
const GUIDE: &str = "/env/PRESS_GUIDE";
const FAILURES: &str = "/env/PRESS_FAILURES";
const PREFIX: &str = "/env/CLAUDE_CODE_SHELL_PREFIX";

pub struct Settings {
    file: JsonFile,
}

/// A hook in a settings file.
pub struct Handler<'a> {
    pointer: String,
    pub tools: Option<&'a str>,
    /// Its program, if `init` could have written it. No other handler is ever removed.
    pub press: Option<&'a str>,
    /// The commands of press that it runs.
    pub actions: Vec<&'a str>,
}

/// What `init` has worked out from the other settings files.
pub struct Wiring<'a> {
    /// What the hooks run, unless the plugin registers them.
    pub program: Option<&'a str>,
    pub shells: &'a [&'a str],
}

/// The value that a variable had before `init` changed it.
fn earlier<'a>(receipt: &'a mut Receipt, variable: &str) -> &'a mut Option<Value> {
    let name = variable.trim_start_matches("/env/PRESS_").to_lowercase();
    receipt.earlier.entry(format!("{name}_was")).or_default()
}

impl Settings {
    pub fn open(path: PathBuf) -> Result<Self> {
        Ok(Self { file: JsonFile::open(path, Syntax::Json)? })
    }

    pub fn path(&self) -> &Path {
        &self.file.path
    }

    pub fn handlers(&self, event: &str) -> Vec<Handler<'_>> {
        let mut handlers = Vec::new();
        for (group_pointer, group) in self.file.list(&format!("/hooks/{event}")) {
            handlers.extend(self.file.list(&format!("{group_pointer}/hooks")).map(|(pointer, handler)| {
                Handler {
                    pointer,
                    tools: group["matcher"].as_str().filter(|tools| !["", "*"].contains(tools)),
                    press: press_program(handler),
                    actions: press_actions(handler),
                }
            }));
        }
        handlers
    }

    /// Those that do this hook's work.
    pub fn handlers_for(&self, hook: &Hook) -> Vec<Handler<'_>> {
        self.handlers(hook.event)
            .into_iter()
            .filter(|handler| handler.actions.contains(&hook.action))
            .collect()
    }

    pub fn has_hooks(&self) -> bool {
        HOOKS.iter().any(|hook| !self.handlers_for(hook).is_empty())
    }

    /// Its `env`. The client makes a string of any other value.
    pub fn variables(&self) -> BTreeMap<String, String> {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let members = self.file.document.value["env"].as_object().into_iter().flatten();
        members.map(|(name, value)| (name.clone(), text(value))).collect()
    }

    pub fn allows(&self, rule: &str) -> bool {
        self.file.list(ALLOW).any(|(_, allowed)| allowed == rule)
    }

    /// Whether the plugin is on, if this file says.
    pub fn plugin(&self) -> Option<bool> {
        let plugins = self.file.document.value["enabledPlugins"].as_object()?;
        let own = plugins.iter().filter(|(name, _)| name.starts_with("press@"));
        own.map(|(_, enabled)| enabled == true).max()
    }

    /// Whether it switches every hook off, if it says.
    pub fn disables_hooks(&self) -> Option<bool> {
        self.file.document.value["disableAllHooks"].as_bool()
    }

    /// Whether the file changed.
    pub fn install(mut self, store: &Store, choices: &Choices, wiring: &Wiring<'_>) -> Result<bool> {
        let mut receipt = self.file.receipt(store);
        if !choices.guide && self.file.document.get(GUIDE).is_some_and(|value| value == "1") {
            for hook in HOOKS.iter().filter(|hook| hook.is_only_for_guide()) {
                self.remove_handlers(hook)?;
            }
            self.withdraw(receipt.as_mut(), &QUERIES, GUIDE)?;
            self.remove_emptied(receipt.as_ref())?;
        }
        let mut receipt = receipt.unwrap_or_default();
        let added = self.add(&mut receipt, choices, wiring);
        added.with_context(|| self.file.unexpected_shape())?;
        self.file.save_installed(store, receipt)
    }

    fn add(&mut self, receipt: &mut Receipt, choices: &Choices, wiring: &Wiring<'_>) -> Result<()> {
        for hook in HOOKS.iter().filter(|hook| choices.guide || !hook.is_only_for_guide()) {
            let Some(program) = wiring.program else { break };
            let own = self.handlers_for(hook);
            let is_right =
                matches!(&own[..], [only] if only.press == Some(program) && only.tools == hook.tools);
            if !is_right && own.iter().all(|handler| handler.press.is_some()) {
                self.remove_handlers(hook)?;
                let list = format!("/hooks/{}", hook.event);
                self.file.ensure(&list, json!([]), receipt)?;
                self.file.document.append(&list, None, &hook.group(program))?;
            }
        }
        let queries = if choices.guide { QUERIES.as_slice() } else { &[] };
        for rule in rules(&[&RECALLS, queries].concat(), wiring.shells) {
            if !self.allows(&rule) {
                self.file.ensure(ALLOW, json!([]), receipt)?;
                self.file.document.append(ALLOW, None, &rule.as_str().into())?;
                receipt.added.insert(rule);
            }
        }
        let trims_failures = self.remove_prefix()? || choices.failures;
        for (variable, is_wanted) in
            [(SKELETON, choices.skeletons), (GUIDE, choices.guide), (FAILURES, trims_failures)]
        {
            match self.file.document.get(variable).cloned() {
                None if is_wanted => self.file.ensure(variable, "1".into(), receipt)?,
                Some(other) if is_wanted && other != "1" => {
                    *earlier(receipt, variable) = Some(other);
                    self.file.document.replace(variable, &"1".into())?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether there was one of press's.
    fn remove_prefix(&mut self) -> Result<bool> {
        let is_own =
            self.file.document.get(PREFIX).and_then(Value::as_str).is_some_and(failures::is_own_prefix);
        if is_own {
            self.file.document.remove(PREFIX)?;
        }
        Ok(is_own)
    }

    /// Takes out the rules that `init` added, and puts a variable back as it was.
    fn withdraw(
        &mut self,
        mut receipt: Option<&mut Receipt>,
        commands: &[&str],
        variable: &str,
    ) -> Result<()> {
        let rules = rules(commands, &SHELLS);
        for rule in rules.iter().filter(|rule| was_added(receipt.as_deref(), rule)) {
            let found = self
                .file
                .list(ALLOW)
                .filter(|(_, allowed)| allowed == &rule)
                .last()
                .map(|(pointer, _)| pointer);
            found.map_or(Ok(()), |pointer| self.file.document.remove(&pointer))?;
        }
        match receipt.as_mut().and_then(|receipt| earlier(receipt, variable).take()) {
            _ if self.file.document.get(variable) != Some(&"1".into()) => {}
            Some(before) => self.file.document.replace(variable, &before)?,
            None if was_added(receipt.as_deref(), variable) => self.file.document.remove(variable)?,
            None => {}
        }
        if let Some(receipt) = receipt {
            receipt.added.retain(|what| what != variable && !rules.contains(what));
        }
        Ok(())
    }

    fn remove_handlers(&mut self, hook: &Hook) -> Result<bool> {
        let own: Vec<String> = self
            .handlers_for(hook)
            .into_iter()
            .filter(|it| it.press.is_some())
            .map(|it| it.pointer)
            .collect();
        own.iter().rev().try_for_each(|pointer| self.file.remove_handler(pointer))?;
        Ok(!own.is_empty())
    }

    /// Whether the file changed.
    pub fn uninstall(mut self, store: &Store) -> Result<bool> {
        let mut receipt = self.file.receipt(store);
        let mut had_hooks = false;
        for hook in &HOOKS {
            had_hooks |= self.remove_handlers(hook)?;
        }
        had_hooks |= self.remove_prefix()?;
        if !self.file.exists() || (!had_hooks && receipt.is_none()) {
            return Ok(false);
        }
        self.withdraw(receipt.as_mut(), &QUERIES, GUIDE)?;
        self.withdraw(receipt.as_mut(), &RECALLS, SKELETON)?;
        self.withdraw(receipt.as_mut(), &[], FAILURES)?;
        self.remove_emptied(receipt.as_ref())?;
        self.file.save_uninstalled(store, receipt.as_ref())
    }

    fn remove_emptied(&mut self, receipt: Option<&Receipt>) -> Result<()> {
        let lists = HOOKS.iter().map(|hook| format!("/hooks/{}", hook.event));
        self.file
            .remove_emptied(lists.chain(["/hooks", ALLOW, "/permissions", "/env"].map(String::from)), receipt)
    }
}
