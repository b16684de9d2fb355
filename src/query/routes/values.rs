//! Follows a term through variables, parameters, imports and calls, to the terms that give it its value.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use anyhow::{Error, Result};
use rustc_hash::FxHashMap;

use super::bindings::{Binders, adds, function_of, is_conditional, statement_of};
use crate::lang::framework::{Framework, Role, Rule, Way};
use crate::query::code::Code;
use crate::query::symbol::Symbol;
use crate::query::terms::{TermFile, TermFiles, TermRef};
use crate::syntax::model::terms::{FILE_TERM, Form};
use crate::syntax::sites;
use crate::util::text::{fits_any, whole_words};

/// Stands in a text for a part that is not known.
pub const UNKNOWN: char = '\0';

const MAX_DEPTH: usize = 60;
/// The steps allowed for one declaration. Past them, what is left is not known.
const FUEL: usize = 50_000;
const MAX_TEXTS: usize = 256;
/// These call a function with each element of a list.
const ITERATORS: [&str; 3] = ["forEach", "each", "map"];
const IMPORTERS: [&str; 2] = ["require", "import"];
const RECEIVERS: [&str; 3] = ["this", "self", "$this"];

/// How a value was reached. The parts of one route must be reached in the same way.
#[derive(Clone, Default)]
pub struct Trail {
    /// A function with the call that it was followed through, or a loop with its element.
    choices: Vec<(TermRef, TermRef)>,
    /// Where a text that was taken may be replaced at run time.
    pub defaults: Vec<TermRef>,
}

impl Trail {
    fn chosen(&self, subject: &TermRef) -> Option<&TermRef> {
        self.choices.iter().find(|(it, _)| it == subject).map(|(_, choice)| choice)
    }

    fn with(&self, subject: &TermRef, choice: &TermRef) -> Self {
        let mut trail = self.clone();
        trail.choices.retain(|(it, _)| it != subject);
        trail.choices.push((subject.clone(), choice.clone()));
        trail
    }

    /// `None` if the two have chosen differently.
    pub fn merged(&self, other: &Self) -> Option<Self> {
        let agrees =
            other.choices.iter().all(|(subject, choice)| self.chosen(subject).is_none_or(|it| it == choice));
        agrees.then(|| Self {
            choices: [&self.choices[..], &other.choices].concat(),
            defaults: [&self.defaults[..], &other.defaults].concat(),
        })
    }
}

pub type Values = Vec<(TermRef, Trail)>;

pub struct Evaluator<'a> {
    pub code: &'a Code,
    pub files: &'a TermFiles<'a>,
    /// A call that fits one of its rules is a value by itself.
    pub framework: &'static Framework,
    /// The files that declare routes.
    pub sources: Vec<Rc<TermFile>>,
    binders: RefCell<FxHashMap<String, Rc<Binders>>>,
    depth: Cell<usize>,
    fuel: Cell<usize>,
    /// The first error in reading a file. The evaluation goes on without that file, and its result is not used.
    failure: RefCell<Option<Error>>,
}

impl<'a> Evaluator<'a> {
    pub fn new(files: &'a TermFiles<'a>, framework: &'static Framework, sources: Vec<Rc<TermFile>>) -> Self {
        Self {
            code: files.code,
            files,
            framework,
            sources,
            binders: RefCell::default(),
            depth: Cell::new(0),
            fuel: Cell::new(FUEL),
            failure: RefCell::default(),
        }
    }

    pub fn refuel(&self) {
        self.fuel.set(FUEL);
    }

    pub fn finish(&self) -> Result<()> {
        self.failure.take().map_or(Ok(()), Err)
    }

    pub fn or_fail<T: Default>(&self, result: Result<T>) -> T {
        result.unwrap_or_else(|error| {
            self.failure.borrow_mut().get_or_insert(error);
            T::default()
        })
    }

    /// Runs a step that may recur. `None` if it is too deep, or the fuel has run out.
    pub fn recurse<T>(&self, step: impl FnOnce() -> T) -> Option<T> {
        if self.depth.get() >= MAX_DEPTH {
            return None;
        }
        self.fuel.set(self.fuel.get().checked_sub(1)?);
        self.depth.update(|depth| depth + 1);
        let result = step();
        self.depth.update(|depth| depth - 1);
        Some(result)
    }

