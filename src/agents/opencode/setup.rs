//! press as a plugin, which is one file. OpenCode's own settings are not touched.

use std::path::Path;

use anyhow::{Context as _, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::PROFILE;
use crate::agents::settings::locations::{Locations, user_folder};
use crate::agents::settings::own_file;
use crate::agents::{Choices, Inspection, Place, Report, Scope};

const PLUGIN: &str = include_str!("plugin.js");
const INIT: &str = "Run `press init --host opencode`";

/// The one line in which copies of the plugin differ.
#[derive(PartialEq, Serialize, Deserialize)]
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
    let config = user_folder("XDG_CONFIG_HOME", ".config")?;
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
    let plugins =
        inspection.readable(locations(place)?.all().iter().filter_map(|path| installed(path).transpose()));
    inspection.programs = plugins.iter().map(|(_, settings)| settings.program.clone()).collect();
    // The user's is last here, and loads first.
    let hooks = match &plugins[..] {
        [] => Err(anyhow!("not registered. {INIT}")),
        [(project, own), (user, wider)] if own != wider => {
            Err(anyhow!("{project} has no effect, as {user} differs and comes first. Remove one"))
        }
        [.., (path, _)] => Ok(format!("registered, in {path}")),
    };
    inspection.findings.push(("hooks", hooks));
    inspection
        .findings
        .extend(plugins.last().map(|(_, it)| ("guide", Ok(Inspection::guide(&PROFILE, it.guide)))));
    Ok(inspection)
}

fn installed(path: &Path) -> Result<Option<(String, Settings)>> {
    let (Some(text), path) = (own_file::read(path)?, path.display().to_string()) else { return Ok(None) };
    let settings = Settings::of(&text).with_context(|| format!("{path} is damaged. {INIT}"))?;
    ensure!(text == settings.plugin()?, "{path} is from another version of press. {INIT}");
    Ok(Some((path, settings)))
}
