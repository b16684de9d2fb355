//! Reads the part of tree-sitter's query language that press uses. It has no `*`, `+`, supertypes or groups of siblings.

use anyhow::{Context as _, Result, bail, ensure};
use tree_sitter::Language;

use super::{NodeKind, NodeShape, Pattern, Predicate, Shape, Step, Test};

pub fn patterns(grammar: &Language, source: &'static str) -> Result<Vec<Pattern>> {
    let mut reader = Reader { grammar, rest: source, predicates: Vec::new(), settings: Vec::new() };
    let mut patterns = Vec::new();
    while !reader.upcoming().is_empty() {
        let line = reader.rest.lines().next().unwrap_or_default();
        let root = reader.step().with_context(|| format!("in the pattern that starts with {line}"))?;
        let predicates = std::mem::take(&mut reader.predicates);
        patterns.push(Pattern { root, predicates, settings: std::mem::take(&mut reader.settings) });
    }
    Ok(patterns)
}

struct Reader<'a> {
    grammar: &'a Language,
    rest: &'static str,
    // These two are those of the pattern that is being read.
    predicates: Vec<Predicate>,
    settings: Vec<(&'static str, String)>,
}

impl Reader<'_> {
    fn step(&mut self) -> Result<Step> {
        let mut field = None;
        if self.upcoming().starts_with(char::is_alphabetic) {
            field = Some(self.field()?);
            ensure!(self.takes(":"), "a field's name lacks its colon");
        }
        let mut step = self.bare_step()?;
        step.field = field.or(step.field);
        step.is_optional |= self.takes("?");
        while self.takes("@") {
            step.captures.push(self.word()?);
            step.has_captures = true;
        }
        Ok(step)
    }

    /// A step without the field before it and the captures after it.
    fn bare_step(&mut self) -> Result<Step> {
        if self.takes("[") {
            let mut options = Vec::new();
            while !self.takes("]") {
                options.push(self.step()?);
            }
            return Ok(Step::of(Shape::OneOf(options)));
        }
        if self.takes("_") {
            return Ok(Step::of(Shape::Node(NodeShape::of(NodeKind::Any))));
        }
        if self.upcoming().starts_with('"') {
            let token = self.string()?;
            return Ok(Step::of(Shape::Node(NodeShape::of(self.kind(&token, false)?))));
        }
        ensure!(self.takes("("), "a pattern cannot go on with {:.20}", self.rest);
        if self.upcoming().starts_with(['(', '[']) {
            let step = self.step()?;
            while self.takes("(#") {
                self.predicate()?;
            }
            ensure!(self.takes(")"), "a group has siblings. Put them in a parent, as in (_ A . B)");
            return Ok(step);
        }
        Ok(Step::of(Shape::Node(self.node()?)))
    }

    /// Reads on from a node's opening bracket.
    fn node(&mut self) -> Result<NodeShape> {
        let mut node = NodeShape::of(match self.word()? {
            "_" => NodeKind::AnyNamed,
            name => self.kind(name, true)?,
        });
        let mut is_after_anchor = false;
        while !self.takes(")") {
            if self.takes(".") {
                is_after_anchor = true;
            } else if self.takes("!") {
                node.absent_fields.push(self.field()?);
            } else if self.takes("(#") {
                self.predicate()?;
            } else {
                node.children.push(Step { is_anchored: is_after_anchor, ..self.step()? });
                is_after_anchor = false;
            }
        }
        node.is_end_anchored = is_after_anchor;
        Ok(node)
    }

    /// Reads on from the `(#` of a predicate or a setting.
    fn predicate(&mut self) -> Result<()> {
        let name = self.word()?;
        if name == "set" && self.takes("!") {
            let key = self.word()?;
            let value = self.strings()?.pop().unwrap_or_default();
            self.settings.push((key, value));
            return Ok(());
        }
        ensure!(self.takes("?") && self.takes("@"), "#{name} is no predicate of a capture");
        let capture = self.word()?;
        let mut strings = self.strings()?;
        let test = match name.trim_start_matches("not-") {
            "eq" | "any-of" => Test::OneOf(strings),
            "match" => Test::Matches(strings.pop().context("#match? needs a pattern")?.into()),
            _ => bail!("#{name}? is not known"),
        };
        self.predicates.push(Predicate { capture, is_negated: name.starts_with("not-"), test });
        Ok(())
    }

    fn kind(&self, name: &str, is_named: bool) -> Result<NodeKind> {
        let id = self.grammar.id_for_node_kind(name, is_named);
        ensure!(id != 0 && self.grammar.node_kind_is_visible(id), "no node of a tree has the kind {name}");
        Ok(NodeKind::Id(id))
    }

    fn field(&mut self) -> Result<u16> {
        let name = self.word()?;
        Ok(self.grammar.field_id_for_name(name).with_context(|| format!("there is no field {name}"))?.get())
    }

    /// All the strings up to a closing bracket.
    fn strings(&mut self) -> Result<Vec<String>> {
        let mut strings = Vec::new();
        while !self.takes(")") {
            strings.push(self.string()?);
        }
        Ok(strings)
    }

    /// Its escapes are those of JSON.
    fn string(&mut self) -> Result<String> {
        let mut strings = serde_json::Deserializer::from_str(self.upcoming()).into_iter();
        let string = strings.next().context("a string is missing")??;
        self.rest = &self.rest[strings.byte_offset()..];
        Ok(string)
    }

    fn word(&mut self) -> Result<&'static str> {
        let text = self.upcoming();
        self.rest = text.trim_start_matches(|it: char| it.is_alphanumeric() || "_-.".contains(it));
        ensure!(self.rest.len() < text.len(), "a name is missing before {text:.20}");
        Ok(&text[..text.len() - self.rest.len()])
    }

    /// Whether this text comes next. If it does, it is passed over.
    fn takes(&mut self, text: &str) -> bool {
        let Some(rest) = self.upcoming().strip_prefix(text) else { return false };
        self.rest = rest;
        true
    }

    /// The rest of the source, past any white space and comments.
    fn upcoming(&mut self) -> &'static str {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with(';') {
            self.rest = self.rest.trim_start_matches(|it| it != '\n').trim_start();
        }
        self.rest
    }
}

impl Step {
    fn of(shape: Shape) -> Self {
        let inner = match &shape {
            Shape::Node(node) => &node.children,
            Shape::OneOf(options) => options,
        };
        let has_captures = inner.iter().any(|it| it.has_captures);
        Self {
            shape,
            field: None,
            captures: Vec::new(),
            is_anchored: false,
            is_optional: false,
            has_captures,
        }
    }
}

impl NodeShape {
    fn of(kind: NodeKind) -> Self {
        Self { kind, children: Vec::new(), absent_fields: Vec::new(), is_end_anchored: false }
    }
}