    pub fn rule(&self, term: &TermRef) -> Option<&'static Rule> {
        sites::rule_for(self.framework, term.terms(), term.id)
    }

    pub fn follow(&self, site: &TermRef, ways: &[Way]) -> Option<TermRef> {
        Some(site.to(sites::follow(site.terms(), site.id, ways)?))
    }

    fn binders(&self, source: &Rc<TermFile>) -> Rc<Binders> {
        let mut all = self.binders.borrow_mut();
        all.entry(source.file.path.clone()).or_insert_with(|| Rc::new(Binders::of(source))).clone()
    }

    /// The top of the file that a string names.
    pub fn file_named(&self, from: &TermRef, written: &str) -> Option<TermRef> {
        let path = self.code.file_named(&from.source.file.path, written)?;
        let file = self.or_fail(self.code.index.file(&path))?;
        Some(self.or_fail(self.files.get(&file))?.at(FILE_TERM))
    }

    /// The definition that the index has resolved a name or a member to.
    pub fn linked(&self, term: &TermRef) -> Option<Symbol> {
        let links = &term.source.links;
        let target =
            links.within(term.name_byte..term.name_byte + 1).iter().rev().find_map(|it| links.target(it))?;
        self.or_fail(self.code.definition(target))
    }

    /// The term that binds a definition's name.
    pub fn binder_of(&self, symbol: &Symbol) -> Option<TermRef> {
        let definition = symbol.definition()?;
        let source = self.or_fail(self.files.get(&symbol.file))?;
        let named = self.binders(&source).named(&source, &definition.name);
        named.into_iter().find(|it| it.name_line == definition.line && it.form != Form::Parameter)
    }

    /// It is never empty: a term that cannot be followed is its own value.
    pub fn values(&self, term: &TermRef, trail: &Trail) -> Values {
        let found = self.recurse(|| match term.form {
            Form::Name => self.of_name(term, trail),
            Form::Member => self.of_member(term, trail),
            Form::Call { .. } if self.rule(term).is_none() => self.of_call(term, trail),
            Form::Block if term.id != FILE_TERM => self.each(term.children().last(), trail),
            _ => Vec::new(),
        });
        found.filter(|found| !found.is_empty()).unwrap_or_else(|| vec![(term.clone(), trail.clone())])
    }

    fn each(&self, terms: impl IntoIterator<Item = TermRef>, trail: &Trail) -> Values {
        terms.into_iter().flat_map(|term| self.values(&term, trail)).collect()
    }

    /// Each text that a term may be, with [`UNKNOWN`] for what is not known. A list gives those of all its items.
    pub fn texts(&self, term: &TermRef, trail: &Trail) -> Vec<(String, Trail)> {
        let mut all = Vec::new();
        for (value, trail) in self.values(term, trail) {
            let texts = self.recurse(|| match value.form {
                Form::Text => vec![(value.text.clone(), trail.clone())],
                Form::List if !value.children().any(|it| it.form.is_pair()) => {
                    value.children().flat_map(|item| self.texts(&item, &trail)).collect()
                }
                Form::Joined => self.joined(&value, &trail),
                _ => vec![(UNKNOWN.into(), trail.clone())],
            });
            all.extend(
                texts.filter(|it| it.len() <= MAX_TEXTS).unwrap_or_else(|| vec![(UNKNOWN.into(), trail)]),
            );
        }
        all
    }

    fn joined(&self, whole: &TermRef, trail: &Trail) -> Vec<(String, Trail)> {
        let mut so_far = vec![(String::new(), trail.clone())];
        for part in whole.children() {
            let extended = |(start, trail): (String, Trail)| {
                self.texts(&part, &trail)
                    .into_iter()
                    .map(move |(end, trail)| (format!("{start}{end}"), trail))
            };
            so_far = so_far.into_iter().flat_map(extended).take(MAX_TEXTS + 1).collect();
        }
        so_far
    }

    fn of_name(&self, name: &TermRef, trail: &Trail) -> Values {
        let linked = self.linked(name);
        let is_imported = linked.as_ref().is_some_and(|it| it.path() != name.source.file.path);
        let bound = self.binders(&name.source).bound(name);
        if !is_imported && !bound.binders.is_empty() {
            let values: Values =
                bound.binders.iter().flat_map(|binder| self.bound_value(binder, trail)).collect();
            // Lists that are added up are all there, but of a text each would be only a part.
            if bound.binders.len() > 1 && values.iter().any(|(it, _)| it.form == Form::Text) {
                return Vec::new();
            }
            return as_defaults(values, bound.conditional);
        }
        match linked.and_then(|it| self.binder_of(&it)) {
            Some(binder) => self.of_definition(&binder, trail),
            None => self.imported_module(name, trail),
        }
    }

    /// Another file sees the last value that a variable is sure to be given.
    fn of_definition(&self, binder: &TermRef, trail: &Trail) -> Values {
        let mut later = self.binders(&binder.source).named(&binder.source, &binder.text);
        later.retain(|it| {
            it.id > binder.id && it.form == Form::Name && function_of(it) == function_of(binder)
        });
        later.retain(|it| statement_of(it).is_some_and(|it| it.form.is_assignment()));
        let sure = later.iter().rposition(|it| !is_conditional(it) && !adds(it));
        let binder =
            &sure.map_or(binder.clone(), |last| later.drain(..=last).next_back().unwrap_or(binder.clone()));
        as_defaults(self.bound_value(binder, trail), later.into_iter().next())
    }

    fn bound_value(&self, binder: &TermRef, trail: &Trail) -> Values {
        if binder.form == Form::Parameter {
            return self.of_parameter(binder, trail);
        }
        let Some((statement, given)) = statement_of(binder).and_then(|it| {
            Some((it.clone(), if it.form.is_call() { it.children().last()? } else { it.child(1)? }))
        }) else {
            return vec![(binder.clone(), trail.clone())];
        };
        let values = if statement.form == Form::Loop {
            self.elements(&statement, &given, trail)
        } else {
            self.values(&given, trail)
        };
        let Some(list) = binder.parent().filter(|it| it.form == Form::List) else { return values };
        let position = list.children.iter().position(|&it| it == binder.id).unwrap_or_default();
        let part = |(value, trail): (TermRef, Trail)| match value.form {
            Form::List => self.each(value.child(position), &trail),
            _ if position == 0 => vec![(value, trail)],
            _ => Vec::new(),
        };
        values.into_iter().flat_map(part).collect()
    }

    /// The items of a list, as the loop or the callback `user` takes them.
    fn elements(&self, user: &TermRef, list: &TermRef, trail: &Trail) -> Values {
        if let Some(item) = trail.chosen(user) {
            return self.values(item, trail);
        }
        let mut all = Vec::new();
        for (list, trail) in self.values(list, trail) {
            if list.form != Form::List {
                return Vec::new();
            }
            all.extend(list.children().flat_map(|item| self.values(&item, &trail.with(user, &item))));
        }
        all
    }

    /// For a name that an import gives to a whole module, or to its default export.
    fn imported_module(&self, name: &TermRef, trail: &Trail) -> Values {
        let TermFile { file, text, .. } = &*name.source;
        let Some(line) = whole_words(&text.whole, &name.text).next().map(|byte| text.line_of(byte)) else {
            return Vec::new();
        };
        let Some(import) = file.outline.imports.iter().find(|it| it.line == line) else { return Vec::new() };
        let original = text.line(line).split_once(&format!(" as {}", name.text)).map(|(before, _)| before);
        let own_name = original.and_then(|it| it.rsplit([' ', ',', '(']).next()).unwrap_or(&name.text);
        let module = match import.module.as_str() {
            "." => self.file_named(name, &format!("./{own_name}")),
            module if module.contains('/') => {
                self.file_named(name, module).filter(|_| !text.line(line).contains('{'))
            }
            module => self.file_named(name, &format!("{module}.{own_name}")),
        };
        module.map_or_else(Vec::new, |module| self.exported(&module, trail))
    }

    /// A module's default export, or else the module itself.
    fn exported(&self, module: &TermRef, trail: &Trail) -> Values {
        let value_of = |it: TermRef| match it.form {
            Form::Result => it.child(0),
            Form::Assignment { .. } if it.name() == "exports" => it.child(1),
            _ => None,
        };
        self.each([module.children().filter_map(value_of).last().unwrap_or(module.clone())], trail)
    }

    fn of_member(&self, member: &TermRef, trail: &Trail) -> Values {
        if let Some(binder) = self.linked(member).and_then(|it| self.binder_of(&it)) {
            return self.of_definition(&binder, trail);
        }
        let Some(owner) = member.child(0) else { return Vec::new() };
        let mut found = Vec::new();
        if !RECEIVERS.contains(&&*owner.text) {
            for (record, trail) in
                self.values(&owner, trail).into_iter().filter(|(it, _)| it.form == Form::List)
            {
                found.extend(
                    self.each(record.terms().keyed(record.id, &member.text).map(|it| record.to(it)), &trail),
                );
            }
        }
        if found.is_empty()
            && let Some(binder) = self.field(member, &owner)
        {
            // A field of a type itself is a constant. That of an object may be a setting.
            let setting = (!owner.text.starts_with(char::is_uppercase)).then(|| binder.clone());
            found = as_defaults(self.bound_value(&binder, trail), setting);
        }
        found
    }

    /// The one place that gives a field a value: in the file of its type, or else in the one that uses it.
    fn field(&self, member: &TermRef, owner: &TermRef) -> Option<TermRef> {
        let class_at = |term: &TermRef| {
            let links = &term.source.links;
            links.target(links.field(term.name_byte)?).map(|(path, key)| (path.to_owned(), key))
        };
        let class = class_at(member);
        let own_class = |term: &TermRef| term.around().find(|it| it.form == Form::Class);
        let is_same_field = |binder: &TermRef| match &class {
            Some(_) => class_at(binder) == class,
            None => {
                binder.form == Form::Member
                    && RECEIVERS.contains(&&*owner.text)
                    && own_class(binder) == own_class(member)
            }
        };
        let declaring = class.as_ref().and_then(|(path, _)| self.or_fail(self.code.index.file(path)));
        let declaring = declaring.and_then(|file| self.or_fail(self.files.get(&file)));
        for source in declaring.iter().chain([&member.source]) {
            let mut binders = self.binders(source).named(source, &member.text);
            binders.retain(is_same_field);
            if !binders.is_empty() {
                return binders.pop().filter(|_| binders.is_empty());
            }
        }
        None
    }

    fn of_call(&self, call: &TermRef, trail: &Trail) -> Values {
        if IMPORTERS.contains(&call.name()) {
            let module = call.child(1).and_then(|it| self.file_named(call, &it.text));
            return module.map_or_else(Vec::new, |module| self.exported(&module, trail));
        }
        // A method that the index has not resolved is a library's, and its receiver is not worth following.
        let callee = call.child(0).filter(|it| it.form != Form::Member || self.linked(it).is_some());
        let mut found = Vec::new();
        for (function, trail) in
            self.each(callee, trail).into_iter().filter(|(it, _)| it.form == Form::Function)
        {
            let inside = (function.id..function.terms().ids().end).map(|id| function.to(id));
            let inside = inside.take_while(|it| it.bytes.start < function.bytes.end);
            let mut results: Vec<TermRef> = inside
                .filter(|it| it.form == Form::Result && function_of(it).as_ref() == Some(&function))
                .filter_map(|it| it.child(0))
                .collect();
            if results.is_empty() {
                results.extend(function.children().last());
            }
            found.extend(self.each(results, &trail.with(&function, call)));
        }
        found.retain(|(it, _)| it.form != Form::Other);
        found
    }

    fn of_parameter(&self, parameter: &TermRef, trail: &Trail) -> Values {
        let itself = vec![(parameter.clone(), trail.clone())];
        let Some(function) = parameter.parent() else { return itself };
        let is_group = |call: &TermRef| self.rule(call).is_some_and(|rule| rule.role == Role::Group);
        if let Some(call) = function.passed_to() {
            return match call.receiver() {
                _ if is_group(&call) => vec![(call, trail.clone())],
                Some(list) if ITERATORS.contains(&call.name()) && function.children[0] == parameter.id => {
                    self.elements(&function, &list, trail)
                }
                _ => itself,
            };
        }
        let mut calls =
            trail.chosen(&function).map_or_else(|| self.callers(&function), |call| vec![call.clone()]);
        if calls.is_empty() && takes_receiver(parameter) {
            calls = self.callers_by_name(&function);
        }
        let mut found = Vec::new();
        for call in calls {
            let trail = trail.with(&function, &call);
            match argument(&call, parameter) {
                _ if is_group(&call) => found.push((call, trail)),
                Some(argument) => found.extend(self.values(&argument, &trail)),
                None => found.push((parameter.clone(), trail)),
            }
        }
        if found.is_empty() { itself } else { found }
    }

    /// The index does not resolve an extension method of a library's type. Its name tells, if no other has that name.
    fn callers_by_name(&self, function: &TermRef) -> Vec<TermRef> {
        let named = self.sources.iter().flat_map(|it| it.all()).filter(|it| it.name() == function.text);
        let (calls, others): (Vec<_>, Vec<_>) = named.partition(|it| it.receiver().is_some());
        let is_alone = others.iter().all(|it| it.form != Form::Function || it == function);
        if is_alone { calls } else { Vec::new() }
    }

    /// The calls of a function outside tests, and the groups that it is given to.
    fn callers(&self, function: &TermRef) -> Vec<TermRef> {
        let file = &function.source.file;
        let symbol = Symbol::at(file, function.name_byte);
        let is_its_own = symbol.definition().is_some_and(|it| it.line == function.name_line);
        let uses = if is_its_own { self.or_fail(self.code.direct_uses(&[symbol])) } else { Vec::new() };
        let mut calls = Vec::new();
        for it in uses.iter().filter(|it| file.is_test || !it.user().is_test()) {
            if let Some(source) = self.or_fail(self.files.get(&it.file))
                && let Some(name) = source.terms.named_at(it.byte).map(|id| source.at(id))
            {
                let group =
                    name.passed_to().filter(|call| self.rule(call).is_some_and(|it| it.role == Role::Group));
                calls.extend(source.terms.call_of(name.id).map(|id| source.at(id)).or(group));
            }
        }
        // `require("./routes")(app)` names no definition.
        if calls.is_empty()
            && function.parent().is_some_and(|it| it.name() == "exports" || it.form == Form::Result)
        {
            let takes_router = |call: &TermRef| {
                call.positional().iter().any(|it| fits_any(&self.framework.routers, &it.text))
            };
            for call in
                self.sources.iter().flat_map(|it| it.all()).filter(|it| it.form.is_call() && takes_router(it))
            {
                let callee = call.child(0).filter(|it| it.form != Form::Member);
                if self.each(callee, &Trail::default()).iter().any(|(it, _)| it == function) {
                    calls.push(call);
                }
            }
        }
        calls
    }
}

/// Notes on each text among some values that `setting` may replace it.
fn as_defaults(mut values: Values, setting: Option<TermRef>) -> Values {
    for (_, trail) in values.iter_mut().filter(|(it, _)| matches!(it.form, Form::Text | Form::Joined)) {
        trail.defaults.extend(setting.clone());
    }
    values
}

fn takes_receiver(parameter: &TermRef) -> bool {
    parameter.source.syntax.parameters.receiver.as_ref().is_some_and(|it| it.matches(&parameter.text))
}

/// What a call gives to a parameter.
fn argument(call: &TermRef, parameter: &TermRef) -> Option<TermRef> {
    if takes_receiver(parameter) {
        return call.receiver();
    }
    let function = parameter.parent()?;
    let position = function.children().filter(|it| !takes_receiver(it)).position(|it| it == *parameter)?;
    let by_keyword = parameter.parameter_name().and_then(|name| call.terms().keyed(call.id, name));
    by_keyword.map(|it| call.to(it)).or_else(|| call.positional().into_iter().nth(position))
}
