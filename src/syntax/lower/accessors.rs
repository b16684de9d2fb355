//! Members that go by a second name: the getter that a field is given, and the property that a getter is read as.

use super::Lowering;
use super::patterns::BindingSite;
use crate::syntax::model::references::{Expr, ExprId, Origin, ScopeId, Space, UNKNOWN};
use crate::syntax::parse::{Match, Node};
use crate::util::hash::NameHash;
use crate::util::text::{accessor_name, property_name};

impl<'a> Lowering<'a> {
    /// Gives the field or property at `node` a method for each prefix in the setting `accessors`.
    pub fn property(&mut self, node: Node<'a>, found: &Match<'a>) {
        let Some((owner, field)) = self.own_member(node, Space::Field) else { return };
        for prefix in found.setting("accessors").unwrap_or_default().split_whitespace() {
            // Calling a type gives a value of it, as calling the getter does.
            let value = if prefix == "set" { UNKNOWN } else { self.add(Expr::TypeOf(field)) };
            self.bind_accessor(owner, &accessor_name(prefix, self.parsed.source(node)), value, field);
        }
    }

    /// Lets `getName()` be read as `name`, and `setName(…)` be assigned as that.
    pub fn accessor(&mut self, node: Node<'a>) {
        let method = self.parsed.source(node);
        let Some(property) = property_name(method) else { return };
        let Some((owner, callee)) = self.own_member(node, Space::Value) else { return };
        if method.starts_with("set") {
            self.bind_accessor(owner, &format!("{property}="), UNKNOWN, callee);
        } else {
            let result = self.add(Expr::Call { callee, arguments: Default::default() });
            self.bind_accessor(owner, &property, result, callee);
        }
    }

    /// The type that declares the member at `node`, and that member.
    fn own_member(&mut self, node: Node<'a>, space: Space) -> Option<(ScopeId, ExprId)> {
        let (owner, _) = self.outwards(self.scope_at(node)).find(|(_, kind)| kind.has_members())?;
        let of = self.add(Expr::Receiver(owner));
        Some((owner, self.add(Expr::Member { of, name: self.name_hash(node), space })))
    }

    fn bind_accessor(&mut self, owner: ScopeId, name: &str, value: ExprId, member: ExprId) {
        let site = BindingSite::whole(owner, Space::Accessor, Origin::Declared);
        self.add_binding(NameHash::of(name), value, BindingSite { same_as: Some(member), ..site });
    }
}
