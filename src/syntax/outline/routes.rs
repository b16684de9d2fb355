//! The lines of a file that declare routes, as far as that file alone tells.

use std::ops::RangeInclusive;

use crate::lang::framework::Framework;
use crate::lang::terms;
use crate::syntax::model::terms::Form;
use crate::syntax::parse::Parsed;
use crate::syntax::{self, sites};

#[derive(Default)]
pub struct RouteLines {
    /// Those of each call that fits a framework's rule.
    pub all: Vec<RangeInclusive<u32>>,
    /// Those that a skeleton shows: of each that is surely a route or a prefix, up to any function in it.
    pub shown: Vec<RangeInclusive<u32>>,
}

pub fn find(parsed: &Parsed<'_>, path: &str) -> RouteLines {
    let mut found = RouteLines::default();
    let frameworks: Vec<_> =
        Framework::all_of(parsed.language).filter(|it| it.may_be_in(path, parsed.text)).collect();
    if frameworks.is_empty() {
        return found;
    }
    let Some(syntax) = terms::named(parsed.dialect.language_name()) else { return found };
    let terms = syntax::terms::build(syntax, parsed.tree.root(), parsed.text);
    for id in terms.ids() {
        let mut rules = frameworks.iter().filter_map(|it| sites::rule_for(it, &terms, id)).peekable();
        if rules.peek().is_none() {
            continue;
        }
        let lines = sites::lines(&terms, id);
        if rules.any(|rule| sites::is_plain(rule, &terms, id)) {
            let opening =
                terms.items(id).iter().find(|&&it| matches!(terms[it].form, Form::Function | Form::List));
            found.shown.push(*lines.start()..=opening.map_or(*lines.end(), |&it| *terms[it].lines.start()));
        }
        found.all.push(lines);
    }
    found
}
