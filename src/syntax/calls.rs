//! Calls, in each of the shapes that grammars give them.

use tree_sitter::Node;

use super::lowering::Lowering;
use super::model::references::{Expr, ExprId, Role, Space};
use super::nodes::{children, part};
use super::parse::Match;
use crate::lang::forms::{CallForm, ExpressionForm};

impl<'a> Lowering<'a> {
    pub fn call_site(&mut self, callee: Node<'a>, found: &Match<'a>) {
        let whole = found.get("call.whole");
        // This also tells the functions among its arguments what is expected of them.
        whole.map(|call| self.value(call));
        let called = whole.and_then(|call| self.callees.get(&call.id()).copied());
        let called = called.unwrap_or_else(|| self.lower(callee, Space::Value));
        self.note_role(callee, Role::Call, called);
    }

    pub fn note_role(&mut self, node: Node<'a>, role: Role, value: ExprId) {
        if let Some(name) = self.last_name(node) {
            // The type in `new Task() { … }` is called first, and a base second.
            self.roles.entry(name.start_byte()).or_insert((role, value));
        }
    }

    pub fn call(&mut self, node: Node<'a>, form: &CallForm) -> Option<ExprId> {
        let named = part(node, &form.of)?;
        let list = part(node, form.arguments.as_deref().unwrap_or("arguments"));
        if list.is_none()
            && form.trailing.is_some()
            && matches!(self.form(named), Some(ExpressionForm::Call(_)))
        {
            // In `f(a) { … }` the inner call has taken the function as its last argument.
            return Some(self.value(named));
        }
        let plain = self.callee(node, named, form)?;
        let mut callee = plain;
        if let Some(types) = node.child_by_field_name("type_arguments") {
            let arguments = self.type_arguments(types, types);
            callee = self.add(Expr::Apply { of: callee, arguments });
        }
        let mut given = list.map(children).unwrap_or_default();
        if let Some(kind) = &form.trailing {
            given.extend(
                [part(node, "-1"), node.next_named_sibling()]
                    .into_iter()
                    .flatten()
                    .find(|it| it.kind() == kind),
            );
        }
        let arguments = self.each(given, Space::Field);
        let is_chosen = self.parsed.language.overloads.is_some() && !form.constructs;
        if is_chosen {
            callee =
                self.add(Expr::Chosen { callee, arguments: arguments.clone(), scope: self.scope_at(node) });
        }
        self.callees.insert(node.id(), if is_chosen { callee } else { plain });
        let functions: Vec<_> =
            (0..).zip(&arguments).filter_map(|(index, &it)| Some((index, self.scope_of(it)?))).collect();
        if form.constructs {
            // Even a type from outside the project is then known to be one.
            let instance = self.add(Expr::Instance(callee));
            callee = self.add(Expr::TypeOf(instance));
        }
        let call = self.add(Expr::Call { callee, arguments });
        for (index, function) in functions {
            self.scope(function).expected = Some(self.add(Expr::Argument { call, index }));
        }
        Some(call)
    }

    fn callee(&mut self, call: Node<'a>, named: Node<'a>, form: &CallForm) -> Option<ExprId> {
        let space = if form.constructs { self.type_space() } else { Space::Value };
        let Some(receiver) = form.on.as_ref().and_then(|on| part(call, on)) else {
            return Some(self.lower(named, space));
        };
        let of = self.lower(receiver, if form.path { self.type_space() } else { Space::Field });
        self.member_named(of, named, space)
    }
}
