//! Import statements to bindings, as the language's `imports` table describes them.

use tree_sitter::Node;

use super::language::ImportForm as Form;
use super::lower::Lowering;
use super::parse::{Match, child, children};
use super::patterns::Site;
use super::references::{Expr, ExprId, Origin, Role, Space};
use crate::text::{Word, offset_in};

const MAX_PATH_PARTS: usize = 32;

#[derive(Clone, Copy)]
struct Statement<'a> {
    node: Node<'a>,
    /// The module that its paths start from. Without one they start from a name in scope.
    from: Option<ExprId>,
    site: Site,
}

impl<'a> Lowering<'a> {
    /// Handles a match with `@import.from`, `@import.tree` or both.
    pub fn import(&mut self, found: &Match<'a>, node: Node<'a>) {
        let scope = self.scope_at(node);
        let specifier = found.get("import.from").map(|from| self.parsed.source(from).into());
        let from = specifier.map(|specifier| self.add(Expr::Module { specifier, scope }));
        let site = Site {
            within: Some(node.start_byte()),
            export_only: found.setting("export_only").is_some(),
            ..Site::whole(scope, Space::Value, Origin::Import)
        };
        let statement = Statement { node, from, site };
        match (found.get("import.tree"), found.get("import.alias")) {
            (Some(tree), _) => self.import_tree(statement, tree, &[]),
            (None, Some(alias)) => {
                self.import_path(statement, found.setting("member").as_slice(), Some(alias), alias)
            }
            (None, None) => self.scope(scope).globs.extend(from),
        }
    }

    fn import_tree(&mut self, statement: Statement<'a>, node: Node<'a>, prefix: &[&'a str]) {
        let extended = |path: Option<Node<'a>>| -> Vec<&'a str> {
            let parts = path
                .map_or("", |path| self.parsed.source(path))
                .split(&self.parsed.language.modules.separator);
            prefix.iter().copied().chain(parts.map(str::trim).filter(|part| !part.is_empty())).collect()
        };
        match self.parsed.language.imports.get(node.kind()) {
            _ if self.depth > MAX_PATH_PARTS => {}
            Some(Form::List) => {
                self.depth += 1;
                children(node).into_iter().for_each(|entry| self.import_tree(statement, entry, prefix));
                self.depth -= 1;
            }
            Some(Form::Prefixed { path, list }) => {
                let prefix = extended(node.child_by_field_name(path));
                node.child_by_field_name(list)
                    .into_iter()
                    .for_each(|list| self.import_tree(statement, list, &prefix));
            }
            Some(Form::Renamed { path, alias }) => {
                let path = extended(node.child_by_field_name(path));
                self.import_path(statement, &path, node.child_by_field_name(alias), node);
            }
            Some(Form::Glob) => {
                let path = extended(child(node, None));
                let module = self.path_value(statement, &path, self.type_space());
                self.scope(statement.site.scope).globs.extend(module);
            }
            None => {
                let path = extended(Some(node));
                self.import_path(statement, &path, None, node);
            }
        }
    }

    fn import_path(
        &mut self,
        statement: Statement<'a>,
        path: &[&str],
        alias: Option<Node<'a>>,
        node: Node<'a>,
    ) {
        // `use a::{self}` imports `a`.
        let path = match path {
            [rest @ .., last]
                if !rest.is_empty() && self.parsed.language.modules.current.as_deref() == Some(last) =>
            {
                rest
            }
            path => path,
        };
        let Some(name) = alias.map(|alias| self.parsed.source(alias)).or(path.last().copied()) else {
            return;
        };
        let mut imported = None;
        for space in self.spaces() {
            if let Some(value) = self.path_value(statement, path, space) {
                self.bind_name(name, node, value, Site { space, ..statement.site });
                imported = Some(imported.map_or(value, |first| self.add(Expr::InAnySpace([first, value]))));
            }
        }
        for written in path.last().into_iter().chain([&name]) {
            self.note_imported(written, imported);
        }
    }

    fn note_imported(&mut self, name: &str, value: Option<ExprId>) {
        if let Some((byte, value)) = offset_in(self.parsed.text, name).zip(value) {
            self.roles.insert(byte, (Role::Import, value));
        }
    }

    /// The spaces that an import or a class binds its name in.
    pub fn spaces(&self) -> impl Iterator<Item = Space> + use<> {
        [Space::Value].into_iter().chain(self.parsed.language.names.types_apart.then_some(Space::Type))
    }

    fn path_value(&mut self, statement: Statement<'a>, path: &[&str], last_space: Space) -> Option<ExprId> {
        let mut value = statement.from;
        for (index, part) in path.iter().enumerate().take(MAX_PATH_PARTS) {
            let space = if index + 1 == path.len() { last_space } else { self.type_space() };
            value = Some(match value {
                Some(of) => self.add(Expr::Member { of, name: Word::of(part), space }),
                None => self.name(part, statement.node, space),
            });
            self.note_imported(part, value);
        }
        value
    }
}
