//! Binds functions, types and modules, and their type parameters.

use super::Lowering;
use super::patterns::BindingSite;
use crate::syntax::model::references::{Expr, ExprId, Origin, ScopeId, ScopeKind, Space, UNKNOWN};
use crate::syntax::parse::nodes::{child, children};
use crate::syntax::parse::{Match, Node, variant_named};
use crate::util::hash::NameHash;
use crate::util::text::{identifiers, whole_words};

impl<'a> Lowering<'a> {
    /// Binds the function, type or module `@item.value`, under the name at `node` or that of the `name` setting.
    pub fn item(&mut self, node: Node<'a>, found: &Match<'a>) {
        let Some(whole) = found.get("item.value") else { return };
        let is_export = found.is_set("export_only");
        let value = self.value(if is_export { self.without_wrappers(whole) } else { whole });
        let mut scope = if node.start_byte() < whole.start_byte() {
            // The name stands before its value, as in `exports.save = function () {}`.
            self.owner(node)
        } else {
            let around = self.scope_of(value).and_then(|own| self.scope(own).parent);
            around.unwrap_or_else(|| self.owner(whole))
        };
        let mut spaces = match found.setting("space") {
            Some(only) => vec![variant_named(only)],
            None => self.item_spaces(),
        };
        if spaces == [Space::Extension] {
            scope = self.scope_outside_types(scope);
        }
        if self.names.generics_apart
            && let Some(type_parameters) = found.get("item.generic")
        {
            spaces = vec![Space::Generic(children(type_parameters).len() as u8)];
        }
        let site = BindingSite {
            from: self.names.assigned.then(|| whole.end_byte()),
            within: Some(whole.start_byte()),
            export_only: is_export,
            ..BindingSite::whole(scope, Space::Value, Origin::Item)
        };
        let name = found.setting("name").unwrap_or(self.parsed.source(node));
        for space in spaces {
            self.bind_item(name, node, value, BindingSite { space, ..site });
        }
    }

    /// The spaces in which a class or an import binds its name.
    pub fn item_spaces(&self) -> Vec<Space> {
        if self.names.types_apart { vec![Space::Value, Space::Type] } else { vec![Space::Value] }
    }

    /// Binds an item's name, and ties its scope to its definition in the outline.
    pub fn bind_item(&mut self, mut name: &'a str, node: Node<'a>, value: ExprId, site: BindingSite) {
        let definition = self.definitions.get(&node.start_byte()).copied();
        if definition.is_some_and(|index| self.outline.definition(index).is_constructor) {
            name = self.names.constructor.as_deref().unwrap_or(name);
        }
        if let Some(own) = self.scope_of(value) {
            self.scope(own).is_static = self.statics.contains(&node.start_byte());
            let kind = self.scope(own).kind;
            if kind == ScopeKind::Type {
                self.scope(own).name = Some(NameHash::of(name));
            }
            if let Some(index) = definition {
                self.scope(own).definition = Some(index);
                match kind {
                    ScopeKind::Alias => self.output.aliases.push((index, own)),
                    ScopeKind::Type => self.derive(own, index, node),
                    _ => {}
                }
            }
        }
        self.bind_name(name, node, value, site);
    }

    /// Notes the members that a type gets from the attributes before its name, as from `#[derive(Clone)]`.
    fn derive(&mut self, scope: ScopeId, definition: u32, name: Node<'a>) {
        let start = self.outline.definition(definition).bytes.start as usize;
        let heading = self.parsed.text.get(start..name.start_byte()).unwrap_or_default();
        let derives = &self.parsed.language.derives;
        for member in identifiers(heading).filter_map(|word| derives.get(word)).flatten() {
            self.add_binding(
                NameHash::of(member),
                UNKNOWN,
                BindingSite::whole(scope, Space::Derived, Origin::Declared),
            );
        }
    }

    /// Notes the names that a glob takes from the module, as `__all__ = ["a", "b"]` lists them.
    pub fn listed(&mut self, list: Node<'a>) {
        let scope = self.scope_at(list);
        let items = children(list);
        let are_all_strings = items.iter().all(|it| self.parsed.source(*it).starts_with(['"', '\'']));
        let variable = list
            .parent()
            .and_then(|statement| child(statement, None))
            .map_or("", |it| self.parsed.source(it));
        // A list that is mentioned again may be added to there, and so does not limit a glob.
        self.scope(scope).has_list = are_all_strings && whole_words(self.parsed.text, variable).count() == 1;
        for name in items.into_iter().flat_map(|it| identifiers(self.parsed.source(it))) {
            self.add_binding(
                NameHash::of(name),
                UNKNOWN,
                BindingSite::whole(scope, Space::Listed, Origin::Declared),
            );
        }
    }

    /// Lowers an expression or a declaration whose value is a module: `require("a")` or `mod a;`.
    pub fn module(&mut self, node: Node<'a>, found: &Match<'a>) {
        let scope = self.scope_at(node);
        let text = |capture| found.get(capture).map(|it| Box::new(self.parsed.source(it).to_owned()));
        let earlier = self.lowered.get(&node.id()).copied();
        let module = if let Some(specifier) = text("module.specifier") {
            Expr::Module { specifier, scope }
        } else if let Some(name) = text("module.name") {
            // A `mod` with a `#[path]` matches the plain pattern too. The path holds, whichever comes first.
            match text("module.path") {
                Some(path) => Expr::Submodule { name: path, is_path: true, scope },
                None if earlier.is_none() => Expr::Submodule { name, is_path: false, scope },
                None => return,
            }
        } else {
            return;
        };
        match earlier {
            Some(earlier) => self.output.expressions[earlier as usize] = module,
            None => {
                let module = self.add(module);
                self.lowered.insert(node.id(), module);
            }
        }
    }

    pub fn type_parameter(&mut self, node: Node<'a>, found: &Match<'a>) {
        let scope = match found.get("owner") {
            Some(owner) => self.opened.get(&owner.id()).map(|opened| opened.outermost),
            None => Some(self.owner(node)),
        };
        let Some(scope) = scope else { return };
        let name = self.parsed.source(node);
        let index = self.scope(scope).type_parameters.len() as u32;
        self.scope(scope).type_parameters.push(Vec::new());
        // No argument can imply a type parameter that the function's parameters do not mention.
        if let Some(users) = found.get("type_parameter.users")
            && whole_words(self.parsed.source(users), name).next().is_none()
        {
            self.scope(scope).needs_type_arguments = true;
        }
        let value = self.add(Expr::TypeParameter { scope, index });
        self.bind_name(
            name,
            node,
            value,
            BindingSite::whole(scope, self.type_space(), Origin::TypeParameter),
        );
    }

    /// Adds the bounds of `T: Display` to the type parameter that `@bound.name` names.
    pub fn bound(&mut self, bounds: Node<'a>, found: &Match<'a>) {
        let Some(name) = found.get("bound.name") else { return };
        let scope = self.owner(name);
        let name = self.name_hash(name);
        let parameters =
            self.output.bindings[scope as usize].iter().filter(|it| it.origin == Origin::TypeParameter);
        if let Some(index) = parameters.map(|binding| binding.name).position(|it| it == name) {
            let bounds = self.instance(bounds);
            self.scope(scope).type_parameters[index].push(bounds);
        }
    }
}
