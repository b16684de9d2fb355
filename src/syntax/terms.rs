//! Turns a syntax tree into terms, as the language's file in `grammars/terms/` says.

use super::model::terms::{Form, Term, TermId, Terms};
use super::parse::nodes::{children, part, rows};
use crate::lang::terms::{CallSyntax, TermForm, TermSyntax};
use crate::syntax::parse::Node;

struct Builder<'a> {
    syntax: &'static TermSyntax,
    text: &'a str,
    terms: Vec<Term>,
    /// The nodes still to add, each with its parent. The next is the last, and a tree may be too deep to recur into.
    pending: Vec<(Node<'a>, TermId)>,
}

pub fn build(syntax: &'static TermSyntax, root: Node<'_>, text: &str) -> Terms {
    let mut builder = Builder { syntax, text, terms: Vec::new(), pending: Vec::new() };
    let file = builder.add(Form::Block, root, None);
    builder.add_later(builder.children(root), file);
    while let Some((node, parent)) = builder.pending.pop() {
        builder.add_node(node, parent);
    }
    Terms(builder.terms)
}

fn deep_part<'a>(node: Node<'a>, steps: &str) -> Option<Node<'a>> {
    steps.split('.').try_fold(node, part)
}

impl<'a> Builder<'a> {
    fn form(&self, node: Node<'_>) -> Option<&'static TermForm> {
        self.syntax.nodes.get(node.kind())
    }

    fn source(&self, node: Node<'_>) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    fn children(&self, node: Node<'a>) -> Vec<Node<'a>> {
        let mut all = children(node);
        all.retain(|child| !matches!(self.form(*child), Some(TermForm::Skipped)));
        all
    }

    fn add(&mut self, form: Form, node: Node<'_>, parent: Option<TermId>) -> TermId {
        let id = self.terms.len() as TermId;
        self.terms.push(Term {
            form,
            text: String::new(),
            name_byte: node.start_byte() as u32,
            name_line: rows(node).start as u32 + 1,
            bytes: node.start_byte() as u32..node.end_byte() as u32,
            lines: rows(node).start as u32 + 1..=rows(node).end as u32,
            parent,
            children: Vec::new(),
        });
        if let Some(parent) = parent {
            self.terms[parent as usize].children.push(id);
        }
        id
    }

    fn add_named(&mut self, form: Form, node: Node<'_>, name: Option<Node<'a>>, parent: TermId) -> TermId {
        let id = self.add(form, node, Some(parent));
        if let Some(mut name) = name.map(|name| self.unwrapped(name)) {
            // Of `Cart::total`, the last part is the name.
            while let Some(TermForm::Member { name: last, .. }) = self.form(name)
                && let Some(last) = part(name, last)
            {
                name = last;
            }
            self.terms[id as usize].text = self.source(name).trim_start_matches(':').to_owned();
            self.terms[id as usize].name_byte = name.start_byte() as u32;
            self.terms[id as usize].name_line = rows(name).start as u32 + 1;
        }
        id
    }

    fn add_later(&mut self, nodes: Vec<Node<'a>>, parent: TermId) {
        self.pending.extend(nodes.into_iter().rev().map(|node| (node, parent)));
    }

    fn add_with(&mut self, form: Form, node: Node<'a>, inside: Vec<Node<'a>>, parent: TermId) {
        let id = self.add(form, node, Some(parent));
        self.add_later(inside, id);
    }

