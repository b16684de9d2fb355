//! Binds functions, types and modules, and their type parameters.

use tree_sitter::Node;

use super::destructure::Site;
use super::lowering::Lowering;
use super::model::references::{Expr, ExprId, Origin, ScopeId, ScopeKind, Space, UNKNOWN};
use super::nodes::{child, children};
use super::parse::{Match, parse_word};
use crate::util::hash::NameHash;
use crate::util::text::{identifiers, whole_words};

impl<'a> Lowering<'a> {
    /// A function, type or module, named by `node` or by the `name` setting.
    pub fn item(&mut self, node: Node<'a>, found: &Match<'a>) {
        let Some(whole) = found.get("item.value") else { return };
        let value = self.value(whole);
        let own = self.scope_of(value);
        let around =
            own.filter(|_| node.start_byte() >= whole.start_byte()).and_then(|own| self.scope(own).parent);
        let mut scope = around
            .unwrap_or_else(|| self.owner(if node.start_byte() < whole.start_byte() { node } else { whole }));
        let mut spaces: Vec<Space> =
            found.setting("space").map_or_else(|| self.spaces().collect(), |only| vec![parse_word(only)]);
        if spaces == [Space::Extension] {
            scope =
                self.outwards(scope).find(|(_, kind)| !kind.has_members()).map_or(scope, |(scope, _)| scope);
        }
        if let Some(list) = found.get("item.generic").filter(|_| self.names.generics_apart) {
            spaces = vec![Space::Generic(children(list).len() as u8)];
        }
        let site = Site {
            from: self.names.assigned.then(|| whole.end_byte()),
            within: Some(whole.start_byte()),
            export_only: found.setting("export_only").is_some(),
            ..Site::whole(scope, Space::Value, Origin::Item)
        };
        let name = found.setting("name").unwrap_or(self.parsed.source(node));
        for space in spaces {
            self.bind_item(name, node, value, Site { space, ..site });
        }
    }

    /// Also ties the item's scope to its definition.
    pub fn bind_item(&mut self, mut name: &'a str, node: Node<'a>, value: ExprId, site: Site) {
        let index = self.definitions.get(&node.start_byte()).copied();
        if index.is_some_and(|index| self.outline.definition(index).is_constructor) {
            name = self.names.constructor.as_deref().unwrap_or(name);
        }
        if let Some(own) = self.scope_of(value) {
            let is_static = self.statics.contains(&node.start_byte());
            let scope = self.scope(own);
            (scope.definition, scope.is_static) = (index.or(scope.definition), is_static);
            match (scope.kind, index) {
                (ScopeKind::Alias, Some(index)) => self.output.aliases.push((index, own)),
                (ScopeKind::Type, _) => {
                    scope.name = Some(NameHash::of(name));
                    index.into_iter().for_each(|index| self.derive(own, index, node));
                }
                _ => {}
            }
        }
        self.bind_name(name, node, value, site);
    }

    /// Notes the members that a type gets from the attributes before its name.
    fn derive(&mut self, scope: ScopeId, definition: u32, name: Node<'a>) {
        let start = self.outline.definition(definition).bytes.start as usize;
        let heading = self.parsed.text.get(start..name.start_byte()).unwrap_or_default();
        let derives = &self.parsed.language.derives;
        for member in identifiers(heading).filter_map(|word| derives.get(word)).flatten() {
            self.add_binding(
                NameHash::of(member),
                UNKNOWN,
                Site::whole(scope, Space::Derived, Origin::Declared),
            );
        }
    }

    /// A list of strings, which are all the names that a glob takes from the module.
    pub fn listed(&mut self, list: Node<'a>) {
        let (scope, names) = (self.scope_at(list), children(list));
        let is_plain = names.iter().all(|it| self.parsed.source(*it).starts_with(['"', '\'']));
        // One that is added to elsewhere is not known.
        let variable = list
            .parent()
            .and_then(|statement| child(statement, None))
            .map_or("", |it| self.parsed.source(it));
        let is_whole = is_plain && whole_words(self.parsed.text, variable).count() == 1;
        self.scope(scope).has_list = is_whole;
        for name in names.into_iter().flat_map(|it| identifiers(self.parsed.source(it))) {
            self.add_binding(
                NameHash::of(name),
                UNKNOWN,
                Site::whole(scope, Space::Listed, Origin::Declared),
            );
        }
    }

    /// An expression or declaration whose value is a module.
    pub fn module(&mut self, node: Node<'a>, found: &Match<'a>) {
        let (scope, text) = (self.scope_at(node), |capture| {
            found.get(capture).map(|it| Box::<str>::from(self.parsed.source(it)))
        });
        let path = text("module.path");
        let module = match (text("module.specifier"), text("module.name")) {
            (Some(specifier), _) => Expr::Module { specifier, scope },
            (None, Some(name)) if path.is_some() || !self.lowered.contains_key(&node.id()) => {
                Expr::Submodule { is_path: path.is_some(), name: path.unwrap_or(name), scope }
            }
            _ => return,
        };
        match self.lowered.get(&node.id()) {
            Some(&earlier) => self.output.expressions[earlier as usize] = module,
            None => {
                let module = self.add(module);
                self.lowered.insert(node.id(), module);
            }
        }
    }

    pub fn type_parameter(&mut self, name: Node<'a>, found: &Match<'a>) {
        let scope = match found.get("owner") {
            Some(owner) => self.opened.get(&owner.id()).map(|&(outermost, _)| outermost),
            None => Some(self.owner(name)),
        };
        let (Some(scope), text) = (scope, self.parsed.source(name)) else { return };
        let index = self.scope(scope).type_parameters.len() as u32;
        self.scope(scope).type_parameters.push(Vec::new());
        let users = found.get("type_parameter.users").map(|users| self.parsed.source(users));
        self.scope(scope).needs_type_arguments |=
            users.is_some_and(|it| whole_words(it, text).next().is_none());
        let value = self.add(Expr::TypeParameter { scope, index });
        self.bind_name(text, name, value, Site::whole(scope, self.type_space(), Origin::TypeParameter));
    }

    pub fn bound(&mut self, bounds: Node<'a>, found: &Match<'a>) {
        let Some(name) = found.get("bound.name") else { return };
        let (scope, word) = (self.owner(name), self.word(name));
        let parameters =
            self.output.bindings[scope as usize].iter().filter(|it| it.origin == Origin::TypeParameter);
        if let Some(index) = parameters.map(|binding| binding.name).position(|bound| bound == word) {
            let bounds = self.instance(bounds);
            self.scope(scope).type_parameters[index].push(bounds);
        }
    }
}
