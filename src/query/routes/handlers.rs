//! The definition that serves a route.

use std::path::Path;

use super::prefixes::Prefix;
use super::values::Evaluator;
use crate::query::symbol::Symbol;
use crate::query::terms::TermRef;
use crate::syntax::model::outline::Kind;
use crate::syntax::model::terms::Form;

/// The method that PHP calls on a controller that is given alone.
const INVOKE: &str = "__invoke";

impl Evaluator<'_> {
    /// For a function that is written in the route itself, the region that it is in.
    pub fn handler(&self, term: &TermRef, prefix: &Prefix) -> Option<Symbol> {
        self.recurse(|| match term.form {
            Form::Function => Some(Symbol::at(&term.source.file, term.name_byte)),
            Form::Text => self.named_action(&term.text, prefix),
            Form::List => match term.children().last()? {
                action if action.form == Form::Text => {
                    self.action(&self.handler(&term.child(0)?, prefix)?, &action.text)
                }
                last => self.handler(&last, prefix),
            },
            Form::Member if term.text == "class" => {
                let class = self.linked(&term.child(0)?)?;
                self.action(&class, INVOKE)
                    .filter(|_| term.parent().is_some_and(|it| it.form != Form::List))
                    .or(Some(class))
            }
            Form::Name | Form::Member => self.linked(term).or_else(|| {
                let (value, trail) = self.values(term, &prefix.trail).pop().filter(|(it, _)| it != term)?;
                self.handler(&value, &prefix.with_trail(trail))
            }),
            Form::Call { .. } => self.made_by(term, prefix),
            _ => None,
        })?
    }

    /// The class of `View.as_view()`, the function in `login_required(view)`, or else the function that is called.
    fn made_by(&self, call: &TermRef, prefix: &Prefix) -> Option<Symbol> {
        let is_code = |it: &Symbol| it.is_kind(|kind| kind.is_function() || kind == Kind::Class);
        let own = call.child(0).and_then(|callee| self.linked(&callee));
        let receiver = call.receiver().and_then(|it| self.linked(&it)).filter(is_code);
        let arguments = call.positional().into_iter().rev().filter(|it| it.form != Form::Text);
        let wrapped = || {
            arguments.into_iter().find_map(|it| {
                self.handler(&it, prefix).filter(|found| is_code(found) || it.form == Form::Function)
            })
        };
        receiver.filter(|_| own.is_none() || call.name() == "as_view").or_else(wrapped).or(own)
    }

    /// `stories#show`, `StoryController@show`, `stories/show`, or `show` under a controller.
    fn named_action(&self, written: &str, prefix: &Prefix) -> Option<Symbol> {
        let separator = self.framework.action_separator?;
        let (class, action) = match written.trim_matches('/').rsplit_once([separator, '/']) {
            Some((controller, action)) => (self.controller_named(controller, prefix)?, action),
            None => (self.controller(prefix)?, written.trim_matches('/')),
        };
        // An action that only renders its template needs no method.
        self.action(&class, &action.replace('-', "_")).or(Some(class))
    }

    pub fn controller(&self, prefix: &Prefix) -> Option<Symbol> {
        let controller = prefix.controller.as_ref()?;
        match controller.form {
            Form::Text => self.controller_named(&controller.text, prefix),
            Form::Member if controller.text == "class" => self.linked(&controller.child(0)?),
            _ => self.linked(controller),
        }
    }

    /// The class in the file that a controller's name leads to. Of several, that with the shortest path.
    fn controller_named(&self, name: &str, prefix: &Prefix) -> Option<Symbol> {
        let module = if name.starts_with('/') { "" } else { &prefix.module };
        let name = name.trim_start_matches('/').replace('\\', "/");
        // A singular resource has a plural controller.
        let ends = [
            name.clone(),
            format!("{name}s"),
            format!("{name}es"),
            format!("{}ies", name.trim_end_matches('y')),
        ];
        let path = ends.iter().find_map(|end| {
            let end = format!("{module}{end}{}", self.framework.controller_file);
            self.code
                .index
                .paths(|path| Path::new(path).ends_with(&end))
                .into_iter()
                .min_by_key(|it| it.len())
        })?;
        let file = self.or_fail(self.code.index.file(path))?;
        let (index, _) = file.outline.symbols().find(|(_, it)| it.kind == Kind::Class)?;
        Some(Symbol::defined(&file, index))
    }

    pub fn action(&self, class: &Symbol, name: &str) -> Option<Symbol> {
        self.or_fail(self.code.member(class, name)).pop()
    }
}
