//! Lowers one file's syntax to scopes, bindings and expressions, in a form that all languages share.
//!
//! [`lower_file`] has the order of the steps. They all work on one [`Lowering`], to which each file of this folder adds
//! the methods for one kind of syntax.

mod accessors;
mod c;
mod calls;
mod captures;
mod components;
mod conditions;
mod expressions;
mod imports;
mod items;
mod mentions;
mod overrides;
mod paths;
mod patterns;
mod scopes;
mod variables;

use rustc_hash::{FxHashMap, FxHashSet};

use super::model::mentions::{Meaning, Mentions, Role};
use super::model::outline::Outline;
use super::model::references::{
    Expr, ExprId, ExprList, Glob, Label, Name, References, Scope, ScopeId, ScopeKind, Space, UNKNOWN,
};
use super::outline::span::Span;
use super::parse::nesting::Nesting;
use super::parse::{Node, Parsed};
use crate::lang::rules::{Keyword, Names};
use crate::util::hash::NameHash;
use conditions::Conditions;

struct Lowering<'a> {
    parsed: &'a Parsed<'a>,
    outline: &'a Outline,
    names: &'static Names,
    output: References,

    // Where things are in the file.
    /// The bytes of each scope, by its id.
    scopes: Nesting,
    blocks: Nesting,
    exported: Nesting,
    private: Nesting,
    conditions: Conditions,
    /// Indexes into the outline, by the first byte of the name.
    definitions: FxHashMap<usize, u32>,
    /// The first bytes of the names of static members.
    statics: FxHashSet<usize>,
    /// The node ids of the declarations in a class that are no members of it.
    friends: FxHashSet<usize>,

    // What nodes have been lowered to, by their ids.
    /// Holds scopes and modules from the start, and lets a chain of calls be lowered only once.
    lowered: FxHashMap<usize, ExprId>,
    opened: FxHashMap<usize, OpenedScopes>,
    /// What each call calls.
    callees: FxHashMap<usize, ExprId>,
    /// A value of each library type, by that type's name. All its literals share it.
    literals: FxHashMap<NameHash, ExprId>,

    // What the captures have told of names, by their first bytes. `mentions` reads these.
    roles: FxHashMap<usize, (Role, ExprId)>,
    /// The names that are being bound.
    binders: FxHashMap<usize, Meaning>,
    /// The names in a literal that are fields of its type. One may be a variable too, as in `Point { x }`.
    fields: FxHashMap<usize, ExprId>,
    /// The names that stand for types.
    types: FxHashSet<usize>,
    definition_mentions: Vec<DefinitionMention>,

    /// The globs that the usual build leaves out. They go after all the others of their scopes.
    unusual_globs: Vec<(ScopeId, Glob)>,
    /// Names that a function assigns to, but that belong to a scope around it.
    outer_names: FxHashSet<(ScopeId, NameHash)>,
    /// Functions whose parameters name the functions that supply them, as pytest's do.
    injected: FxHashSet<ScopeId>,
    /// The nodes at hand are in a list of bases or in an import.
    in_heading: bool,
    /// How deep the nodes at hand are in an expression, a pattern or an import.
    depth: usize,
}

/// The scopes that one node opens. `void Table::find() {}` opens an impl block for `Table`, and a function in it.
#[derive(Clone, Copy)]
struct OpenedScopes {
    outermost: ScopeId,
    innermost: ScopeId,
}

/// A definition's name that also mentions something else: the method that it overrides, or the function that it is
/// a prototype of.
struct DefinitionMention {
    definition: u32,
    role: Role,
    meaning: ExprId,
}

/// `spans` has one for each definition of the outline.
pub fn lower_file<'a>(
    parsed: &'a Parsed<'a>,
    outline: &'a Outline,
    spans: &[Span],
) -> (References, Mentions) {
    let mut lowering = Lowering::new(parsed, outline, spans);
    lowering.open_scopes();
    lowering.apply_captures();
    lowering.export_component();
    lowering.replace_fields();
    for bindings in &mut lowering.output.bindings {
        bindings.sort_by_key(|binding| (binding.name, binding.from));
    }
    lowering.reassign_all();
    let mentions = mentions::collect(&mut lowering, spans);
    (lowering.finish(), mentions)
}

/// A cold build holds the references of every file at once, and mimalloc does not shrink a block by less than half.
fn tight<T>(mut items: Vec<T>) -> Vec<T> {
    let mut moved = Vec::with_capacity(items.len());
    moved.append(&mut items);
    moved
}

