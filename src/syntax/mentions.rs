//! Every name in a file's code, with its role and the expression that it is.
//!
//! This walks the whole tree and needs no query, so a form of syntax that nothing else knows still
//! gives its names, as unknown ones.

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::lowering::Lowering;
use super::model::outline::Kind;
use super::model::references::{
    Binding, Expr, ExprId, Meaning, Mention, Mentions, Role, ScopeKind, Space, UNKNOWN,
};
use super::nodes::{child, part};
use super::span::Span;
use crate::lang::forms::{ExpressionForm, MentionForm as Form};
use crate::util::text::{self, is_word_part, offset_in};

/// A longer word in a string is data.
const MAX_NAME_BYTES: usize = 100;

/// What a node takes from those around it.
#[derive(Clone, Copy)]
struct Setting {
    role: Role,
    /// Its names are not looked up.
    is_label: bool,
}

/// A node whose children are being walked.
struct Parent<'a> {
    node: Node<'a>,
    form: Option<Form>,
    setting: Setting,
    has_given_child: bool,
}

struct Walk<'w, 'a> {
    lowering: &'w mut Lowering<'a>,
    forms: &'static [Option<Form>],
    output: Mentions,
    names: FxHashMap<&'a str, u32>,
}

/// Call this last: it takes what the queries found from `lowering`.
pub fn collect(lowering: &mut Lowering<'_>, forms: &'static [Option<Form>], spans: &[Span]) -> Mentions {
    let root = lowering.parsed.root;
    let mut walk = Walk { lowering, forms, output: Mentions::default(), names: FxHashMap::default() };
    walk.tree(root, Setting { role: Role::Value, is_label: false });
    walk.overrides();
    walk.restated(spans);
    walk.output.all.sort_by_key(|mention| mention.byte);
    walk.output
}

impl Parent<'_> {
    fn setting_for_child(&mut self) -> Setting {
        let is_first = !std::mem::replace(&mut self.has_given_child, true);
        let is_label = match self.form {
            Some(Form::Tokens) => true,
            Some(Form::Labelled) => is_first,
            Some(Form::Path) => !is_first,
            _ => false,
        };
        let role = match self.form {
            Some(Form::Decorator) => Role::Decorator,
            Some(Form::Types) => Role::Type,
            Some(Form::Values) => Role::Value,
            _ => self.setting.role,
        };
        Setting { role, is_label: is_label || self.setting.is_label }
    }
}

