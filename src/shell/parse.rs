//! A command line's pipelines, as words.

use std::path::PathBuf;

use tree_sitter::{Node, Parser};

const MAX_COMMAND_BYTES: usize = 200_000;
const MAX_DEPTH: usize = 200;

pub struct Pipeline {
    /// Each stage's words, unquoted. A variable or substitution stays as written.
    pub stages: Vec<Vec<String>>,
    /// Its standard output goes to a file.
    pub redirected: bool,
    /// The files that `<` gives it.
    pub inputs: Vec<String>,
    /// Where it runs, from where the line started.
    pub folder: PathBuf,
}

struct Walk<'a> {
    line: &'a str,
    changes_folder: &'a [String],
    folder: PathBuf,
    pipelines: Vec<Pipeline>,
}

/// `None` for a line that does not parse.
pub fn pipelines(line: &str, changes_folder: &[String]) -> Option<Vec<Pipeline>> {
    if line.len() > MAX_COMMAND_BYTES {
        return None;
    }
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_bash::LANGUAGE.into()).ok()?;
    let tree = parser.parse(line, None)?;
    if tree.root_node().has_error() {
        return None;
    }
    let mut walk = Walk { line, changes_folder, folder: PathBuf::new(), pipelines: Vec::new() };
    walk.statement(tree.root_node(), 0)?;
    Some(walk.pipelines)
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).collect()
}

impl Walk<'_> {
    /// Adds the pipelines in a statement. `None`, here and below, if the line is nested too deeply.
    fn statement(&mut self, node: Node<'_>, depth: usize) -> Option<()> {
        let depth = depth + 1;
        if depth >= MAX_DEPTH {
            return None;
        }
        let start = self.pipelines.len();
        match node.kind() {
            "command" => self.command(node, depth)?,
            "pipeline" => {
                for (index, stage) in children(node).into_iter().filter(|stage| !stage.is_extra()).enumerate()
                {
                    let fed = self.pipelines.len();
                    self.statement(stage, depth)?;
                    if index > 0 {
                        self.pipe(start, fed, stage);
                    }
                }
            }
            "redirected_statement" => {
                let body = node.child_by_field_name("body");
                if let Some(body) = body {
                    self.statement(body, depth)?;
                }
                // The grammar hangs a redirection on the whole chain before it.
                let is_chain = body.is_some_and(|body| body.kind() == "list");
                let first = if is_chain { self.pipelines.len().saturating_sub(1).max(start) } else { start };
                for redirection in node.children_by_field_name("redirect", &mut node.walk()) {
                    self.redirect(redirection, first, depth)?;
                }
            }
            // What these print is captured.
            "command_substitution" | "process_substitution" | "heredoc_body" => {}
            kind => {
                let outer = self.folder.clone();
                for child in children(node) {
                    self.statement(child, depth)?;
                }
                if kind == "subshell" {
                    self.folder = outer;
                }
            }
        }
        Some(())
    }

    /// Sends the pipelines in `start..fed` into the stage that made those from `fed` on.
    fn pipe(&mut self, start: usize, fed: usize, stage: Node<'_>) {
        let body = match stage.kind() {
            "redirected_statement" => stage.child_by_field_name("body").unwrap_or(stage),
            _ => stage,
        };
        // The commands of a loop or a group print for themselves.
        if matches!(body.kind(), "command" | "pipeline" | "list") && fed < self.pipelines.len() && start < fed
        {
            let reader = self.pipelines.remove(fed);
            for pipeline in &mut self.pipelines[start..fed] {
                pipeline.stages.extend(reader.stages.iter().cloned());
                pipeline.redirected |= reader.redirected;
            }
        }
    }

    fn redirect(&mut self, node: Node<'_>, first: usize, depth: usize) -> Option<()> {
        let written = self.line[node.byte_range()].trim_start_matches(['1', '&']);
        if node.kind() == "file_redirect"
            && written.starts_with('>')
            && !written.starts_with(">&")
            && !written.contains("/dev/std")
        {
            for pipeline in &mut self.pipelines[first..] {
                pipeline.redirected = true;
            }
        }
        if written.starts_with('<')
            && let Some(file) = node.child_by_field_name("destination")
        {
            let file = self.unquoted(file);
            for pipeline in &mut self.pipelines[first..] {
                pipeline.inputs.push(file.clone());
            }
        }
        if node.kind() == "heredoc_redirect" {
            // The rest of the line that opens a here-document is parsed as part of it.
            for child in children(node) {
                let fed = self.pipelines.len();
                self.statement(child, depth)?;
                match child.kind() {
                    "file_redirect" => self.redirect(child, first, depth)?,
                    "pipeline" => self.pipe(first, fed, child),
                    _ => {}
                }
            }
        }
        Some(())
    }

    fn command(&mut self, node: Node<'_>, depth: usize) -> Option<()> {
        let mut parts: Vec<_> = node.child_by_field_name("name").into_iter().collect();
        parts.extend(node.children_by_field_name("argument", &mut node.walk()));
        let mut words: Vec<String> = parts.iter().map(|part| self.unquoted(*part)).collect();
        if words.first().is_some_and(|name| self.changes_folder.contains(name)) {
            if let [_, .., folder] = &words[..] {
                self.folder.push(folder);
            }
            return Some(());
        }
        if matches!(words.first().map(String::as_str), Some("echo" | "printf")) {
            let inner = parts.iter().flat_map(|part| std::iter::once(*part).chain(children(*part)));
            // `echo "$(cat a)"` prints what `cat` does.
            for printed in inner.filter(|part| part.kind() == "command_substitution").flat_map(children) {
                self.statement(printed, depth)?;
            }
        }
        // `A=1 make` is `env A=1 make`.
        let variables: Vec<_> =
            children(node).into_iter().filter(|it| it.kind() == "variable_assignment").collect();
        if !variables.is_empty() {
            words.splice(
                ..0,
                std::iter::once("env".into()).chain(variables.into_iter().map(|it| self.unquoted(it))),
            );
        }
        self.pipelines.push(Pipeline {
            stages: vec![words],
            redirected: false,
            inputs: Vec::new(),
            folder: self.folder.clone(),
        });
        Some(())
    }

    fn unquoted(&self, node: Node<'_>) -> String {
        let written = &self.line[node.byte_range()];
        match node.kind() {
            "string" | "raw_string" => {
                written.get(1..written.len().saturating_sub(1)).unwrap_or_default().to_owned()
            }
            "concatenation" | "command_name" => {
                children(node).into_iter().map(|part| self.unquoted(part)).collect()
            }
            "word" => written.replace("\\ ", " ").trim_start_matches('\\').to_owned(),
            _ => written.to_owned(),
        }
    }
}
