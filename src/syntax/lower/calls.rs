//! Lowers calls, in each of the shapes that grammars give them.

use super::Lowering;
use crate::lang::forms::{CallForm, ExpressionForm};
use crate::syntax::model::mentions::Role;
use crate::syntax::model::references::{Expr, ExprId, Space};
use crate::syntax::parse::nodes::{children, part};
use crate::syntax::parse::{Match, Node};

impl<'a> Lowering<'a> {
    /// Marks the last name of a callee as called.
    pub fn call_site(&mut self, callee: Node<'a>, found: &Match<'a>) {
        let mut called = None;
        if let Some(call) = found.get("call.whole") {
            // Lowering the call finds its callee, and tells the functions among its arguments what is expected of them.
            self.value(call);
            called = self.callees.get(&call.id()).copied();
        }
        let called = called.unwrap_or_else(|| self.lower(callee, Space::Value));
        self.note_role(callee, Role::Call, called);
    }

    /// Gives the last name of a node a role and a meaning, unless it has them already.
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
            callee = self.apply_to(callee, &arguments);
        }
        let mut given = list.map(children).unwrap_or_default();
        if let Some(trailing) = trailing_function(node, form) {
            given.push(trailing);
        }
        let given = self.each(given, Space::Field);
        let arguments = self.output.add_list(&given);
        if self.names.overloaded && !form.constructs {
            callee = self.add(Expr::Chosen { callee, arguments, scope: self.scope_at(node) });
            self.callees.insert(node.id(), callee);
        } else {
            self.callees.insert(node.id(), plain);
        }
        if form.constructs {
            // Even a name from outside the project is then known to be a type.
            let instance = self.add(Expr::Instance(callee));
            callee = self.add(Expr::TypeOf(instance));
        }
        let call = self.add(Expr::Call { callee, arguments });
        for (index, argument) in (0..).zip(given) {
            if let Some(function) = self.scope_of(argument) {
                self.scope(function).expected = Some(self.add(Expr::Argument { call, index }));
            }
        }
        Some(call)
    }

    /// What a call calls. Some grammars put the receiver in the call's own node, beside the name.
    fn callee(&mut self, call: Node<'a>, named: Node<'a>, form: &CallForm) -> Option<ExprId> {
        let space = if form.constructs { self.type_space() } else { Space::Value };
        let Some(receiver) = form.on.as_ref().and_then(|on| part(call, on)) else {
            return Some(self.lower(named, space));
        };
        let of = self.lower(receiver, if form.path { self.type_space() } else { Space::Field });
        self.member_named(of, named, space)
    }
}

/// The function that follows a call's list as its last argument. It is the call's last child, or its next sibling.
fn trailing_function<'a>(call: Node<'a>, form: &CallForm) -> Option<Node<'a>> {
    let kind = form.trailing.as_ref()?;
    [part(call, "-1"), call.next_named_sibling()].into_iter().flatten().find(|it| it.kind() == kind)
}
