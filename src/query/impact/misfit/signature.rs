//! The calls that fitted a function's old parameters, and do not fit its new ones.
//!
//! Each call must fit the old ones first. So whatever press misreads in both versions causes no alarm.

use anyhow::Result;

use super::{Misfit, Reason, is_in_doubt};
use crate::index::links::Dispatch;
use crate::lang::files;
use crate::lang::terms::{CallRules, TermSyntax};
use crate::query::code::Code;
use crate::query::impact::changes::Version;
use crate::query::symbol::{OverloadSet, Symbol};
use crate::query::terms::{self, TermFiles, TermRef};
use crate::query::usage::Use;
use crate::syntax::model::mentions::Role;
use crate::syntax::model::outline::{Definition, Kind};
use crate::syntax::model::terms::{Form, TermId, Terms};
use crate::util::lazy_regex::LazyRegex;
use crate::util::text::identifiers;

#[derive(Default)]
struct Signature {
    /// The first parameter, if that takes the object which the function is called on.
    receiver: Option<String>,
    parameters: Vec<Parameter>,
    has_rest: bool,
    has_other_keywords: bool,
}

struct Parameter {
    name: String,
    is_optional: bool,
    is_positional: bool,
}

struct Arguments {
    positional: usize,
    keywords: Vec<String>,
    /// It is called on a type, and not on an object.
    is_on_type: bool,
}

pub fn misfits(files: &TermFiles<'_>, function: &Symbol, old: &Version) -> Result<Vec<Misfit>> {
    let code = files.code;
    let Some((before, now)) = both_signatures(files, function, old)? else { return Ok(Vec::new()) };
    let mut found = Vec::new();
    for place in certain_calls(code, function)? {
        let Some(source) = files.get(&place.file)? else { continue };
        let rules = &source.syntax.calls;
        let callee = source.terms.named_at(place.byte).map(|id| source.at(id));
        let Some(given) = callee.and_then(|it| Arguments::of(&it, function.language().names.bare_calls))
        else {
            continue;
        };
        if before.objection(&given, rules).is_none()
            && let Some(reason) = now.objection(&given, rules)
            && !files::has_extension(place.path(), &rules.unchecked_extensions)
            && std::ptr::eq(source.dialect.language(), function.language())
            && !is_in_doubt(code, &place, rules)?
        {
            found.push(Misfit {
                path: place.path().to_owned(),
                line: place.line,
                name: function.qualified_name(),
                reason,
            });
        }
    }
    Ok(found)
}

/// `None` unless the function is the only one of its name in both versions, and its heading has changed.
fn both_signatures(
    files: &TermFiles<'_>,
    function: &Symbol,
    old: &Version,
) -> Result<Option<(Signature, Signature)>> {
    let Some(now) = function.definition().filter(|it| it.kind.is_function() && !it.is_declaration) else {
        return Ok(None);
    };
    let name = function.qualified_name();
    let is_it = |(index, it): &(u32, &Definition)| {
        it.name == now.name && !it.is_declaration && old.outline.qualified_name(*index) == name
    };
    let [(_, before)] = old.outline.symbols().filter(is_it).collect::<Vec<_>>()[..] else { return Ok(None) };
    let is_alone = OverloadSet::of(function).0.iter().all(|it| it == function || it.is_declaration());
    let is_parsed = function.file.outline.unparsed_in(&now.lines()).next().is_none();
    if !is_alone || !is_parsed || (before.signature == now.signature && !now.signature.ends_with('…')) {
        return Ok(None);
    }
    let (Some(source), Some((_, old_terms))) =
        (files.get(&function.file)?, terms::parse(function.path(), &old.text.whole))
    else {
        return Ok(None);
    };
    let rules = &source.syntax.calls;
    let decorators = (now.start_line..now.line).map(|line| source.text.line(line).trim_start());
    let is_plain = |line: &str| {
        let name = identifiers(line.split(['(', '=']).next().unwrap_or(line)).last();
        !line.starts_with(['@']) && !line.starts_with("#[")
            || rules.plain_decorators.iter().any(|it| Some(it.as_str()) == name)
    };
    if files::has_extension(function.path(), &rules.unchecked_extensions)
        || !(rules.plain_decorators.is_empty() || decorators.into_iter().all(is_plain))
    {
        return Ok(None);
    }
    let is_member = now.kind == Kind::Method;
    let signature = |terms: &Terms, text: &str, definition| {
        Some(Signature::of(terms, function_term(terms, text, definition)?, source.syntax, is_member))
    };
    Ok(signature(&old_terms, &old.text.whole, before).zip(signature(&source.terms, &source.text.whole, now)))
}

