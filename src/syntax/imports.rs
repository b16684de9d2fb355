//! Import statements to bindings, as the language's `imports` table describes them.

use tree_sitter::Node;

use super::destructure::Site;
use super::lowering::Lowering;
use super::model::references::{Condition, Expr, ExprId, Glob, Origin, Reach, Role, Space};
use super::nodes::{child, children, part};
use super::parse::Match;
use crate::lang::forms::ImportForm as Form;
use crate::util::hash::NameHash;
use crate::util::text::offset_in;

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
        let from = from.or_else(|| found.setting("from_top").map(|_| self.top_namespace(node)));
        let before = std::mem::replace(&mut self.in_heading, found.setting("heading").is_some());
        let site = Site {
            within: Some(node.start_byte()),
            export_only: found.setting("export_only").is_some(),
            ..Site::whole(scope, Space::Value, Origin::Import)
        };
        let statement = Statement { node, from, site };
        match (found.get("import.tree"), found.get("import.alias")) {
            (Some(tree), Some(alias)) => {
                self.import_path(statement, &self.path_parts(&[], Some(tree)), Some(alias), alias)
            }
            (Some(tree), None) => self.import_tree(statement, tree, &[]),
            (None, Some(alias)) => {
                self.import_path(statement, found.setting("member").as_slice(), Some(alias), alias)
            }
            (None, None) => {
                let module = found.setting("member").zip(from).map(|(name, of)| {
                    self.add(Expr::Member { of, name: NameHash::of(name), space: Space::Value })
                });
                self.add_glob(node, module.or(from), found.setting("export_only").map(|_| Reach::ExportOnly));
            }
        }
        self.in_heading = before;
    }

    /// Imports every name of the namespace or type that a node names.
    pub fn import_glob(&mut self, found: &Match<'a>, node: Node<'a>) {
        let top = found.setting("from_top").map(|_| self.top_namespace(node));
        let site = Site::whole(self.scope_at(node), Space::Value, Origin::Import);
        let (statement, path) = (Statement { node, from: top, site }, self.path_parts(&[], Some(node)));
        let module = self.heading(|this| this.path_value(statement, &path, this.type_space()));
        self.add_glob(node, module, found.setting("project").map(|_| Reach::Project));
    }

    fn add_glob(&mut self, node: Node<'a>, module: Option<ExprId>, reach: Option<Reach>) {
        let Some(module) = module else { return };
        let glob = Glob { module, reach: reach.unwrap_or(self.reach(node)) };
        let is_usual = self.conditions.at(node.start_byte()) == Condition::USUAL;
        let scope = self.scope_at(node);
        if is_usual {
            self.scope(scope).globs.push(glob);
        } else {
            self.unusual_globs.push((scope, glob));
        }
    }

    fn path_parts(&self, prefix: &[&'a str], path: Option<Node<'a>>) -> Vec<&'a str> {
        let text = path.map_or("", |path| self.parsed.source(path));
        let parts = text.split('<').next().unwrap_or(text).split(&self.parsed.language.modules.separator);
        prefix.iter().copied().chain(parts.map(str::trim).filter(|it| !it.is_empty())).collect()
    }

    fn import_tree(&mut self, statement: Statement<'a>, node: Node<'a>, prefix: &[&'a str]) {
        let extended = |path: Option<Node<'a>>| self.path_parts(prefix, path);
        match self.parsed.language.imports.get(node.kind()) {
            _ if self.depth > MAX_PATH_PARTS => {}
            Some(Form::List) => {
                self.depth += 1;
                children(node).into_iter().for_each(|entry| self.import_tree(statement, entry, prefix));
                self.depth -= 1;
            }
            Some(Form::Prefixed { path, list }) => {
                let prefix = extended(part(node, path));
                part(node, list).into_iter().for_each(|list| self.import_tree(statement, list, &prefix));
            }
            Some(Form::Renamed { path, alias }) => {
                let path = extended(part(node, path));
                self.import_path(statement, &path, part(node, alias), node);
            }
            Some(Form::Glob) => {
                let path = extended(child(node, None));
                let module = self.path_value(statement, &path, self.type_space());
                self.add_glob(node, module, None);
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
        for space in self.spaces().chain(self.names.variables_apart.then_some(Space::Field)) {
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
        [Space::Value].into_iter().chain(self.names.types_apart.then_some(Space::Type))
    }

    fn path_value(&mut self, statement: Statement<'a>, path: &[&str], last_space: Space) -> Option<ExprId> {
        let mut value = statement.from;
        for (index, word) in path.iter().enumerate().take(MAX_PATH_PARTS) {
            let space = if index + 1 == path.len() { last_space } else { self.type_space() };
            value = Some(match value {
                Some(of) => self.add(Expr::Member { of, name: NameHash::of(word), space }),
                None => self.name(word, statement.node, space),
            });
            self.note_imported(word, value);
        }
        value
    }
}