impl<'a> Lowering<'a> {
    fn new(parsed: &'a Parsed<'a>, outline: &'a Outline, spans: &[Span]) -> Self {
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
            definitions: spans.iter().map(|span| span.name_byte).zip(0..).collect(),
            opened: FxHashMap::default(),
            callees: FxHashMap::default(),
            literals: FxHashMap::default(),
            types: FxHashSet::default(),
            definition_mentions: Vec::new(),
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

    fn finish(self) -> References {
        let mut output = self.output;
        output.labels.reserve_exact(self.outline.definitions.len());
        for ((index, definition), key) in (0..).zip(&self.outline.definitions).zip(self.outline.keys()) {
            let name = match self.outline.names_outwards(index).nth(1) {
                Some(owner) => format!("{owner}.{}", definition.name),
                None => definition.name.clone(),
            };
            let own_from = (name.len() - definition.name.len()) as u32;
            output.labels.push(Label { key, name: name.into(), own_from, local: definition.local });
        }
        for (scope, glob) in self.unusual_globs {
            output.scopes[scope as usize].globs.push(glob);
        }
        output.fill_scope_keys();
        output.expressions = tight(output.expressions);
        output.lists = tight(output.lists);
        output.scopes = tight(output.scopes);
        output.bindings = tight(output.bindings.into_iter().map(tight).collect());
        output.aliases.sort_unstable();
        output
    }

    fn name_hash(&self, node: Node<'_>) -> NameHash {
        NameHash::of(self.parsed.source(node))
    }

    /// Runs `lower` on a list of bases or an import, whose names cannot mean what those themselves bring in.
    fn heading<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.in_heading, true);
        let lowered = lower(self);
        self.in_heading = before;
        lowered
    }

    /// A value of the library type `name`, with these values as its type arguments.
    fn container(&mut self, name: &str, arguments: Vec<ExprId>) -> ExprId {
        let of = self.add(Expr::Library(NameHash::of(name)));
        let applied = self.apply_to(of, &arguments);
        self.add(Expr::Instance(applied))
    }

    fn array_of(&mut self, element: ExprId) -> ExprId {
        self.names.array.as_ref().map_or(UNKNOWN, |name| self.container(name, vec![element]))
    }

    fn add(&mut self, expression: Expr) -> ExprId {
        self.output.expressions.push(expression);
        self.output.expressions.len() as ExprId - 1
    }

    /// A generic type or function with its type arguments.
    fn apply_to(&mut self, of: ExprId, arguments: &[ExprId]) -> ExprId {
        let arguments = self.output.add_list(arguments);
        self.add(Expr::Apply { of, arguments })
    }

    fn scope(&mut self, id: ScopeId) -> &mut Scope {
        &mut self.output.scopes[id as usize]
    }

    /// The innermost scope around the start of a node.
    fn scope_at(&self, node: Node<'_>) -> ScopeId {
        self.scopes.around(node.start_byte()).unwrap_or_default() as ScopeId
    }

    /// The scope of an expression that is a function, a type or a module.
    fn scope_of(&self, expression: ExprId) -> Option<ScopeId> {
        match self.output.expressions[expression as usize] {
            Expr::Scope(scope) => Some(scope),
            _ => None,
        }
    }

    fn outwards(&self, from: ScopeId) -> impl Iterator<Item = (ScopeId, ScopeKind)> {
        self.output.outwards(from).map(|id| (id, self.output.scopes[id as usize].kind))
    }

    /// The space in which this language looks up the name of a type.
    fn type_space(&self) -> Space {
        if self.names.types_apart { Space::Type } else { Space::Value }
    }

    /// The result of an operation that the language performs by calling methods, as its table `steps` says. In Python,
    /// the step `iterate` gives `subject.__iter__().__next__()`.
    fn step(&mut self, subject: ExprId, step: &str) -> ExprId {
        let mut value = subject;
        for method in &self.parsed.language.steps[step] {
            let callee =
                self.add(Expr::Member { of: value, name: NameHash::of(method), space: Space::Value });
            value = self.add(Expr::Call { callee, arguments: ExprList::default() });
        }
        value
    }

    /// Lowers a name that is written at a node.
    fn name(&mut self, name: &str, node: Node<'_>, space: Space) -> ExprId {
        let scope = self.scope_at(node);
        let expression = match self.names.keywords.get(name) {
            // Rust's `self` is the module at the head of a path.
            Some(Keyword::Receiver)
                if space == Space::Type && self.parsed.language.modules.current.as_deref() == Some(name) =>
            {
                Expr::Module { specifier: Box::new(name.into()), scope }
            }
            Some(&keyword) => return self.keyword(keyword, name, scope),
            None => Expr::Name(Name {
                hash: NameHash::of(name),
                space: if space == Space::Field { self.names.variable_space() } else { space },
                scope,
                offset: node.start_byte() as u32,
                condition: self.conditions.at(node.start_byte()),
                in_heading: self.in_heading,
            }),
        };
        self.add(expression)
    }

    /// What a word such as `this` or `super` means in a scope. `name` is the word as it is written.
    fn keyword(&mut self, keyword: Keyword, name: &str, scope: ScopeId) -> ExprId {
        match keyword {
            Keyword::Nothing => return self.add(Expr::Nothing),
            Keyword::Module => return self.add(Expr::Module { specifier: Box::new(name.into()), scope }),
            Keyword::Receiver | Keyword::OwnType | Keyword::Super => {}
        }
        // A function that is no method has a receiver of its own, which is unknown. So for `this` and `super`, the
        // type must be the first scope past any closures, or the one around that.
        let most_scopes = if keyword == Keyword::OwnType { usize::MAX } else { 2 };
        let outer = self.outwards(scope).skip_while(|(_, kind)| *kind == ScopeKind::Closure);
        let Some((owner, _)) =
            outer.take(most_scopes).find(|(_, kind)| matches!(kind, ScopeKind::Type | ScopeKind::Impl))
        else {
            return UNKNOWN;
        };
        let inside = self.output.outwards(scope).take_while(|id| *id != owner);
        let inside: Vec<&Scope> = inside.map(|id| &self.output.scopes[id as usize]).collect();
        let expression = match keyword {
            Keyword::Receiver if inside.iter().any(|it| it.rebinds) => return UNKNOWN,
            Keyword::Receiver if !inside.iter().any(|it| it.is_static) => Expr::Receiver(owner),
            Keyword::Super => Expr::Super(owner),
            // In a static method, `this` is the type.
            _ => Expr::OwnType(owner),
        };
        self.add(expression)
    }

    /// The innermost scope from this one outwards that is no type: where a friend or an extension method belongs.
    fn scope_outside_types(&self, from: ScopeId) -> ScopeId {
        self.outwards(from).find(|(_, kind)| !kind.has_members()).map_or(from, |(scope, _)| scope)
    }
}
