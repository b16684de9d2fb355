//! Adds press to a settings file and takes it out again, leaving all else as it was.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::document::Document;
use super::prefix;
use super::registration::{HOOKS, Hook, QUERIES, RECALLS, SHELLS, press_actions, press_program, rules};
use crate::host::Choices;
use crate::store::{self, Store, canonical};

const ALLOW: &str = "/permissions/allow";
const SKELETON: &str = "/env/PRESS_SKELETON";
const GUIDE: &str = "/env/PRESS_GUIDE";
const PREFIX: &str = "/env/CLAUDE_CODE_SHELL_PREFIX";
const FILE: &str = "file";
const FOLDER: &str = "folder";

pub struct Settings {
    pub path: PathBuf,
    /// `None` when there is no file.
    original: Option<String>,
    document: Document,
}

/// A hook in a settings file.
pub struct Handler<'a> {
    pointer: String,
    pub tools: Option<&'a str>,
    pub command: String,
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
    pub prefix: Option<String>,
}

/// What `init` added that a user might have had already. It holds nothing else of their settings.
#[derive(Default, Serialize, Deserialize)]
struct Receipt {
    added: BTreeSet<String>,
    skeleton_was: Option<Value>,
    guide_was: Option<Value>,
}

impl Receipt {
    /// The value that a variable had before `init` changed it.
    fn earlier(&mut self, variable: &str) -> &mut Option<Value> {
        if variable == GUIDE { &mut self.guide_was } else { &mut self.skeleton_was }
    }
}

/// With no receipt, all that looks like press's own is taken for it.
fn was_added(receipt: Option<&Receipt>, what: &str) -> bool {
    receipt.is_none_or(|receipt| receipt.added.contains(what))
}