/// A variable that holds a function counts only if no type of its own says how it is called.
fn function_term(terms: &Terms, text: &str, definition: &Definition) -> Option<TermId> {
    let named = terms.ids().find(|&id| {
        terms[id].name_line == definition.line
            && terms[id].text == definition.name
            && terms[id].form != Form::Parameter
    })?;
    if terms[named].form == Form::Function {
        return Some(named);
    }
    let value = terms.child(terms[named].parent.filter(|&it| terms[it].form.is_assignment())?, 1)?;
    let between = text.get(terms[named].bytes.end as usize..terms[value].bytes.start as usize)?;
    (terms[value].form == Form::Function && between.trim() == "=").then_some(value)
}

/// The calls that can run no other function.
fn certain_calls(code: &Code, function: &Symbol) -> Result<Vec<Use>> {
    let names = &function.language().names;
    let usage = code.usage(&OverloadSet::of(function))?;
    let is_overridden = usage.direct.iter().any(|it| it.role == Role::Override);
    let overrides = usage.indirect.iter().any(|it| !it.through.is_kind(Kind::is_type));
    if (is_overridden && names.duck_typed)
        || (names.overloaded && (overrides || may_have_rival(code, function)?))
    {
        return Ok(Vec::new());
    }
    let constructions =
        usage.indirect.into_iter().filter(|it| it.through.is_kind(Kind::is_type)).flat_map(|it| it.uses);
    let mut calls = Vec::new();
    for place in usage.direct.into_iter().chain(constructions) {
        let links = code.links(&place.file)?;
        let is_open = links.within(place.byte..place.byte + 1).iter().any(|it| it.dispatch == Dispatch::Open);
        // A call that fits no overload is undecided.
        if (place.role == Role::Call && !is_open) || place.role == Role::Undecided {
            calls.push(place);
        }
    }
    Ok(calls)
}

/// Where a call chooses among overloads, one that no longer fits may go to a library's, an extension or a function of
/// another file. A prototype may give it defaults.
fn may_have_rival(code: &Code, function: &Symbol) -> Result<bool> {
    if let Some(owner) = code.owner(function)?
        && !function.is_constructor()
        && !code.foreign_bases(&owner)?.is_empty()
    {
        return Ok(true);
    }
    let is_rival = |other: &Symbol| match other.definition() {
        Some(it) if it.is_declaration => {
            it.signature.contains('=') || it.signature.matches(',').count() != commas(function)
        }
        Some(it) => {
            it.kind.is_function() && (it.parent.is_none() || it.signature.contains("(this "))
                || it.kind == Kind::Macro
        }
        None => false,
    };
    Ok(code
        .by_name(None, function.own_name().unwrap_or_default())?
        .iter()
        .any(|it| it != function && is_rival(it)))
}

fn commas(function: &Symbol) -> usize {
    function.definition().map_or(0, |it| it.signature.matches(',').count())
}

