//! press as a plugin, which is one file. OpenCode's own settings are not touched.

use std::path::Path;

use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};

use super::PROFILE;
use crate::host::settings::locations::{Locations, folder_in};
use crate::host::settings::own_file;
use crate::host::{Choices, Inspection, Place, Report, Scope};

const PLUGIN: &str = include_str!("plugin.js");
const INIT: &str = "Run `press init --host opencode`";

/// The one line in which copies of the plugin differ.
#[derive(Serialize, Deserialize)]
struct Settings {
    program: String,
    guide: bool,
}

impl Settings {
    fn of(plugin: &str) -> Option<Self> {
        serde_json::from_str(plugin.lines().find_map(|line| line.strip_prefix("const SETTINGS = "))?).ok()
    }

    fn plugin(&self) -> Result<String> {
        Ok(PLUGIN.replace("@SETTINGS@", &serde_json::to_string(self)?))
    }
}

fn locations(place: &Place) -> Result<Locations> {
    let config =
        folder_in("XDG_CONFIG_HOME").map_or_else(|| etcetera::home_dir().map(|it| it.join(".config")), Ok)?;
    let user = config.join("opencode/plugins/press.js");
    Ok(Locations { folder: place.root.clone(), file: ".opencode/plugins/press.js", user })
}

pub fn install(place: &Place, choices: &Choices) -> Result<Report> {
    let plugin = Settings { program: choices.program.clone(), guide: choices.guide }.plugin()?;
    locations(place)?.install(PROFILE.name, choices.scope, |path| own_file::install(path, &plugin))
}

pub fn uninstall(place: &Place, scope: Option<Scope>) -> Result<Report> {
    Ok(locations(place)?.uninstall(scope, own_file::uninstall))
}

pub fn inspect(place: &Place) -> Result<Inspection> {
    let mut inspection = Inspection::default();
    match in_force(&locations(place)?) {
        Ok((path, Settings { program, guide })) => {
            inspection.programs.push(program);
            inspection.findings.push(("hooks", Ok(format!("registered, in {path}"))));
            inspection.findings.push(("guide", Ok(Inspection::guide(&PROFILE, guide))));
        }
        Err(fault) => inspection.findings.push(("hooks", Err(fault))),
    }
    Ok(inspection)
}

/// The plugin that serves the project. The user's loads first.
fn in_force(locations: &Locations) -> Result<(String, Settings)> {
    let read = |path: &Path| own_file::read(path).transpose().map(|text| (path.display().to_string(), text));
    let (path, text) = locations
        .all()
        .iter()
        .rev()
        .find_map(|path| read(path))
        .with_context(|| format!("not registered. {INIT}"))?;
    let settings = Settings::of(&text?).with_context(|| format!("{path} is damaged. {INIT}"))?;
    Ok((path, settings))
}
