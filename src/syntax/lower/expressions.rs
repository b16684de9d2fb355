//! Lowers syntax nodes to expressions, as the language's `expressions` table describes them.

use super::Lowering;
use crate::lang::forms::ExpressionForm as Form;
use crate::syntax::model::references::{Expr, ExprId, ExprList, Space, UNKNOWN};
use crate::syntax::parse::Node;
use crate::syntax::parse::nodes::{child, children, part};
use crate::util::hash::NameHash;

const MAX_EXPRESSION_DEPTH: usize = 120;

impl<'a> Lowering<'a> {
    /// Lowers a node whose value is read.
    pub fn value(&mut self, node: Node<'a>) -> ExprId {
        self.lower(node, Space::Field)
    }

    /// A value of the type that a node names.
    pub fn instance(&mut self, node: Node<'a>) -> ExprId {
        let named = self.lower(node, self.type_space());
        if self.names.types_apart
            && let Some(name) = self.last_name(node)
        {
            self.types.insert(name.start_byte());
        }
        if named == UNKNOWN { UNKNOWN } else { self.add(Expr::Instance(named)) }
    }

    /// Lowers a node, once. Its last name is looked up in `space`: `Space::Field` for a value that is read,
    /// `Space::Value` for one that is called, and the type space for a type.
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
        let expression = match form {
            Form::Apply { .. } | Form::Step { .. } if self.is_slice(node) => {
                let subject = self.value(child(node, None)?);
                return Some(self.step(subject, "slice"));
            }
            Form::Name => return Some(self.name(self.parsed.source(node), node, space)),
            Form::TypeName => return Some(self.name(self.parsed.source(node), node, self.type_space())),
            Form::Member { of, name, path, arrow } => {
                return self.member(node, of, name, *path, arrow.as_deref(), space);
            }
            Form::Path => return self.path(node, None, space),
            Form::Chain { .. } => return Some(self.lower(child(node, Some("-1"))?, space)),
            Form::Continued { name } => {
                let owner = self.chain_start(node)?;
                return self.member_named(owner, part(node, name)?, space);
            }
            Form::Call(form) => return self.call(node, form),
            Form::Apply { of } => {
                let base = child(node, of.as_deref())?;
                let arguments = self.type_arguments(node, base);
                let of = self.lower(base, self.applied_space(space, &arguments));
                return Some(self.apply_to(of, &arguments));
            }
            Form::Literal { name, endings } => {
                let text = self.parsed.source(node);
                let ending = endings.iter().find(|(ending, _)| text.to_ascii_lowercase().ends_with(*ending));
                return Some(self.library_value(ending.map_or(name, |(_, name)| name)));
            }
            Form::Operation { tests, truth, choices } => {
                if tests.iter().any(|test| test == self.operator(node)) {
                    return Some(self.library_value(truth));
                }
                let operands = self.each_in_list(children(node), Space::Field);
                if choices.iter().any(|it| it == self.operator(node)) {
                    Expr::Either(operands)
                } else {
                    Expr::Operation(operands)
                }
            }
            Form::Pointee { operator } => {
                let of = self.value(child(node, None)?);
                if self.operator(node) != operator {
                    return Some(of);
                }
                Expr::Through { of, name: NameHash::of(self.names.deref.as_ref()?) }
            }
            Form::Element { name } => {
                Expr::Through { of: self.value(child(node, None)?), name: NameHash::of(name) }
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
            Form::Inner { unless: Some(unless), .. } if part(node, unless).is_some() => return None,
            Form::Inner { of, .. } => return Some(self.lower(child(node, of.as_deref())?, space)),
            Form::Nothing { names } => {
                let first = child(node, None).map_or("", |first| self.parsed.source(first));
                if !names.is_empty() && !names.iter().any(|name| name == first) {
                    return None;
                }
                Expr::Nothing
            }
            Form::Last => return Some(self.lower(children(node).pop()?, space)),
            Form::Cast { of } => {
                return Some(self.instance(part(node, of.as_deref().unwrap_or("-1"))?));
            }
            Form::Either { except, operators } => {
                if !operators.is_empty() && !operators.iter().any(|listed| listed == self.operator(node)) {
                    return None;
                }
                let mut options = children(node);
                if let Some(index) = *except
                    && index < options.len()
                {
                    options.remove(index);
                }
                Expr::Either(self.each_in_list(options, space))
            }
            Form::All => Expr::All(self.each_in_list(children(node), space)),
            Form::List { once_for_each } => return Some(self.list(node, once_for_each.as_deref(), space)),
            Form::Tuple => Expr::Tuple(self.each_in_list(children(node), space)),
            Form::Container { name, of, key } => {
                return Some(self.container_of(node, name, of.as_deref(), key.as_deref(), space));
            }
            Form::Step { name } => {
                let subject = self.value(child(node, None)?);
                return Some(self.step(subject, name));
            }
            Form::Await => Expr::Await(self.value(child(node, None)?)),
            Form::Embedded => {
                let code = children(node).iter().find_map(|part| self.parsed.embedded.get(&part.id()))?;
                return Some(self.lower(child(code.root(), None)?, space));
            }
        };
        Some(self.add(expression))
    }

