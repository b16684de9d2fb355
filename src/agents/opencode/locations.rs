//! Where OpenCode keeps its files.

use std::path::PathBuf;

use anyhow::Result;

use crate::agents::Place;
use crate::agents::settings::locations::{Locations, user_folder};

pub fn config_folder() -> Result<PathBuf> {
    Ok(user_folder("XDG_CONFIG_HOME", ".config")?.join("opencode"))
}

/// Where press's plugin goes.
pub fn plugin_files(place: &Place) -> Result<Locations> {
    let user = config_folder()?.join("plugins/press.js");
    Ok(Locations { folder: place.root.clone(), file: ".opencode/plugins/press.js", user })
}
