//! `--host`, which chooses the agent that `init`, `doctor` and `uninstall` are about.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::setup::{self, Installer};

#[derive(clap::Args)]
pub struct AgentFlag {
    /// The agent [default: claude]
    #[arg(long = "host", value_name = "HOST", value_parser = parser())]
    pub named: Option<&'static dyn Installer>,
}

fn parser() -> impl TypedValueParser<Value = &'static dyn Installer> {
    let installer_of =
        |id: String| setup::ALL.into_iter().find(|it| it.profile().id == id).ok_or("no such agent");
    PossibleValuesParser::new(setup::ALL.map(|it| it.profile().id)).try_map(installer_of)
}
