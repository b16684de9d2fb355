//! The user's settings, from the `PRESS…` variables.

use anyhow::Result;

use super::Profile;
use crate::util::variables::Variables;

/// For output that no agent is known to limit, and for generated files.
const DEFAULT_BUDGET_BYTES: usize = 32_768;

/// The user's settings.
#[derive(Clone)]
pub struct Limits {
    pub enabled: bool,
    pub guide: bool,
    pub skeletons: bool,
    pub skeleton_min_bytes: usize,
    pub min_bytes: usize,
    /// `None` leaves the cutting to the agent.
    pub budget_bytes: Option<usize>,
    /// `None` leaves it to the agent's profile.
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
            budget_bytes: None,
            exempt_tools: None,
        }
    }
}

impl Limits {
    /// The variables that are on or off.
    pub const SWITCHES: [&str; 4] = ["PRESS", "PRESS_GUIDE", "PRESS_SKELETON", "PRESS_FAILURES"];

    pub fn of(variables: &Variables) -> Result<Self> {
        let default = Self::default();
        let [enabled, guide, skeletons, _] = Self::SWITCHES.map(|name| variables.switch(name));
        Ok(Self {
            enabled: enabled.unwrap_or(default.enabled),
            guide: guide.unwrap_or(default.guide),
            skeletons: skeletons.unwrap_or(default.skeletons),
            skeleton_min_bytes: variables
                .number("PRESS_SKELETON_MIN_BYTES")?
                .unwrap_or(default.skeleton_min_bytes),
            min_bytes: variables.number("PRESS_MIN_BYTES")?.unwrap_or(default.min_bytes),
            budget_bytes: variables.number("PRESS_BUDGET_BYTES")?,
            exempt_tools: variables.text("PRESS_EXEMPT_TOOLS"),
        })
    }

    pub fn budget_or_default(&self) -> usize {
        self.budget_bytes.unwrap_or(DEFAULT_BUDGET_BYTES)
    }

    pub fn exempts(&self, tool: &str, agent: &Profile) -> bool {
        let globs = self.exempt_tools.as_deref().unwrap_or(agent.exempt_tools);
        crate::util::text::fits_any(globs.split(',').map(str::trim), tool)
    }
}
