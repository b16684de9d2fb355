//! Which folder a Go import path means, by each `go.mod` and `go.work`.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use crate::resolve::paths::{ancestors, folder_of, join};

#[derive(Default, serde::Serialize)]
pub struct Modules {
    all: Vec<Module>,
    /// What each `go.mod` replaces with a folder, by its own folder.
    replacements: BTreeMap<String, Vec<Module>>,
    /// By the folder of its `go.work`.
    workspaces: BTreeMap<String, Workspace>,
}

#[derive(serde::Serialize)]
struct Module {
    /// What the import paths of its packages start with: `example.com/shop`.
    path: String,
    folder: String,
}

#[derive(serde::Serialize)]
struct Workspace {
    members: Vec<String>,
    replacements: Vec<Module>,
}

impl Modules {
    pub fn add(&mut self, path: &str, text: &str) -> Result<()> {
        let folder = folder_of(path);
        let replacements = replacements(folder, text);
        if path.ends_with(".work") {
            let members = directives(text, "use").iter().map(|words| join(folder, words[0])).collect();
            self.workspaces.insert(folder.to_owned(), Workspace { members, replacements });
            return Ok(());
        }
        match directives(text, "module").first() {
            Some(words) => self.all.push(Module { path: words[0].to_owned(), folder: folder.to_owned() }),
            // An empty `go.mod` is the usual way to keep a folder out of the module around it.
            None => ensure!(text.lines().all(|line| words(line).is_empty()), "it has no `module` line"),
        }
        self.replacements.insert(folder.to_owned(), replacements);
        Ok(())
    }

    /// The module with the longest path decides. Of several with one path, the importer's own does, then one of its
    /// workspace, and then a replacement. With none of those it is not known.
    pub fn folder_of(&self, import_path: &str, own_folder: Option<&str>) -> Option<String> {
        let workspace = own_folder.and_then(|own| ancestors(own).find_map(|it| self.workspaces.get(it)));
        let in_workspace = |module: &&Module| workspace.is_some_and(|it| it.members.contains(&module.folder));
        let by_rank: [Vec<&Module>; 5] = [
            self.all.iter().filter(|it| Some(it.folder.as_str()) == own_folder).collect(),
            self.all.iter().filter(in_workspace).collect(),
            workspace.iter().flat_map(|it| &it.replacements).collect(),
            own_folder.and_then(|own| self.replacements.get(own)).into_iter().flatten().collect(),
            self.all.iter().collect(),
        ];
        let mut matching = Vec::new();
        for (rank, modules) in by_rank.iter().enumerate() {
            for module in modules {
                if let Some(rest) = import_path.strip_prefix(&module.path)
                    && (rest.is_empty() || rest.starts_with('/'))
                {
                    matching.push(((rest.len(), rank), join(&module.folder, rest)));
                }
            }
        }
        matching.sort();
        match &matching[..] {
            [(best, _), (next, _), ..] if best == next => None,
            _ => matching.into_iter().next().map(|(_, folder)| folder),
        }
    }
}

/// Those whose target is a folder: `replace example.com/a v1.0.0 => ../a`.
fn replacements(folder: &str, text: &str) -> Vec<Module> {
    let replacement = |words: Vec<&str>| match words[..] {
        [path, .., "=>", target] if target.starts_with('.') => {
            Some(Module { path: path.to_owned(), folder: join(folder, target) })
        }
        _ => None,
    };
    directives(text, "replace").into_iter().filter_map(replacement).collect()
}

/// The words after a verb, on its own line or on each line of its block. No list is empty.
fn directives<'t>(text: &'t str, verb: &str) -> Vec<Vec<&'t str>> {
    let mut found = Vec::new();
    let mut block = None;
    for line in text.lines().map(words) {
        match line[..] {
            [] => {}
            [opened, "("] => block = Some(opened),
            [")"] => block = None,
            _ if block == Some(verb) => found.push(line),
            [first, _, ..] if block.is_none() && first == verb => found.push(line[1..].to_vec()),
            _ => {}
        }
    }
    found
}

fn words(line: &str) -> Vec<&str> {
    let code = line.split("//").next().unwrap_or_default();
    code.split_whitespace().map(|word| word.trim_matches('"')).collect()
}
