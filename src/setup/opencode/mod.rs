//! press as a plugin of OpenCode, which is one file. OpenCode's own settings are not touched.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::files::{own_file, scopes};
use super::{Choices, Finding, Inspection, Installer, Report};
use crate::agents::opencode::locations::plugin_files;
use crate::agents::opencode::{self, PROFILE};
use crate::agents::{Agent, Place, Scope};
use crate::store::Store;

const TEMPLATE: &str = include_str!("plugin.js");
const RUN_INIT: &str = "Run `press init --host opencode`";

/// The one line in which copies of the plugin differ.
#[derive(PartialEq, Serialize, Deserialize)]
struct PluginSettings {
    program: String,
    guide: bool,
}

impl PluginSettings {
    fn in_script(script: &str) -> Option<Self> {
        let json = script.lines().find_map(|line| line.strip_prefix("const SETTINGS = "))?;
        serde_json::from_str(json).ok()
    }

    fn script(&self) -> Result<String> {
        Ok(TEMPLATE.replace("@SETTINGS@", &serde_json::to_string(self)?))
    }
}

/// An installed copy of the plugin.
struct Plugin {
    path: PathBuf,
    settings: PluginSettings,
}

impl Plugin {
    /// An error if the copy is not what this version of press would write.
    fn read(path: &Path) -> Result<Option<Self>> {
        let Some(script) = own_file::read(path)? else { return Ok(None) };
        let shown = path.display();
        let settings =
            PluginSettings::in_script(&script).with_context(|| format!("{shown} is damaged. {RUN_INIT}"))?;
        ensure!(script == settings.script()?, "{shown} is from another version of press. {RUN_INIT}");
        Ok(Some(Self { path: path.into(), settings }))
    }
}

pub struct OpenCode;

impl Installer for OpenCode {
    fn agent(&self) -> &'static dyn Agent {
        &opencode::OpenCode
    }

    fn install(&self, place: &Place, _: &Store, choices: &Choices, report: &mut Report) -> Result<()> {
        let script =
            PluginSettings { program: choices.program.clone(), guide: choices.options.guide }.script()?;
        let write = |path: &Path| own_file::install(path, &script);
        scopes::install(&PROFILE, &plugin_files(place)?, choices.options.scope, report, write)
    }

    fn uninstall(&self, place: &Place, _: &Store, scope: Option<Scope>, report: &mut Report) -> Result<()> {
        scopes::uninstall(&plugin_files(place)?, scope, report, own_file::uninstall);
        Ok(())
    }

    fn inspect(&self, place: &Place) -> Result<Inspection> {
        let paths = plugin_files(place)?.all();
        let mut inspection = Inspection::default();
        let plugins =
            inspection.keep_readable(paths.iter().filter_map(|path| Plugin::read(path).transpose()));
        inspection.programs = plugins.iter().map(|plugin| plugin.settings.program.clone()).collect();
        inspection.add("hooks", check_plugins(&plugins));
        if let Some(in_use) = plugins.last() {
            inspection.add_guide(&PROFILE, in_use.settings.guide);
        }
        Ok(inspection)
    }
}

/// The user's copy is last in `plugins`. OpenCode loads that one first, and the project's then does nothing.
fn check_plugins(plugins: &[Plugin]) -> Finding {
    match plugins {
        [] => bail!("not registered. {RUN_INIT}"),
        [project, user] if project.settings != user.settings => bail!(
            "{} has no effect, as {} differs and comes first. Remove one",
            project.path.display(),
            user.path.display()
        ),
        [.., in_use] => Ok(format!("registered, in {}", in_use.path.display())),
    }
}
