//! Lowers import statements to bindings and globs, as the language's `imports` table describes them.

use super::Lowering;
use super::patterns::BindingSite;
use crate::lang::forms::ImportForm as Form;
use crate::syntax::model::mentions::Role;
use crate::syntax::model::references::{Condition, Expr, ExprId, Glob, Origin, Space, Visibility};
use crate::syntax::parse::nodes::{child, children, part};
use crate::syntax::parse::{Match, Node};
use crate::util::hash::NameHash;
use crate::util::text::offset_in;

const MAX_PATH_PARTS: usize = 32;

#[derive(Clone, Copy)]
struct Statement<'a> {
    node: Node<'a>,
    /// The module that its paths start from. Without one they start from a name in scope.
    from: Option<ExprId>,
    site: BindingSite,
}

impl<'a> Lowering<'a> {
    /// Handles a match with `@import.from`, `@import.tree` or both.
    pub fn import(&mut self, found: &Match<'a>, node: Node<'a>) {
        let scope = self.scope_at(node);
        let from = match found.get("import.from") {
            Some(from) => {
                Some(self.add(Expr::Module { specifier: Box::new(self.parsed.source(from).into()), scope }))
            }
            None if found.is_set("from_top") => Some(self.top_namespace(node)),
            None => None,
        };
        let was_in_heading = std::mem::replace(&mut self.in_heading, found.is_set("heading"));
        let export_only = found.is_set("export_only");
        let site = BindingSite {
            within: Some(node.start_byte()),
            export_only,
            ..BindingSite::whole(scope, Space::Value, Origin::Import)
        };
        let statement = Statement { node, from, site };
        match (found.get("import.tree"), found.get("import.alias")) {
            (Some(tree), Some(alias)) => {
                self.import_path(statement, &self.path_parts(&[], Some(tree)), Some(alias), alias)
            }
            (Some(tree), None) => self.import_tree(statement, tree, &[]),
            // The alias names the module itself, or the member that the pattern sets, such as its default export.
            (None, Some(alias)) => {
                self.import_path(statement, found.setting("member").as_slice(), Some(alias), alias)
            }
            (None, None) => {
                let mut module = from;
                if let Some(of) = from
                    && let Some(member) = found.setting("member")
                {
                    module =
                        Some(self.add(Expr::Member { of, name: NameHash::of(member), space: Space::Value }));
                }
                let visibility = if export_only { Visibility::ExportOnly } else { self.visibility(node) };
                self.add_glob(node, module, visibility);
            }
        }
        self.in_heading = was_in_heading;
    }

    /// Imports every name of the namespace or type that a node names.
    pub fn import_glob(&mut self, found: &Match<'a>, node: Node<'a>) {
        let from = if found.is_set("from_top") { Some(self.top_namespace(node)) } else { None };
        let site = BindingSite::whole(self.scope_at(node), Space::Value, Origin::Import);
        let path = self.path_parts(&[], Some(node));
        let module =
            self.heading(|this| this.path_value(Statement { node, from, site }, &path, this.type_space()));
        let visibility = if found.is_set("project") { Visibility::Project } else { self.visibility(node) };
        self.add_glob(node, module, visibility);
    }

    fn add_glob(&mut self, node: Node<'a>, module: Option<ExprId>, visibility: Visibility) {
        let Some(module) = module else { return };
        let is_usual = self.conditions.at(node.start_byte()) == Condition::USUAL;
        let glob = Glob { module, is_usual, visibility };
        let scope = self.scope_at(node);
        if is_usual {
            self.scope(scope).globs.push(glob);
        } else {
            self.unusual_globs.push((scope, glob));
        }
    }

    /// `prefix`, and then the parts of the path that a node spells.
    fn path_parts(&self, prefix: &[&'a str], path: Option<Node<'a>>) -> Vec<&'a str> {
        let text = path.map_or("", |path| self.parsed.source(path));
        let parts = text.split('<').next().unwrap_or(text).split(&self.parsed.language.modules.separator);
        prefix.iter().copied().chain(parts.map(str::trim).filter(|it| !it.is_empty())).collect()
    }

    /// Lowers a part of an import such as `a::{b, c as d, e::*}`. `prefix` is the path that leads to it.
    fn import_tree(&mut self, statement: Statement<'a>, node: Node<'a>, prefix: &[&'a str]) {
        if self.depth > MAX_PATH_PARTS {
            return;
        }
        let extended = |path: Option<Node<'a>>| self.path_parts(prefix, path);
        match self.parsed.language.imports.get(node.kind()) {
            Some(Form::List) => {
                self.depth += 1;
                for entry in children(node) {
                    self.import_tree(statement, entry, prefix);
                }
                self.depth -= 1;
            }
            Some(Form::Prefixed { path, list }) => {
                let prefix = extended(part(node, path));
                if let Some(list) = part(node, list) {
                    self.import_tree(statement, list, &prefix);
                }
            }
            Some(Form::Renamed { path, alias }) => {
                let path = extended(part(node, path));
                self.import_path(statement, &path, part(node, alias), node);
            }
            Some(Form::Glob) => {
                let path = extended(child(node, None));
                let module = self.path_value(statement, &path, self.type_space());
                self.add_glob(node, module, self.visibility(node));
            }
            None => {
                let path = extended(Some(node));
                self.import_path(statement, &path, None, node);
            }
        }
    }

    /// Binds the last name of a path, or its alias, in every space that the imported thing may be in.
    fn import_path(
        &mut self,
        statement: Statement<'a>,
        mut path: &[&str],
        alias: Option<Node<'a>>,
        node: Node<'a>,
    ) {
        // `use a::{self}` imports `a`.
        if let [rest @ .., last] = path
            && !rest.is_empty()
            && self.parsed.language.modules.current.as_deref() == Some(last)
        {
            path = rest;
        }
        let Some(name) = alias.map(|alias| self.parsed.source(alias)).or(path.last().copied()) else {
            return;
        };
        let mut spaces = self.item_spaces();
        if self.names.variables_apart {
            spaces.push(Space::Field);
        }
        let mut in_any_space = None;
        for space in spaces {
            let Some(value) = self.path_value(statement, path, space) else { continue };
            self.bind_name(name, node, value, BindingSite { space, ..statement.site });
            in_any_space = Some(match in_any_space {
                Some(earlier) => self.add(Expr::InAnySpace([earlier, value])),
                None => value,
            });
        }
        let Some(imported) = in_any_space else { return };
        if let Some(last) = path.last() {
            self.note_imported(last, imported);
        }
        self.note_imported(name, imported);
    }

    /// Marks a name as imported, if it is a slice of the file's text and not one that a query has set.
    fn note_imported(&mut self, name: &str, value: ExprId) {
        if let Some(byte) = offset_in(self.parsed.text, name) {
            self.roles.insert(byte, (Role::Import, value));
        }
    }

    /// Lowers an imported path. Its last part is looked up in `last_space`, and the others as modules or types.
    fn path_value(&mut self, statement: Statement<'a>, path: &[&str], last_space: Space) -> Option<ExprId> {
        let mut so_far = statement.from;
        for (index, word) in path.iter().enumerate().take(MAX_PATH_PARTS) {
            let space = if index + 1 == path.len() { last_space } else { self.type_space() };
            let value = match so_far {
                Some(of) => self.add(Expr::Member { of, name: NameHash::of(word), space }),
                None => self.name(word, statement.node, space),
            };
            self.note_imported(word, value);
            so_far = Some(value);
        }
        so_far
    }
}
