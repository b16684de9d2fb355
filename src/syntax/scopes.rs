//! Opens a file's scopes, before anything is bound in them.

use std::cmp::Reverse;
use std::ops::Range;

use tree_sitter::Node;

use super::lowering::Lowering;
use super::model::references::{Expr, Scope, ScopeId, ScopeKind};
use super::parse::{Match, parse_word};
use crate::util::hash::NameHash;
use crate::util::text::identifiers;

pub struct Opening<'a> {
    pub kind: ScopeKind,
    pub node: Node<'a>,
    pub bytes: Range<usize>,
    /// The type or namespaces that it is written as a member of.
    pub qualifiers: Vec<Node<'a>>,
}

impl<'a> Lowering<'a> {
    pub fn open_scopes(&mut self) {
        self.open(0..self.parsed.text.len() + 1, ScopeKind::Module, None);
        let mut openings: Vec<Opening<'a>> =
            self.parsed.matches.iter().filter_map(|it| self.opening(it)).collect();
        openings.sort_by_key(|it| (it.bytes.start, Reverse(it.bytes.end), it.qualifiers.is_empty()));
        openings.dedup_by_key(|it| it.node.id());
        // A namespace that is a statement lasts until the next one.
        let mut end = self.parsed.text.len();
        for opening in openings.iter_mut().rev().filter(|it| it.bytes != it.node.byte_range()) {
            opening.bytes.end = std::mem::replace(&mut end, opening.bytes.start);
        }
        let blocks: Vec<_> = openings.into_iter().filter_map(|opening| self.open_all(opening)).collect();
        for (block, qualifiers) in blocks {
            let named = self.heading(|this| this.parts(&qualifiers, None, this.type_space()));
            self.scope(block).result = named.map(|named| self.add(Expr::Instance(named)));
            self.types
                .extend(qualifiers.last().and_then(|last| self.last_name(*last)).map(|it| it.start_byte()));
        }
    }

    fn opening(&self, found: &Match<'a>) -> Option<Opening<'a>> {
        if found.get("declarator").is_some() {
            return self.declared_opening(found);
        }
        let (kind, node) =
            found.captures().find_map(|(name, node)| Some((name.strip_prefix("scope.")?, node)))?;
        if found
            .setting("unless_in")
            .is_some_and(|kind| node.parent().is_some_and(|parent| parent.kind() == kind))
        {
            return None;
        }
        let end = if found.setting("to_end").is_some() { self.parsed.text.len() } else { node.end_byte() };
        let qualifiers = Vec::from_iter(found.get("within"));
        Some(Opening { kind: parse_word(kind), node, bytes: node.start_byte()..end, qualifiers })
    }

    /// Gives the impl block that it had to open, with the nodes that name its type.
    fn open_all(&mut self, opening: Opening<'a>) -> Option<(ScopeId, Vec<Node<'a>>)> {
        let Opening { kind, node, bytes, qualifiers } = opening;
        let (parsed, outermost) = (self.parsed, self.output.scopes.len() as ScopeId);
        let words = qualifiers
            .iter()
            .flat_map(|it| identifiers(parsed.source(*it).split('<').next().unwrap_or_default()));
        let mut block = None;
        if kind == ScopeKind::Namespace {
            words.for_each(|word| _ = self.open(bytes.clone(), kind, Some(NameHash::of(word))));
            return None;
        } else if kind == ScopeKind::Type {
            words.for_each(|word| {
                _ = self.open(bytes.clone(), ScopeKind::Qualifier, Some(NameHash::of(word)))
            });
        } else if let Some(last) = words.last() {
            block = Some(self.open(bytes.clone(), ScopeKind::Impl, Some(NameHash::of(last))));
        }
        let scope = self.open(bytes, kind, None);
        let name = node.child_by_field_name("name").filter(|_| kind == ScopeKind::Module);
        self.scope(scope).module_name = name.map(|name| parsed.source(name).into());
        let itself = self.add(Expr::Scope(scope));
        self.lowered.insert(node.id(), itself);
        self.opened.insert(node.id(), (outermost, scope));
        block.map(|block| (block, qualifiers))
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
        opened.map_or_else(|| self.owner(node), |&(_, innermost)| innermost)
    }

    /// The scope that a parameter, base or result belongs to. The node may open one itself.
    pub fn owner(&self, node: Node<'_>) -> ScopeId {
        let inner = self.scope_at(node);
        let is_inside = |scope: &ScopeId| {
            let bytes = self.scopes.bytes(*scope as usize);
            bytes.start < node.start_byte() || bytes.end > node.end_byte()
        };
        self.outwards(inner).map(|(scope, _)| scope).find(is_inside).unwrap_or_default()
    }
}