    /// What the language's table says of a node's kind.
    pub fn form(&self, node: Node<'_>) -> Option<&'static Form> {
        *self.parsed.dialect.expression_forms().get(usize::from(node.kind_id()))?
    }

    fn operator(&self, node: Node<'_>) -> &'a str {
        node.child_by_field_name("operator").map_or("", |it| self.parsed.source(it))
    }

    /// Whether an index has a range in it, as `items[1..3]` does.
    fn is_slice(&self, node: Node<'_>) -> bool {
        children(node).iter().skip(1).any(|it| matches!(self.form(*it), Some(Form::Range)))
    }

    /// A tuple, unless it has just one part. In Go's `(a, b int)`, the one child counts once for each of its names.
    fn list(&mut self, node: Node<'a>, once_for_each: Option<&str>, space: Space) -> ExprId {
        let mut nodes = Vec::new();
        for child in children(node) {
            let count = once_for_each.map_or(1, |field| child.children_by_field_name(field).count());
            nodes.extend(std::iter::repeat_n(child, count.max(1)));
        }
        if let [only] = nodes[..] {
            return self.lower(only, space);
        }
        let parts = self.each_in_list(nodes, space);
        self.add(Expr::Tuple(parts))
    }

    /// A literal or a type such as `[a, b]` or `map[K]V`, as the library type `name`. It holds the child `of`, or
    /// else any of the children.
    fn container_of(
        &mut self,
        node: Node<'a>,
        name: &str,
        of: Option<&str>,
        key: Option<&str>,
        space: Space,
    ) -> ExprId {
        let mut elements = match of {
            Some(of) => Vec::from_iter(part(node, of)),
            None => children(node),
        };
        elements.retain(|element| self.form(*element).is_some());
        let options = self.each_in_list(elements, space);
        let element = self.add(Expr::Either(options));
        let mut arguments = Vec::new();
        if let Some(key) = key.and_then(|key| part(node, key)) {
            arguments.push(self.instance(key));
        }
        arguments.push(self.add(Expr::Instance(element)));
        self.container(name, arguments)
    }

    /// A value of the library type with this name.
    fn library_value(&mut self, name: &str) -> ExprId {
        let name = NameHash::of(name);
        if let Some(&known) = self.literals.get(&name) {
            return known;
        }
        let named = self.add(Expr::Library(name));
        let value = self.add(Expr::Instance(named));
        self.literals.insert(name, value);
        value
    }

    /// Lowers the `A, B` of `base<A, B>`. They are the other children of `node`, or the children of its list.
    pub fn type_arguments(&mut self, node: Node<'a>, base: Node<'a>) -> Vec<ExprId> {
        let mut arguments = children(node);
        arguments.retain(|argument| *argument != base);
        if let [list] = arguments[..]
            && let Some(Form::Arguments) = self.form(list)
        {
            arguments = children(list);
        }
        arguments.retain(|argument| !matches!(self.form(*argument), Some(Form::Skipped)));
        arguments.into_iter().map(|argument| self.instance(argument)).collect()
    }

    /// Where the name that takes these type arguments is looked up.
    pub fn applied_space(&self, space: Space, arguments: &[ExprId]) -> Space {
        if self.names.generics_apart && space != Space::Value {
            Space::Generic(arguments.len().max(1) as u8)
        } else {
            space
        }
    }

    fn each_in_list(&mut self, nodes: Vec<Node<'a>>, space: Space) -> ExprList {
        let ids = self.each(nodes, space);
        self.output.add_list(&ids)
    }

    pub fn each(&mut self, nodes: Vec<Node<'a>>, space: Space) -> Vec<ExprId> {
        nodes.into_iter().map(|node| self.lower(node, space)).collect()
    }
}
