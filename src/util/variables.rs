//! The `PRESS…` variables: the process's own, with any that an agent's settings put over them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::str::FromStr;

use anyhow::{Context as _, Result};

const OFF: [&str; 6] = ["0", "off", "false", "no", "disabled", "none"];
const ON: [&str; 5] = ["1", "on", "true", "yes", "enabled"];

#[derive(Clone, Default)]
pub struct Variables {
    pub overrides: BTreeMap<String, String>,
}

pub fn is_off(value: &str) -> bool {
    OFF.iter().any(|word| value.trim().eq_ignore_ascii_case(word))
}

impl Variables {
    pub fn get(&self, name: &str) -> Option<OsString> {
        self.overrides.get(name).map(OsString::from).or_else(|| std::env::var_os(name))
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.get(name).map(|value| value.to_string_lossy().into_owned())
    }

    /// `None` if it is unset, or says neither on nor off.
    pub fn switch(&self, name: &str) -> Option<bool> {
        let value = self.text(name)?;
        let is_on = ON.iter().any(|word| value.trim().eq_ignore_ascii_case(word));
        (is_on || is_off(&value)).then_some(is_on)
    }

    /// `None` if it is unset or empty.
    pub fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        let parse = |value: String| {
            value.trim().parse().ok().with_context(|| format!("{name} must be a whole number, not {value:?}"))
        };
        self.text(name).filter(|value| !value.trim().is_empty()).map(parse).transpose()
    }
}
