use std::str::FromStr;

use anyhow::{Context as _, Result};

use super::Profile;

/// The user's settings.
#[derive(Clone)]
pub struct Limits {
    pub enabled: bool,
    pub guide: bool,
    pub skeletons: bool,
    pub skeleton_min_bytes: usize,
    pub min_bytes: usize,
    pub budget_bytes: usize,
    /// `None` leaves it to the host's profile.
    pub exempt_tools: Option<String>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            enabled: true,
            guide: false,
            skeletons: false,
            skeleton_min_bytes: 16_000,
            min_bytes: 600,
            budget_bytes: 32_768,
            exempt_tools: None,
        }
    }
}

impl Limits {
    pub fn from_environment() -> Result<Self> {
        let default = Self::default();
        let is = |name, value: &str| std::env::var(name).is_ok_and(|set| set.trim() == value);
        Ok(Self {
            enabled: !is("PRESS", "0"),
            guide: is("PRESS_GUIDE", "1"),
            skeletons: is("PRESS_SKELETON", "1"),
            skeleton_min_bytes: number("PRESS_SKELETON_MIN_BYTES", default.skeleton_min_bytes)?,
            min_bytes: number("PRESS_MIN_BYTES", default.min_bytes)?,
            budget_bytes: number("PRESS_BUDGET_BYTES", default.budget_bytes)?,
            exempt_tools: std::env::var("PRESS_EXEMPT_TOOLS").ok(),
        })
    }

    pub fn exempts(&self, tool: &str, host: &Profile) -> bool {
        let globs = self.exempt_tools.as_deref().unwrap_or(host.exempt_tools);
        crate::text::fits_any(globs.split(',').map(str::trim), tool)
    }
}

/// A numeric variable. Empty counts as unset.
pub fn number<T: FromStr>(name: &str, default: T) -> Result<T> {
    match std::env::var(name).ok().filter(|value| !value.trim().is_empty()) {
        Some(value) => {
            value.trim().parse().ok().with_context(|| format!("{name} must be a whole number, not {value:?}"))
        }
        None => Ok(default),
    }
}
