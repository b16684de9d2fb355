//! Adds press's hooks, allow rules and variables to one settings file, and takes them out again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::registration::{
    ALLOW_LIST, QUERIES, RECALLS, REGISTRATION, SHELL_PREFIX, SUBAGENT_START, allow_rules,
    is_own_shell_prefix,
};
use crate::agents::claude::{SHELLS, variables};
use crate::agents::settings::members;
use crate::setup::Options;
use crate::setup::files::receipt::Receipt;
use crate::setup::hooks::HookFile;
use crate::store::Store;

/// A variable that `init` sets to `1`.
struct Switch {
    pointer: &'static str,
    /// The key under which the receipt keeps the value that the variable had before.
    receipt_key: &'static str,
}

const SKELETON: Switch = Switch { pointer: "/env/PRESS_SKELETON", receipt_key: "skeleton_was" };
const GUIDE: Switch = Switch { pointer: "/env/PRESS_GUIDE", receipt_key: "guide_was" };
const FAILURES: Switch = Switch { pointer: "/env/PRESS_FAILURES", receipt_key: "failures_was" };

/// What `init` is to put in the file.
pub struct Plan<'a> {
    pub options: Options,
    /// What the hooks run. `None` if the plugin registers them.
    pub program: Option<&'a str>,
    /// The shell tools that need allow rules.
    pub shells: &'a [&'a str],
}

pub struct SettingsFile {
    pub hooks: HookFile,
}

impl SettingsFile {
    pub fn open(path: PathBuf) -> Result<Self> {
        Ok(Self { hooks: HookFile::open(path, &REGISTRATION)? })
    }

    pub fn path(&self) -> &Path {
        self.hooks.path()
    }

    pub fn variables(&self) -> BTreeMap<String, String> {
        variables::in_settings(self.hooks.json.content())
    }

    pub fn allows(&self, rule: &str) -> bool {
        self.hooks.json.list(ALLOW_LIST).iter().any(|allowed| allowed == rule)
    }

    /// Whether press's plugin is on, from any marketplace. `None` if this file does not say.
    pub fn enables_plugin(&self) -> Option<bool> {
        let plugins = members(&self.hooks.json.content()["enabledPlugins"]);
        let states: Vec<&Value> =
            plugins.filter(|(id, _)| id.starts_with("press@")).map(|(_, it)| it).collect();
        if states.is_empty() { None } else { Some(states.iter().any(|state| **state == true)) }
    }

    /// Whether every hook is switched off. `None` if this file does not say.
    pub fn disables_hooks(&self) -> Option<bool> {
        self.hooks.json.content()["disableAllHooks"].as_bool()
    }

    /// Returns whether the file changed.
    pub fn install(mut self, store: &Store, plan: &Plan<'_>) -> Result<bool> {
        let mut stored = Receipt::load(store, self.path());
        if !plan.options.guide && self.is_on(&GUIDE) {
            let mut assumed = self.assumed_receipt();
            self.remove_guide(stored.as_mut().unwrap_or(&mut assumed))?;
        }
        let mut receipt = stored.unwrap_or_default();
        self.add(plan, &mut receipt)?;
        self.hooks.json.save_installed(store, receipt)
    }

    fn add(&mut self, plan: &Plan<'_>, receipt: &mut Receipt) -> Result<()> {
        let options = plan.options;
        if let Some(program) = plan.program {
            for hook in REGISTRATION.hooks {
                if hook.is_wanted(options.guide) {
                    self.hooks.register(hook, program, receipt)?;
                }
            }
        }

        let mut commands = RECALLS.to_vec();
        if options.guide {
            commands.extend(QUERIES);
        }
        for rule in allow_rules(&commands, plan.shells) {
            if !self.allows(&rule) {
                self.hooks.json.push(ALLOW_LIST, &rule.as_str().into(), receipt)?;
                receipt.add(rule);
            }
        }

        // A user who had the prefix had asked for `--failures`.
        let had_prefix = self.remove_shell_prefix()?;
        if options.skeletons {
            self.turn_on(&SKELETON, receipt)?;
        }
        if options.guide {
            self.turn_on(&GUIDE, receipt)?;
        }
        if options.failures || had_prefix {
            self.turn_on(&FAILURES, receipt)?;
        }
        Ok(())
    }

