//! What `press doctor` can tell from the settings files. A fault ends with its fix.

use anyhow::{bail, ensure};

use super::registration::{HOOKS, Hook, QUERIES, RECALLS, SESSION_START, rules, shells};
use super::settings::Settings;
use super::{failures, setup};
use crate::agents::{Finding, Inspection, Place};
use crate::util::variables::Variables;

pub fn inspect(place: &Place) -> anyhow::Result<Inspection> {
    let mut inspection = Inspection::default();
    let files = inspection.readable(setup::all_settings(place)?.into_iter());
    let variables = setup::variables(place)?;
    inspection.findings.extend([
        ("hooks", hooks(&files)),
        ("allow rules", allow_rules(&files, &variables)),
        ("guide", guide(&files, &variables)),
        ("failures", failures::check(&variables, !places(&files, &SESSION_START).is_empty())),
    ]);
    let programs = registered_programs(&files).into_iter().map(str::to_owned).collect();
    Ok(Inspection { programs, switched_off: switched_off(&files, &variables), ..inspection })
}

fn switched_off(files: &[Settings], variables: &Variables) -> Option<String> {
    if let Some((file, true)) = files.iter().find_map(|file| Some((file, file.disables_hooks()?))) {
        return Some(format!(
            "{} switches every hook off. Remove its disableAllHooks",
            file.path().display()
        ));
    }
    let (file, value) = files.iter().find_map(|file| Some((file, file.variables().remove("PRESS")?)))?;
    (variables.switch("PRESS") == Some(false))
        .then(|| format!("{} switches the hook off. Remove its PRESS={value}", file.path().display()))
}

/// Each place where a hook is registered.
fn places(files: &[Settings], hook: &Hook) -> Vec<String> {
    let plugin =
        files.iter().find_map(Settings::plugin).filter(|is_on| *is_on).map(|_| "the plugin".to_owned());
    let in_file = |file: &Settings| vec![file.path().display().to_string(); file.handlers_for(hook).len()];
    files.iter().flat_map(in_file).chain(plugin).collect()
}

fn hooks(files: &[Settings]) -> Finding {
    let needed = || HOOKS.iter().filter(|hook| hook.is_required);
    let missing: Vec<&str> =
        needed().filter(|hook| places(files, hook).is_empty()).map(|hook| hook.event).collect();
    ensure!(missing.len() < needed().count(), "not registered. Run `press init`");
    ensure!(missing.is_empty(), "not registered for {}. Run `press init`", missing.join(", "));
    if let Some(twice) = HOOKS.iter().map(|hook| places(files, hook)).find(|places| places.len() > 1) {
        bail!(
            "registered more than once, in {}. Run `press uninstall`, then register in one place",
            twice.join(" and ")
        );
    }
    Ok(format!("registered once, in {}", places(files, &HOOKS[0]).concat()))
}

fn registered_programs(files: &[Settings]) -> Vec<&str> {
    let handlers = files.iter().flat_map(|file| HOOKS.iter().flat_map(|hook| file.handlers(hook.event)));
    handlers.filter_map(|handler| handler.press).collect()
}

fn missing_rules(files: &[Settings], commands: &[&str], variables: &Variables) -> Vec<String> {
    let mut missing = rules(commands, shells(variables));
    missing.retain(|rule| !files.iter().any(|file| file.allows(rule)));
    missing
}

/// An agent that is told of the queries must be allowed them, and allowing them is no use unless it is told.
fn guide(files: &[Settings], variables: &Variables) -> Finding {
    match variables.switch("PRESS_GUIDE") {
        Some(true) => {}
        None if missing_rules(files, &QUERIES[..1], variables).is_empty() => bail!(
            "the queries are allowed, but PRESS_GUIDE is not set, so the agent never hears of them. Run `press init`, or set it to 0"
        ),
        _ => return Ok("off, so the agent is not told of the index. `press init` turns it on".into()),
    }
    let missing = missing_rules(files, &QUERIES, variables);
    ensure!(
        missing.is_empty(),
        "on, but each query would ask for permission. Run `press init`, or add to permissions.allow: {}",
        missing.join(", ")
    );
    let unhooked = HOOKS.iter().filter(|hook| hook.gives_guide && places(files, hook).is_empty());
    let unhooked: Vec<&str> = unhooked.map(|hook| hook.event).collect();
    ensure!(unhooked.is_empty(), "on, but no hook gives it at {}. Run `press init`", unhooked.join(" or "));
    Ok("on, and the queries are allowed".into())
}

fn allow_rules(files: &[Settings], variables: &Variables) -> Finding {
    let missing = missing_rules(files, &RECALLS, variables);
    ensure!(
        missing.is_empty(),
        "a recall would ask for permission. Run `press init`, or add to permissions.allow: {}",
        missing.join(", ")
    );
    Ok("present".into())
}
