//! Syntax nodes to expressions, as the language's `expressions` table describes them.

use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::Node;

use super::language::{ExpressionForm as Form, Keyword};
use super::nesting::Nesting;
use super::parse::{Parsed, child, children};
use super::references::{Expr, ExprId, Meaning, References, Role, Scope, ScopeId, ScopeKind, Space, UNKNOWN};
use crate::text::Word;

const MAX_EXPRESSION_DEPTH: usize = 120;

pub struct Lowering<'a> {
    pub parsed: &'a Parsed<'a>,
    pub output: References,
    pub scopes: Nesting,
    pub blocks: Nesting,
    pub exported: Nesting,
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
    pub outer_names: FxHashSet<(ScopeId, Word)>,
    /// Functions whose parameters name the functions that supply them, as pytest's do.
    pub injected: FxHashSet<ScopeId>,
    pub depth: usize,
}

impl<'a> Lowering<'a> {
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
        let scopes = &self.output.scopes;
        std::iter::successors(Some(from), |&id| scopes[id as usize].parent)
            .map(|id| (id, scopes[id as usize].kind))
    }

    pub fn type_space(&self) -> Space {
        if self.parsed.language.names.types_apart { Space::Type } else { Space::Value }
    }

    pub fn value(&mut self, node: Node<'a>) -> ExprId {
        self.lower(node, Space::Field)
    }

    /// A value of the type that a node names.
    pub fn instance(&mut self, node: Node<'a>) -> ExprId {
        let named = self.lower(node, self.type_space());
        if named == UNKNOWN { UNKNOWN } else { self.add(Expr::Instance(named)) }
    }

    /// `Space::Field` is a value that is read, and `Space::Value` one that is called.
    pub fn lower(&mut self, node: Node<'a>, space: Space) -> ExprId {
        if let Some(&known) = self.lowered.get(&node.id()) {
            return known;
        }
        let Some(form) = self.form(node) else { return UNKNOWN };
        if self.depth > MAX_EXPRESSION_DEPTH {
            return UNKNOWN;
        }
        self.depth += 1;
        let lowered = self.lower_form(node, form, space).unwrap_or(UNKNOWN);
        self.depth -= 1;
        self.lowered.insert(node.id(), lowered);
        lowered
    }

    fn lower_form(&mut self, node: Node<'a>, form: &Form, space: Space) -> Option<ExprId> {
        let is_sliced =
            |this: &Self| children(node).iter().skip(1).any(|it| matches!(this.form(*it), Some(Form::Range)));
        let expression = match form {
            Form::Apply { .. } | Form::Step { .. } if is_sliced(self) => {
                let subject = self.value(child(node, None)?);
                return Some(self.step(subject, "slice"));
            }
            Form::Name => return Some(self.name(self.parsed.source(node), node, space)),
            Form::Member { of, name, path } => {
                let name = self.parsed.source(node.child_by_field_name(name)?);
                let owner = node.child_by_field_name(of)?;
                if self.parsed.language.names.keywords.get(name) == Some(&Keyword::OwnType) {
                    return Some(self.name(name, node, space));
                }
                let of = self.lower(owner, if *path { Space::Type } else { Space::Field });
                match name.parse() {
                    Ok(index) => Expr::Part { of, variant: None, index },
                    Err(_) => Expr::Member { of, name: Word::of(name), space },
                }
            }
            Form::Call { of } => return self.call(node, node.child_by_field_name(of)?),
            Form::Apply { of } => {
                let base = child(node, of.as_deref())?;
                let mut arguments = children(node);
                arguments.retain(|argument| *argument != base);
                if let [list] = arguments[..]
                    && let Some(Form::Arguments) = self.form(list)
                {
                    arguments = children(list);
                }
                arguments.retain(|argument| !matches!(self.form(*argument), Some(Form::Skipped)));
                let arguments = arguments.into_iter().map(|argument| self.instance(argument)).collect();
                Expr::Apply { of: self.lower(base, space), arguments }
            }
            Form::Arguments | Form::Skipped | Form::Range => return None,
            Form::Deref => {
                let operand = child(node, None)?;
                let value = self.lower(operand, space);
                if !matches!(self.form(operand), Some(Form::Deref)) {
                    return Some(value);
                }
                Expr::Deref(value)
            }
            Form::Inner { of } => return Some(self.lower(child(node, of.as_deref())?, space)),
            Form::Nothing { names } => {
                let first = child(node, None).map_or("", |first| self.parsed.source(first));
                (names.is_empty() || names.iter().any(|name| name == first)).then_some(Expr::Nothing)?
            }
            Form::Last => return Some(self.lower(children(node).pop()?, space)),
            Form::Cast { of } => {
                let named =
                    of.as_ref().map_or_else(|| children(node).pop(), |of| node.child_by_field_name(of))?;
                return Some(self.instance(named));
            }
            Form::Either { except, operators } => {
                let operator = node.child_by_field_name("operator").map_or("", |it| self.parsed.source(it));
                if !operators.is_empty() && !operators.iter().any(|listed| listed == operator) {
                    return None;
                }
                let mut options = children(node);
                except.filter(|&index| index < options.len()).map(|index| options.remove(index));
                Expr::Either(self.each(options, space))
            }
            Form::All => Expr::All(self.each(children(node), space)),
            Form::Tuple => Expr::Tuple(self.each(children(node), space)),
            Form::Container { name, of } => {
                let mut elements = of
                    .as_ref()
                    .map_or_else(|| children(node), |of| Vec::from_iter(node.child_by_field_name(of)));
                elements.retain(|element| self.form(*element).is_some());
                let options = Expr::Either(self.each(elements, space));
                let element = self.add(options);
                let arguments = vec![self.add(Expr::Instance(element))];
                let of = self.add(Expr::Library(Word::of(name)));
                Expr::Instance(self.add(Expr::Apply { of, arguments }))
            }
            Form::Step { name } => {
                let subject = self.value(child(node, None)?);
                return Some(self.step(subject, name));
            }
            Form::Await => Expr::Await(self.value(child(node, None)?)),
            Form::Embedded => {
                let root =
                    children(node).iter().find_map(|part| self.parsed.embedded.get(&part.id()).copied())?;
                return Some(self.lower(child(root, None)?, space));
            }
        };
        Some(self.add(expression))
    }

    pub fn form(&self, node: Node<'_>) -> Option<&'static Form> {
        self.parsed.language.expressions.get(node.kind())
    }

    fn each(&mut self, nodes: Vec<Node<'a>>, space: Space) -> Vec<ExprId> {
        nodes.into_iter().map(|node| self.lower(node, space)).collect()
    }

    fn call(&mut self, node: Node<'a>, callee: Node<'a>) -> Option<ExprId> {
        let mut callee = self.lower(callee, Space::Value);
        if let Some(types) = node.child_by_field_name("type_arguments") {
            let arguments = children(types).into_iter().map(|argument| self.instance(argument)).collect();
            callee = self.add(Expr::Apply { of: callee, arguments });
        }
        let given = node.child_by_field_name("arguments").map(children).unwrap_or_default();
        let arguments = self.each(given, Space::Field);
        let functions: Vec<_> =
            (0..).zip(&arguments).filter_map(|(index, &it)| Some((index, self.scope_of(it)?))).collect();
        let call = self.add(Expr::Call { callee, arguments });
        for (index, function) in functions {
            self.scope(function).expected = Some(self.add(Expr::Argument { call, index }));
        }
        Some(call)
    }

    /// The result of an operation, such as iteration, that the language performs by calling methods.
    pub fn step(&mut self, subject: ExprId, step: &str) -> ExprId {
        self.parsed.language.steps[step].iter().fold(subject, |of, method| {
            let callee = self.add(Expr::Member { of, name: Word::of(method), space: Space::Value });
            self.add(Expr::Call { callee, arguments: Vec::new() })
        })
    }

    pub fn name(&mut self, name: &str, node: Node<'_>, space: Space) -> ExprId {
        let scope = self.scope_at(node);
        let expression = match self.parsed.language.names.keywords.get(name) {
            // Rust's `self` is the module at the head of a path.
            Some(Keyword::Receiver)
                if space == Space::Type && self.parsed.language.modules.current.as_deref() == Some(name) =>
            {
                Expr::Module { specifier: name.into(), scope }
            }
            Some(&keyword) => return self.keyword(keyword, name, scope),
            None => {
                let space = if space == Space::Field { Space::Value } else { space };
                Expr::Name { name: Word::of(name), space, scope, at: node.start_byte() as u32 }
            }
        };
        self.add(expression)
    }

    pub fn keyword(&mut self, keyword: Keyword, name: &str, scope: ScopeId) -> ExprId {
        // A function that is no method has a receiver of its own, which is unknown.
        let reach = if keyword == Keyword::OwnType { usize::MAX } else { 2 };
        let outer = self.outwards(scope).skip_while(|(_, kind)| *kind == ScopeKind::Closure);
        let owner = outer.take(reach).find(|(_, kind)| matches!(kind, ScopeKind::Type | ScopeKind::Impl));
        let expression = match (keyword, owner) {
            (Keyword::Nothing, _) => Expr::Nothing,
            (Keyword::Module, _) => Expr::Module { specifier: name.into(), scope },
            (_, None) => return UNKNOWN,
            (Keyword::Receiver, Some((owner, _))) => Expr::Receiver(owner),
            (Keyword::OwnType, Some((owner, _))) => Expr::OwnType(owner),
            (Keyword::Super, Some((owner, _))) => Expr::Super(owner),
        };
        self.add(expression)
    }
}
