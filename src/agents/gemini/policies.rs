//! What Gemini CLI's policies, and its lists of tools, say about `read_file`.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::LazyLock;

use anyhow::{Context as _, Result};
use regex::{Captures, Regex};
use serde_json::{Value, json};

use super::READ_TOOL;
use super::locations::{self, SYSTEM_FOLDER};
use super::settings::Settings;
use crate::agents::Session;
use crate::agents::settings::{items, members, one_or_many, read_toml};
use crate::project::{Barrier, Rule};
use crate::store::entries;
use crate::util::text::fits_any;

/// A rule of a later tier wins, whatever its priority.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Extension,
    User,
    /// A setting that takes the tool away.
    Settings,
    Admin,
}

struct Policy {
    tier: Tier,
    priority: u64,
    allows: bool,
    /// Matched against the call's arguments. `None` for every call.
    pattern: Option<Regex>,
    file: PathBuf,
}

pub struct Policies {
    /// The last that matches a call decides.
    all: Vec<Policy>,
    /// The folders that a relative path may start in.
    starts: Vec<PathBuf>,
}

impl Policies {
    pub fn of(session: &Session) -> Result<Rc<Self>> {
        let settings = Settings::of(session)?;
        session.load_once(|| Self::load(&settings))
    }

    fn load(settings: &Settings) -> Result<Self> {
        let mut policies = Self { all: Vec::new(), starts: settings.starts.clone() };
        policies.add(Tier::Admin, Path::new(SYSTEM_FOLDER).join("policies"))?;
        for path in settings.paths("--admin-policy", "/adminPolicyPaths")? {
            policies.add(Tier::Admin, path)?;
        }
        for path in settings.paths("--policy", "/policyPaths")? {
            policies.add(Tier::User, path)?;
        }
        policies.add(Tier::User, locations::home()?.join("policies"))?;
        for extension in &settings.extensions {
            policies.add(Tier::Extension, extension.join("policies"))?;
        }
        for file in &settings.files {
            if takes_read_tool_away(&file.content) {
                let file = file.path.clone();
                policies.all.push(Policy {
                    tier: Tier::Settings,
                    priority: 0,
                    allows: false,
                    pattern: None,
                    file,
                });
            }
        }
        // Of two with the same tier and priority, the one that denies comes last and wins.
        policies.all.sort_by_key(|policy| (policy.tier, policy.priority, !policy.allows));
        Ok(policies)
    }

    /// `path` is a TOML file, or a folder of them.
    fn add(&mut self, tier: Tier, path: PathBuf) -> Result<()> {
        let mut files = if path.is_dir() { entries(&path) } else { vec![path] };
        files.retain(|file| file.extension().is_some_and(|end| end == "toml"));
        for file in files {
            let content = read_toml(&file)?.unwrap_or_default();
            for rule in items(&content["rule"]) {
                if let Some(policy) = Policy::of(rule, tier, &file)? {
                    self.all.push(policy);
                }
            }
        }
        Ok(())
    }

    /// The file whose rule denies a read with these arguments, or asks the user first. They must be sorted by name.
    pub fn file_refusing(&self, arguments: &Value) -> Option<&Path> {
        // This is the text that Gemini CLI matches a pattern against.
        let written: Vec<String> =
            members(arguments).map(|(name, value)| format!("\0{}:{value}\0", json!(name))).collect();
        let call = format!("{{{}}}", written.join(","));
        let deciding = self.all.iter().rfind(|policy| policy.matches(&call))?;
        if deciding.allows { None } else { Some(&deciding.file) }
    }
}

impl Rule for Rc<Policies> {
    fn barrier(&self, file: &Path) -> Option<Barrier> {
        if self.all.iter().all(|policy| policy.allows) {
            return None;
        }
        // A pattern sees the path as the model wrote it, so one that matches any usual spelling covers the file.
        let mut spellings = vec![file.to_owned()];
        for start in &self.starts {
            if let Ok(relative) = file.strip_prefix(start) {
                spellings.push(relative.to_owned());
                spellings.push(Path::new(".").join(relative));
            }
        }
        let is_refused =
            |path: &PathBuf| self.file_refusing(&json!({"file_path": path.to_string_lossy()})).is_some();
        if spellings.iter().any(is_refused) { Some(Barrier::Rule) } else { None }
    }
}

impl Policy {
    /// `None` for a rule that has no part in reading.
    fn of(rule: &Value, tier: Tier, file: &Path) -> Result<Option<Self>> {
        let has = |field: &str| !rule[field].is_null();
        let tools = one_or_many(&rule["toolName"]).iter().filter_map(Value::as_str);
        let is_for_other_tools =
            ["mcpName", "commandPrefix", "commandRegex", "toolAnnotations"].into_iter().any(has);
        if !fits_any(tools, READ_TOOL) || is_for_other_tools {
            return Ok(None);
        }
        let allows = rule["decision"] == "allow";
        // press is not told Gemini CLI's mode, so only a rule that always holds can allow a read.
        if allows && ["modes", "interactive", "subagent"].into_iter().any(has) {
            return Ok(None);
        }
        let mut pattern = None;
        if let Some(written) = rule["argsPattern"].as_str() {
            match Regex::new(&in_rust_syntax(written)) {
                Ok(compiled) => pattern = Some(compiled),
                // `\Q` quotes text in Gemini CLI, so the rule holds there, but the `regex` crate lacks it.
                Err(error) if !allows && written.contains("\\Q") => {
                    return Err(error)
                        .with_context(|| format!("press cannot use a pattern in {}", file.display()));
                }
                // Gemini CLI skips a rule with an invalid pattern too.
                Err(_) => return Ok(None),
            }
        }
        let priority = rule["priority"].as_u64().unwrap_or_default();
        Ok(Some(Self { tier, priority, allows, pattern, file: file.into() }))
    }

    fn matches(&self, call: &str) -> bool {
        self.pattern.as_ref().is_none_or(|pattern| pattern.is_match(call))
    }
}

/// In Gemini CLI's patterns, a brace that opens no count stands for itself, and `\0` stands for a NUL.
fn in_rust_syntax(pattern: &str) -> String {
    static PARTS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\\[xpP]\{[^}]*\}|\\.|\{\d+(,\d*)?\}|\{").expect("a valid pattern"));
    let replaced = |found: &Captures<'_>| match &found[0] {
        "{" => r"\{".to_owned(),
        r"\0" => r"\x00".to_owned(),
        other => other.to_owned(),
    };
    PARTS.replace_all(pattern, replaced).into_owned()
}

fn takes_read_tool_away(settings: &Value) -> bool {
    let tools = &settings["tools"];
    let is_in =
        |list: &str| items(&tools[list]).iter().any(|tool| tool == READ_TOOL || tool == "ReadFileTool");
    let is_left_out = tools["core"].is_array() && !is_in("core");
    is_left_out || is_in("exclude") || is_in("confirmationRequired")
}
