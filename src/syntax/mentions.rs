//! Every name in a file's code, with its role and the expression that it is.
//!
//! This walks the whole tree and needs no query, so a form of syntax that nothing else knows still
//! gives its names, as unknown ones.

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::language::{ExpressionForm, MentionForm as Form};
use super::lower::Lowering;
use super::outline::{Kind, Outline};
use super::references::{Expr, ExprId, Meaning, Mention, Role, Space, UNKNOWN};
use super::span::Span;
use crate::text::{self, Word, is_word_part, offset_in};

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
    outline: &'w Outline,
    names: FxHashMap<&'a str, u32>,
}

/// Call this last: it takes what the queries found from `lowering`.
pub fn collect(
    lowering: &mut Lowering<'_>,
    forms: &'static [Option<Form>],
    outline: &Outline,
    spans: &[Span],
) {
    let root = lowering.parsed.root;
    let mut walk = Walk { lowering, forms, outline, names: FxHashMap::default() };
    walk.tree(root, Setting { role: Role::Value, is_label: false });
    walk.overrides(spans);
    walk.lowering.output.mentions.sort_by_key(|mention| mention.byte);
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
                    self.name(node, form, parents.last().map(|parent| parent.node), setting);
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
        let output = &mut self.lowering.output;
        let name = *self.names.entry(name).or_insert_with(|| {
            output.names.push(name.into());
            output.names.len() as u32 - 1
        });
        output.mentions.push(Mention { byte: byte as u32, line: row as u32 + 1, name, role, meaning });
    }

    fn name(&mut self, node: Node<'a>, form: Form, parent: Option<Node<'a>>, setting: Setting) {
        let (name, byte) = (self.lowering.parsed.source(node), node.start_byte());
        if let Some(&field) = self.lowering.fields.get(&byte) {
            self.add(name, byte, node.start_position().row, Role::Value, Meaning::Expression(field));
            if form == Form::Label {
                return;
            }
        }
        let defined = self.lowering.definitions.get(&byte).copied();
        let defined = defined.filter(|&index| self.outline.definition(index).kind != Kind::Impl);
        let (role, meaning) = match (defined, self.lowering.roles.get(&byte)) {
            _ if name.is_empty() => return,
            (Some(index), _) => (Role::Definition, Meaning::Definition(index)),
            (None, Some(&(role, expression))) => (role, Meaning::Expression(expression)),
            // A fifth of all names, and never a definition's.
            _ if self.lowering.parsed.language.names.receivers.contains_key(name) => return,
            (None, None) => {
                let role = if form == Form::TypeName { Role::Type } else { setting.role };
                (role, self.meaning(node, form, parent, setting))
            }
        };
        self.add(name, byte, node.start_position().row, role, meaning);
    }

    fn meaning(&mut self, node: Node<'a>, form: Form, parent: Option<Node<'a>>, setting: Setting) -> Meaning {
        let lowering = &mut *self.lowering;
        if let Some(&known) = lowering.lowered.get(&node.id()) {
            return Meaning::Expression(known);
        }
        let space = if form == Form::TypeName { lowering.type_space() } else { Space::Field };
        if let Some(member) = parent.filter(|_| !setting.is_label)
            && let Some(ExpressionForm::Member { name, path, .. }) = lowering.form(member)
        {
            return Meaning::Expression(if member.child_by_field_name(name) == Some(node) {
                lowering.lower(member, space)
            } else {
                lowering.lower(node, if *path { Space::Type } else { Space::Field })
            });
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
        self.lowering.output.prose.push(node.start_byte() as u32..node.end_byte() as u32);
    }

    /// `"tasks.cleanup"` may be looked up as a name, and so may what follows a brace in a format string.
    fn string(&mut self, node: Node<'a>) {
        let (file, string) = (self.lowering.parsed.text, self.lowering.parsed.source(node));
        let is_name = string.chars().all(|letter| is_word_part(letter) || ".:#".contains(letter));
        if !is_name {
            self.prose(node);
            if !string.contains('{') {
                return;
            }
        }
        let (mut row, mut counted_to) = (node.start_position().row, node.start_byte());
        for word in text::identifiers(string).filter(|word| word.len() <= MAX_NAME_BYTES) {
            let Some(byte) = offset_in(file, word).filter(|&byte| is_name || file[..byte].ends_with('{'))
            else {
                continue;
            };
            row += file[std::mem::replace(&mut counted_to, byte)..byte].matches('\n').count();
            self.add(word, byte, row, Role::String, Meaning::Expression(UNKNOWN));
        }
    }

    /// A member's name is also a mention of whatever its type's bases have under that name.
    fn overrides(&mut self, spans: &[Span]) {
        let mut members: Vec<(u32, Space, ExprId)> = Vec::new();
        for scope in self.lowering.output.scopes.iter().filter(|scope| scope.kind.has_members()) {
            for binding in &scope.bindings {
                let with_base = |&base: &ExprId| Some((binding.definition?, binding.space, base));
                // An object literal implements the type that is expected of it.
                members.extend(scope.bases.iter().chain(&scope.expected).filter_map(with_base));
            }
        }
        let parsed = self.lowering.parsed;
        for (index, space, base) in members {
            let (definition, byte) = (self.outline.definition(index), spans[index as usize].name_byte);
            let name = parsed.text.get(byte..byte + definition.name.len());
            // A base's constructor does not lead to its subclass's.
            let Some(name) = name.filter(|name| parsed.language.names.constructor.as_deref() != Some(name))
            else {
                continue;
            };
            let inherited = self.lowering.add(Expr::Member { of: base, name: Word::of(name), space });
            self.add(
                name,
                byte,
                definition.line as usize - 1,
                Role::Override,
                Meaning::Expression(inherited),
            );
        }
    }
}
