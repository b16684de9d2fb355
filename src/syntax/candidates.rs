//! The matches of `definitions.scm` that may be definitions, each with its name and body.

use rustc_hash::FxHashSet;
use tree_sitter::Node;

use super::declarator::Declarator;
use super::model::outline::Kind;
use super::nodes::{child, children, part};
use super::parse::{Match, Parsed, parse_word};
use crate::util::text::{is_word_part, whole_words};

const MAX_WRAPPERS: usize = 12;

pub struct Candidate<'a> {
    pub kind: Kind,
    pub node: Node<'a>,
    pub name: Node<'a>,
    /// Of the function or class that is its value.
    pub own_name: Option<Node<'a>>,
    pub body: Option<Node<'a>>,
    /// The byte and the row at which the signature ends, where the body does not start there.
    pub signature_end: Option<(usize, usize)>,
    /// What is written before the name of a member that stands outside its type.
    pub qualifiers: Vec<Node<'a>>,
    pub is_declaration: bool,
    /// The struct in `typedef struct a {…} b` is no member of `b`.
    pub may_hold_others: bool,
    /// The function or class that is its value, or that its value wraps.
    pub function: Option<Node<'a>>,
}

/// In file order, one for each name.
pub fn candidates<'a>(parsed: &'a Parsed<'a>) -> Vec<Candidate<'a>> {
    let mut candidates: Vec<_> = parsed.matches.iter().filter_map(|found| candidate(parsed, found)).collect();
    let aliases = parsed.nodes("alias");
    candidates.retain(|it| aliases.binary_search_by_key(&it.name.start_byte(), Node::start_byte).is_err());
    // In `const a = function b() {}` there is one definition.
    let held: FxHashSet<usize> = candidates.iter().filter_map(|it| Some(it.function?.id())).collect();
    candidates.retain(|it| !held.contains(&it.node.id()));
    candidates.sort_by_key(|it| {
        (it.name.start_byte(), it.body.is_none(), it.qualifiers.is_empty(), !it.is_declaration)
    });
    candidates.dedup_by_key(|it| it.name.start_byte());
    candidates.sort_by_key(|it| it.node.start_byte());
    candidates
}

fn candidate<'a>(parsed: &Parsed<'a>, found: &Match<'a>) -> Option<Candidate<'a>> {
    let (kind, node) =
        found.captures().find_map(|(name, node)| Some((name.strip_prefix("definition.")?, node)))?;
    let (name, body) = match found.setting("by_fields") {
        Some(path) => {
            let mut fields = if path.is_empty() { "name" } else { path }.split('.');
            (fields.try_fold(node, part), part(node, found.setting("body").unwrap_or("body")))
        }
        None => (found.get("name"), found.get("body")),
    };
    let name = name.filter(|name| !name.is_missing())?;
    let mut candidate = Candidate {
        kind: parse_word(kind),
        node,
        name,
        own_name: None,
        body,
        signature_end: found.get("open").map(|open| (open.start_byte(), open.start_position().row)),
        qualifiers: Vec::from_iter(found.get("qualifier")),
        is_declaration: found.setting("declaration").is_some(),
        may_hold_others: true,
        function: None,
    };
    if found.setting("bare_body").is_some() {
        let mut before = std::iter::successors(body.and_then(|it| it.prev_sibling()), Node::prev_sibling);
        candidate.signature_end =
            before.find(|it| !it.is_extra()).map(|it| (it.end_byte(), it.end_position().row));
    }
    if found.setting("declarator").is_some() {
        return declared(parsed, candidate);
    }
    if candidate.kind == Kind::Variable && candidate.body.is_none() {
        let value = node.child_by_field_name(found.setting("value").unwrap_or("value"));
        candidate.body = value;
        match value.and_then(|value| Some((value, parsed.language.values.get(value.kind())?))) {
            Some((value, &kind)) => {
                (candidate.kind, candidate.own_name) = (kind, value.child_by_field_name("name"));
                candidate.body = wrapped_body(parsed, value).or(value.child_by_field_name("body"));
                candidate.function = Some(value);
            }
            None => {
                candidate.function = value.and_then(|value| wrapped_function(parsed, value, MAX_WRAPPERS));
                if found.setting("only_by_value").is_some() {
                    candidate.kind = Kind::Function;
                    candidate.own_name = candidate.function?.child_by_field_name("name");
                }
                candidate.body = value.and_then(|value| wrapped_body(parsed, value)).or(value);
            }
        }
    }
    Some(candidate)
}

/// A candidate whose name is inside a declarator, which also tells a prototype from a variable.
fn declared<'a>(parsed: &Parsed<'a>, mut candidate: Candidate<'a>) -> Option<Candidate<'a>> {
    let Declarator { name, qualifiers, function, .. } = Declarator::of(parsed.language, candidate.name);
    if function.is_some() && matches!(candidate.kind, Kind::Variable | Kind::Method) {
        (candidate.kind, candidate.is_declaration) = (Kind::Function, true);
    } else if candidate.kind == Kind::Variable {
        candidate.body = part(candidate.name, "value");
    }
    let is_field = function.is_none() && candidate.kind == Kind::Method;
    (!is_field && !name.is_missing()).then_some(Candidate {
        name,
        qualifiers,
        may_hold_others: function.is_some() || candidate.kind.is_type(),
        ..candidate
    })
}

/// The function in `debounce(() => …, 100)`, but not in `items.map(() => …)`, which only runs it.
fn wrapped_function<'a>(parsed: &Parsed<'a>, value: Node<'a>, depth: usize) -> Option<Node<'a>> {
    let language = parsed.language;
    if language.values.get(value.kind()).is_some_and(|kind| kind.is_function()) {
        return Some(value);
    }
    if depth == 0 || !language.wrappers.iter().any(|kind| kind == value.kind()) {
        return None;
    }
    let Some(arguments) = value.child_by_field_name("arguments") else {
        return children(value).into_iter().rev().find_map(|part| wrapped_function(parsed, part, depth - 1));
    };
    let callee = parsed.source(child(value, None)?).rsplit(|letter| !is_word_part(letter)).next()?;
    if language.callback_runners.iter().any(|runner| runner == callee) {
        return None;
    }
    wrapped_function(parsed, arguments, depth - 1)
}

/// Whether a variable in a function, whose value wraps a function, is likely one itself. `run(task, () => …)` gives
/// a result, unless the variable is called later.
pub fn is_local_function(parsed: &Parsed<'_>, name: Node<'_>, function: Node<'_>, block_end: usize) -> bool {
    let later = parsed.text.get(function.end_byte()..block_end).unwrap_or_default();
    let name = parsed.source(name);
    function.prev_named_sibling().is_none()
        || whole_words(later, name).any(|at| later[at + name.len()..].starts_with('('))
}

/// The body of the function that makes up most of a value, so that its parameters are shown.
fn wrapped_body<'a>(parsed: &Parsed<'a>, mut value: Node<'a>) -> Option<Node<'a>> {
    while parsed.language.wrappers.iter().any(|kind| kind == value.kind()) {
        value = children(value).into_iter().max_by_key(|child| child.byte_range().len())?;
    }
    // A curried function has several lists of parameters.
    let body = |function: &Node<'a>| {
        parsed.language.values.get(function.kind()).filter(|kind| kind.is_function())?;
        function.child_by_field_name("body")
    };
    std::iter::successors(body(&value), body).last()
}
