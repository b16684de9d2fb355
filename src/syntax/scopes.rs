//! The captures of `references.scm`, as scopes and bindings.

use tree_sitter::Node;

use super::language::{Dialect, ExpressionForm, Keyword, PatternForm};
use super::lower::Lowering;
use super::nesting::Nesting;
use super::outline::Outline;
use super::parse::{Match, Parsed, child, parse_word};
use super::patterns::Site;
use super::references::{Expr, ExprId, Origin, References, Role, Scope, ScopeId, ScopeKind, Space, UNKNOWN};
use super::span::Span;
use crate::text::{Word, whole_words};

pub fn references<'a>(
    parsed: &'a Parsed<'a>,
    dialect: Dialect,
    outline: &Outline,
    spans: &[Span],
) -> References {
    let mut lowering = Lowering {
        parsed,
        output: References { expressions: vec![Expr::Unknown], ..References::default() },
        scopes: Nesting::default(),
        blocks: Nesting::of(parsed.nodes("block")),
        exported: Nesting::of(parsed.nodes("exported")),
        definitions: spans.iter().map(|span| span.name_byte).zip(0..).collect(),
        lowered: Default::default(),
        roles: Default::default(),
        binders: Default::default(),
        fields: Default::default(),
        outer_names: Default::default(),
        injected: Default::default(),
        depth: 0,
    };
    lowering.open_scopes();

    let mut captures: Vec<_> = parsed
        .matches
        .iter()
        .flat_map(|found| found.captures().map(move |(capture, node)| (capture, node, found)))
        .collect();
    // Parameters are numbered in file order, and a type parameter precedes its bounds.
    captures.sort_by_key(|(capture, node, found)| (*capture != "module", node.start_byte(), found.pattern));
    for (capture, node, found) in captures {
        lowering.capture(capture, node, found);
    }
    for scope in &mut lowering.output.scopes {
        scope.bindings.shrink_to_fit();
        scope.bindings.sort_by_key(|binding| (binding.name, binding.from));
    }
    for found in &parsed.matches {
        found
            .get("reassigned")
            .zip(found.get("reassigned.value"))
            .and_then(|(name, value)| lowering.reassign(name, value));
    }
    super::mentions::collect(&mut lowering, dialect.mention_forms(), outline, spans);
    let mut output = lowering.output;
    output.mentions.shrink_to_fit();
    output.expressions.shrink_to_fit();
    output
}

