//! Binds variables and parameters, and notes what is assigned and returned.

use tree_sitter::Node;

use super::destructure::Site;
use super::lowering::Lowering;
use super::model::references::{Expr, ExprId, Origin, ScopeId, Space, UNKNOWN};
use super::nodes::{child, part};
use super::parse::{Match, parse_word};
use crate::lang::forms::PatternForm;
use crate::lang::rules::Keyword;
use crate::util::hash::NameHash;
use crate::util::text::whole_words;

impl<'a> Lowering<'a> {
    /// Whether a type is written, and not left to be inferred.
    pub fn is_written(&self, declared: Node<'_>) -> bool {
        !self.names.inferred.iter().any(|word| word == self.parsed.source(declared))
    }

    pub fn variable(&mut self, pattern: Node<'a>, found: &Match<'a>) {
        let statement = found.get("variable.statement");
        let piece = |capture, setting| {
            found.get(capture).or_else(|| part(statement?, found.setting(setting).unwrap_or(setting)))
        };
        let declared = piece("variable.type", "type")
            .filter(|it| (*it != pattern || statement.is_none()) && self.is_written(*it));
        let given = piece("variable.value", "value").filter(|it| *it != pattern || statement.is_none());
        let mut value = match (declared, given) {
            (Some(declared), _) => self.instance(declared),
            (None, Some(given)) => self.value(given),
            (None, None) => UNKNOWN,
        };
        if let Some(step) = found.setting("step").filter(|_| declared.is_none()) {
            value = self.step(value, step);
        }
        let block = found.get("variable.block");
        let mut site = Site {
            within: found.setting("whole_scope").is_none().then(|| block.unwrap_or(pattern).start_byte()),
            export_only: found.setting("export_only").is_some(),
            refutable: found.setting("refutable").is_some(),
            ..Site::whole(
                self.scope_at(pattern),
                found.setting("space").map_or(self.names.variable_space(), parse_word),
                if declared.is_some() { Origin::Declared } else { Origin::Assigned },
            )
        };
        if !self.names.hoisted && found.setting("hoisted").is_none() {
            site.from =
                [Some(pattern), declared, given].into_iter().flatten().map(|node| node.end_byte()).max();
        }
        if found.setting("confined").is_some() {
            // Testing a name's type narrows it, and makes no new variable.
            let mut same_as = declared.map(|_| self.value(pattern));
            // In `[x for x in x]` the last one is another, which one block cannot tell apart.
            if given.is_some_and(|given| {
                whole_words(self.parsed.source(given), self.parsed.source(pattern)).next().is_some()
            }) {
                same_as = Some(UNKNOWN);
            }
            site = Site { from: None, origin: Origin::Confined, same_as, ..site };
        }
        if found.setting("member").is_some()
            || (self.names.implicit_receiver && site.space == Space::Field && self.is_in_type_body(pattern))
        {
            let Some((owner, _)) = self.outwards(site.scope).find(|(_, kind)| kind.has_members()) else {
                return;
            };
            if found.setting("of_own_type").is_some() {
                let own = self.add(Expr::Scope(owner));
                value = self.add(Expr::Instance(own));
            }
            let is_shorthand = given == Some(pattern);
            site = Site {
                same_as: is_shorthand.then_some(value),
                ..Site::whole(owner, found.setting("space").map_or(Space::Field, parse_word), site.origin)
            };
        }
        if let (Some(declared), Some(given)) = (declared, given) {
            let (expected, given) = (self.instance(declared), self.value(given));
            self.expect(given, expected);
        }
        match found.setting("name") {
            Some(name) => self.bind_name(name, pattern, value, site),
            None => self.bind(pattern, value, site),
        }
    }

    /// Directly, and not in one of its functions or blocks.
    fn is_in_type_body(&self, node: Node<'_>) -> bool {
        let scope = self.scope_at(node) as usize;
        let block = self.blocks.around(node.start_byte()).map(|block| self.blocks.bytes(block));
        self.output.scopes[scope].kind.has_members()
            && block.is_none_or(|it| it.start < self.scopes.bytes(scope).start)
    }

