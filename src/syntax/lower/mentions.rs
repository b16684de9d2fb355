//! Every name in a file's code, with its role and the expression that it is.
//!
//! This walks the whole tree and needs no query, so a form of syntax that nothing else knows still
//! gives its names, as unknown ones.

use rustc_hash::FxHashMap;

use super::{DefinitionMention, Lowering};
use crate::lang::forms::{ExpressionForm, MentionForm as Form};
use crate::syntax::model::mentions::{Meaning, Mention, Mentions, Role};
use crate::syntax::model::outline::Kind;
use crate::syntax::model::references::{Space, UNKNOWN};
use crate::syntax::outline::span::Span;
use crate::syntax::parse::Node;
use crate::syntax::parse::flat_tree::{FlatNode, FlatTree};
use crate::syntax::parse::nodes::{child, part};
use crate::util::text::{self, file_name, is_word_part, offset_in};

/// A longer word in a string is data.
const MAX_NAME_BYTES: usize = 100;

/// What a node takes from those around it.
#[derive(Clone, Copy)]
struct Context {
    role: Role,
    /// Its names are labels, such as those of keyword arguments, and are not looked up.
    is_label: bool,
}

/// A node whose children are being walked.
struct Parent<'a> {
    node: Node<'a>,
    /// The index in its tree of the first node that is not inside it.
    end: usize,
    form: Option<Form>,
    context: Context,
    has_given_child: bool,
}

struct MentionCollector<'w, 'a> {
    lowering: &'w mut Lowering<'a>,
    forms: &'static [Option<Form>],
    output: Mentions,
    /// The index of each name in `output.names`.
    names: FxHashMap<&'a str, u32>,
}

/// Call this last, as it uses what the captures have noted in `lowering`.
pub(super) fn collect(lowering: &mut Lowering<'_>, spans: &[Span]) -> Mentions {
    let tree = lowering.parsed.tree;
    let forms = lowering.parsed.dialect.mention_forms();
    let mut collector =
        MentionCollector { lowering, forms, output: Mentions::default(), names: FxHashMap::default() };
    collector.tree(tree, Context { role: Role::Value, is_label: false });
    if collector.lowering.parsed.dialect.is_in_scripts() {
        collector.markup(tree.root());
    }
    collector.lowering.note_overrides();
    collector.definition_mentions(spans);
    collector.output.all.sort_by_key(|mention| mention.byte);
    collector.output
}

impl Parent<'_> {
    fn context_for_child(&mut self) -> Context {
        let is_first = !self.has_given_child;
        self.has_given_child = true;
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
            _ => self.context.role,
        };
        Context { role, is_label: is_label || self.context.is_label }
    }
}

