//! The calls in a file that fit a framework's rules. What they add up to is decided in `query/routes/`.

use std::ops::RangeInclusive;

use super::model::terms::{Form, TermId, Terms};
use crate::lang::framework::{Decorated, Framework, Parent, Role, Rule, Way};

/// The first rule that a term fits.
pub fn rule_for(framework: &'static Framework, terms: &Terms, id: TermId) -> Option<&'static Rule> {
    let callee = terms.callee(id)?;
    // `require("express")()` calls what is usually imported by that name.
    let module =
        terms.child(callee, 1).filter(|_| terms[callee].form.is_call() && terms.name(callee) == "require");
    let name = &terms[module.unwrap_or(callee)].text;
    let is_named =
        |pattern: &String| pattern.strip_prefix('*').map_or(pattern == name, |end| name.ends_with(end));
    framework.rules.iter().find(|rule| rule.names.iter().any(is_named) && fits(rule, terms, id))
}

fn fits(rule: &Rule, terms: &Terms, id: TermId) -> bool {
    let decorated = match terms[id].form {
        Form::Call { decorates: true, .. } => terms.decorated(id).map(|it| match terms[it].form {
            Form::Class => Decorated::Class,
            _ => Decorated::Function,
        }),
        Form::Assignment { .. } if rule.role != Role::Mount || rule.on == Parent::Receiver => return false,
        _ => None,
    };
    let receiver = terms.receiver(id);
    let is_chained = receiver.is_some_and(|it| terms[it].form.is_call());
    let has_its_parent = match rule.on {
        Parent::Receiver => {
            receiver.is_some() || decorated == Some(Decorated::Class) || rule.role == Role::Router
        }
        Parent::Nothing => !is_chained,
        Parent::Surroundings | Parent::Class | Parent::Resources => true,
    };
    let has = |ways: &[Way]| ways.is_empty() || follow(terms, id, ways).is_some();
    decorated == rule.decorates
        && has_its_parent
        && rule.owners.as_ref().is_none_or(|owners| owners.iter().any(|it| it == owner(terms, id)))
        && rule.needs.iter().all(|way| has(std::slice::from_ref(way)))
        && has(&rule.target)
        && has(&rule.handler)
}

/// The `Route` of `Route::prefix("a")->get(…)`.
fn owner(terms: &Terms, mut call: TermId) -> &str {
    while let Some(receiver) = terms.receiver(call) {
        // In Ruby, `application.routes` is a call too.
        let is_bare =
            terms[receiver].bytes.end == terms.callee(receiver).map_or(0, |it| end_of_name(terms, it));
        if !terms[receiver].form.is_call() || is_bare {
            return terms.name(receiver);
        }
        call = receiver;
    }
    ""
}

fn end_of_name(terms: &Terms, id: TermId) -> u32 {
    terms[id].name_byte + terms[id].text.len() as u32
}

/// Where the first of some ways from a call leads.
pub fn follow(terms: &Terms, call: TermId, ways: &[Way]) -> Option<TermId> {
    ways.iter().find_map(|way| way.split('/').try_fold(call, |at, name| step(terms, call, at, name)))
}

fn step(terms: &Terms, start: TermId, at: TermId, name: &str) -> Option<TermId> {
    if let Ok(position) = name.parse::<isize>() {
        let items = terms.positional(at);
        let index = if position < 0 { items.len().checked_add_signed(position)? } else { position as usize };
        return items.get(index).copied();
    }
    if let Some(later) = name.strip_prefix('.') {
        let next =
            |&call: &TermId| terms.call_of(terms[call].parent.filter(|&it| terms[it].form == Form::Member)?);
        return std::iter::successors(Some(at), next).find(|&call| terms.name(call) == later);
    }
    if let Some(position) = ["<key>", "<value>"].iter().position(|it| *it == name) {
        let pair = terms.items(at).iter().find(|&&it| terms[it].form == Form::Pair { is_quoted: true })?;
        return terms.child(*pair, position);
    }
    let is_named_so = at != start && terms[at].form != Form::Text && terms.name(at) == name;
    terms.keyed(at, name).or(is_named_so.then_some(at))
}

/// The lines of a site. Those of a call in a chain start at its name.
pub fn lines(terms: &Terms, site: TermId) -> RangeInclusive<u32> {
    terms[terms.callee(site).unwrap_or(site)].name_line..=*terms[site].lines.end()
}

/// Whether a site says enough by itself to be shown in a skeleton. A `get` may be any map's.
pub fn is_plain(rule: &Rule, terms: &Terms, site: TermId) -> bool {
    let Some(path) = follow(terms, site, &rule.path) else {
        return rule.on == Parent::Class || (rule.on == Parent::Surroundings && rule.role != Role::Mount);
    };
    let is_sure = rule.decorates.is_some() || rule.on != Parent::Receiver;
    let has_handler = rule.handler.is_empty() || follow(terms, site, &rule.handler) != Some(path);
    is_sure || (has_handler && terms[path].form == Form::Text && terms[path].text.contains('/'))
}
