//! Binds the names in a pattern to the parts of a value, as the language's `patterns` table says.

use super::Lowering;
use crate::lang::forms::PatternForm as Form;
use crate::syntax::model::mentions::Meaning;
use crate::syntax::model::outline::Kind;
use crate::syntax::model::references::{
    Binding, Condition, Expr, ExprId, Name, Origin, ScopeId, Space, UNKNOWN, Visibility,
};
use crate::syntax::parse::Node;
use crate::syntax::parse::nodes::{child, children, part};
use crate::util::hash::NameHash;

const MAX_PATTERN_DEPTH: usize = 32;

/// What all the names bound by one statement have in common.
#[derive(Clone, Copy)]
pub struct BindingSite {
    pub scope: ScopeId,
    pub space: Space,
    pub origin: Origin,
    /// The byte after which the names hold; `None` for the whole block.
    pub from: Option<usize>,
    /// A byte in the block that the names belong to; `None` for the whole scope.
    pub within: Option<usize>,
    pub export_only: bool,
    /// What the names stand for, where binding them makes nothing new.
    pub same_as: Option<ExprId>,
    /// The pattern may fail to match, so a capitalised name in it is a constant.
    pub refutable: bool,
    pub is_declaration: bool,
}

impl BindingSite {
    /// For names that hold throughout a scope.
    pub fn whole(scope: ScopeId, space: Space, origin: Origin) -> Self {
        Self {
            scope,
            space,
            origin,
            from: None,
            within: None,
            export_only: false,
            same_as: None,
            refutable: false,
            is_declaration: false,
        }
    }
}

impl<'a> Lowering<'a> {
    /// Adds a binding to its scope. A name that the code writes goes through [`Self::bind_name`] instead.
    pub fn add_binding(&mut self, name: NameHash, value: ExprId, site: BindingSite) -> &mut Binding {
        let scope = self.scopes.bytes(site.scope as usize);
        let block = match site.within.and_then(|byte| self.blocks.bytes_around(byte)) {
            Some(block) if block.start >= scope.start => block,
            _ => scope,
        };
        self.output.bindings[site.scope as usize].push_mut(Binding {
            name,
            same_as: site.same_as,
            space: site.space,
            value,
            origin: site.origin,
            definition: None,
            from: site.from.unwrap_or(block.start) as u32,
            block: block.start as u32..block.end as u32,
            visibility: Visibility::Unexported,
            condition: Condition::USUAL,
            is_variable: false,
            is_declaration: site.is_declaration,
            is_static: false,
        })
    }

    pub fn visibility(&self, node: Node<'_>) -> Visibility {
        if self.private.around(node.start_byte()).is_some() {
            Visibility::File
        } else if self.exported.around(node.start_byte()).is_some() {
            Visibility::Exported
        } else {
            Visibility::Unexported
        }
    }

    /// Binds the name that is written at a node.
    pub fn bind_name(&mut self, name: &str, node: Node<'_>, value: ExprId, mut site: BindingSite) {
        let byte = node.start_byte();
        let hash = NameHash::of(name.trim_matches(['"', '\'', '`', ':']));
        if self.outer_names.contains(&(site.scope, hash)) {
            site.same_as = self.name_outside(hash, site.scope);
        }
        let index = self.definitions.get(&byte).copied();
        let meaning = self.binder_meaning(hash, index.is_some(), site);
        self.binders.insert(byte, meaning);

        let unlisted_prefix = &self.parsed.language.modules.unlisted_prefix;
        let visibility = if site.export_only {
            Visibility::ExportOnly
        } else if unlisted_prefix.as_ref().is_some_and(|prefix| name.starts_with(prefix)) {
            Visibility::Unlisted
        } else {
            self.visibility(node)
        };
        let definition = index.map(|index| self.outline.definition(index));
        let condition = self.conditions.at(byte);
        let is_static = self.statics.contains(&byte);
        let binding = self.add_binding(hash, value, site);
        binding.definition = index;
        binding.visibility = visibility;
        binding.condition = condition;
        binding.is_static = is_static;
        binding.is_variable = definition.is_some_and(|it| matches!(it.kind, Kind::Variable | Kind::Constant));
        binding.is_declaration |= definition.is_some_and(|it| it.is_declaration);
    }

