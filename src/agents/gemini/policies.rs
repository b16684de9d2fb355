//! What Gemini CLI's policies, and its lists of tools, say about `read_file`.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context as _, Result};
use regex::{Captures, Regex};
use serde_json::{Value, json};

use super::sources::{SYSTEM_FOLDER, Sources};
use super::wire::READ;
use crate::agents::settings::{as_list, read_toml};
use crate::project::{Barrier, Rule};
use crate::store::entries;
use crate::util::text::fits_any;

/// A rule of a later tier wins, whatever its priority.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Extension,
    User,
    /// A setting or a flag that takes the tool away.
    Settings,
    Admin,
}

struct Policy {
    rank: (Tier, u64),
    allows: bool,
    /// For the call's arguments. `None` for every call.
    pattern: Option<Regex>,
    file: PathBuf,
}

pub struct Policies {
    all: Vec<Policy>,
    /// Where a relative path may start.
    starts: Vec<PathBuf>,
}

impl Policies {
    pub fn of(sources: &Sources) -> Result<Self> {
        let mut places = vec![(Tier::Admin, Path::new(SYSTEM_FOLDER).join("policies"))];
        places.extend(
            sources.paths("--admin-policy", "/adminPolicyPaths")?.into_iter().map(|it| (Tier::Admin, it)),
        );
        places.extend(sources.paths("--policy", "/policyPaths")?.into_iter().map(|it| (Tier::User, it)));
        places.push((Tier::User, sources.home.join("policies")));
        places.extend(sources.extensions()?.into_iter().map(|it| (Tier::Extension, it.join("policies"))));
        let mut all = Vec::new();
        for (tier, place) in places {
            let files = if place.is_dir() { entries(&place) } else { vec![place] };
            for file in files.iter().filter(|file| file.extension().is_some_and(|end| end == "toml")) {
                let policies = read_toml(file)?.unwrap_or_default();
                for rule in policies["rule"].as_array().into_iter().flatten() {
                    all.extend(Policy::of(rule, tier, file)?);
                }
            }
        }
        all.extend(sources.files.iter().filter(|(_, settings)| takes_tool_away(settings)).map(
            |(file, _)| Policy {
                rank: (Tier::Settings, 0),
                allows: false,
                pattern: None,
                file: file.clone(),
            },
        ));
        // Of two with one rank, the one that denies comes last and wins.
        all.sort_by_key(|policy| (policy.rank, !policy.allows));
        Ok(Self { all, starts: sources.starts.clone() })
    }

    /// The file whose rule denies this call, or has the client ask first. The members are sorted by name.
    pub fn refusing(&self, arguments: &Value) -> Option<&Path> {
        let members = arguments.as_object().into_iter().flatten();
        let members: Vec<String> =
            members.map(|(name, value)| format!("\0{}:{value}\0", json!(name))).collect();
        let call = format!("{{{}}}", members.join(","));
        let last =
            self.all.iter().rfind(|it| it.pattern.as_ref().is_none_or(|pattern| pattern.is_match(&call)));
        last.filter(|policy| !policy.allows).map(|policy| policy.file.as_path())
    }
}

impl Rule for Policies {
    /// A pattern sees the path as the model wrote it, so one that covers any usual spelling covers the file.
    fn barrier(&self, file: &Path) -> Option<Barrier> {
        if self.all.iter().all(|policy| policy.allows) {
            return None;
        }
        let relative = self.starts.iter().filter_map(|start| file.strip_prefix(start).ok());
        let mut spellings =
            relative.flat_map(|it| [it.to_owned(), Path::new(".").join(it)]).chain([file.into()]);
        let is_refused =
            |path: PathBuf| self.refusing(&json!({"file_path": path.to_string_lossy()})).is_some();
        spellings.any(is_refused).then_some(Barrier::Rule)
    }
}

impl Policy {
    /// `None` for a rule that has no part in reading.
    fn of(rule: &Value, tier: Tier, file: &Path) -> Result<Option<Self>> {
        let has = |field: &str| !rule[field].is_null();
        let names = as_list(&rule["toolName"]);
        let is_about_reading = fits_any(names.iter().filter_map(Value::as_str), READ)
            && !["mcpName", "commandPrefix", "commandRegex", "toolAnnotations"].into_iter().any(has);
        let allows = rule["decision"] == "allow";
        // press is not told the client's mode, so only a rule that always holds can allow a read.
        let is_in_doubt = allows && ["modes", "interactive", "subagent"].into_iter().any(has);
        if !is_about_reading || is_in_doubt {
            return Ok(None);
        }
        let pattern = match rule["argsPattern"].as_str().map(|it| Regex::new(&portable(it))) {
            None => None,
            Some(Ok(pattern)) => Some(pattern),
            // RE2 quotes text this way, and the `regex` crate does not.
            Some(Err(error)) if !allows && rule["argsPattern"].to_string().contains("\\Q") => {
                return Err(error)
                    .with_context(|| format!("press cannot use a pattern in {}", file.display()));
            }
            // The client skips it too.
            Some(Err(_)) => return Ok(None),
        };
        let rank = (tier, rule["priority"].as_u64().unwrap_or_default());
        Ok(Some(Self { rank, allows, pattern, file: file.into() }))
    }
}

/// In the client's patterns, a brace that opens no count stands for itself, and `\0` for a NUL.
fn portable(pattern: &str) -> String {
    static PARTS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\\[xpP]\{[^}]*\}|\\.|\{\d+(,\d*)?\}|\{").expect("a valid pattern"));
    let replaced = |found: &Captures<'_>| match &found[0] {
        "{" => r"\{".to_owned(),
        r"\0" => r"\x00".to_owned(),
        other => other.to_owned(),
    };
    PARTS.replace_all(pattern, replaced).into_owned()
}

fn takes_tool_away(settings: &Value) -> bool {
    let names_it = |list: &str| {
        let is_read = |tool: &Value| tool == READ || tool == "ReadFileTool";
        settings["tools"][list].as_array().map(|tools| tools.iter().any(is_read))
    };
    names_it("core") == Some(false)
        || [names_it("exclude"), names_it("confirmationRequired")].contains(&Some(true))
}
