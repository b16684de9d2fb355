//! What `press doctor` can tell from Claude Code's settings files.

use anyhow::{Result, bail, ensure};

use super::registration::{
    QUERIES, RECALLS, REGISTRATION, SESSION_START, SHELL_PREFIX, SUBAGENT_START, allow_rules,
    is_own_shell_prefix, shells,
};
use super::settings_file::SettingsFile;
use crate::agents::Place;
use crate::agents::claude::locations::existing_files;
use crate::agents::claude::{failures, variables};
use crate::setup::hooks::{self, Hook};
use crate::setup::{Finding, Inspection};
use crate::util::variables::Variables;

/// All that holds for a session in one place.
struct Setup {
    /// The first wins.
    files: Vec<SettingsFile>,
    variables: Variables,
}

pub fn inspect(place: &Place) -> Result<Inspection> {
    let mut inspection = Inspection::default();
    let setup = Setup {
        files: inspection.keep_readable(existing_files(place)?.into_iter().map(SettingsFile::open)),
        variables: variables::in_place(place)?,
    };
    inspection.add("hooks", setup.check_hooks());
    inspection.add("allow rules", setup.check_allow_rules());
    inspection.add("guide", setup.check_guide());
    inspection.add("failures", setup.check_failures());
    inspection.programs = setup.files.iter().flat_map(|file| file.hooks.programs()).collect();
    inspection.switched_off = setup.switched_off();
    Ok(inspection)
}

impl Setup {
    /// Each place where a hook is registered.
    fn places(&self, hook: &Hook) -> Vec<String> {
        let mut places = hooks::places(self.files.iter().map(|file| &file.hooks), hook);
        if self.files.iter().find_map(SettingsFile::enables_plugin) == Some(true) {
            places.push("the plugin".into());
        }
        places
    }

    /// The events of those hooks that are registered nowhere.
    fn missing_events<'h>(&self, hooks: impl IntoIterator<Item = &'h Hook>) -> Vec<&'static str> {
        hooks.into_iter().filter(|hook| self.places(hook).is_empty()).map(|hook| hook.event).collect()
    }

    fn missing_rules(&self, commands: &[&str]) -> Vec<String> {
        let mut missing = allow_rules(commands, shells(&self.variables));
        missing.retain(|rule| !self.files.iter().any(|file| file.allows(rule)));
        missing
    }

    fn switched_off(&self) -> Option<String> {
        if let Some(file) = self.files.iter().find(|file| file.disables_hooks().is_some())
            && file.disables_hooks() == Some(true)
        {
            let path = file.path().display();
            return Some(format!("{path} switches every hook off. Remove its disableAllHooks"));
        }
        if self.variables.switch("PRESS") == Some(false) {
            for file in &self.files {
                if let Some(value) = file.variables().get("PRESS") {
                    let path = file.path().display();
                    return Some(format!("{path} switches the hook off. Remove its PRESS={value}"));
                }
            }
        }
        None
    }

    fn check_hooks(&self) -> Finding {
        let missing = self.missing_events(REGISTRATION.required_hooks());
        ensure!(missing.len() < REGISTRATION.required_hooks().count(), "not registered. Run `press init`");
        ensure!(missing.is_empty(), "not registered for {}. Run `press init`", missing.join(", "));
        for hook in REGISTRATION.hooks {
            hooks::ensure_not_twice(&self.places(hook), "press uninstall")?;
        }
        Ok(format!("registered once, in {}", self.places(&REGISTRATION.hooks[0]).concat()))
    }

    fn check_allow_rules(&self) -> Finding {
        let missing = self.missing_rules(&RECALLS);
        ensure!(
            missing.is_empty(),
            "a recall would ask for permission. Run `press init`, or add to permissions.allow: {}",
            missing.join(", ")
        );
        Ok("present".into())
    }

    /// An agent that is told of the queries must be allowed to run them, and allowing them is no use unless it is told.
    fn check_guide(&self) -> Finding {
        match self.variables.switch("PRESS_GUIDE") {
            Some(true) => {}
            None if self.missing_rules(&["source *"]).is_empty() => bail!(
                "the queries are allowed, but PRESS_GUIDE is not set, so the agent never hears of them. Run `press init`, or set it to 0"
            ),
            _ => return Ok("off, so the agent is not told of the index. `press init` turns it on".into()),
        }
        let missing = self.missing_rules(&QUERIES);
        ensure!(
            missing.is_empty(),
            "on, but each query would ask for permission. Run `press init`, or add to permissions.allow: {}",
            missing.join(", ")
        );
        let events = self.missing_events(&[SESSION_START, SUBAGENT_START]);
        ensure!(events.is_empty(), "on, but no hook gives it at {}. Run `press init`", events.join(" or "));
        Ok("on, and the queries are allowed".into())
    }

    fn check_failures(&self) -> Finding {
        let prefix = self.variables.text(SHELL_PREFIX).unwrap_or_default();
        ensure!(
            !is_own_shell_prefix(&prefix),
            "not trimmed, and every command depends on {prefix}. Run `press init` again, with the flags that you gave it before"
        );
        if self.variables.switch(failures::VARIABLE) != Some(true) {
            return Ok("not trimmed. `press init --failures` turns that on".into());
        }
        let sets_trap = !self.places(&SESSION_START).is_empty();
        ensure!(sets_trap, "on, but no hook runs at SessionStart. Run `press init --failures`");
        Ok("trimmed".into())
    }
}
