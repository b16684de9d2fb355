//! What to say about the other agents when the user has named none.

use super::{ALL, DEFAULT, Installer};
use crate::agents::Place;
use crate::model::Profile;

/// The first agent that has press in this place, or else the default one.
pub fn first_in_use(place: &Place) -> &'static dyn Installer {
    ALL.into_iter().find(|installer| has_press(*installer, place)).unwrap_or(DEFAULT)
}

/// A sentence for each other agent that is installed but does not have press.
pub fn offers(place: &Place) -> Vec<String> {
    let mut sentences = Vec::new();
    for installer in besides_default() {
        let Profile { id, name, .. } = installer.profile();
        if which::which(id).is_ok() && !has_press(installer, place) {
            sentences.push(format!("{name} is installed too. For it, run `press init --host {id}`."));
        }
    }
    sentences
}

/// A sentence for each other agent that has press, with the `command` that was just run for `done`.
pub fn reminders(place: &Place, done: &dyn Installer, command: &str) -> Vec<String> {
    let mut sentences = Vec::new();
    for installer in besides_default() {
        let Profile { id, name, .. } = installer.profile();
        if *id != done.profile().id && has_press(installer, place) {
            sentences.push(format!("{name} has press. For it, run `press {command} --host {id}`."));
        }
    }
    sentences
}

fn besides_default() -> impl Iterator<Item = &'static dyn Installer> {
    ALL.into_iter().filter(|installer| installer.profile().id != DEFAULT.profile().id)
}

fn has_press(installer: &dyn Installer, place: &Place) -> bool {
    let Ok(inspection) = installer.inspect(place) else { return false };
    !inspection.programs.is_empty() || matches!(inspection.hooks(), Some(Ok(_)))
}