    /// What a name means at the place that binds it.
    fn binder_meaning(&mut self, name: NameHash, is_definition: bool, site: BindingSite) -> Meaning {
        if let Some(same) = site.same_as {
            return Meaning::Expression(same);
        }
        let owner = self.scope(site.scope);
        if owner.kind.is_function() || site.origin == Origin::TypeParameter {
            return Meaning::Local;
        }
        let is_member =
            owner.kind.has_members() && owner.definition.is_some() && site.origin != Origin::Import;
        if !is_member || is_definition {
            return Meaning::Expression(UNKNOWN);
        }
        // It declares a field, and so is a mention of that.
        let of = self.add(Expr::Scope(site.scope));
        Meaning::Expression(self.add(Expr::Member { of, name, space: site.space }))
    }

    /// What a name stands for in the code around a function, once all of that has run.
    pub fn name_outside(&mut self, hash: NameHash, function: ScopeId) -> Option<ExprId> {
        let scope = self.scope(function).parent?;
        let offset = self.scopes.bytes(scope as usize).end as u32 - 1;
        Some(self.add(Expr::Name(Name { scope, offset, ..Name::plain(hash, Space::Value) })))
    }

    /// Binds each name in a pattern to its part of a value.
    pub fn bind(&mut self, pattern: Node<'a>, value: ExprId, site: BindingSite) {
        if let Some(form) = self.parsed.language.patterns.get(pattern.kind())
            && self.depth < MAX_PATTERN_DEPTH
        {
            self.depth += 1;
            self.bind_form(pattern, form, value, site);
            self.depth -= 1;
        }
    }

    fn bind_form(&mut self, node: Node<'a>, form: &Form, value: ExprId, site: BindingSite) -> Option<()> {
        match form {
            Form::Name if site.refutable && self.parsed.source(node).starts_with(char::is_uppercase) => {}
            Form::Name => self.bind_name(self.parsed.source(node), node, value, site),
            Form::Inner { of: Some(field) } => self.bind(part(node, field)?, value, site),
            Form::Inner { of: None } => self.bind_each(children(node), value, site),
            Form::Opaque => self.bind_each(children(node), UNKNOWN, site),
            Form::List if node.children().filter(Node::is_named).count() == 1 => {
                self.bind_each(children(node), value, site)
            }
            Form::Tuple | Form::List => self.bind_parts(children(node), value, None, site),
            Form::Variant { of } => {
                let named = node.child_by_field_name(of)?;
                let variant = self.lower(named, Space::Value);
                self.bind_parts(
                    children(node).into_iter().filter(|it| *it != named).collect(),
                    value,
                    Some(variant),
                    site,
                );
            }
            Form::Record { of } => {
                let named = node.child_by_field_name(of)?;
                let record = self.instance(named);
                self.bind_each(children(node).into_iter().filter(|it| *it != named).collect(), record, site);
            }
            Form::Field { key, pattern } => {
                let key = key.as_ref().map_or(Some(node), |field| node.child_by_field_name(field))?;
                let name = self.parsed.source(key);
                let member =
                    self.add(Expr::Member { of: value, name: NameHash::of(name), space: Space::Field });
                match pattern.as_ref().and_then(|field| node.child_by_field_name(field)) {
                    Some(pattern) => {
                        self.binders.insert(key.start_byte(), Meaning::Expression(member));
                        self.bind(pattern, member, site);
                    }
                    None => self.bind_name(name, key, member, BindingSite { same_as: Some(member), ..site }),
                }
            }
            Form::Typed { of } => {
                let pattern = child(node, of.as_deref())?;
                match node.child_by_field_name("type") {
                    Some(named) => {
                        let declared = self.instance(named);
                        self.bind(pattern, declared, BindingSite { origin: Origin::Declared, ..site });
                    }
                    None => self.bind(pattern, value, site),
                }
            }
        }
        Some(())
    }

    fn bind_each(&mut self, patterns: Vec<Node<'a>>, value: ExprId, site: BindingSite) {
        for pattern in patterns {
            self.bind(pattern, value, site);
        }
    }

    /// Binds the elements of a tuple pattern, or of a variant's.
    fn bind_parts(
        &mut self,
        patterns: Vec<Node<'a>>,
        mut of: ExprId,
        variant: Option<ExprId>,
        site: BindingSite,
    ) {
        for pattern in patterns {
            // Counted from the source, as a hole such as `_` is no named node.
            let commas =
                std::iter::successors(pattern.prev_sibling(), Node::prev_sibling).take(MAX_PATTERN_DEPTH);
            let index = commas.filter(|sibling| sibling.kind() == ",").count() as u32;
            let element = self.add(Expr::Part { of, variant, index });
            self.bind(pattern, element, site);
            // After a rest pattern such as `*others`, a position no longer tells the element.
            if let Some(Form::Opaque) = self.parsed.language.patterns.get(pattern.kind()) {
                of = UNKNOWN;
            }
        }
    }
}
