//! What each capture of `references.scm` does. `CONTRIBUTING.md` has them as a table, and `syntax/tests.rs` as a list.

use super::Lowering;
use crate::syntax::model::mentions::Role;
use crate::syntax::model::references::{Expr, Scope, Space, UNKNOWN};
use crate::syntax::parse::{Match, Node, variant_named};
use crate::util::hash::NameHash;

struct Capture<'a> {
    name: &'static str,
    node: Node<'a>,
    found: &'a Match<'a>,
}

/// When a capture is applied: by its phase, and in that by a byte of the file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    /// It changes what a node is lowered to, so it comes before anything is.
    Declare(usize),
    /// By the call's end. The inner calls of a chain then come first, so that none is lowered at a great depth.
    Call(usize),
    /// By the node's start, as parameters are numbered in file order.
    Other(usize),
}

impl Capture<'_> {
    /// `None` for the commonest of the captures that do nothing themselves, which are not worth sorting.
    fn turn(&self) -> Option<Turn> {
        match self.name {
            "module" | "item" | "used" | "rebinds" | "type_parameter" => {
                Some(Turn::Declare(self.node.start_byte()))
            }
            "call" => Some(Turn::Call(self.found.get("call.whole").unwrap_or(self.node).end_byte())),
            "name" | "body" | "block" | "comment" | "call.whole" | "item.value" | "variable.statement" => {
                None
            }
            _ => Some(Turn::Other(self.node.start_byte())),
        }
    }
}

impl<'a> Lowering<'a> {
    pub fn apply_captures(&mut self) {
        let mut captures = Vec::new();
        for found in &self.parsed.matches {
            for (name, node) in found.captures() {
                let capture = Capture { name, node, found };
                if let Some(turn) = capture.turn() {
                    captures.push((turn, capture));
                }
            }
        }
        captures.sort_by_key(|(turn, capture)| (*turn, capture.found.pattern));
        for (_, capture) in captures {
            self.apply(capture);
        }
    }

    fn apply(&mut self, Capture { name, node, found }: Capture<'a>) {
        match name {
            "call" => self.call_site(node, found),
            "item" => self.item(node, found),
            "variable" => self.variable(node, found),
            "declarator" => self.declaration(node, found),
            "declarator.parameters" => self.declared_parameters(self.owner(node), node),
            "import.tree" => self.import(found, node),
            "import.from" if found.get("import.tree").is_none() => self.import(found, node),
            "import.glob" => self.import_glob(found, node),
            "module" => self.module(node, found),
            "listed" => self.listed(node),
            "parameter" => self.parameter(node, found),
            "parameter.type" => {
                let declared = self.instance(node);
                self.scope(self.owner_in(found, node)).parameters.push(declared);
            }
            "type_parameter" => self.type_parameter(node, found),
            "bound" => self.bound(node, found),
            "base" => self.base(node, found),
            "result" => {
                let declared = self.instance(node);
                self.scope(self.owner_in(found, node)).result = Some(declared);
            }
            "returned" => self.returned(node),
            // Lowering these two records what they are, for when their names are collected.
            "type" => {
                self.instance(node);
            }
            "used" => {
                self.lower(node, Space::Value);
            }
            "field" => {
                let of = found.get("field.owner").map_or(UNKNOWN, |owner| self.instance(owner));
                let field = self.add(Expr::Member { of, name: self.name_hash(node), space: Space::Field });
                self.fields.insert(node.start_byte(), field);
            }
            "setter" => self.setter(node, found),
            "named" => self.named_member(node, found),
            "property" => self.property(node, found),
            "accessor" => self.accessor(node),
            "getter" => self.owner_mut(node).getter = true,
            "const" => self.owner_mut(node).is_const = true,
            "converts" => self.owner_mut(node).converts = true,
            "partial" => self.owner_mut(node).partial = true,
            "variadic" => self.owner_mut(node).variadic = true,
            "optional" => self.owner_mut(node).optional += 1,
            "structural" => self.scope(self.scope_at(node)).structural = true,
            "rebinds" => self.scope(self.scope_at(node)).rebinds = true,
            "injected" => {
                self.injected.insert(self.owner(node));
            }
            "outer" => {
                self.outer_names.insert((self.scope_at(node), self.name_hash(node)));
            }
            // The others are read along with one of those above, or by another step.
            _ => {}
        }
    }

    fn owner_mut(&mut self, node: Node<'_>) -> &mut Scope {
        self.scope(self.owner(node))
    }

    fn setter(&mut self, node: Node<'a>, found: &Match<'a>) {
        let of = found.get("setter.owner").map_or(UNKNOWN, |owner| self.value(owner));
        let name = NameHash::of(&format!("{}=", self.parsed.source(node)));
        let setter = self.add(Expr::Member { of, name, space: Space::Value });
        let role_and_meaning = if found.is_set("or_field") {
            let field = self.add(Expr::Member { of, name: self.name_hash(node), space: Space::Field });
            (Role::Value, self.add(Expr::InAnySpace([setter, field])))
        } else {
            (Role::Call, setter)
        };
        self.roles.insert(node.start_byte(), role_and_meaning);
    }

    /// A string or a symbol that names a member of `@named.owner`, or else of the type that it is written in.
    fn named_member(&mut self, node: Node<'a>, found: &Match<'a>) {
        let own_type = self.outwards(self.scope_at(node)).find(|(_, kind)| kind.has_members());
        let of = match (found.get("named.owner"), own_type) {
            (Some(owner), _) => self.lower(owner, self.type_space()),
            (None, Some((scope, _))) => self.add(Expr::Receiver(scope)),
            (None, None) => return,
        };
        let name = found.setting("member").unwrap_or(self.parsed.source(node).trim_start_matches(':'));
        let member = self.add(Expr::Member { of, name: NameHash::of(name), space: Space::Value });
        self.roles.insert(node.start_byte(), (Role::Value, member));
    }

    fn base(&mut self, node: Node<'a>, found: &Match<'a>) {
        let space = found.setting("space").map_or(self.type_space(), variant_named);
        let base = self.heading(|this| this.lower(node, space));
        let bases = &mut self.scope(self.owner_in(found, node)).bases;
        if found.is_set("first") {
            bases.insert(0, base);
        } else {
            bases.push(base);
        }
        self.note_role(node, Role::Base, base);
    }
}
