//! What each capture of `references.scm` does. `docs/architecture.md` has them as a table.

use tree_sitter::Node;

use super::lowering::Lowering;
use super::model::outline::Outline;
use super::model::references::{Expr, Role, Scope, Space, UNKNOWN};
use super::parse::{Match, Parsed, parse_word};
use super::span::Span;
use crate::util::hash::NameHash;

pub fn lowered<'a>(parsed: &'a Parsed<'a>, outline: &'a Outline, spans: &[Span]) -> Lowering<'a> {
    let mut lowering = Lowering::new(parsed, outline, spans.iter().map(|span| span.name_byte));
    lowering.open_scopes();
    let mut captures: Vec<_> = parsed
        .matches
        .iter()
        .flat_map(|found| found.captures().map(move |(capture, node)| (capture, node, found)))
        .filter_map(|(capture, node, found)| Some((order(capture, node, found)?, capture, node, found)))
        .collect();
    captures.sort_by_key(|(order, .., found)| (*order, found.pattern));
    for (_, capture, node, found) in captures {
        lowering.capture(capture, node, found);
    }
    for bindings in &mut lowering.output.bindings {
        bindings.shrink_to_fit();
        bindings.sort_by_key(|binding| (binding.name, binding.from));
    }
    lowering.reassign_all();
    lowering
}

/// `None` for a capture that only serves another.
fn order(capture: &str, node: Node<'_>, found: &Match<'_>) -> Option<(u8, usize)> {
    Some(match capture {
        // These change what a node is lowered to.
        "module" | "item" | "used" | "rebinds" | "type_parameter" => (0, node.start_byte()),
        // The inner calls of a chain come first, so that none is lowered at a great depth.
        "call" => (1, found.get("call.whole").unwrap_or(node).end_byte()),
        "name" | "body" | "block" | "comment" | "call.whole" | "item.value" | "variable.statement" => {
            return None;
        }
        // Parameters are numbered in file order.
        _ => (2, node.start_byte()),
    })
}

impl<'a> Lowering<'a> {
    fn capture(&mut self, capture: &str, node: Node<'a>, found: &Match<'a>) {
        match capture {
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
                let (owner, declared) = (self.owner(node), self.instance(node));
                self.scope(owner).parameters.push(declared);
            }
            "type_parameter" => self.type_parameter(node, found),
            "bound" => self.bound(node, found),
            "base" => self.base(node, found),
            "result" => {
                let (owner, declared) = (self.owner_in(found, node), self.instance(node));
                self.scope(owner).result = Some(declared);
            }
            "returned" => self.returned(node),
            "type" => _ = self.instance(node),
            "used" => _ = self.lower(node, Space::Value),
            "field" => {
                let of = found.get("field.owner").map_or(UNKNOWN, |owner| self.instance(owner));
                let field = self.add(Expr::Member { of, name: self.word(node), space: Space::Field });
                self.fields.insert(node.start_byte(), field);
            }
            "setter" => {
                let of = found.get("setter.owner").map_or(UNKNOWN, |owner| self.value(owner));
                let name = NameHash::of(&format!("{}=", self.parsed.source(node)));
                let setter = self.add(Expr::Member { of, name, space: Space::Value });
                self.roles.insert(node.start_byte(), (Role::Call, setter));
            }
            "getter" => self.owning(node).getter = true,
            "const" => self.owning(node).is_const = true,
            "converts" => self.owning(node).converts = true,
            "partial" => self.owning(node).partial = true,
            "variadic" => self.owning(node).variadic = true,
            "optional" => self.owning(node).optional += 1,
            "structural" => self.scope(self.scope_at(node)).structural = true,
            "rebinds" => self.scope(self.scope_at(node)).rebinds = true,
            "injected" => _ = self.injected.insert(self.owner(node)),
            "outer" => {
                _ = self.outer_names.insert((self.scope_at(node), NameHash::of(self.parsed.source(node))))
            }
            _ => {}
        }
    }

    fn owning(&mut self, node: Node<'_>) -> &mut Scope {
        self.scope(self.owner(node))
    }

    fn base(&mut self, node: Node<'a>, found: &Match<'a>) {
        let space = found.setting("space").map_or(self.type_space(), parse_word);
        let (owner, base) = (self.owner_in(found, node), self.heading(|this| this.lower(node, space)));
        let bases = &mut self.scope(owner).bases;
        bases.insert(if found.setting("first").is_some() { 0 } else { bases.len() }, base);
        self.note_role(node, Role::Base, base);
    }
}
