//! Reads the arguments of `setup(…)` from a `setup.py`, by its syntax. The file is never run.

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow, ensure};

use crate::lang::dialect::Dialect;
use crate::syntax::{self, Node, children};

const PARSE_TIME: Duration = Duration::from_secs(20);

pub struct Setup<'t> {
    pub name: Option<&'t str>,
    /// The folder that holds the packages: the `lib` of `package_dir={"": "lib"}`.
    pub root: Option<&'t str>,
}

impl<'t> Setup<'t> {
    pub fn of(text: &'t str) -> Result<Self> {
        let python = Dialect::of("setup.py", text).context("Python is not a known language")?;
        let tree = syntax::tree(python, text, Instant::now() + PARSE_TIME).map_err(|why| anyhow!("{why}"))?;
        let script = Script::of(tree.root(), text);
        let name = script.argument("name").and_then(|name| script.string(name));
        let root = script.argument("package_dir").and_then(|folders| script.under_empty_key(folders));
        // The grammar gets past most errors, so one matters only if nothing could be read.
        ensure!(name.is_some() || root.is_some() || !tree.root().has_error(), "not valid Python");
        Ok(Self { name, root })
    }
}

/// A name that is given a value, by `name=value` in a call or by an assignment.
struct Named<'t, 'n> {
    name: &'t str,
    value: Node<'n>,
}

struct Script<'t, 'n> {
    text: &'t str,
    /// The keyword arguments of `setup(…)`, and then those of each `dict(…)`, which may be passed to it with `**`.
    arguments: Vec<Named<'t, 'n>>,
    variables: Vec<Named<'t, 'n>>,
}

impl<'t, 'n> Script<'t, 'n> {
    fn of(root: Node<'n>, text: &'t str) -> Self {
        let named = |node: Node<'n>, name: &str, value: &str| {
            let name = text.get(node.child_by_field_name(name)?.byte_range())?;
            Some(Named { name, value: node.child_by_field_name(value)? })
        };
        let mut script = Self { text, arguments: Vec::new(), variables: Vec::new() };
        let mut in_dicts = Vec::new();
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            if let Some(call) = named(node, "function", "arguments") {
                let keywords = children(call.value).into_iter().filter_map(|it| named(it, "name", "value"));
                if call.name.ends_with("setup") {
                    script.arguments.extend(keywords);
                } else if call.name == "dict" {
                    in_dicts.extend(keywords);
                }
            } else if node.kind() == "assignment"
                && let Some(variable) = named(node, "left", "right")
            {
                script.variables.push(variable);
            }
            pending.extend(children(node).into_iter().rev());
        }
        script.arguments.extend(in_dicts);
        script
    }

    fn argument(&self, name: &str) -> Option<Node<'n>> {
        let argument = self.arguments.iter().find(|it| it.name == name)?;
        Some(self.followed(argument.value))
    }

    /// For a variable, the value that it is first given. Any other node stays as it is.
    fn followed(&self, node: Node<'n>) -> Node<'n> {
        let written = self.text.get(node.byte_range());
        self.variables.iter().find(|it| Some(it.name) == written).map_or(node, |it| it.value)
    }

    /// The text between the quotes of a string.
    fn string(&self, node: Node<'n>) -> Option<&'t str> {
        let node = self.followed(node);
        if node.kind() != "string" {
            return None;
        }
        let quotes = children(node);
        self.text.get(quotes.first()?.end_byte()..quotes.last()?.start_byte())
    }

    fn under_empty_key(&self, dictionary: Node<'n>) -> Option<&'t str> {
        let key = |pair: &Node<'n>| self.string(pair.child_by_field_name("key")?);
        let pair = children(dictionary).into_iter().find(|pair| key(pair) == Some(""))?;
        self.string(pair.child_by_field_name("value")?)
    }
}
