//! A tool's output as data. `docs/log-rules.md` describes the file.

use serde::Deserialize;

use crate::shorten::diagnostics::Format;
use crate::util::lazy_regex::LazyRegex;

/// A file of `grammars/logs/`. Parsing them all would cost more than the rest of a call, so the build script copies
/// out the commands, by which one is chosen.
pub struct BuiltIn {
    pub commands: &'static [&'static str],
    json: &'static str,
}

pub static BUILT_IN: &[BuiltIn] = include!(concat!(env!("OUT_DIR"), "/log_rules.rs"));

impl BuiltIn {
    pub fn parse(&self) -> Rule {
        serde_json::from_str(self.json).expect("built-in rule")
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    #[serde(default)]
    pub commands: Vec<String>,
    #[serde(default)]
    pub banner: Vec<LazyRegex>,
    /// Plain text, as compiling a pattern for each would slow every call.
    #[serde(default)]
    pub finished: Vec<String>,
    #[serde(default)]
    pub aborted: Vec<String>,
    pub session: Option<Stretch>,
    #[serde(default)]
    pub noise: Vec<Noise>,
    #[serde(default, rename = "block")]
    pub blocks: Vec<Stretch>,
    #[serde(default)]
    pub diagnostics: Vec<Format>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stretch {
    pub start: LazyRegex,
    /// Without one, it runs to the end of the output.
    pub end: Option<LazyRegex>,
    /// A line that is indented further than the start does not end it.
    #[serde(default)]
    pub by_indent: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Noise {
    pub label: String,
    pub lines: Vec<LazyRegex>,
    #[serde(default)]
    pub keep_named: bool,
    #[serde(default)]
    pub heads_output: bool,
    #[serde(default)]
    pub heads_indented: bool,
    #[serde(default)]
    pub announces: bool,
    pub from: Option<LazyRegex>,
    #[serde(default)]
    pub from_cut: bool,
    pub total: Option<LazyRegex>,
    pub until: Option<LazyRegex>,
    pub unless_next: Option<LazyRegex>,
    #[serde(default)]
    pub unless_flags: Vec<String>,
    /// The command line has one of those flags.
    #[serde(skip)]
    pub is_off: bool,
}

impl Rule {
    pub fn checked(source: &str) -> anyhow::Result<Self> {
        let rule: Self = toml::from_str(source)?;
        rule.check()?;
        Ok(rule)
    }

    /// Compiles every pattern: a rule with a broken block could fold a failure.
    fn check(&self) -> anyhow::Result<()> {
        anyhow::ensure!(
            !self.commands.is_empty() || !self.banner.is_empty(),
            "it has neither `commands` nor `banner`"
        );
        for noise in &self.noise {
            anyhow::ensure!(!noise.lines.is_empty(), "noise {:?} has no `lines`", noise.label);
        }
        let stretches =
            self.session.iter().chain(&self.blocks).flat_map(|it| it.end.iter().chain([&it.start]));
        let noise = self.noise.iter().flat_map(|it| {
            it.lines.iter().chain(&it.from).chain(&it.until).chain(&it.unless_next).chain(&it.total)
        });
        for pattern in self.banner.iter().chain(stretches).chain(noise) {
            pattern.compiled()?;
        }
        self.diagnostics.iter().try_for_each(Format::check)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_rule_is_valid() {
        for rule in BUILT_IN {
            if let Err(error) = rule.parse().check() {
                panic!("the rule for {:?}: {error}", rule.commands);
            }
        }
    }
}
