//! Binds what a C declaration declares, which only its declarator can tell: a function, a variable or a type.

use tree_sitter::Node;

use super::declarator::Declarator;
use super::destructure::Site;
use super::lowering::Lowering;
use super::model::references::{Expr, ExprId, Origin, Role, ScopeId, ScopeKind, Space, UNKNOWN};
use super::nodes::{children, part};
use super::parse::Match;
use super::scopes::Opening;

impl<'a> Lowering<'a> {
    pub fn declared_opening(&self, found: &Match<'a>) -> Option<Opening<'a>> {
        let (node, statement) = (found.get("declarator")?, found.get("declarator.statement")?);
        let Declarator { function, qualifiers, .. } = Declarator::of(self.parsed.language, node);
        if found.setting("alias").is_some() {
            return Some(Opening {
                kind: ScopeKind::Alias,
                node,
                bytes: node.byte_range(),
                qualifiers: Vec::new(),
            });
        }
        // In a function, `Lock held(mutex);` makes a variable.
        let is_variable = found.setting("defines").is_none()
            && found.setting("member").is_none()
            && self.blocks.around(node.start_byte()).is_some();
        if function.is_none() || is_variable {
            return None;
        }
        let is_alone = statement.children_by_field_name("declarator", &mut statement.walk()).count() == 1;
        let node = if is_alone { statement } else { node };
        Some(Opening { kind: ScopeKind::Function, node, bytes: node.byte_range(), qualifiers })
    }

    pub fn declaration(&mut self, node: Node<'a>, found: &Match<'a>) {
        let Some(statement) = found.get("declarator.statement") else { return };
        let declarator = Declarator::of(self.parsed.language, node);
        let declared = part(statement, "type").filter(|it| self.is_written(*it));
        let value = declared.map(|declared| self.declared_value(declared, &declarator));
        match [node, statement].iter().find_map(|it| self.opened.get(&it.id())) {
            Some(&(_, own)) => self.declared_item(own, &declarator, value, found),
            None => self.declared_variable(node, &declarator, value, found),
        }
    }

    fn declared_value(&mut self, declared: Node<'a>, declarator: &Declarator<'a>) -> ExprId {
        let value = self.instance(declared);
        if declarator.points_to_function {
            return UNKNOWN;
        }
        (0..declarator.array_dimensions).fold(value, |element, _| self.array_of(element))
    }

    fn declared_item(
        &mut self,
        own: ScopeId,
        declarator: &Declarator<'a>,
        result: Option<ExprId>,
        found: &Match<'a>,
    ) {
        let (name, around) =
            (self.parsed.source(declarator.name), self.scope(own).parent.unwrap_or_default());
        let (value, is_alias) = (self.add(Expr::Scope(own)), self.scope(own).kind == ScopeKind::Alias);
        self.scope(own).result = result;
        let mut site = Site::whole(around, if is_alias { Space::Type } else { Space::Value }, Origin::Item);
        let declared = found.get("declarator.statement").and_then(|it| part(part(it, "type")?, "name"));
        // `typedef struct a a;` leaves the name to the struct.
        site.is_declaration = if is_alias {
            declared.is_some_and(|it| self.parsed.source(it) == name)
        } else {
            found.setting("defines").is_none()
        };
        if let Some(function) = declarator.function.filter(|_| !is_alias) {
            self.declared_parameters(own, function);
        }
        self.scope(own).is_declaration = site.is_declaration;
        let is_friend = found.get("declarator.statement").is_some_and(|it| self.friends.contains(&it.id()));
        if is_friend {
            site.scope = self
                .outwards(around)
                .find(|(_, kind)| !kind.has_members())
                .map_or(around, |(scope, _)| scope);
        }
        self.bind_item(name, declarator.name, value, site);
        if let Some(definition) = self.scope(own).definition.filter(|_| site.is_declaration && !is_alias) {
            let is_constructor = self.outline.definition(definition).is_constructor;
            let named = self.name(
                self.names.constructor.as_deref().filter(|_| is_constructor).unwrap_or(name),
                declarator.name,
                Space::Value,
            );
            let defined = self.add(Expr::Defined { named, prototype: own });
            self.restated.push((definition, Role::Declaration, defined));
        }
    }

    fn declared_variable(
        &mut self,
        node: Node<'a>,
        declarator: &Declarator<'a>,
        declared: Option<ExprId>,
        found: &Match<'a>,
    ) {
        if !declarator.qualifiers.is_empty() {
            return;
        }
        let given = part(node, "value")
            .or_else(|| part(found.get("declarator.statement")?, found.setting("value").unwrap_or("value")));
        let value = declared.unwrap_or_else(|| {
            let value = given.map_or(UNKNOWN, |given| self.value(given));
            found.setting("step").map_or(value, |step| self.step(value, step))
        });
        let (scope, name) = (self.scope_at(node), declarator.name);
        let site = match self.scope(scope).kind {
            kind if kind.has_members() => Site::whole(scope, Space::Field, Origin::Declared),
            _ => Site {
                from: Some(name.end_byte()),
                within: Some(name.start_byte()),
                ..Site::whole(scope, Space::Value, Origin::Declared)
            },
        };
        self.bind(name, value, site);
        if let Some(&index) =
            self.definitions.get(&name.start_byte()).filter(|it| self.outline.definition(**it).is_declaration)
        {
            let defined = self.name(self.parsed.source(name), name, Space::Value);
            self.restated.push((index, Role::Declaration, defined));
        }
    }

    /// `function` is the part of a declarator that has the list.
    pub fn declared_parameters(&mut self, scope: ScopeId, function: Node<'a>) {
        let Some(list) = part(function, "parameters") else { return };
        for parameter in children(list) {
            let Some(declared) = part(parameter, "type") else { continue };
            if self.parsed.source(parameter) == "void" {
                continue;
            }
            let declarator = part(parameter, "declarator").map(|it| Declarator::of(self.parsed.language, it));
            let value = match &declarator {
                Some(declarator) => self.declared_value(declared, declarator),
                None => self.instance(declared),
            };
            self.scope(scope).parameters.push(value);
            self.scope(scope).optional += u32::from(part(parameter, "default_value").is_some());
            if let Some(Declarator { name, .. }) = declarator {
                self.bind(
                    name,
                    value,
                    Site {
                        from: Some(name.end_byte()),
                        ..Site::whole(scope, Space::Value, Origin::Declared)
                    },
                );
            }
        }
        if self.parsed.source(list).contains("...") {
            let is_unnamed = self.parsed.source(list).trim_end_matches([')', ' ']).ends_with("...");
            let scope = self.scope(scope);
            scope.parameters.extend(is_unnamed.then_some(UNKNOWN));
            scope.variadic = true;
        }
    }
}
