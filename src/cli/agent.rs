//! `--host`, which chooses the agent that `init`, `doctor` and `uninstall` are about.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::host::{self, Host, Place};

#[derive(clap::Args)]
pub struct Agent {
    /// The agent [default: claude]
    #[arg(long, value_parser = PossibleValuesParser::new(host::ALL.map(|it| it.profile().id)).map(|id| host::named(&id).unwrap_or(host::DEFAULT)))]
    host: Option<&'static dyn Host>,
}

impl Agent {
    pub fn host(&self) -> &'static dyn Host {
        self.host.unwrap_or(host::DEFAULT)
    }

    /// With none named, another agent if only that has press here.
    pub fn host_in_use(&self, place: &Place) -> &'static dyn Host {
        let in_use = || host::ALL.into_iter().find(|host| has_press(*host, place));
        self.host.or_else(in_use).unwrap_or(host::DEFAULT)
    }

    /// The agents that the user may not have thought of, which is none if they named one.
    fn others(&self) -> impl Iterator<Item = &'static dyn Host> {
        host::ALL.into_iter().skip(1).filter(|_| self.host.is_none())
    }

    /// A sentence for each other agent that is installed, and does not have press.
    pub fn offers(&self, place: &Place) -> Vec<String> {
        let found =
            self.others().filter(|host| which::which(host.profile().id).is_ok() && !has_press(*host, place));
        let offer = |host: &dyn Host| {
            format!(
                "{} is installed too. For it, run `press init --host {}`.",
                host.profile().name,
                host.profile().id
            )
        };
        found.map(offer).collect()
    }

    /// A sentence for each agent besides `done` that has press, with the command that applies to it.
    pub fn reminders(&self, place: &Place, done: &dyn Host, command: &str) -> Vec<String> {
        let remind = |host: &dyn Host| {
            format!(
                "{} has press. For it, run `press {command} --host {}`.",
                host.profile().name,
                host.profile().id
            )
        };
        let others = self.others().filter(|host| host.profile().id != done.profile().id);
        others.filter(|host| has_press(*host, place)).map(remind).collect()
    }
}

fn has_press(host: &dyn Host, place: &Place) -> bool {
    host.inspect(place)
        .is_ok_and(|found| !found.programs.is_empty() || found.hooks().is_some_and(Result::is_ok))
}