impl Signature {
    fn of(terms: &Terms, function: TermId, syntax: &TermSyntax, is_member: bool) -> Self {
        let patterns = &syntax.parameters;
        let mut signature = Self::default();
        let mut is_positional = true;
        for (position, text) in terms.parameters(function).map(|id| &terms[id].text).enumerate() {
            let is = |pattern: &Option<LazyRegex>| pattern.as_ref().is_some_and(|it| it.matches(text));
            if position == 0 && is_member && is(&patterns.receiver) {
                signature.receiver = Some(text.clone());
            } else if is(&patterns.other_keywords) {
                signature.has_other_keywords = true;
                // Ruby's `...` takes everything.
                signature.has_rest |= text == "...";
            } else if is(&patterns.rest) {
                signature.has_rest = true;
            } else if !is(&patterns.skipped) && !is(&patterns.last_positional) {
                signature.parameters.push(Parameter {
                    name: text
                        .get(patterns.name.name(text))
                        .filter(|it| !it.is_empty())
                        .map_or_else(|| format!("#{}", position + 1), str::to_owned),
                    is_optional: is(&patterns.optional),
                    is_positional: is_positional && !is(&patterns.keyword_only),
                });
            }
            is_positional &= !is(&patterns.last_positional);
        }
        signature
    }

    fn objection(&self, given: &Arguments, rules: &CallRules) -> Option<Reason> {
        let passes_receiver = given.is_on_type
            && self.receiver.as_ref().is_some_and(|it| it.contains("self") || it.starts_with("this"));
        let mut positional = given.positional.saturating_sub(usize::from(passes_receiver));
        let mut keywords = &given.keywords[..];
        let takes_keywords = rules.names_positionals
            || self.has_other_keywords
            || self.parameters.iter().any(|it| !it.is_positional);
        if !takes_keywords && !keywords.is_empty() {
            positional += 1;
            keywords = &[];
        }
        let can_be_named = |it: &Parameter| rules.names_positionals || !it.is_positional;
        let is_known =
            |keyword: &&String| self.parameters.iter().any(|it| can_be_named(it) && it.name == **keyword);
        let takes_any_keyword = self.has_other_keywords || (self.has_rest && rules.allows_extra);
        if !takes_any_keyword && let Some(keyword) = keywords.iter().find(|it| !is_known(it)) {
            return Some(Reason::UnknownKeyword(keyword.clone()));
        }
        let most = self.parameters.iter().filter(|it| it.is_positional).count();
        if positional > most && !self.has_rest && !rules.allows_extra {
            return Some(Reason::TooManyArguments { given: positional, most });
        }
        // A default before a required parameter is taken to yield its place, as it does in Ruby.
        let is_given_by_name = |it: &Parameter| can_be_named(it) && keywords.contains(&it.name);
        let is_required = |it: &&Parameter| !it.is_optional && !is_given_by_name(it);
        let (by_position, by_keyword): (Vec<&Parameter>, Vec<&Parameter>) =
            self.parameters.iter().filter(is_required).partition(|it| it.is_positional);
        by_position.get(positional).or(by_keyword.first()).map(|it| Reason::MissingArgument(it.name.clone()))
    }
}

impl Arguments {
    /// `None` if they cannot be counted. `bare_calls` says that a name alone is a call.
    fn of(callee: &TermRef, bare_calls: bool) -> Option<Self> {
        let is_on_type = callee
            .child(0)
            .is_some_and(|owner| owner.text.starts_with(char::is_uppercase) && !owner.form.is_call());
        let Some(call) = callee.terms().call_of(callee.id).map(|id| callee.to(id)) else {
            return bare_calls.then(|| Self { positional: 0, keywords: Vec::new(), is_on_type });
        };
        let positional = call.positional();
        let has_block = matches!(call.form, Form::Call { has_block: true, .. }) && !bare_calls;
        // Kotlin's trailing lambda makes a second call around the first.
        let is_called_again = call.terms().call_of(call.id).is_some();
        let may_be_several = call.source.syntax.calls.passes_tuples
            && matches!(&positional[..], [only] if only.form.is_call());
        let is_uncounted = |it: TermRef| {
            matches!(it.form, Form::Spread | Form::Pair { is_quoted: true })
                || it.written().starts_with('`') && it.bytes.start == callee.bytes.end
        };
        if has_block || is_called_again || may_be_several || call.children().skip(1).any(is_uncounted) {
            return None;
        }
        let pairs = call.children().filter(|it| it.form.is_pair());
        Some(Self {
            positional: positional.len(),
            keywords: pairs.map(|it| it.terms().key(it.id).to_owned()).collect(),
            is_on_type,
        })
    }
}
