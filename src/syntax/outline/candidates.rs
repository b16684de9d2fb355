//! The matches of `definitions.scm` that may be definitions, each with its name and body.

use rustc_hash::FxHashSet;

use crate::syntax::model::outline::Kind;
use crate::syntax::parse::c_declarator::Declarator;
use crate::syntax::parse::nodes::{child, children, part, rows};
use crate::syntax::parse::{Match, Node, Parsed, variant_named};
use crate::util::text::{is_word_part, whole_words};

const MAX_WRAPPERS: usize = 12;

pub struct Candidate<'a> {
    pub kind: Kind,
    pub node: Node<'a>,
    pub name: Node<'a>,
    /// The name of the function or class that is its value: the `b` of `a = function b() {}`.
    pub own_name: Option<Node<'a>>,
    pub body: Option<Node<'a>>,
    /// Where the signature ends, if the body does not start there.
    written_signature_end: Option<Position>,
    /// What is written before the name of a member that stands outside its type.
    pub qualifiers: Vec<Node<'a>>,
    pub is_declaration: bool,
    /// Its name starts with those of its owners, as `Shop.Cart` does.
    pub is_dotted: bool,
    /// Whether the definitions inside its node are its own. The struct in `typedef struct a {…} b` is no member of
    /// `b`.
    pub may_hold_others: bool,
    /// The function or class that is its value, or that its value wraps.
    pub function: Option<Node<'a>>,
}

#[derive(Clone, Copy)]
pub struct Position {
    pub byte: usize,
    pub row: usize,
}

impl Position {
    fn start_of(node: Node<'_>) -> Self {
        Self { byte: node.start_byte(), row: node.start_position().row }
    }

    pub fn end_of(node: Node<'_>) -> Self {
        Self { byte: node.end_byte(), row: rows(node).end - 1 }
    }
}

impl Candidate<'_> {
    /// With no body, the whole definition is its signature.
    pub fn signature_end(&self) -> Position {
        self.written_signature_end
            .or(self.body.map(Position::start_of))
            .unwrap_or(Position::end_of(self.node))
    }
}

/// In file order, one for each name.
pub fn candidates<'a>(parsed: &'a Parsed<'a>) -> Vec<Candidate<'a>> {
    let mut candidates: Vec<_> = parsed.matches.iter().filter_map(|found| candidate(parsed, found)).collect();
    let aliases = parsed.nodes("alias");
    candidates.retain(|it| aliases.binary_search_by_key(&it.name.start_byte(), Node::start_byte).is_err());
    // In `const a = function b() {}` there is one definition.
    let held: FxHashSet<usize> = candidates.iter().filter_map(|it| Some(it.function?.id())).collect();
    candidates.retain(|it| !held.contains(&it.node.id()));
    // Several patterns may match one name. The match that tells the most is kept.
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
    let mut name = found.get("name");
    let mut body = found.get("body");
    if let Some(path) = found.setting("by_fields") {
        let path = if path.is_empty() { "name" } else { path };
        name = path.split('.').try_fold(node, part);
        body = part(node, found.setting("body").unwrap_or("body"));
    }
    let mut candidate = Candidate {
        kind: variant_named(kind),
        node,
        name: name.filter(|name| !name.is_missing())?,
        own_name: None,
        body,
        written_signature_end: found.get("open").map(Position::start_of),
        qualifiers: Vec::from_iter(found.get("qualifier")),
        is_declaration: found.is_set("declaration"),
        is_dotted: found.is_set("dotted"),
        may_hold_others: true,
        function: None,
    };
    if found.is_set("bare_body") {
        // No bracket opens the body, so the signature ends with the last token before it.
        let mut before = std::iter::successors(body.and_then(|it| it.prev_sibling()), Node::prev_sibling);
        let last = before.find(|it| !it.is_extra());
        candidate.written_signature_end =
            last.map(|it| Position { byte: it.end_byte(), row: it.end_position().row });
    }
    if found.is_set("declarator") {
        return from_declarator(parsed, candidate);
    }
    if candidate.kind == Kind::Variable && candidate.body.is_none() {
        return from_value(parsed, found, candidate);
    }
    Some(candidate)
}

/// Completes a variable by its value, which may make it a function or a class: `const save = () => …`.
fn from_value<'a>(
    parsed: &Parsed<'a>,
    found: &Match<'a>,
    mut candidate: Candidate<'a>,
) -> Option<Candidate<'a>> {
    let must_be_function = found.is_set("only_by_value");
    let Some(value) = candidate.node.child_by_field_name(found.setting("value").unwrap_or("value")) else {
        return if must_be_function { None } else { Some(candidate) };
    };
    if let Some(&kind) = parsed.language.values.get(value.kind()) {
        candidate.kind = kind;
        candidate.own_name = value.child_by_field_name("name");
        candidate.body = wrapped_body(parsed, value).or(value.child_by_field_name("body"));
        candidate.function = Some(value);
        return Some(candidate);
    }
    candidate.function = wrapped_function(parsed, value, MAX_WRAPPERS);
    candidate.body = wrapped_body(parsed, value).or(Some(value));
    if must_be_function {
        candidate.kind = Kind::Function;
        candidate.own_name = candidate.function?.child_by_field_name("name");
    }
    Some(candidate)
}

/// Completes a candidate whose name is inside a C declarator, which also tells a prototype from a variable.
fn from_declarator<'a>(parsed: &Parsed<'a>, mut candidate: Candidate<'a>) -> Option<Candidate<'a>> {
    let Declarator { name, qualifiers, function, .. } = Declarator::of(parsed.language, candidate.name);
    if function.is_some() && matches!(candidate.kind, Kind::Variable | Kind::Method) {
        candidate.kind = Kind::Function;
        candidate.is_declaration = true;
    } else if candidate.kind == Kind::Variable {
        candidate.body = part(candidate.name, "value");
    }
    let is_field = function.is_none() && candidate.kind == Kind::Method;
    if is_field || name.is_missing() {
        return None;
    }
    let may_hold_others = function.is_some() || candidate.kind.is_type();
    Some(Candidate { name, qualifiers, may_hold_others, ..candidate })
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
    !std::iter::successors(function.prev_sibling(), Node::prev_sibling).any(|it| it.is_named())
        || whole_words(later, name).any(|at| later[at + name.len()..].starts_with('('))
}

/// The body of the function that makes up most of a value, so that its parameters are shown.
fn wrapped_body<'a>(parsed: &Parsed<'a>, mut value: Node<'a>) -> Option<Node<'a>> {
    while parsed.language.wrappers.iter().any(|kind| kind == value.kind()) {
        value = children(value).into_iter().max_by_key(|child| child.byte_range().len())?;
    }
    // A curried function, `a => b => …`, has several lists of parameters. Its body is the innermost one.
    let mut body = None;
    while parsed.language.values.get(value.kind()).is_some_and(|kind| kind.is_function())
        && let Some(inner) = value.child_by_field_name("body")
    {
        body = Some(inner);
        value = inner;
    }
    body
}