impl<'a> MentionCollector<'_, 'a> {
    /// Walks a tree without recursion, as one may be very deep.
    fn tree(&mut self, tree: &'a FlatTree, outermost: Context) {
        let mut parents: Vec<Parent<'a>> = Vec::new();
        let mut at = 0;
        while let Some(&FlatNode { end, kind, .. }) = tree.nodes().get(at) {
            let node = tree.node(at);
            let end = end as usize;
            while parents.pop_if(|parent| parent.end <= at).is_some() {}
            let context = parents.last_mut().map_or(outermost, Parent::context_for_child);
            let form = self.forms.get(usize::from(kind)).copied().flatten();
            match form {
                Some(_) if let Some(code) = self.lowering.parsed.embedded.get(&node.id()) => {
                    self.tree(code, Context { is_label: false, ..context });
                }
                Some(form @ (Form::Name | Form::TypeName | Form::Label)) => {
                    self.name(node, form, &parents, context)
                }
                Some(Form::Prose) => self.prose(node),
                Some(Form::Text) => self.string(node),
                _ => {
                    parents.push(Parent { node, end, form, context, has_given_child: false });
                    at += 1;
                    continue;
                }
            }
            at = end;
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

    fn name(&mut self, node: Node<'a>, form: Form, parents: &[Parent<'a>], context: Context) {
        let name = self.lowering.parsed.source(node);
        let byte = node.start_byte();
        let row = node.start_position().row;
        if let Some(&field) = self.lowering.fields.get(&byte) {
            self.add(name, byte, row, Role::Value, Meaning::Expression(field));
            // The `x` of `Point { x }` has also been lowered as a variable, and gets a second mention.
            if !self.lowering.lowered.contains_key(&node.id()) {
                return;
            }
        }
        if name.is_empty() {
            return;
        }
        if let Some(&index) = self.lowering.definitions.get(&byte)
            && self.lowering.outline.definition(index).kind != Kind::Impl
        {
            return self.add(name, byte, row, Role::Definition, Meaning::Definition(index));
        }
        if let Some(&(role, expression)) = self.lowering.roles.get(&byte) {
            return self.add(name, byte, row, role, Meaning::Expression(expression));
        }
        // Python's `self` is a fifth of all its names, and never stands for a definition.
        if self.lowering.names.receivers.contains_key(name) {
            return;
        }
        let meaning = self.meaning(node, form, parents, context);
        let is_type = form == Form::TypeName || self.lowering.types.contains(&byte);
        self.add(name, byte, row, if is_type { Role::Type } else { context.role }, meaning);
    }

    /// The outermost qualified name that a name is a later part of: `a.b` for its `b`, and none for its `a`.
    fn qualified_name(&self, node: Node<'a>, parents: &[Parent<'a>]) -> Option<Node<'a>> {
        let mut inner = node;
        let mut whole = None;
        let mut has_left_owner = false;
        for parent in parents.iter().rev().map(|parent| parent.node) {
            match self.lowering.form(parent) {
                Some(ExpressionForm::Apply { of })
                    if whole.is_none() && child(parent, of.as_deref()) == Some(inner) =>
                {
                    // There, the type arguments are part of what tells the name's meaning.
                    if self.lowering.names.generics_apart {
                        whole = Some(parent);
                    }
                }
                Some(ExpressionForm::Member { name, .. } | ExpressionForm::Continued { name })
                    if part(parent, name) == Some(inner) =>
                {
                    whole = Some(parent);
                }
                // C++ nests `a::b::c` as `a::(b::c)`, so the owner `b` is a later part too.
                Some(ExpressionForm::Member { path: true, .. }) if whole.is_none() && !has_left_owner => {
                    has_left_owner = true;
                }
                Some(ExpressionForm::Path) => whole = Some(parent),
                _ => break,
            }
            inner = parent;
        }
        whole
    }

    /// Lowers a name of which no capture has told.
    fn meaning(&mut self, node: Node<'a>, form: Form, parents: &[Parent<'a>], context: Context) -> Meaning {
        if let Some(&known) = self.lowering.lowered.get(&node.id()) {
            return Meaning::Expression(known);
        }
        let whole = if context.is_label { None } else { self.qualified_name(node, parents) };
        let lowering = &mut *self.lowering;
        let parent = parents.last().map(|parent| parent.node);
        let is_type = form == Form::TypeName
            || matches!(lowering.form(node), Some(ExpressionForm::TypeName))
            || (context.role != Role::Value && lowering.names.types_as_values);
        let space = if is_type { lowering.type_space() } else { Space::Field };
        if let Some(whole) = whole {
            let lowered = lowering.lower(whole, space);
            return Meaning::Expression(lowering.lowered.get(&node.id()).copied().unwrap_or(lowered));
        }
        // It is the owner in `a.b` or `a::b`.
        if !context.is_label
            && let Some(ExpressionForm::Member { path, .. }) = parent.and_then(|it| lowering.form(it))
        {
            return Meaning::Expression(lowering.lower(node, if *path { Space::Type } else { Space::Field }));
        }
        if let Some(&binder) = lowering.binders.get(&node.start_byte()) {
            return binder;
        }
        if form == Form::Label || context.is_label || parent.is_some_and(|it| it.is_error()) {
            return Meaning::Expression(UNKNOWN);
        }
        Meaning::Expression(lowering.name(lowering.parsed.source(node), node, space))
    }

    /// Adds each word outside the scripts of a component, as its template may use any of them.
    fn markup(&mut self, root: Node<'a>) {
        let file = self.lowering.parsed.text;
        let statements: Vec<_> = root.children().map(|node| node.byte_range()).collect();
        let line_starts = text::line_starts(file);
        for word in text::identifiers(file).filter(|word| word.len() <= MAX_NAME_BYTES) {
            let Some(byte) = offset_in(file, word) else { continue };
            let next = statements.partition_point(|bytes| bytes.end <= byte);
            if !statements.get(next).is_some_and(|bytes| bytes.contains(&byte)) {
                let row = line_starts.partition_point(|start| *start <= byte) - 1;
                let (name, role, meaning) =
                    self.lowering.tag_at(byte).unwrap_or((word, Role::Value, UNKNOWN));
                self.add(name, byte, row, role, Meaning::Expression(meaning));
            }
        }
    }

    fn prose(&mut self, node: Node<'_>) {
        self.output.prose.push(node.start_byte() as u32..node.end_byte() as u32);
    }

    /// Adds the words of a string that may be looked up as names: all those of `"tasks.cleanup"`, and in a format
    /// string each that follows a brace or a dollar.
    fn string(&mut self, node: Node<'a>) {
        let file = self.lowering.parsed.text;
        let string = self.lowering.parsed.source(node);
        if let Some((role, meaning)) = self.meaning_of_string(node.start_byte())
            && let Some(name) = file_name(string).trim_start_matches(':').split('.').next()
            && let Some(byte) = offset_in(file, name).filter(|_| !name.is_empty())
        {
            return self.add(name, byte, node.start_position().row, role, meaning);
        }
        let is_name = string.chars().all(|letter| is_word_part(letter) || ".:#\\".contains(letter));
        if !is_name {
            self.prose(node);
            if !string.contains('{') && !file[..node.start_byte()].ends_with('$') {
                return;
            }
        }
        let mut row = node.start_position().row;
        let mut counted_to = node.start_byte();
        for word in text::identifiers(string).filter(|word| word.len() <= MAX_NAME_BYTES) {
            let Some(byte) = offset_in(file, word) else { continue };
            if is_name || file[..byte].ends_with(['{', '$']) {
                row += file[counted_to..byte].matches('\n').count();
                counted_to = byte;
                self.add(word, byte, row, Role::String, Meaning::Expression(UNKNOWN));
            }
        }
    }

    /// For a string or a symbol that is a definition's name, or that a capture says names one.
    fn meaning_of_string(&self, byte: usize) -> Option<(Role, Meaning)> {
        if let Some(&index) = self.lowering.definitions.get(&byte) {
            return Some((Role::Definition, Meaning::Definition(index)));
        }
        let &(role, expression) = self.lowering.roles.get(&byte)?;
        Some((role, Meaning::Expression(expression)))
    }

    /// Adds a second mention at the name of each definition that overrides or announces another.
    fn definition_mentions(&mut self, spans: &[Span]) {
        for DefinitionMention { definition: index, role, meaning } in
            std::mem::take(&mut self.lowering.definition_mentions)
        {
            let definition = self.lowering.outline.definition(index);
            let byte = spans[index as usize].name_byte;
            if let Some(name) = self.lowering.parsed.text.get(byte..byte + definition.name.len()) {
                self.add(name, byte, definition.line as usize - 1, role, Meaning::Expression(meaning));
            }
        }
    }
}