    fn remove_guide(&mut self, receipt: &mut Receipt) -> Result<()> {
        self.hooks.unregister(&SUBAGENT_START)?;
        self.remove_allow_rules(&QUERIES, receipt)?;
        self.restore(&GUIDE, receipt)?;
        self.hooks.remove_emptied(receipt)
    }

    /// Returns whether the file changed.
    pub fn uninstall(mut self, store: &Store) -> Result<bool> {
        if !self.hooks.json.exists() {
            return Ok(false);
        }
        let had_hooks = self.hooks.unregister_all()?;
        let had_prefix = self.remove_shell_prefix()?;
        let mut receipt = match Receipt::load(store, self.path()) {
            Some(stored) => stored,
            None if had_hooks || had_prefix => self.assumed_receipt(),
            None => return Ok(false),
        };
        self.remove_allow_rules(&QUERIES, &mut receipt)?;
        self.remove_allow_rules(&RECALLS, &mut receipt)?;
        for switch in [GUIDE, SKELETON, FAILURES] {
            self.restore(&switch, &mut receipt)?;
        }
        self.hooks.remove_emptied(&receipt)?;
        self.hooks.json.save_uninstalled(store, &receipt)
    }

    /// With no receipt in the store, all that looks like press's own is taken for it.
    fn assumed_receipt(&self) -> Receipt {
        let mut receipt = self.hooks.assumed_receipt();
        for rule in allow_rules(&[RECALLS.as_slice(), &QUERIES].concat(), &SHELLS) {
            receipt.add(rule);
        }
        for switch in [GUIDE, SKELETON, FAILURES] {
            receipt.add(switch.pointer);
        }
        receipt
    }

    /// Removes the rules for these commands that `init` added.
    fn remove_allow_rules(&mut self, commands: &[&str], receipt: &mut Receipt) -> Result<()> {
        for rule in allow_rules(commands, &SHELLS) {
            let position = self.hooks.json.list(ALLOW_LIST).iter().rposition(|allowed| *allowed == rule);
            if receipt.take(&rule)
                && let Some(index) = position
            {
                self.hooks.json.remove(&format!("{ALLOW_LIST}/{index}"))?;
            }
        }
        Ok(())
    }

    fn is_on(&self, switch: &Switch) -> bool {
        self.hooks.json.get(switch.pointer).is_some_and(|value| value == "1")
    }

    fn turn_on(&mut self, switch: &Switch, receipt: &mut Receipt) -> Result<()> {
        let on = Value::from("1");
        match self.hooks.json.get(switch.pointer) {
            None => self.hooks.json.add_missing(switch.pointer, &on, receipt),
            Some(value) if *value == on => Ok(()),
            Some(other) => {
                receipt.set_earlier(switch.receipt_key, other.clone());
                self.hooks.json.replace(switch.pointer, &on)
            }
        }
    }

    /// Puts a variable back as it was before `init`, unless the user has changed it since.
    fn restore(&mut self, switch: &Switch, receipt: &mut Receipt) -> Result<()> {
        let earlier = receipt.take_earlier(switch.receipt_key);
        let was_added = receipt.take(switch.pointer);
        if !self.is_on(switch) {
            return Ok(());
        }
        if let Some(value) = earlier {
            self.hooks.json.replace(switch.pointer, &value)?;
        } else if was_added {
            self.hooks.json.remove(switch.pointer)?;
        }
        Ok(())
    }

    /// Returns whether the file had press's prefix. One of the user's own stays.
    fn remove_shell_prefix(&mut self) -> Result<bool> {
        let pointer = format!("/env/{SHELL_PREFIX}");
        let is_own = self.hooks.json.get(&pointer).and_then(Value::as_str).is_some_and(is_own_shell_prefix);
        if is_own {
            self.hooks.json.remove(&pointer)?;
        }
        Ok(is_own)
    }
}
