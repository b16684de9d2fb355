//! Binds what a declaration of C or C++ declares, which only its declarator can tell: a function, a variable or a type.

use super::patterns::BindingSite;
use super::scopes::ScopeStart;
use super::{DefinitionMention, Lowering};
use crate::syntax::model::mentions::Role;
use crate::syntax::model::references::{Expr, ExprId, Origin, ScopeId, ScopeKind, Space, UNKNOWN};
use crate::syntax::parse::c_declarator::Declarator;
use crate::syntax::parse::nodes::{children, part};
use crate::syntax::parse::{Match, Node};

impl<'a> Lowering<'a> {
    /// The scope that a declarator opens, if it is that of a function or a `typedef`.
    pub fn declarator_scope_start(&self, found: &Match<'a>) -> Option<ScopeStart<'a>> {
        let (node, statement) = (found.get("declarator")?, found.get("declarator.statement")?);
        let Declarator { function, qualifiers, .. } = Declarator::of(self.parsed.language, node);
        if found.is_set("alias") {
            return Some(ScopeStart {
                kind: ScopeKind::Alias,
                node,
                bytes: node.byte_range(),
                qualifiers: Vec::new(),
            });
        }
        // In a function, `Lock held(mutex);` makes a variable.
        let is_variable = !found.is_set("defines")
            && !found.is_set("member")
            && self.blocks.around(node.start_byte()).is_some();
        if function.is_none() || is_variable {
            return None;
        }
        let is_alone = statement.children_by_field_name("declarator").count() == 1;
        let node = if is_alone { statement } else { node };
        Some(ScopeStart { kind: ScopeKind::Function, node, bytes: node.byte_range(), qualifiers })
    }

    pub fn declaration(&mut self, node: Node<'a>, found: &Match<'a>) {
        let Some(statement) = found.get("declarator.statement") else { return };
        let declarator = Declarator::of(self.parsed.language, node);
        let declared = part(statement, "type").filter(|it| self.is_written(*it));
        let value = declared.map(|declared| self.declared_value(declared, &declarator));
        match [node, statement].iter().find_map(|it| self.opened.get(&it.id())) {
            Some(opened) => self.declared_item(opened.innermost, &declarator, value, found),
            None => self.declared_variable(node, &declarator, value, found),
        }
    }

    /// A value of the type that a name has: the declared one, in as many arrays as the declarator adds.
    fn declared_value(&mut self, declared: Node<'a>, declarator: &Declarator<'a>) -> ExprId {
        let mut value = self.instance(declared);
        if declarator.points_to_function {
            return UNKNOWN;
        }
        for _ in 0..declarator.array_dimensions {
            value = self.array_of(value);
        }
        if declarator.is_pointer && declarator.array_dimensions == 0 {
            self.add(Expr::Pointer(value))
        } else {
            value
        }
    }

    /// Binds the function or `typedef` that has the scope `own`.
    fn declared_item(
        &mut self,
        own: ScopeId,
        declarator: &Declarator<'a>,
        result: Option<ExprId>,
        found: &Match<'a>,
    ) {
        let Some(statement) = found.get("declarator.statement") else { return };
        let name = self.parsed.source(declarator.name);
        let value = self.add(Expr::Scope(own));
        let is_alias = self.scope(own).kind == ScopeKind::Alias;
        let is_declaration = if is_alias {
            // `typedef struct a a;` leaves the name to the struct.
            let aliased_name = part(statement, "type").and_then(|it| part(it, "name"));
            aliased_name.is_some_and(|it| self.parsed.source(it) == name)
        } else {
            !found.is_set("defines")
        };
        self.scope(own).result = result;
        self.scope(own).is_declaration = is_declaration;
        if !is_alias && let Some(function) = declarator.function {
            self.declared_parameters(own, function);
        }
        let mut around = self.scope(own).parent.unwrap_or_default();
        if self.friends.contains(&statement.id()) {
            around = self.scope_outside_types(around);
        }
        let space = if is_alias { Space::Type } else { Space::Value };
        let site = BindingSite { is_declaration, ..BindingSite::whole(around, space, Origin::Item) };
        // Of `PHP_FUNCTION(strlen) {`, only a repair has made a function. A call of `strlen` means another.
        let parameters = declarator.function.and_then(|it| part(it, "parameters"));
        let is_by_macro = parameters.is_some_and(|it| self.parsed.source(it).starts_with([',', ')']));
        let with_macro = self.parsed.text.get(statement.start_byte()..declarator.name.end_byte());
        self.bind_item(with_macro.filter(|_| is_by_macro).unwrap_or(name), declarator.name, value, site);
        if is_declaration && !is_alias {
            self.link_prototype(own, declarator.name);
        }
    }

    /// Makes a prototype's name a mention of the function that it announces.
    fn link_prototype(&mut self, prototype: ScopeId, node: Node<'a>) {
        let Some(definition) = self.scope(prototype).definition else { return };
        let name = match &self.names.constructor {
            Some(constructor) if self.outline.definition(definition).is_constructor => constructor,
            _ => self.parsed.source(node),
        };
        let named = self.name(name, node, Space::Value);
        let meaning = self.add(Expr::Defined { named, prototype });
        self.definition_mentions.push(DefinitionMention { definition, role: Role::Declaration, meaning });
    }

    /// `declared` is a value of its type, unless that is `auto`.
    fn declared_variable(
        &mut self,
        node: Node<'a>,
        declarator: &Declarator<'a>,
        declared: Option<ExprId>,
        found: &Match<'a>,
    ) {
        // `int Table::count = 0;` defines a member that the class has bound already.
        if !declarator.qualifiers.is_empty() {
            return;
        }
        let value = declared.unwrap_or_else(|| self.initial_value(node, found));
        let scope = self.scope_at(node);
        let name = declarator.name;
        let site = if self.scope(scope).kind.has_members() {
            BindingSite::whole(scope, Space::Field, Origin::Declared)
        } else {
            BindingSite {
                from: Some(name.end_byte()),
                within: Some(name.start_byte()),
                ..BindingSite::whole(scope, Space::Value, Origin::Declared)
            }
        };
        self.bind(name, value, site);
        // The name in `extern int count;` is a mention of the variable's definition.
        if let Some(&definition) = self.definitions.get(&name.start_byte())
            && self.outline.definition(definition).is_declaration
        {
            let meaning = self.name(self.parsed.source(name), name, Space::Value);
            self.definition_mentions.push(DefinitionMention { definition, role: Role::Declaration, meaning });
        }
    }

    /// The value that a declarator or its statement gives a variable.
    fn initial_value(&mut self, node: Node<'a>, found: &Match<'a>) -> ExprId {
        let in_statement =
            || part(found.get("declarator.statement")?, found.setting("value").unwrap_or("value"));
        let value = part(node, "value").or_else(in_statement).map_or(UNKNOWN, |given| self.value(given));
        match found.setting("step") {
            Some(step) => self.step(value, step),
            None => value,
        }
    }

    /// Binds a function's parameters in its scope. `function` is the part of a declarator that has their list.
    pub fn declared_parameters(&mut self, scope: ScopeId, function: Node<'a>) {
        let Some(list) = part(function, "parameters") else { return };
        for parameter in children(list) {
            let Some(declared) = part(parameter, "type") else { continue };
            // `f(void)` has no parameters.
            if self.parsed.source(parameter) == "void" {
                continue;
            }
            let declarator = part(parameter, "declarator").map(|it| Declarator::of(self.parsed.language, it));
            let value = match &declarator {
                Some(declarator) => self.declared_value(declared, declarator),
                None => self.instance(declared),
            };
            self.scope(scope).parameters.push(value);
            if part(parameter, "default_value").is_some() {
                self.scope(scope).optional += 1;
            }
            if let Some(Declarator { name, .. }) = declarator {
                self.bind(
                    name,
                    value,
                    BindingSite {
                        from: Some(name.end_byte()),
                        ..BindingSite::whole(scope, Space::Value, Origin::Declared)
                    },
                );
            }
        }
        if self.parsed.source(list).contains("...") {
            self.scope(scope).variadic = true;
            // A bare `...` is a last parameter that has no node with a type.
            if self.parsed.source(list).trim_end_matches([')', ' ']).ends_with("...") {
                self.scope(scope).parameters.push(UNKNOWN);
            }
        }
    }
}