impl Settings {
    pub fn open(path: PathBuf) -> Result<Self> {
        let original = match fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            text => Some(text.with_context(|| format!("cannot read {}", path.display()))?),
        };
        let text = original.clone().filter(|text| !text.trim().is_empty()).unwrap_or("{}\n".into());
        let document = Document::parse(text).with_context(|| {
            format!("cannot parse {}, so it was left as it is. Fix it and try again", path.display())
        })?;
        Ok(Self { path, original, document })
    }

    fn list(&self, pointer: &str) -> impl Iterator<Item = (String, &Value)> + use<'_> {
        let pointer = pointer.to_owned();
        let items = self.document.get(&pointer).and_then(Value::as_array).into_iter().flatten();
        items.enumerate().map(move |(index, item)| (format!("{pointer}/{index}"), item))
    }

    pub fn handlers(&self, event: &str) -> Vec<Handler<'_>> {
        let mut handlers = Vec::new();
        for (group_pointer, group) in self.list(&format!("/hooks/{event}")) {
            handlers.extend(self.list(&format!("{group_pointer}/hooks")).map(|(pointer, handler)| {
                Handler {
                    pointer,
                    tools: group["matcher"].as_str().filter(|tools| !["", "*"].contains(tools)),
                    command: [&handler["command"], &handler["args"]]
                        .map(super::wire::all_text)
                        .join(" ")
                        .replace('\n', " ")
                        .trim()
                        .to_owned(),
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
        let members = self.document.value["env"].as_object().into_iter().flatten();
        members.map(|(name, value)| (name.clone(), text(value))).collect()
    }

    pub fn allows(&self, rule: &str) -> bool {
        self.list(ALLOW).any(|(_, allowed)| allowed == rule)
    }

    /// Whether the plugin is on, if this file says.
    pub fn plugin(&self) -> Option<bool> {
        let plugins = self.document.value["enabledPlugins"].as_object()?;
        let own = plugins.iter().filter(|(name, _)| name.starts_with("press@"));
        own.map(|(_, enabled)| enabled == true).max()
    }

    /// Whether it switches every hook off, if it says.
    pub fn disables_hooks(&self) -> Option<bool> {
        self.document.value["disableAllHooks"].as_bool()
    }

    /// Whether the file changed.
    pub fn install(mut self, store: &Store, choices: &Choices, wiring: &Wiring<'_>) -> Result<bool> {
        let (path, mut receipt) = (self.path.clone(), self.receipt(store));
        if !choices.guide && self.document.get(GUIDE).is_some_and(|value| value == "1") {
            for hook in HOOKS.iter().filter(|hook| hook.for_guide) {
                self.remove_handlers(hook)?;
            }
            self.withdraw(receipt.as_mut(), &QUERIES, GUIDE)?;
            self.remove_emptied(receipt.as_ref())?;
        }
        let mut receipt = receipt.unwrap_or_default();
        let added = self.add(&mut receipt, choices, wiring);
        added.with_context(|| {
            format!("{} has an unexpected shape, so it was left as it is", path.display())
        })?;
        if self.original.as_ref() == Some(&self.document.text) {
            return Ok(false);
        }
        receipt.added.extend(self.original.is_none().then(|| FILE.into()));
        receipt.added.extend(path.parent().filter(|folder| !folder.exists()).map(|_| FOLDER.into()));
        store.create()?;
        store::replace(&self.receipt_path(store), &serde_json::to_vec(&receipt)?)
            .context("cannot write the store")?;
        self.save().with_context(|| format!("cannot write {}", path.display()))?;
        Ok(true)
    }

    fn add(&mut self, receipt: &mut Receipt, choices: &Choices, wiring: &Wiring<'_>) -> Result<()> {
        for hook in HOOKS.iter().filter(|hook| choices.guide || !hook.for_guide) {
            let Some(program) = wiring.program else { break };
            let own = self.handlers_for(hook);
            let is_right =
                matches!(&own[..], [only] if only.press == Some(program) && only.tools == hook.tools);
            if !is_right && own.iter().all(|handler| handler.press.is_some()) {
                self.remove_handlers(hook)?;
                let list = format!("/hooks/{}", hook.event);
                self.ensure(&list, json!([]), receipt)?;
                self.document.append(&list, None, &hook.group(program))?;
            }
        }
        let queries = if choices.guide { QUERIES.as_slice() } else { &[] };
        for rule in rules(&[&RECALLS, queries].concat(), wiring.shells) {
            if !self.allows(&rule) {
                self.ensure(ALLOW, json!([]), receipt)?;
                self.document.append(ALLOW, None, &rule.as_str().into())?;
                receipt.added.insert(rule);
            }
        }
        for (variable, is_wanted) in [(SKELETON, choices.skeletons), (GUIDE, choices.guide)] {
            match self.document.get(variable).cloned() {
                None if is_wanted => self.ensure(variable, "1".into(), receipt)?,
                Some(other) if is_wanted && other != "1" => {
                    *receipt.earlier(variable) = Some(other);
                    self.document.replace(variable, &"1".into())?;
                }
                _ => {}
            }
        }
        if let Some(prefix) = wiring.prefix.as_deref().map(Value::from) {
            self.ensure(PREFIX, prefix.clone(), receipt)?;
            self.document.replace(PREFIX, &prefix)?;
        }
        Ok(())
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
            let found =
                self.list(ALLOW).filter(|(_, allowed)| allowed == &rule).last().map(|(pointer, _)| pointer);
            found.map_or(Ok(()), |pointer| self.document.remove(&pointer))?;
        }
        match receipt.as_mut().and_then(|receipt| receipt.earlier(variable).take()) {
            _ if self.document.get(variable) != Some(&"1".into()) => {}
            Some(before) => self.document.replace(variable, &before)?,
            None if was_added(receipt.as_deref(), variable) => self.document.remove(variable)?,
            None => {}
        }
        if let Some(receipt) = receipt {
            receipt.added.retain(|what| what != variable && !rules.contains(what));
        }
        Ok(())
    }

    /// Gives a missing member this value, adding the objects around it.
    fn ensure(&mut self, pointer: &str, value: Value, receipt: &mut Receipt) -> Result<()> {
        let Some((outer, key)) = pointer.rsplit_once('/').filter(|_| self.document.get(pointer).is_none())
        else {
            return Ok(());
        };
        self.ensure(outer, json!({}), receipt)?;
        receipt.added.insert(pointer.into());
        self.document.append(outer, Some(key), &value)
    }

    fn remove_handlers(&mut self, hook: &Hook) -> Result<bool> {
        let own: Vec<String> = self
            .handlers_for(hook)
            .into_iter()
            .filter(|it| it.press.is_some())
            .map(|it| it.pointer)
            .collect();
        for pointer in own.iter().rev() {
            let group = pointer.rsplit_once("/hooks/").map_or("", |(group, _)| group);
            let is_alone = self.list(&format!("{group}/hooks")).count() == 1;
            self.document.remove(if is_alone { group } else { pointer })?;
        }
        Ok(!own.is_empty())
    }

    /// Whether the file changed.
    pub fn uninstall(mut self, store: &Store) -> Result<bool> {
        let (mut receipt, receipt_path) = (self.receipt(store), self.receipt_path(store));
        let mut had_hooks = false;
        for hook in &HOOKS {
            had_hooks |= self.remove_handlers(hook)?;
        }
        if self.document.get(PREFIX).and_then(Value::as_str).is_some_and(prefix::is_own) {
            self.document.remove(PREFIX)?;
            had_hooks = true;
        }
        if self.original.is_none() || (!had_hooks && receipt.is_none()) {
            return Ok(false);
        }
        self.withdraw(receipt.as_mut(), &QUERIES, GUIDE)?;
        self.withdraw(receipt.as_mut(), &RECALLS, SKELETON)?;
        let was_added = |what: &str| was_added(receipt.as_ref(), what);
        self.remove_emptied(receipt.as_ref())?;
        let is_changed = self.original.as_ref() != Some(&self.document.text);
        if self.document.value == json!({}) && was_added(FILE) && !self.path.is_symlink() {
            fs::remove_file(&self.path)?;
            let _ = self.path.parent().filter(|_| was_added(FOLDER)).map(fs::remove_dir);
        } else if is_changed {
            self.save().with_context(|| format!("cannot write {}", self.path.display()))?;
        }
        let _ = fs::remove_file(receipt_path);
        Ok(is_changed)
    }

    /// Takes out the lists and objects that `init` added, where nothing is left in them.
    fn remove_emptied(&mut self, receipt: Option<&Receipt>) -> Result<()> {
        let lists = HOOKS.iter().map(|hook| format!("/hooks/{}", hook.event));
        let pointers = lists.chain(["/hooks", ALLOW, "/permissions", "/env"].map(String::from));
        for pointer in pointers.filter(|it| was_added(receipt, it)) {
            if self.document.get(&pointer).is_some_and(|value| *value == json!([]) || *value == json!({})) {
                self.document.remove(&pointer)?;
            }
        }
        Ok(())
    }

    fn receipt_path(&self, store: &Store) -> PathBuf {
        store.receipt(&self.path)
    }

    fn receipt(&self, store: &Store) -> Option<Receipt> {
        serde_json::from_slice(&fs::read(self.receipt_path(store)).ok()?).ok()
    }

    /// Atomic. A link stays a link, and the file keeps its permissions.
    fn save(&self) -> Result<()> {
        let target = match fs::read_link(&self.path) {
            Ok(link) => canonical(&self.path.with_file_name(link)),
            Err(_) => self.path.clone(),
        };
        let folder = target.parent().context("it has no folder")?;
        fs::create_dir_all(folder)?;
        // Unlike the default for a temporary file, this leaves the permissions to the umask.
        let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(self.document.text.as_bytes())?;
        if let Ok(existing) = fs::metadata(&target) {
            file.as_file().set_permissions(existing.permissions())?;
        }
        file.as_file().sync_all()?;
        file.persist(&target)?;
        Ok(())
    }
}
