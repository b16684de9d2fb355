//! Opens a file's scopes, before anything is bound in them.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Lowering, OpenedScopes};
use crate::syntax::model::references::{Expr, Scope, ScopeId, ScopeKind};
use crate::syntax::parse::{Match, Node, variant_named};
use crate::util::hash::NameHash;
use crate::util::text::identifiers;

/// A scope that is yet to be opened.
pub struct ScopeStart<'a> {
    pub kind: ScopeKind,
    pub node: Node<'a>,
    pub bytes: Range<usize>,
    /// The type or namespaces that it is written as a member of.
    pub qualifiers: Vec<Node<'a>>,
}

impl<'a> Lowering<'a> {
    pub fn open_scopes(&mut self) {
        self.open(0..self.parsed.text.len() + 1, ScopeKind::Module, None);
        let mut starts: Vec<ScopeStart<'a>> =
            self.parsed.matches.iter().filter_map(|it| self.scope_start(it)).collect();
        starts.sort_by_key(|it| (it.bytes.start, Reverse(it.bytes.end), it.qualifiers.is_empty()));
        starts.dedup_by_key(|it| it.node.id());
        // A namespace that is a statement, such as PHP's `namespace A;`, lasts until the next one.
        let mut next_start = self.parsed.text.len();
        for start in starts.iter_mut().rev().filter(|it| it.bytes != it.node.byte_range()) {
            start.bytes.end = next_start;
            next_start = start.bytes.start;
        }
        let mut impl_blocks = Vec::new();
        for start in starts {
            if let Some(block) = self.open_all(&start) {
                impl_blocks.push((block, start.qualifiers));
            }
        }
        // A block's type can be lowered only once every scope is there.
        for (block, qualifiers) in impl_blocks {
            if let Some(named) = self.heading(|this| this.parts(&qualifiers, None, this.type_space())) {
                self.scope(block).result = Some(self.add(Expr::Instance(named)));
            }
            if let Some(name) = qualifiers.last().and_then(|last| self.last_name(*last)) {
                self.types.insert(name.start_byte());
            }
        }
    }

    fn scope_start(&self, found: &Match<'a>) -> Option<ScopeStart<'a>> {
        if found.get("declarator").is_some() {
            return self.declarator_scope_start(found);
        }
        let (kind, node) =
            found.captures().find_map(|(name, node)| Some((name.strip_prefix("scope.")?, node)))?;
        if let Some(excluded) = found.setting("unless_in")
            && node.parent().is_some_and(|parent| parent.kind() == excluded)
        {
            return None;
        }
        let end = if found.is_set("to_end") { self.parsed.text.len() } else { node.end_byte() };
        let qualifiers = Vec::from_iter(found.get("within"));
        Some(ScopeStart { kind: variant_named(kind), node, bytes: node.start_byte()..end, qualifiers })
    }

    /// Opens a scope, inside those that its qualifiers imply. For a method outside its type that is an impl block,
    /// whose id is returned.
    fn open_all(&mut self, start: &ScopeStart<'a>) -> Option<ScopeId> {
        let &ScopeStart { kind, node, ref bytes, ref qualifiers } = start;
        let parsed = self.parsed;
        let outermost = self.output.scopes.len() as ScopeId;
        let without_arguments = |it: &Node<'a>| parsed.source(*it).split('<').next().unwrap_or_default();
        let names = qualifiers.iter().map(without_arguments).flat_map(identifiers).map(NameHash::of);
        let mut impl_block = None;
        match kind {
            // `namespace a.b` is `b` inside `a`, and has no further scope.
            ScopeKind::Namespace => {
                for name in names {
                    self.open(bytes.clone(), kind, Some(name));
                }
                return None;
            }
            ScopeKind::Type => {
                for name in names {
                    self.open(bytes.clone(), ScopeKind::Qualifier, Some(name));
                }
            }
            _ => {
                if let Some(owner) = names.last() {
                    impl_block = Some(self.open(bytes.clone(), ScopeKind::Impl, Some(owner)));
                }
            }
        }
        let scope = self.open(bytes.clone(), kind, None);
        if kind == ScopeKind::Module
            && let Some(name) = node.child_by_field_name("name")
        {
            self.scope(scope).module_name = Some(parsed.source(name).into());
        }
        let itself = self.add(Expr::Scope(scope));
        self.lowered.insert(node.id(), itself);
        self.opened.insert(node.id(), OpenedScopes { outermost, innermost: scope });
        impl_block
    }

    fn open(&mut self, bytes: Range<usize>, kind: ScopeKind, name: Option<NameHash>) -> ScopeId {
        let parent = self.scopes.push(bytes).map(|parent| parent as ScopeId);
        self.output.scopes.push(Scope { kind, parent, name, ..Scope::default() });
        self.output.bindings.push(Vec::new());
        self.output.scopes.len() as ScopeId - 1
    }

    /// The scope that a match's `@owner` opens, or else the one that `node` belongs to.
    pub fn owner_in(&self, found: &Match<'a>, node: Node<'_>) -> ScopeId {
        let opened = found.get("owner").and_then(|owner| self.opened.get(&owner.id()));
        opened.map_or_else(|| self.owner(node), |opened| opened.innermost)
    }

    /// The scope that a parameter, base or result belongs to. A scope that the node itself opens does not count.
    pub fn owner(&self, node: Node<'_>) -> ScopeId {
        let inner = self.scope_at(node);
        let is_inside = |scope: &ScopeId| {
            let bytes = self.scopes.bytes(*scope as usize);
            bytes.start < node.start_byte() || bytes.end > node.end_byte()
        };
        self.outwards(inner).map(|(scope, _)| scope).find(is_inside).unwrap_or_default()
    }
}
