//! The state that turns one file's syntax into its scopes, bindings and expressions.

use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::Node;

use super::conditions::Conditions;
use super::model::outline::{Definition, Outline};
use super::model::references::{
    Expr, ExprId, Glob, Label, Meaning, Name, References, Role, Scope, ScopeId, ScopeKind, Space, UNKNOWN,
};
use super::nesting::Nesting;
use super::parse::Parsed;
use crate::lang::rules::{Keyword, Names};
use crate::util::hash::NameHash;

pub struct Lowering<'a> {
    pub parsed: &'a Parsed<'a>,
    pub outline: &'a Outline,
    pub names: &'static Names,
    pub output: References,
    pub scopes: Nesting,
    pub blocks: Nesting,
    pub exported: Nesting,
    pub private: Nesting,
    pub conditions: Conditions,
    /// The outermost and the innermost scope that a node opens, by its id.
    pub opened: FxHashMap<usize, (ScopeId, ScopeId)>,
    /// What each call calls, by the call's id.
    pub callees: FxHashMap<usize, ExprId>,
    /// The first bytes of the names of types, and of static members.
    pub types: FxHashSet<usize>,
    pub statics: FxHashSet<usize>,
    /// The ids of the declarations in a class that are no members of it.
    pub friends: FxHashSet<usize>,
    /// Mentions that the names of definitions also are: the definition, the role and the meaning.
    pub restated: Vec<(u32, Role, ExprId)>,
    /// They go after all the others of their scopes.
    pub unusual_globs: Vec<(ScopeId, Glob)>,
    /// The nodes at hand are a base or an import.
    pub in_heading: bool,
    /// Indexes into the outline, by the first byte of the name.
    pub definitions: FxHashMap<usize, u32>,
    /// By node id. Holds scopes and imports from the start, and lets a chain of calls be lowered once.
    pub lowered: FxHashMap<usize, ExprId>,
    /// The names whose role a query has told, by their first byte.
    pub roles: FxHashMap<usize, (Role, ExprId)>,
    /// The names that are being bound, by their first byte.
    pub binders: FxHashMap<usize, Meaning>,
    /// The names in a literal that are fields of its type, by their first byte. One may be a variable too.
    pub fields: FxHashMap<usize, ExprId>,
    /// Names that a function assigns to, but that belong to a scope around it.
    pub outer_names: FxHashSet<(ScopeId, NameHash)>,
    /// Functions whose parameters name the functions that supply them, as pytest's do.
    pub injected: FxHashSet<ScopeId>,
    pub depth: usize,
}

impl<'a> Lowering<'a> {
    /// `name_bytes` has the first byte of each definition's name.
    pub fn new(
        parsed: &'a Parsed<'a>,
        outline: &'a Outline,
        name_bytes: impl Iterator<Item = usize>,
    ) -> Self {
        Self {
            parsed,
            outline,
            names: &parsed.language.names,
            output: References { expressions: vec![Expr::Unknown], ..References::default() },
            scopes: Nesting::default(),
            blocks: Nesting::of(parsed.nodes("block")),
            exported: Nesting::of(parsed.nodes("exported")),
            private: Nesting::of(parsed.nodes("private")),
            conditions: Conditions::of(parsed),
            statics: parsed.nodes("static").iter().map(Node::start_byte).collect(),
            friends: parsed.nodes("friend").iter().map(Node::id).collect(),
            definitions: name_bytes.zip(0..).collect(),
            opened: FxHashMap::default(),
            callees: FxHashMap::default(),
            types: FxHashSet::default(),
            restated: Vec::new(),
            unusual_globs: Vec::new(),
            lowered: FxHashMap::default(),
            roles: FxHashMap::default(),
            binders: FxHashMap::default(),
            fields: FxHashMap::default(),
            outer_names: FxHashSet::default(),
            injected: FxHashSet::default(),
            in_heading: false,
            depth: 0,
        }
    }

    pub fn finish(self) -> References {
        let label = |(index, definition): (u32, &Definition)| {
            let mut names: Vec<&str> = self.outline.names_outwards(index).take(2).collect();
            names.reverse();
            let name = names.join(".");
            Label {
                own_from: (name.len() - definition.name.len()) as u32,
                name: name.into(),
                local: definition.local,
            }
        };
        let mut output =
            References { labels: (0..).zip(&self.outline.definitions).map(label).collect(), ..self.output };
        for (scope, glob) in self.unusual_globs {
            output.scopes[scope as usize].globs.push(glob);
        }
        output.expressions.shrink_to_fit();
        output.scopes.shrink_to_fit();
        output.aliases.sort_unstable();
        output
    }