    /// The node that a node only stands for.
    fn unwrapped(&self, mut node: Node<'a>) -> Node<'a> {
        loop {
            node = match (self.form(node), &self.children(node)[..]) {
                (Some(TermForm::Inner { of: Some(of) }), _) if let Some(inner) = part(node, of) => inner,
                // Ruby's `size:` is a pair with one child.
                (Some(TermForm::Inner { of: None } | TermForm::Pair), &[only])
                    if !self.source(node).ends_with(':') =>
                {
                    only
                }
                _ => return node,
            }
        }
    }

    fn add_node(&mut self, node: Node<'a>, parent: TermId) {
        let node = self.unwrapped(node);
        let inside = self.children(node);
        let operator = || part(node, "operator").map(|it| self.source(it));
        match self.form(node) {
            Some(TermForm::Text) => _ = self.add_named(Form::Text, node, Some(node), parent),
            Some(TermForm::Name) => _ = self.add_named(Form::Name, node, Some(node), parent),
            Some(TermForm::Joined { operator: wanted }) if wanted.as_deref() == operator() => {
                self.add_joined(node, inside, parent);
            }
            Some(TermForm::List | TermForm::Inner { of: None }) => {
                self.add_with(Form::List, node, inside, parent)
            }
            Some(TermForm::Pair) if let (Some(&key), Some(&value)) = (inside.first(), inside.last()) => {
                let is_quoted = self.source(key).starts_with(['"', '\'']);
                self.add_with(Form::Pair { is_quoted }, node, vec![key, value], parent);
            }
            Some(TermForm::Spread) => self.add_with(Form::Spread, node, inside, parent),
            Some(TermForm::Block) => self.add_with(Form::Block, node, inside, parent),
            Some(TermForm::Member { of, name }) => {
                let id = self.add_named(Form::Member, node, part(node, name), parent);
                self.add_later(Vec::from_iter(part(node, of)), id);
            }
            Some(TermForm::Call(call)) => self.add_call(node, call, call.decorates, parent),
            Some(TermForm::Decorator) if let Some(&called) = inside.last() => match self.form(called) {
                Some(TermForm::Call(call)) => self.add_call(called, call, true, parent),
                _ => {
                    let form = Form::Call { decorates: true, has_block: false };
                    self.add_with(form, node, vec![called], parent);
                }
            },
            Some(TermForm::Function { name, parameters }) => {
                let name = name.as_ref().and_then(|name| part(node, name));
                // A lone parameter may have no list around it.
                let list = parameters.as_ref().and_then(|it| part(node, it)).or(part(node, "parameter"));
                let id = self.add_named(Form::Function, node, name, parent);
                self.add_parameters(list, id);
                self.add_later(
                    inside.into_iter().filter(|it| ![name, list].contains(&Some(*it))).collect(),
                    id,
                );
            }
            Some(TermForm::Class) => {
                let id = self.add_named(Form::Class, node, part(node, "name"), parent);
                self.add_later(inside, id);
            }
            Some(form @ (TermForm::Assignment { target, value } | TermForm::Loop { target, value }))
                if let (Some(target), Some(value)) = (deep_part(node, target), deep_part(node, value)) =>
            {
                if matches!(form, TermForm::Loop { .. }) {
                    let all = [target, value].into_iter().chain(part(node, "body")).collect();
                    self.add_with(Form::Loop, node, all, parent);
                } else {
                    let form = Form::Assignment { adds: operator() == Some("+=") };
                    self.add_with(form, node, vec![target, value], parent);
                }
            }
            Some(TermForm::Result { of }) if let Some(value) = part(node, of.as_deref().unwrap_or("0")) => {
                self.add_with(Form::Result, node, vec![value], parent);
            }
            _ => self.add_with(Form::Other, node, inside, parent),
        }
    }

    /// A string with nothing but text in it is one text.
    fn add_joined(&mut self, node: Node<'a>, parts: Vec<Node<'a>>, parent: TermId) {
        if !parts.iter().all(|it| matches!(self.form(*it), Some(TermForm::Text))) {
            return self.add_with(Form::Joined, node, parts, parent);
        }
        let id = self.add(Form::Text, node, Some(parent));
        self.terms[id as usize].text = parts.iter().map(|it| self.source(*it)).collect();
        if let Some(first) = parts.first() {
            self.terms[id as usize].name_byte = first.start_byte() as u32;
        }
    }

    fn add_call(&mut self, node: Node<'a>, syntax: &CallSyntax, decorates: bool, parent: TermId) {
        let get = |name: &Option<String>| name.as_ref().and_then(|name| part(node, name));
        let block = get(&syntax.block);
        let call = self.add(Form::Call { decorates, has_block: block.is_some() }, node, Some(parent));
        let Some(callee) = get(&syntax.of) else {
            self.add_named(Form::Name, node, node.children().next(), call);
            return self.add_later(self.children(node), call);
        };
        let mut arguments = match part(node, syntax.arguments.as_deref().unwrap_or("arguments")) {
            // A generator or a template may take the place of the list.
            Some(list) if !list.kind().contains("argument") => vec![list],
            list => list.map(|list| self.children(list)).unwrap_or_default(),
        };
        arguments.extend(block);
        self.add_later(arguments, call);
        match get(&syntax.on) {
            Some(receiver) => {
                let member = self.add_named(Form::Member, node, Some(callee), call);
                self.pending.push((receiver, member));
            }
            None => self.pending.push((callee, call)),
        }
    }

    /// A parameter is all that stands between two commas. Grammars differ too much in the rest.
    fn add_parameters(&mut self, list: Option<Node<'a>>, function: TermId) {
        let Some(list) = list else { return };
        let mut pieces = Vec::new();
        for child in list.children() {
            match self.form(child) {
                Some(TermForm::Parameters) if child.children().next().is_some() => {
                    pieces.extend(child.children());
                }
                _ => pieces.push(child),
            }
        }
        if pieces.is_empty() {
            pieces.push(list);
        }
        pieces.retain(|it| !it.is_extra() && !matches!(it.kind(), "(" | ")" | "|" | "||"));
        for parameter in pieces.split(|it| it.kind() == ",").filter(|it| !it.is_empty()) {
            let id = self.add(Form::Parameter, parameter[0], Some(function));
            let words: Vec<&str> =
                parameter.iter().flat_map(|it| self.source(*it).split_whitespace()).collect();
            self.terms[id as usize].text = words.join(" ");
        }
    }
}
