//! Where Codex keeps its files.

use std::path::PathBuf;

use anyhow::Result;

use crate::agents::Place;
use crate::agents::place::main_checkout;
use crate::agents::settings::locations::{Locations, user_folder};

pub const SYSTEM_FOLDER: &str = "/etc/codex";
/// In each folder that may have a `hooks.json`.
pub const CONFIG_FILE: &str = "config.toml";

/// The user's `.codex`.
pub fn home() -> Result<PathBuf> {
    user_folder("CODEX_HOME", ".codex")
}

/// In a worktree, Codex reads the hooks of the main checkout.
pub fn hook_files(place: &Place) -> Result<Locations> {
    let folder = main_checkout(&place.root).unwrap_or_else(|| place.root.clone());
    Ok(Locations { folder, file: ".codex/hooks.json", user: home()?.join("hooks.json") })
}
