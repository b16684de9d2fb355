//! A tool's output as data. `docs/log-rules.md` describes the file.

use include_dir::{Dir, include_dir};
use serde::Deserialize;

use crate::shorten::diagnostics::Format;
use crate::util::lazy_regex::LazyRegex;

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/grammars/logs");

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
    /// Compiles every pattern: a rule with a broken block could fold a failure.
    pub fn checked(source: &str) -> anyhow::Result<Self> {
        let rule: Self = toml::from_str(source)?;
        anyhow::ensure!(
            !rule.commands.is_empty() || !rule.banner.is_empty(),
            "it has neither `commands` nor `banner`"
        );
        for noise in &rule.noise {
            anyhow::ensure!(!noise.lines.is_empty(), "noise {:?} has no `lines`", noise.label);
        }
        let stretches =
            rule.session.iter().chain(&rule.blocks).flat_map(|it| it.end.iter().chain([&it.start]));
        let noise = rule.noise.iter().flat_map(|it| {
            it.lines.iter().chain(&it.from).chain(&it.until).chain(&it.unless_next).chain(&it.total)
        });
        for pattern in rule.banner.iter().chain(stretches).chain(noise) {
            pattern.compiled()?;
        }
        rule.diagnostics.iter().try_for_each(Format::check)?;
        Ok(rule)
    }
}

/// The built-in rules whose text passes a test. Parsing them all would cost more than the rest of a call.
pub fn built_in(is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = Rule> {
    let sources = BUILT_IN.files().filter_map(|file| file.contents_utf8());
    sources
        .filter(move |source| is_wanted(source))
        .map(|source| toml::from_str(source).expect("built-in rule"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_rule_is_valid() {
        for file in BUILT_IN.files() {
            let checked = Rule::checked(file.contents_utf8().unwrap());
            assert!(checked.is_ok(), "{}: {:?}", file.path().display(), checked.err());
        }
    }
}