    /// Follows the assignments that declare nothing. The bindings must be sorted.
    pub fn reassign_all(&mut self) {
        for found in &self.parsed.matches {
            if let Some((name, value)) = found.get("reassigned").zip(found.get("reassigned.value")) {
                let later = self.value(value);
                self.reassign(self.word(name), self.scope_at(name), Some(name.start_byte() as u32), later);
            }
        }
        let mut outer_names = Vec::from_iter(self.outer_names.iter().copied());
        outer_names.sort_unstable();
        for (function, name) in outer_names {
            let assigned: Vec<ExprId> =
                self.output.bindings_of(function, name).iter().map(|it| it.value).collect();
            let outer = self.scope(function).parent.unwrap_or_default();
            assigned.into_iter().for_each(|later| self.reassign(name, outer, None, later));
        }
    }

    /// Of the innermost variable with this name, at a byte if one is given.
    fn reassign(&mut self, name: NameHash, from: ScopeId, byte: Option<u32>, later: ExprId) {
        let innermost = self
            .outwards(from)
            .filter(|(_, kind)| byte.is_some() || !kind.has_members())
            .find_map(|(scope, _)| {
                let is_around = |index: &usize| {
                    byte.is_none_or(|it| self.output.bindings[scope as usize][*index].block.contains(&it))
                };
                Some((scope as usize, self.output.binding_range(scope, name).rfind(is_around)?))
            });
        let Some((scope, index)) = innermost else { return };
        let binding = &self.output.bindings[scope][index];
        if binding.origin == Origin::Assigned {
            let first = binding.value;
            self.output.bindings[scope][index].value = self.add(Expr::Reassigned { first, later });
        }
    }

    fn expect(&mut self, function: ExprId, expected: ExprId) {
        if let Some(function) = self.scope_of(function) {
            self.scope(function).expected = Some(expected);
        }
    }

    pub fn parameter(&mut self, node: Node<'a>, found: &Match<'a>) {
        let language = self.parsed.language;
        let Some(form) = language.patterns.get(node.kind()) else { return };
        let scope = self.owner(node);
        let index = self.scope(scope).parameters.len() as u32;
        // Its own default and type cannot mean it.
        let mut site = Site {
            from: Some(node.end_byte()),
            ..Site::whole(scope, self.names.variable_space(), Origin::Assigned)
        };
        let name = match form {
            PatternForm::Typed { of } => child(node, of.as_deref()).unwrap_or(node),
            _ => node,
        };
        let is_first = |_: &&Keyword| node.parent().and_then(|list| child(list, None)) == Some(node);
        if let Some(&receiver) = self.names.receivers.get(self.parsed.source(name)).filter(is_first) {
            let is_method = self.outwards(scope).nth(1).is_some_and(|(_, kind)| kind.has_members());
            if is_method {
                let value = self.keyword(receiver, "", scope);
                return self.bind(name, value, site);
            }
        }
        if self.injected.contains(&scope) {
            site.same_as = self.name_outside(NameHash::of(self.parsed.source(name)), scope);
        }
        if let Some(named) = found.get("parameter.declared") {
            let mut declared = self.instance(named);
            if found.setting("gathered").is_some() {
                declared = self.array_of(declared);
            }
            self.scope(scope).parameters.push(declared);
            return self.bind(node, declared, Site { origin: Origin::Declared, ..site });
        }
        let declared = node.child_by_field_name("type").map_or(UNKNOWN, |named| self.instance(named));
        self.scope(scope).parameters.push(declared);
        let undeclared = self.add(Expr::Parameter { scope, index });
        self.bind(node, undeclared, site);
    }

    pub fn returned(&mut self, node: Node<'a>) {
        let (scope, value) = (self.owner(node), self.value(node));
        match self.scope(scope).result {
            Some(declared) => self.expect(value, declared),
            None => self.scope(scope).returned.push(value),
        }
    }
}