impl<'a> Lowering<'a> {
    fn open_scopes(&mut self) {
        self.scopes.push(0..self.parsed.text.len() + 1);
        self.output.scopes.push(Scope::default());
        let scope =
            |(capture, node): (&str, Node<'a>)| Some((parse_word(capture.strip_prefix("scope.")?), node));
        let mut opened: Vec<(ScopeKind, Node<'a>)> =
            self.parsed.matches.iter().flat_map(Match::captures).filter_map(scope).collect();
        opened.sort_by_key(|(_, node)| (node.start_byte(), std::cmp::Reverse(node.end_byte())));
        opened.dedup_by_key(|(_, node)| node.id());
        for (kind, node) in opened {
            let parent = self.scopes.push(node.byte_range()).map(|parent| parent as ScopeId);
            let name = node.child_by_field_name("name").filter(|_| kind == ScopeKind::Module);
            let module_name = name.map(|name| self.parsed.source(name).to_owned());
            let itself = self.add(Expr::Scope(self.output.scopes.len() as ScopeId));
            self.lowered.insert(node.id(), itself);
            self.output.scopes.push(Scope { kind, parent, module_name, ..Scope::default() });
        }
    }

    /// The scope that a parameter, base or result belongs to. The node may open one itself.
    fn owner(&self, node: Node<'_>) -> ScopeId {
        let inner = self.scope_at(node);
        let is_inside = |scope: &ScopeId| {
            let bytes = self.scopes.bytes(*scope as usize);
            bytes.start < node.start_byte() || bytes.end > node.end_byte()
        };
        self.outwards(inner).map(|(scope, _)| scope).find(is_inside).unwrap_or_default()
    }

    fn capture(&mut self, capture: &str, node: Node<'a>, found: &Match<'a>) {
        match capture {
            "call" => self.call_site(node, found),
            "item" => self.item(node, found),
            "variable" => self.variable(node, found),
            "import.tree" => self.import(found, node),
            "import.from" if found.get("import.tree").is_none() => self.import(found, node),
            "module" => self.module(node, found),
            "parameter" => self.parameter(node),
            "parameter.type" => {
                let (owner, declared) = (self.owner(node), self.instance(node));
                self.scope(owner).parameters.push(declared);
            }
            "type_parameter" => self.type_parameter(node),
            "bound" => self.bound(node, found),
            "base" => {
                let space = found.setting("space").map_or(self.type_space(), parse_word);
                let (owner, base) = (self.owner(node), self.lower(node, space));
                self.scope(owner).bases.push(base);
                self.note_role(node, Role::Base, base);
            }
            "result" => {
                let (owner, declared) = (self.owner(node), self.instance(node));
                self.scope(owner).result = Some(declared);
            }
            "returned" => self.returned(node),
            "getter" => {
                let owner = self.owner(node);
                self.scope(owner).getter = true;
            }
            "field" => {
                let of = found.get("field.owner").map_or(UNKNOWN, |owner| self.instance(owner));
                let field = self.add(Expr::Member {
                    of,
                    name: Word::of(self.parsed.source(node)),
                    space: Space::Field,
                });
                self.fields.insert(node.start_byte(), field);
            }
            "structural" => {
                let scope = self.scope_at(node);
                self.scope(scope).structural = true;
            }
            "injected" => _ = self.injected.insert(self.owner(node)),
            "outer" => _ = self.outer_names.insert((self.scope_at(node), Word::of(self.parsed.source(node)))),
            _ => {}
        }
    }

    fn call_site(&mut self, callee: Node<'a>, found: &Match<'a>) {
        if let Some(call) = found.get("call.whole") {
            // Tells the functions among its arguments what is expected of them.
            self.value(call);
        }
        let called = self.lower(callee, Space::Value);
        self.note_role(callee, Role::Call, called);
    }

    fn note_role(&mut self, node: Node<'a>, role: Role, value: ExprId) {
        if let Some(name) = self.last_name(node) {
            self.roles.insert(name.start_byte(), (role, value));
        }
    }

    /// The `c` of `a.b.c<T>`.
    fn last_name(&self, mut callee: Node<'a>) -> Option<Node<'a>> {
        loop {
            callee = match self.form(callee)? {
                ExpressionForm::Name => return Some(callee),
                ExpressionForm::Member { name, .. } => return callee.child_by_field_name(name),
                ExpressionForm::Apply { of } | ExpressionForm::Inner { of } => child(callee, of.as_deref())?,
                _ => return None,
            }
        }
    }

    /// A function, type or module, named by `node` or by the `name` setting.
    fn item(&mut self, node: Node<'a>, found: &Match<'a>) {
        let Some(value) = found.get("item.value") else { return };
        let scope = self.owner(if node.start_byte() < value.start_byte() { node } else { value });
        let site = Site {
            from: self.parsed.language.names.outlive_blocks.then(|| value.end_byte()),
            within: Some(value.start_byte()),
            export_only: found.setting("export_only").is_some(),
            ..Site::whole(scope, Space::Value, Origin::Item)
        };
        let name = found.setting("name").unwrap_or(self.parsed.source(node));
        let value = self.value(value);
        if let Some((own, &definition)) = self.scope_of(value).zip(self.definitions.get(&node.start_byte())) {
            self.scope(own).definition = Some(definition);
        }
        let alias =
            self.scope_of(value).filter(|&scope| self.output.scopes[scope as usize].kind == ScopeKind::Alias);
        self.output.aliases.extend(self.definitions.get(&node.start_byte()).copied().zip(alias));
        for space in
            self.spaces().filter(|space| found.setting("space").is_none_or(|only| *space == parse_word(only)))
        {
            self.bind_name(name, node, value, Site { space, ..site });
        }
    }

    fn variable(&mut self, pattern: Node<'a>, found: &Match<'a>) {
        let statement = found.get("variable.statement");
        let part = |capture, field| found.get(capture).or_else(|| statement?.child_by_field_name(field));
        let (declared, given) = (
            part("variable.type", "type"),
            part("variable.value", found.setting("value").unwrap_or("value")),
        );
        let mut value = match (declared, given) {
            (Some(declared), _) => self.instance(declared),
            (None, Some(given)) => self.value(given),
            (None, None) => UNKNOWN,
        };
        if let Some(step) = found.setting("step") {
            value = self.step(value, step);
        }
        let block = found.get("variable.block");
        let mut site = Site {
            within: Some(block.unwrap_or(pattern).start_byte()),
            export_only: found.setting("export_only").is_some(),
            refutable: found.setting("refutable").is_some(),
            ..Site::whole(
                self.scope_at(pattern),
                Space::Value,
                if declared.is_some() { Origin::Declared } else { Origin::Assigned },
            )
        };
        if !self.parsed.language.names.hoisted && found.setting("hoisted").is_none() {
            site.from =
                [Some(pattern), declared, given].into_iter().flatten().map(|node| node.end_byte()).max();
        }
        if found.setting("confined").is_some() {
            // Testing a name's type narrows it, and makes no new variable.
            let mut same_as = declared.map(|_| self.value(pattern));
            // In `[x for x in x]` the last one is another, which one block cannot tell apart.
            if given.is_some_and(|given| {
                whole_words(self.parsed.source(given), self.parsed.source(pattern)).next().is_some()
            }) {
                same_as = Some(UNKNOWN);
            }
            site = Site { from: None, origin: Origin::Confined, same_as, ..site };
        }
        if found.setting("member").is_some() {
            let Some((owner, _)) = self.outwards(site.scope).find(|(_, kind)| kind.has_members()) else {
                return;
            };
            let is_shorthand = given == Some(pattern);
            site = Site {
                same_as: is_shorthand.then_some(value),
                ..Site::whole(owner, Space::Field, site.origin)
            };
        }
        if let (Some(declared), Some(given)) = (declared, given) {
            let (expected, given) = (self.instance(declared), self.value(given));
            self.expect(given, expected);
        }
        match found.setting("name") {
            Some(name) => self.bind_name(name, pattern, value, site),
            None => self.bind(pattern, value, site),
        }
    }

    /// Where assigning declares nothing. The bindings are sorted by now.
    fn reassign(&mut self, name: Node<'a>, value: Node<'a>) -> Option<()> {
        let (word, byte) = (Word::of(self.parsed.source(name)), name.start_byte() as u32);
        let (scope, index) = self.outwards(self.scope_at(name)).find_map(|(id, _)| {
            let scope = &self.output.scopes[id as usize];
            let around = scope.bindings_of(word).iter().rposition(|binding| binding.block.contains(&byte))?;
            Some((id, scope.bindings.partition_point(|binding| binding.name < word) + around))
        })?;
        let first =
            Some(&self.scope(scope).bindings[index]).filter(|it| it.origin == Origin::Assigned)?.value;
        let later = self.value(value);
        self.scope(scope).bindings[index].value = self.add(Expr::Reassigned { first, later });
        Some(())
    }

    fn expect(&mut self, function: ExprId, expected: ExprId) {
        if let Some(function) = self.scope_of(function) {
            self.scope(function).expected = Some(expected);
        }
    }

    /// An expression or declaration whose value is a module.
    fn module(&mut self, node: Node<'a>, found: &Match<'a>) {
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

    fn parameter(&mut self, node: Node<'a>) {
        let language = self.parsed.language;
        let Some(form) = language.patterns.get(node.kind()) else { return };
        let scope = self.owner(node);
        let index = self.scope(scope).parameters.len() as u32;
        // Its own default and type cannot mean it.
        let mut site =
            Site { from: Some(node.end_byte()), ..Site::whole(scope, Space::Value, Origin::Assigned) };
        let name = match form {
            PatternForm::Typed { of } => child(node, of.as_deref()).unwrap_or(node),
            _ => node,
        };
        let is_first = |_: &&Keyword| node.parent().and_then(|list| child(list, None)) == Some(node);
        if let Some(&receiver) = language.names.receivers.get(self.parsed.source(name)).filter(is_first) {
            let is_method = self.outwards(scope).nth(1).is_some_and(|(_, kind)| kind.has_members());
            if is_method {
                let value = self.keyword(receiver, "", scope);
                return self.bind(name, value, site);
            }
        }
        if self.injected.contains(&scope) {
            site.same_as = self.name_outside(Word::of(self.parsed.source(name)), scope);
        }
        let declared = node.child_by_field_name("type").map_or(UNKNOWN, |named| self.instance(named));
        self.scope(scope).parameters.push(declared);
        let undeclared = self.add(Expr::Parameter { scope, index });
        self.bind(node, undeclared, site);
    }

    fn type_parameter(&mut self, name: Node<'a>) {
        let scope = self.owner(name);
        let index = self.scope(scope).type_parameters.len() as u32;
        self.scope(scope).type_parameters.push(Vec::new());
        let value = self.add(Expr::TypeParameter { scope, index });
        self.bind_name(
            self.parsed.source(name),
            name,
            value,
            Site::whole(scope, self.type_space(), Origin::TypeParameter),
        );
    }

    fn bound(&mut self, bounds: Node<'a>, found: &Match<'a>) {
        let Some(name) = found.get("bound.name") else { return };
        let (scope, word) = (self.owner(name), Word::of(self.parsed.source(name)));
        let parameters =
            self.scope(scope).bindings.iter().filter(|binding| binding.origin == Origin::TypeParameter);
        if let Some(index) = parameters.map(|binding| binding.name).position(|bound| bound == word) {
            let bounds = self.instance(bounds);
            self.scope(scope).type_parameters[index].push(bounds);
        }
    }

    fn returned(&mut self, node: Node<'a>) {
        let (scope, value) = (self.owner(node), self.value(node));
        match self.scope(scope).result {
            Some(declared) => self.expect(value, declared),
            None => self.scope(scope).returned.push(value),
        }
    }
}
