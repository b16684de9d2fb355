//! What Codex's settings keep from its agent, and the other hooks that may.
//!
//! Its sandbox keeps a denied file from a command, but not the file's copy in the stash, and an MCP server runs outside
//! it. press is not told which profile is in use, so the entries of all count.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::PROFILE;
use crate::agents::Session;
use crate::agents::other_hooks::{self, OtherHook};
use crate::agents::place::main_checkout;
use crate::agents::rules::by_folder::Anchored;
use crate::agents::rules::patterns::Patterns;
use crate::agents::settings::locations::{expanded, user_folder};
use crate::agents::settings::{read_each, read_json, read_toml};
use crate::project::Access;
use crate::store::{canonical, entries};

const SYSTEM_FOLDER: &str = "/etc/codex";
const SYSTEM_FILES: [&str; 2] = ["managed_config.toml", "requirements.toml"];
const WORKSPACE: &str = ":workspace_roots";
const DENYING: [&str; 2] = ["deny", "none"];

struct Sources {
    /// Each may have a `config.toml` and a `hooks.json`.
    folders: Vec<PathBuf>,
    configs: Vec<(PathBuf, Value)>,
    /// Where the session may have started.
    starts: BTreeSet<PathBuf>,
    home: PathBuf,
}

impl Sources {
    fn of(session: &Session) -> Result<Self> {
        let client = session.client(PROFILE.id);
        let mut starts = session.possible_starts();
        starts.extend(main_checkout(&session.root));
        let home = user_folder("CODEX_HOME", ".codex")?;
        let mut folders: Vec<PathBuf> = starts.iter().map(|start| start.join(".codex")).collect();
        folders.retain(|folder| *folder != home);
        folders.extend([home.clone(), SYSTEM_FOLDER.into()]);

        let mut files: Vec<PathBuf> = folders.iter().map(|folder| folder.join("config.toml")).collect();
        files.extend(SYSTEM_FILES.map(|name| Path::new(SYSTEM_FOLDER).join(name)));
        let profiles = client.iter().flat_map(|client| client.values(&["-p", "--profile"]));
        files.extend(profiles.map(|name| home.join(format!("{name}.config.toml"))));
        let mut configs = read_each(files, read_toml)?;
        // A setting that is no TOML has a plain string for its value, and so no rule and no hook.
        let given = client.iter().flat_map(|client| client.values(&["-c", "--config"]));
        configs
            .extend(given.filter_map(|it| Some(("Codex's command line".into(), toml::from_str(it).ok()?))));
        Ok(Self { folders, configs, starts, home })
    }

    /// The files of hooks of the plugins that are on.
    fn of_plugins(&self) -> Vec<PathBuf> {
        let listed = self.configs.iter().filter_map(|(_, config)| config["plugins"].as_object()).flatten();
        let names =
            listed.filter(|(_, it)| it["enabled"] != false).filter_map(|(name, _)| name.split_once('@'));
        let cache = self.home.join("plugins/cache");
        let versions = names.flat_map(|(name, marketplace)| entries(&cache.join(marketplace).join(name)));
        versions.map(|folder| folder.join("hooks/hooks.json")).collect()
    }
}

pub fn restrict(session: &Session, access: &mut Access) -> Result<()> {
    let sources = Sources::of(session)?;
    for (_, config) in &sources.configs {
        for written in denied(config) {
            for start in &sources.starts {
                access.add(anchored(&expanded(&written, start)?));
            }
        }
    }
    Ok(())
}

/// Paths and globs. A relative one starts in the workspace.
fn denied(config: &Value) -> Vec<String> {
    let is_denying = |value: &Value| DENYING.iter().any(|word| value == word);
    let required = config["permissions"]["filesystem"]["deny_read"].as_array().into_iter().flatten();
    let mut paths: Vec<String> = required.filter_map(Value::as_str).map(str::to_owned).collect();
    for profile in config["permissions"].as_object().into_iter().flat_map(|it| it.values()) {
        for (key, value) in profile["filesystem"].as_object().into_iter().flatten() {
            // Any other such key is a place of the system's, or all that the other entries do not allow.
            let folder = match key.as_str() {
                WORKSPACE => ".",
                special if special.starts_with(':') => continue,
                path => path,
            };
            paths.extend(is_denying(value).then(|| folder.to_owned()));
            let inner = value.as_object().into_iter().flatten().filter(|(_, value)| is_denying(value));
            paths.extend(inner.map(|(path, _)| format!("{folder}/{path}")));
        }
    }
    paths
}

/// `glob` is absolute.
fn anchored(glob: &Path) -> Anchored {
    let is_literal = |path: &&Path| !path.to_string_lossy().contains(['*', '?', '[']);
    let folder = glob.ancestors().find(is_literal).unwrap_or(glob);
    let rest = glob.strip_prefix(folder).unwrap_or(glob).to_string_lossy().replace('\\', "/");
    let (folder, mut patterns) = (canonical(folder), Patterns::default());
    if let Some((parent, name)) = folder.parent().zip(folder.file_name()).filter(|_| rest.is_empty()) {
        patterns.add(&format!("/{}", name.to_string_lossy()));
        return Anchored { folders: vec![parent.to_owned()], patterns };
    }
    patterns.add(&format!("/{rest}"));
    Anchored { folders: vec![folder], patterns }
}

pub fn other_hooks(session: &Session) -> Result<Vec<OtherHook>> {
    let sources = Sources::of(session)?;
    let of_hooks = sources.folders.iter().map(|folder| folder.join("hooks.json")).chain(sources.of_plugins());
    let of_hooks = read_each(of_hooks, read_json)?;
    let files = sources.configs.iter().chain(&of_hooks);
    Ok(files.flat_map(|(file, it)| other_hooks::in_list(&it["hooks"]["PostToolUse"], file)).collect())
}
