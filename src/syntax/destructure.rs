//! Binds the names in a pattern to the parts of a value, as the language's `patterns` table says.

use tree_sitter::Node;

use super::lowering::Lowering;
use super::model::outline::Kind;
use super::model::references::{
    Binding, Condition, Expr, ExprId, Meaning, Name, Origin, Reach, ScopeId, Space, UNKNOWN,
};
use super::nodes::{child, children, part};
use crate::lang::forms::PatternForm as Form;
use crate::util::hash::NameHash;

const MAX_PATTERN_DEPTH: usize = 32;

/// What all the names bound by one statement have in common.
#[derive(Clone, Copy)]
pub struct Site {
    pub scope: ScopeId,
    pub space: Space,
    pub origin: Origin,
    /// The byte after which the names hold; `None` for the whole block.
    pub from: Option<usize>,
    /// A byte in the block that the names belong to; `None` for the whole scope.
    pub within: Option<usize>,
    pub export_only: bool,
    pub same_as: Option<ExprId>,
    /// The pattern may fail to match, so a capitalised name in it is a constant.
    pub refutable: bool,
    pub is_declaration: bool,
}

impl Site {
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
    /// Binds a name that the code does not write.
    pub fn add_binding(&mut self, name: NameHash, value: ExprId, site: Site) -> &mut Binding {
        let scope = self.scopes.bytes(site.scope as usize);
        let block =
            site.within.and_then(|byte| self.blocks.around(byte)).map(|block| self.blocks.bytes(block));
        let block = block.filter(|block| block.start >= scope.start).unwrap_or(scope);
        self.output.bindings[site.scope as usize].push_mut(Binding {
            name,
            same_as: site.same_as,
            space: site.space,
            value,
            origin: site.origin,
            definition: None,
            from: site.from.unwrap_or(block.start) as u32,
            block: block.start as u32..block.end as u32,
            reach: Reach::Unexported,
            condition: Condition::USUAL,
            is_variable: false,
            is_declaration: site.is_declaration,
            is_static: false,
        })
    }

    pub fn reach(&self, node: Node<'_>) -> Reach {
        if self.private.around(node.start_byte()).is_some() {
            Reach::File
        } else if self.exported.around(node.start_byte()).is_some() {
            Reach::Exported
        } else {
            Reach::Unexported
        }
    }

    pub fn bind_name(&mut self, name: &str, node: Node<'_>, value: ExprId, site: Site) {
        let is_unlisted =
            self.parsed.language.modules.unlisted_prefix.as_ref().is_some_and(|it| name.starts_with(it));
        let (name, byte) = (NameHash::of(name.trim_matches(['"', '\'', '`', ':'])), node.start_byte());
        let is_outer = self.outer_names.contains(&(site.scope, name));
        let same_as = if is_outer { self.name_outside(name, site.scope) } else { site.same_as };
        let is_local = self.scope(site.scope).kind.is_function() || site.origin == Origin::TypeParameter;
        let owner = self.scope(site.scope);
        let is_field =
            owner.kind.has_members() && owner.definition.is_some() && site.origin != Origin::Import;
        let meaning = match same_as {
            None if is_local => Meaning::Local,
            None if is_field && !self.definitions.contains_key(&node.start_byte()) => {
                let of = self.add(Expr::Scope(site.scope));
                Meaning::Expression(self.add(Expr::Member { of, name, space: site.space }))
            }
            _ => Meaning::Expression(same_as.unwrap_or(UNKNOWN)),
        };
        self.binders.insert(byte, meaning);
        let index = self.definitions.get(&byte).copied();
        let definition = index.map(|index| self.outline.definition(index));
        let reach = match (site.export_only, is_unlisted) {
            (true, _) => Reach::ExportOnly,
            (_, true) => Reach::Unlisted,
            _ => self.reach(node),
        };
        let (condition, is_static) = (self.conditions.at(byte), self.statics.contains(&byte));
        let binding = self.add_binding(name, value, Site { same_as, ..site });
        (binding.definition, binding.reach, binding.condition, binding.is_static) =
            (index, reach, condition, is_static);
        binding.is_variable = definition.is_some_and(|it| matches!(it.kind, Kind::Variable | Kind::Constant));
        binding.is_declaration |= definition.is_some_and(|it| it.is_declaration);
    }

    /// What a name stands for in the code around a function, once all of that has run.
    pub fn name_outside(&mut self, name: NameHash, function: ScopeId) -> Option<ExprId> {
        let scope = self.scope(function).parent?;
        let at = self.scopes.bytes(scope as usize).end as u32 - 1;
        let name = Name {
            word: name,
            space: Space::Value,
            scope,
            at,
            condition: Condition::USUAL,
            in_heading: false,
        };
        Some(self.add(Expr::Name(name)))
    }

    pub fn bind(&mut self, pattern: Node<'a>, value: ExprId, site: Site) {
        if let Some(form) = self.parsed.language.patterns.get(pattern.kind())
            && self.depth < MAX_PATTERN_DEPTH
        {
            self.depth += 1;
            self.bind_form(pattern, form, value, site);
            self.depth -= 1;
        }
    }

    fn bind_form(&mut self, node: Node<'a>, form: &Form, value: ExprId, site: Site) -> Option<()> {
        match form {
            Form::Name if site.refutable && self.parsed.source(node).starts_with(char::is_uppercase) => {}
            Form::Name => self.bind_name(self.parsed.source(node), node, value, site),
            Form::Inner { of: Some(field) } => self.bind(part(node, field)?, value, site),
            Form::Inner { of: None } => self.bind_each(children(node), value, site),
            Form::Opaque => self.bind_each(children(node), UNKNOWN, site),
            Form::List if node.named_child_count() == 1 => self.bind_each(children(node), value, site),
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
                    None => self.bind_name(name, key, member, Site { same_as: Some(member), ..site }),
                }
            }
            Form::Typed { of } => {
                let pattern = child(node, of.as_deref())?;
                match node.child_by_field_name("type") {
                    Some(named) => {
                        let declared = self.instance(named);
                        self.bind(pattern, declared, Site { origin: Origin::Declared, ..site });
                    }
                    None => self.bind(pattern, value, site),
                }
            }
        }
        Some(())
    }

    fn bind_each(&mut self, patterns: Vec<Node<'a>>, value: ExprId, site: Site) {
        for pattern in patterns {
            self.bind(pattern, value, site);
        }
    }

    fn bind_parts(&mut self, patterns: Vec<Node<'a>>, mut of: ExprId, variant: Option<ExprId>, site: Site) {
        for pattern in patterns {
            // Counted from the source, as a hole such as `_` is no named node.
            let commas =
                std::iter::successors(pattern.prev_sibling(), Node::prev_sibling).take(MAX_PATTERN_DEPTH);
            let index = commas.filter(|sibling| sibling.kind() == ",").count() as u32;
            let element = self.add(Expr::Part { of, variant, index });
            self.bind(pattern, element, site);
            if let Some(Form::Opaque) = self.parsed.language.patterns.get(pattern.kind()) {
                of = UNKNOWN;
            }
        }
    }
}
