//! Lowers names with several parts, such as `a.b` and `a::b<T>::c`, in each of the shapes that grammars give them.

use super::Lowering;
use crate::lang::forms::ExpressionForm as Form;
use crate::lang::rules::Keyword;
use crate::syntax::model::references::{Expr, ExprId, Space};
use crate::syntax::parse::Node;
use crate::syntax::parse::nodes::{child, children, part};
use crate::util::hash::NameHash;

const MAX_PARTS: usize = 200;

impl<'a> Lowering<'a> {
    pub fn top_namespace(&mut self, node: Node<'_>) -> ExprId {
        self.add(Expr::Module { specifier: Box::default(), scope: self.scope_at(node) })
    }

    /// Lowers `of.name`. Those two name the node's children, and the rest is as in [`Form::Member`].
    pub fn member(
        &mut self,
        node: Node<'a>,
        of: &str,
        name: &str,
        is_path: bool,
        arrow: Option<&str>,
        space: Space,
    ) -> Option<ExprId> {
        let name = part(node, name)?;
        let text = self.parsed.source(name);
        let keyword = self.names.keywords.get(text);
        if keyword == Some(&Keyword::OwnType) {
            return Some(self.name(text, node, space));
        }
        let mut owner = match part(node, of) {
            // Java's `Outer.this`
            Some(owner) if keyword == Some(&Keyword::Receiver) && self.names.implicit_receiver => {
                return Some(self.instance(owner));
            }
            Some(owner) => self.lower(owner, if is_path { Space::Type } else { Space::Field }),
            None => self.top_namespace(node),
        };
        if arrow.is_some() && arrow == part(node, "operator").map(|it| self.parsed.source(it)) {
            owner = self.add(Expr::Through { of: owner, name: NameHash::of(self.names.deref.as_ref()?) });
        }
        match text.parse() {
            // Rust's `pair.0`
            Ok(index) => Some(self.add(Expr::Part { of: owner, variant: None, index })),
            Err(_) => self.member_named(owner, name, space),
        }
    }

    /// The member of `of` that a node names. The node may have type arguments, or further parts.
    pub fn member_named(&mut self, of: ExprId, node: Node<'a>, space: Space) -> Option<ExprId> {
        let member = match self.form(node) {
            Some(Form::Apply { of: base }) => {
                let base = child(node, base.as_deref())?;
                let arguments = self.type_arguments(node, base);
                let of = self.member_named(of, base, self.applied_space(space, &arguments))?;
                self.apply_to(of, &arguments)
            }
            Some(Form::Member { of: first, name, path: true, .. }) if self.depth < MAX_PARTS => {
                let of = self.member_named(of, part(node, first)?, Space::Type)?;
                self.depth += 1;
                let member = self.member_named(of, part(node, name)?, space);
                self.depth -= 1;
                member?
            }
            Some(Form::Path) => self.path(node, Some(of), space)?,
            form => {
                let space = if matches!(form, Some(Form::TypeName)) { self.type_space() } else { space };
                self.add(Expr::Member { of, name: self.name_hash(node), space })
            }
        };
        self.lowered.insert(node.id(), member);
        Some(member)
    }

    /// Lowers a node whose children are the parts of a name. They are members of `start`, if that is given. A
    /// leading separator, as in `::a::b`, starts from the top namespace.
    pub fn path(&mut self, node: Node<'a>, mut start: Option<ExprId>, space: Space) -> Option<ExprId> {
        if start.is_none() && self.parsed.source(node).starts_with(&self.parsed.language.modules.separator) {
            start = Some(self.top_namespace(node));
        }
        self.parts(&children(node), start, space)
    }

    /// Lowers the parts of a name. Each is a member of the one before it, or gives that one its type arguments.
    pub fn parts(&mut self, parts: &[Node<'a>], start: Option<ExprId>, last_space: Space) -> Option<ExprId> {
        let is_arguments = |this: &Self, node: &Node<'_>| matches!(this.form(*node), Some(Form::Arguments));
        let last = parts.iter().rposition(|it| !is_arguments(self, it))?;
        let mut value = start;
        for (index, &node) in parts.iter().enumerate() {
            let space = if index == last { last_space } else { self.type_space() };
            value = Some(match value {
                Some(of) if is_arguments(self, &node) => {
                    let arguments = self.type_arguments(node, node);
                    self.apply_to(of, &arguments)
                }
                Some(of) => self.member_named(of, node, space)?,
                None => self.lower(node, space),
            });
        }
        value
    }

    /// For the `.b` of `a?.b`, the value of `a`.
    pub fn chain_start(&mut self, node: Node<'a>) -> Option<ExprId> {
        let mut outer = std::iter::successors(node.parent(), Node::parent);
        let chain = outer.find(|it| it.start_byte() < node.start_byte())?;
        let Some(Form::Chain { of }) = self.form(chain) else { return None };
        Some(self.value(part(chain, of)?))
    }

    /// The `c` of `a.b.c<T>`.
    pub fn last_name(&self, mut node: Node<'a>) -> Option<Node<'a>> {
        loop {
            node = match self.form(node) {
                Some(Form::Name | Form::TypeName) => return Some(node),
                Some(Form::Member { name, .. } | Form::Continued { name }) => {
                    let name = part(node, name)?;
                    if self.form(name).is_none() {
                        return Some(name);
                    }
                    name
                }
                Some(Form::Path) => {
                    children(node).into_iter().rfind(|it| !matches!(self.form(*it), Some(Form::Arguments)))?
                }
                Some(Form::Apply { of } | Form::Inner { of, .. }) => child(node, of.as_deref())?,
                _ => return None,
            }
        }
    }
}