impl<'a> Walk<'_, 'a> {
    fn tree(&mut self, root: Node<'a>, outermost: Setting) {
        let (mut cursor, mut parents) = (root.walk(), Vec::<Parent<'a>>::new());
        loop {
            let node = cursor.node();
            let setting = parents.last_mut().map_or(outermost, Parent::setting_for_child);
            let form = self.forms.get(usize::from(node.kind_id())).copied().flatten();
            let embedded = form.and_then(|_| self.lowering.parsed.embedded.get(&node.id()).copied());
            match (embedded, form) {
                (Some(code), _) => self.tree(code, Setting { is_label: false, ..setting }),
                (_, Some(form @ (Form::Name | Form::TypeName | Form::Label))) => {
                    self.name(node, form, &parents, setting);
                }
                (_, Some(Form::Prose)) => self.prose(node),
                (_, Some(Form::Text)) => self.string(node),
                _ if cursor.goto_first_child() => {
                    parents.push(Parent { node, form, setting, has_given_child: false });
                    continue;
                }
                _ => {}
            }
            while !cursor.goto_next_sibling() {
                if parents.pop().is_none() {
                    return;
                }
                cursor.goto_parent();
            }
        }
    }

    fn add(&mut self, name: &'a str, byte: usize, row: usize, role: Role, meaning: Meaning) {
        let output = &mut self.output;
        let name = *self.names.entry(name).or_insert_with(|| {
            output.names.push(name.into());
            output.names.len() as u32 - 1
        });
        output.all.push(Mention { byte: byte as u32, line: row as u32 + 1, name, role, meaning });
    }

    fn name(&mut self, node: Node<'a>, form: Form, parents: &[Parent<'a>], setting: Setting) {
        let (name, byte) = (self.lowering.parsed.source(node), node.start_byte());
        if let Some(&field) = self.lowering.fields.get(&byte) {
            self.add(name, byte, node.start_position().row, Role::Value, Meaning::Expression(field));
            if !self.lowering.lowered.contains_key(&node.id()) {
                return;
            }
        }
        let defined = self.lowering.definitions.get(&byte).copied();
        let defined = defined.filter(|&index| self.lowering.outline.definition(index).kind != Kind::Impl);
        let (role, meaning) = match (defined, self.lowering.roles.get(&byte)) {
            _ if name.is_empty() => return,
            (Some(index), _) => (Role::Definition, Meaning::Definition(index)),
            (None, Some(&(role, expression))) => (role, Meaning::Expression(expression)),
            // A fifth of all names, and never a definition's.
            _ if self.lowering.names.receivers.contains_key(name) => return,
            (None, None) => {
                let meaning = self.meaning(node, form, parents, setting);
                let is_type = form == Form::TypeName || self.lowering.types.contains(&byte);
                (if is_type { Role::Type } else { setting.role }, meaning)
            }
        };
        self.add(name, byte, node.start_position().row, role, meaning);
    }

    /// The outermost qualified name that a name is a later part of.
    fn qualified_name(&self, node: Node<'a>, parents: &[Parent<'a>]) -> Option<Node<'a>> {
        let (mut inner, mut whole, mut has_left_owner) = (node, None, false);
        for parent in parents.iter().rev().map(|parent| parent.node) {
            match self.lowering.form(parent) {
                Some(ExpressionForm::Apply { of })
                    if whole.is_none() && child(parent, of.as_deref()) == Some(inner) =>
                {
                    whole = self.lowering.names.generics_apart.then_some(parent);
                }
                Some(ExpressionForm::Member { name, .. } | ExpressionForm::Continued { name })
                    if part(parent, name) == Some(inner) =>
                {
                    whole = Some(parent);
                }
                // In `a::(b::c)`, the owner `b` is a later part too.
                Some(ExpressionForm::Member { path: true, .. }) if whole.is_none() && !has_left_owner => {
                    has_left_owner = true
                }
                Some(ExpressionForm::Path) => whole = Some(parent),
                _ => break,
            }
            inner = parent;
        }
        whole
    }

    fn meaning(&mut self, node: Node<'a>, form: Form, parents: &[Parent<'a>], setting: Setting) -> Meaning {
        if let Some(&known) = self.lowering.lowered.get(&node.id()) {
            return Meaning::Expression(known);
        }
        let whole = if setting.is_label { None } else { self.qualified_name(node, parents) };
        let (lowering, parent) = (&mut *self.lowering, parents.last().map(|parent| parent.node));
        let is_type = form == Form::TypeName
            || matches!(lowering.form(node), Some(ExpressionForm::TypeName))
            || (setting.role != Role::Value && lowering.names.types_as_values);
        let space = if is_type { lowering.type_space() } else { Space::Field };
        if let Some(whole) = whole {
            let lowered = lowering.lower(whole, space);
            return Meaning::Expression(lowering.lowered.get(&node.id()).copied().unwrap_or(lowered));
        }
        if let Some(ExpressionForm::Member { path, .. }) =
            parent.filter(|_| !setting.is_label).and_then(|it| lowering.form(it))
        {
            return Meaning::Expression(lowering.lower(node, if *path { Space::Type } else { Space::Field }));
        }
        if let Some(&binder) = lowering.binders.get(&node.start_byte()) {
            return binder;
        }
        if form == Form::Label || setting.is_label || parent.is_some_and(|it| it.is_error()) {
            return Meaning::Expression(UNKNOWN);
        }
        Meaning::Expression(lowering.name(lowering.parsed.source(node), node, space))
    }

    fn prose(&mut self, node: Node<'_>) {
        self.output.prose.push(node.start_byte() as u32..node.end_byte() as u32);
    }

    /// `"tasks.cleanup"` may be looked up as a name, and so may what follows a brace or a dollar in a format string.
    fn string(&mut self, node: Node<'a>) {
        let (file, string) = (self.lowering.parsed.text, self.lowering.parsed.source(node));
        let is_name = string.chars().all(|letter| is_word_part(letter) || ".:#\\".contains(letter));
        if !is_name {
            self.prose(node);
            if !string.contains('{') && !file[..node.start_byte()].ends_with('$') {
                return;
            }
        }
        let (mut row, mut counted_to) = (node.start_position().row, node.start_byte());
        for word in text::identifiers(string).filter(|word| word.len() <= MAX_NAME_BYTES) {
            let Some(byte) =
                offset_in(file, word).filter(|&byte| is_name || file[..byte].ends_with(['{', '$']))
            else {
                continue;
            };
            row += file[std::mem::replace(&mut counted_to, byte)..byte].matches('\n').count();
            self.add(word, byte, row, Role::String, Meaning::Expression(UNKNOWN));
        }
    }

    /// A member's name is also a mention of whatever its type's bases have under that name.
    fn overrides(&mut self) {
        let lowering = &mut *self.lowering;
        let mut members: Vec<(u32, Binding, ExprId)> = Vec::new();
        for id in (0..lowering.output.scopes.len()).filter(|_| !lowering.names.no_overrides) {
            let scope = &lowering.output.scopes[id];
            if !scope.kind.has_members() {
                continue;
            }
            // An object literal implements the type that is expected of it.
            let mut bases: Vec<ExprId> = scope.bases.iter().chain(&scope.expected).copied().collect();
            // A member outside its type, or a part of a type, is not where the bases are written.
            if scope.partial || (scope.kind == ScopeKind::Impl && scope.name.is_some()) {
                bases = vec![lowering.add(Expr::Super(id as u32))];
            }
            for binding in &lowering.output.bindings[id] {
                // A base's constructor does not lead to its subclass's.
                let index =
                    binding.definition.filter(|&index| !lowering.outline.definition(index).is_constructor);
                members.extend(bases.iter().filter_map(|&base| Some((index?, binding.clone(), base))));
            }
        }
        for (index, Binding { name, space, value, .. }, of) in members {
            let space = if space == Space::Explicit { Space::Value } else { space };
            let mut inherited = lowering.add(Expr::Member { of, name, space });
            if let Some(prototype) =
                lowering.scope_of(value).filter(|_| lowering.parsed.language.overloads.is_some())
            {
                inherited = lowering.add(Expr::Defined { named: inherited, prototype });
            }
            lowering.restated.push((index, Role::Override, inherited));
        }
    }

    fn restated(&mut self, spans: &[Span]) {
        let (parsed, outline) = (self.lowering.parsed, self.lowering.outline);
        for (index, role, expression) in std::mem::take(&mut self.lowering.restated) {
            let (definition, byte) = (outline.definition(index), spans[index as usize].name_byte);
            if let Some(name) = parsed.text.get(byte..byte + definition.name.len()) {
                self.add(name, byte, definition.line as usize - 1, role, Meaning::Expression(expression));
            }
        }
    }
}
