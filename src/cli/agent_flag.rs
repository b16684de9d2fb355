//! `--host`, which chooses the agent that `init`, `doctor` and `uninstall` are about.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::agents::{self, Agent, Place};

#[derive(clap::Args)]
pub struct AgentFlag {
    /// The agent [default: claude]
    #[arg(long = "host", value_name = "HOST", value_parser = PossibleValuesParser::new(agents::ALL.map(|it| it.profile().id)).map(|id| agents::named(&id).unwrap_or(agents::DEFAULT)))]
    agent: Option<&'static dyn Agent>,
}

impl AgentFlag {
    pub fn agent(&self) -> &'static dyn Agent {
        self.agent.unwrap_or(agents::DEFAULT)
    }

    /// With none named, another agent if only that has press here.
    pub fn agent_in_use(&self, place: &Place) -> &'static dyn Agent {
        let in_use = || agents::ALL.into_iter().find(|agent| has_press(*agent, place));
        self.agent.or_else(in_use).unwrap_or(agents::DEFAULT)
    }

    /// The agents that the user may not have thought of, which is none if they named one.
    fn others(&self) -> impl Iterator<Item = &'static dyn Agent> {
        agents::ALL.into_iter().skip(1).filter(|_| self.agent.is_none())
    }

    /// A sentence for each other agent that is installed, and does not have press.
    pub fn offers(&self, place: &Place) -> Vec<String> {
        let found = self
            .others()
            .filter(|agent| which::which(agent.profile().id).is_ok() && !has_press(*agent, place));
        let offer = |agent: &dyn Agent| {
            format!(
                "{} is installed too. For it, run `press init --host {}`.",
                agent.profile().name,
                agent.profile().id
            )
        };
        found.map(offer).collect()
    }

    /// A sentence for each agent besides `done` that has press, with the command that applies to it.
    pub fn reminders(&self, place: &Place, done: &dyn Agent, command: &str) -> Vec<String> {
        let remind = |agent: &dyn Agent| {
            format!(
                "{} has press. For it, run `press {command} --host {}`.",
                agent.profile().name,
                agent.profile().id
            )
        };
        let others = self.others().filter(|agent| agent.profile().id != done.profile().id);
        others.filter(|agent| has_press(*agent, place)).map(remind).collect()
    }
}

fn has_press(agent: &dyn Agent, place: &Place) -> bool {
    agent
        .inspect(place)
        .is_ok_and(|found| !found.programs.is_empty() || found.hooks().is_some_and(Result::is_ok))
}