    pub fn word(&self, node: Node<'_>) -> NameHash {
        NameHash::of(self.parsed.source(node))
    }

    /// Lowers a base or an import.
    pub fn heading<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.in_heading, true);
        let lowered = lower(self);
        self.in_heading = before;
        lowered
    }

    /// The library type `name`, with these values as its type arguments.
    pub fn container(&mut self, name: &str, arguments: Vec<ExprId>) -> ExprId {
        let of = self.add(Expr::Library(NameHash::of(name)));
        let applied = self.add(Expr::Apply { of, arguments });
        self.add(Expr::Instance(applied))
    }

    pub fn array_of(&mut self, element: ExprId) -> ExprId {
        self.names.array.as_ref().map_or(UNKNOWN, |name| self.container(name, vec![element]))
    }

    pub fn add(&mut self, expression: Expr) -> ExprId {
        self.output.expressions.push(expression);
        self.output.expressions.len() as ExprId - 1
    }

    pub fn scope(&mut self, id: ScopeId) -> &mut Scope {
        &mut self.output.scopes[id as usize]
    }

    pub fn scope_at(&self, node: Node<'_>) -> ScopeId {
        self.scopes.around(node.start_byte()).unwrap_or_default() as ScopeId
    }

    /// The scope that a node opens.
    pub fn scope_of(&self, expression: ExprId) -> Option<ScopeId> {
        match self.output.expressions[expression as usize] {
            Expr::Scope(scope) => Some(scope),
            _ => None,
        }
    }

    pub fn outwards(&self, from: ScopeId) -> impl Iterator<Item = (ScopeId, ScopeKind)> {
        self.output.outwards(from).map(|id| (id, self.output.scopes[id as usize].kind))
    }

    pub fn type_space(&self) -> Space {
        if self.names.types_apart { Space::Type } else { Space::Value }
    }

    /// The result of an operation, such as iteration, that the language performs by calling methods.
    pub fn step(&mut self, subject: ExprId, step: &str) -> ExprId {
        self.parsed.language.steps[step].iter().fold(subject, |of, method| {
            let callee = self.add(Expr::Member { of, name: NameHash::of(method), space: Space::Value });
            self.add(Expr::Call { callee, arguments: Vec::new() })
        })
    }

    pub fn name(&mut self, name: &str, node: Node<'_>, space: Space) -> ExprId {
        let scope = self.scope_at(node);
        let expression = match self.names.keywords.get(name) {
            // Rust's `self` is the module at the head of a path.
            Some(Keyword::Receiver)
                if space == Space::Type && self.parsed.language.modules.current.as_deref() == Some(name) =>
            {
                Expr::Module { specifier: name.into(), scope }
            }
            Some(&keyword) => return self.keyword(keyword, name, scope),
            None => Expr::Name(Name {
                word: NameHash::of(name),
                space: if space == Space::Field { self.names.variable_space() } else { space },
                scope,
                at: node.start_byte() as u32,
                condition: self.conditions.at(node.start_byte()),
                in_heading: self.in_heading,
            }),
        };
        self.add(expression)
    }

    pub fn keyword(&mut self, keyword: Keyword, name: &str, scope: ScopeId) -> ExprId {
        // A function that is no method has a receiver of its own, which is unknown.
        let reach = if keyword == Keyword::OwnType { usize::MAX } else { 2 };
        let outer = self.outwards(scope).skip_while(|(_, kind)| *kind == ScopeKind::Closure);
        let owner = outer.take(reach).find(|(_, kind)| matches!(kind, ScopeKind::Type | ScopeKind::Impl));
        let inside =
            self.output.outwards(scope).take_while(|id| owner.is_some_and(|(owner, _)| owner != *id));
        let inside: Vec<&Scope> = inside.map(|id| &self.output.scopes[id as usize]).collect();
        let is_static = inside.iter().any(|it| it.is_static);
        if keyword == Keyword::Receiver && inside.iter().any(|it| it.rebinds) {
            return UNKNOWN;
        }
        let expression = match (keyword, owner) {
            (Keyword::Nothing, _) => Expr::Nothing,
            (Keyword::Module, _) => Expr::Module { specifier: name.into(), scope },
            (_, None) => return UNKNOWN,
            (Keyword::Receiver, Some((owner, _))) if !is_static => Expr::Receiver(owner),
            (Keyword::Receiver | Keyword::OwnType, Some((owner, _))) => Expr::OwnType(owner),
            (Keyword::Super, Some((owner, _))) => Expr::Super(owner),
        };
        self.add(expression)
    }
}
