//! Binds variables and parameters, and notes what is assigned and returned.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Lowering;
use super::patterns::BindingSite;
use crate::lang::forms::PatternForm;
use crate::syntax::model::references::{Expr, ExprId, Origin, ScopeId, Space, UNKNOWN};
use crate::syntax::parse::nodes::{child, part};
use crate::syntax::parse::{Match, Node, variant_named};

use crate::util::hash::NameHash;
use crate::util::text::whole_words;

/// Of the assignments to one field from outside its type, only so many are compared.
const MAX_REPLACEMENTS: usize = 8;

impl<'a> Lowering<'a> {
    /// Whether a type is written, and not left to be inferred.
    pub fn is_written(&self, declared: Node<'_>) -> bool {
        !self.names.inferred.iter().any(|word| word == self.parsed.source(declared))
    }

    /// Binds the names of a `@variable` pattern.
    pub fn variable(&mut self, pattern: Node<'a>, found: &Match<'a>) {
        let declared =
            variable_part(found, pattern, "variable.type", "type").filter(|it| self.is_written(*it));
        let given = variable_part(found, pattern, "variable.value", "value");
        let mut value = match declared {
            Some(declared) => self.instance(declared),
            None => {
                let value = given.map_or(UNKNOWN, |given| self.value(given));
                found.setting("step").map_or(value, |step| self.step(value, step))
            }
        };
        let space = found.setting("space").map_or(self.names.variable_space(), variant_named);
        let origin = if declared.is_some() { Origin::Declared } else { Origin::Assigned };
        let mut site = BindingSite::whole(self.scope_at(pattern), space, origin);
        site.export_only = found.is_set("export_only");
        site.refutable = found.is_set("refutable");
        if !found.is_set("whole_scope") {
            site.within = Some(found.get("variable.block").unwrap_or(pattern).start_byte());
        }
        if found.is_set("confined") {
            site.origin = Origin::Confined;
            site.from = found.get("variable.after").map(|it| it.end_byte());
            site.same_as = self.confined_same_as(pattern, declared, given);
        } else if !self.names.hoisted && !found.is_set("hoisted") {
            // The name holds after its whole statement, so the second `x` of `let x = x + 1` is an earlier one.
            site.from =
                [Some(pattern), declared, given].into_iter().flatten().map(|node| node.end_byte()).max();
        }
        let is_field = self.names.implicit_receiver && space == Space::Field && self.is_in_type_body(pattern);
        if found.is_set("member") || is_field {
            let Some((owner, _)) = self.outwards(site.scope).find(|(_, kind)| kind.has_members()) else {
                return;
            };
            // An enum's constant is a value of the enum.
            if found.is_set("of_own_type") {
                let own = self.add(Expr::Scope(owner));
                value = self.add(Expr::Instance(own));
            }
            site = BindingSite::whole(
                owner,
                found.setting("space").map_or(Space::Field, variant_named),
                site.origin,
            );
            // The member in `{ save }` is the variable of that name.
            if given == Some(pattern) {
                site.same_as = Some(value);
            }
        }
        if let Some(declared) = declared
            && let Some(given) = given
        {
            let expected = self.instance(declared);
            let given = self.value(given);
            self.expect(given, expected);
        }
        match found.setting("name") {
            Some(name) => self.bind_name(name, pattern, value, site),
            None => self.bind(pattern, value, site),
        }
    }

    /// What a variable that is confined to a block stands for, if it is no new one.
    fn confined_same_as(
        &mut self,
        pattern: Node<'a>,
        declared: Option<Node<'a>>,
        given: Option<Node<'a>>,
    ) -> Option<ExprId> {
        // `isinstance(x, Cart)` narrows the type of `x`, which stays the same variable.
        let narrowed = if declared.is_some() { Some(self.value(pattern)) } else { None };
        // In `[x for x in x]` the last `x` is another one, which a single block cannot tell apart.
        let name = self.parsed.source(pattern);
        let is_ambiguous =
            given.is_some_and(|given| whole_words(self.parsed.source(given), name).next().is_some());
        if is_ambiguous { Some(UNKNOWN) } else { narrowed }
    }

    /// Whether a node is right in a type's body, and not in one of its functions or blocks.
    fn is_in_type_body(&self, node: Node<'_>) -> bool {
        let scope = self.scope_at(node) as usize;
        let block = self.blocks.bytes_around(node.start_byte());
        self.output.scopes[scope].kind.has_members()
            && block.is_none_or(|it| it.start < self.scopes.bytes(scope).start)
    }

    /// After `cart.store = other`, a field `store` of this file's types may no longer hold what it was given there.
    pub fn replace_fields(&mut self) {
        let mut values: FxHashMap<NameHash, Vec<Option<Node<'a>>>> = FxHashMap::default();
        for found in self.parsed.matches_with("replaced") {
            if let Some(field) = found.get("replaced") {
                let name = self.parsed.source(field).trim_start_matches(':');
                let name = format!("{}{name}", found.setting("name").unwrap_or_default());
                values.entry(NameHash::of(&name)).or_default().push(found.get("reassigned.value"));
            }
        }
        for scope in 0..self.output.scopes.len() as ScopeId {
            if values.is_empty() || !self.scope(scope).kind.has_members() {
                continue;
            }
            let fields =
                self.output.bindings[scope as usize].iter().filter(|it| it.origin == Origin::Assigned);
            let names: BTreeSet<NameHash> = fields.map(|it| it.name).collect();
            for name in names {
                for node in values.get(&name).into_iter().flatten().take(MAX_REPLACEMENTS) {
                    let value = node.map_or(UNKNOWN, |node| self.value(node));
                    self.add_binding(name, value, BindingSite::whole(scope, Space::Field, Origin::Assigned));
                }
            }
        }
    }

    /// Follows the assignments that declare nothing. Each scope's bindings must be sorted by now.
    pub fn reassign_all(&mut self) {
        for found in self.parsed.matches_with("reassigned") {
            if let Some(name) = found.get("reassigned")
                && let Some(value) = found.get("reassigned.value")
            {
                let later = self.value(value);
                self.reassign(
                    self.name_hash(name),
                    self.scope_at(name),
                    Some(name.start_byte() as u32),
                    later,
                );
            }
        }
        let mut outer_names = Vec::from_iter(self.outer_names.iter().copied());
        outer_names.sort_unstable();
        for (function, name) in outer_names {
            let assigned: Vec<ExprId> =
                self.output.bindings_of(function, name).iter().map(|it| it.value).collect();
            let outer = self.scope(function).parent.unwrap_or_default();
            for later in assigned {
                self.reassign(name, outer, None, later);
            }
        }
    }

    /// Notes a later value of the innermost variable with this name. `byte` is where it is assigned. With none, the
    /// assignment is to a `nonlocal` or a `global`, which ignores blocks and skips the bodies of classes.
    fn reassign(&mut self, name: NameHash, from: ScopeId, byte: Option<u32>, later: ExprId) {
        let Some((scope, index)) = self.innermost_binding(name, from, byte) else { return };
        let binding = &self.output.bindings[scope][index];
        if binding.origin == Origin::Assigned {
            let first = binding.value;
            self.output.bindings[scope][index].value = self.add(Expr::Reassigned { first, later });
        }
    }

    /// Its scope, and its index among that scope's bindings.
    fn innermost_binding(&self, name: NameHash, from: ScopeId, byte: Option<u32>) -> Option<(usize, usize)> {
        for (scope, kind) in self.outwards(from) {
            if byte.is_none() && kind.has_members() {
                continue;
            }
            let bindings = &self.output.bindings[scope as usize];
            let is_around = |index: &usize| byte.is_none_or(|byte| bindings[*index].block.contains(&byte));
            if let Some(index) = self.output.binding_range(scope, name).rfind(is_around) {
                return Some((scope as usize, index));
            }
        }
        None
    }

    /// If `function` is one, notes the type that it is expected to have, which tells the types of its parameters.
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
        // It holds only after its own default and type, which cannot mean it.
        let mut site = BindingSite {
            from: Some(node.end_byte()),
            ..BindingSite::whole(scope, self.names.variable_space(), Origin::Assigned)
        };
        let name = match form {
            PatternForm::Typed { of } => child(node, of.as_deref()).unwrap_or(node),
            _ => node,
        };
        // The `self` of `def save(self)` is the receiver, and does not count as a parameter.
        if let Some(&receiver) = self.names.receivers.get(self.parsed.source(name))
            && node.parent().and_then(|list| child(list, None)) == Some(node)
            && self.outwards(scope).nth(1).is_some_and(|(_, kind)| kind.has_members())
        {
            let value = self.keyword(receiver, "", scope);
            return self.bind(name, value, site);
        }
        if self.injected.contains(&scope) {
            site.same_as = self.name_outside(NameHash::of(self.parsed.source(name)), scope);
        }
        if let Some(named) = found.get("parameter.declared") {
            let mut declared = self.instance(named);
            if found.is_set("gathered") {
                declared = self.array_of(declared);
            }
            self.scope(scope).parameters.push(declared);
            return self.bind(node, declared, BindingSite { origin: Origin::Declared, ..site });
        }
        let declared = node.child_by_field_name("type").map_or(UNKNOWN, |named| self.instance(named));
        self.scope(scope).parameters.push(declared);
        let undeclared = self.add(Expr::Parameter { scope, index });
        self.bind(node, undeclared, site);
    }

    /// Notes a value that a function returns. If the function declares its result, that is what the value must be.
    pub fn returned(&mut self, node: Node<'a>) {
        let function = self.owner(node);
        let value = self.value(node);
        match self.scope(function).result {
            Some(declared) => self.expect(value, declared),
            None => self.scope(function).returned.push(value),
        }
    }
}

/// A variable's type or value: the node with this capture, or else a field of its `@variable.statement`. The field
/// has the name of `setting`, unless the pattern sets that to another.
fn variable_part<'a>(
    found: &Match<'a>,
    pattern: Node<'a>,
    capture: &str,
    setting: &'static str,
) -> Option<Node<'a>> {
    let Some(statement) = found.get("variable.statement") else { return found.get(capture) };
    let node = found.get(capture).or_else(|| part(statement, found.setting(setting).unwrap_or(setting)))?;
    // A child that is named by its position is the pattern itself where the statement has no other.
    if node == pattern { None } else { Some(node) }
}
