//! The files that the user's `Read(…)` deny and ask rules keep from the agent. `docs/hosts/claude.md` has their forms.
//!
//! A command is not told which folder the client started in, so the settings of every folder that it may have
//! been count. That withholds too much sooner than too little.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::locations::{config_folder, managed_files, project_folder, settings_path};
use crate::host::Scope;
use crate::host::place::main_checkout;
use crate::store::canonical;

pub struct ReadRules {
    root: PathBuf,
    /// Each with the folder that its patterns start from.
    sets: Vec<(PathBuf, Gitignore)>,
}

/// A settings file, and the folders that its rules may start from.
struct Source {
    file: PathBuf,
    /// For `/path`.
    anchor: PathBuf,
    /// For `./path` and `path`.
    working: Vec<PathBuf>,
}

fn sources<'a>(root: &Path, folder: &Path, paths: impl Iterator<Item = &'a String>) -> Result<Vec<Source>> {
    let mut working: Vec<PathBuf> =
        folder.ancestors().take_while(|it| it.starts_with(root)).map(Path::to_owned).collect();
    working.extend([root.to_owned()].into_iter().chain(project_folder().as_deref().map(canonical)));
    let user = canonical(&config_folder()?);
    let source =
        |file: PathBuf, anchor: &Path| Source { file, anchor: anchor.to_owned(), working: working.clone() };

    let mut sources = vec![source(user.join("settings.json"), &user)];
    sources.extend(managed_files().into_iter().map(|file| source(file, root)));
    if let Some(main) = main_checkout(root).filter(|main| main != root) {
        sources.push(source(settings_path(Scope::Local, &main)?, root));
    }

    let inner: FxHashSet<&str> =
        paths.flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end])).collect();
    let outer = working.iter().flat_map(|it| it.ancestors()).map(Path::to_owned);
    let has_settings = |it: &PathBuf| it.join(".claude").is_dir() && canonical(&it.join(".claude")) != user;
    for start in
        &inner.into_iter().map(|it| root.join(it)).chain(outer).filter(has_settings).collect::<BTreeSet<_>>()
    {
        let below = working.iter().filter(|it| it.starts_with(start)).chain([start]);
        let working: Vec<PathBuf> = below.cloned().collect();
        for scope in [Scope::Project, Scope::Local] {
            sources.push(Source {
                file: settings_path(scope, start)?,
                anchor: start.clone(),
                working: working.clone(),
            });
        }
    }
    Ok(sources)
}

/// The patterns of the `Read` rules in one list. A bare `Read` covers everything.
fn patterns(list: &Value) -> impl Iterator<Item = &str> {
    let rules = list.as_array().into_iter().flatten().filter_map(Value::as_str).map(str::trim);
    rules.filter_map(|rule| match rule {
        "Read" | "Read()" | "Read(*)" | "*" => Some("//**"),
        _ => rule.strip_prefix("Read(")?.strip_suffix(')'),
    })
}

impl Source {
    /// A rule's pattern as lines of an ignore file, each with the folder that it starts from.
    fn lines(&self, pattern: &str, root: &Path) -> Result<BTreeSet<(PathBuf, String)>> {
        let (negation, pattern) = pattern.strip_prefix('!').map_or(("", pattern), |rest| ("!", rest));
        let (line, folders) = if pattern.starts_with("//") {
            (&pattern[1..], Vec::from_iter(root.ancestors().last().map(Path::to_owned)))
        } else if pattern.starts_with("~/") {
            (&pattern[1..], vec![canonical(&etcetera::home_dir()?)])
        } else if pattern.starts_with('/') {
            (pattern, vec![self.anchor.clone()])
        } else {
            (pattern.strip_prefix("./").unwrap_or(pattern), self.working.clone())
        };
        // The host drops this ending first, so `secret/**` covers a folder of that name at any depth.
        let short = line.strip_suffix("/**").filter(|rest| !rest.is_empty()).unwrap_or(line);
        let mut lines: BTreeSet<_> =
            folders.iter().map(|it| (it.clone(), format!("{negation}{short}"))).collect();
        // The project's root has its links resolved, so a rule that leads to it through one must have too.
        let literal = line.split(['*', '?', '[', '\\']).next().and_then(|start| start.rsplit_once('/'));
        if let Some((start, _)) = literal.filter(|_| line.starts_with('/') && negation.is_empty()) {
            for written in folders.iter().map(|it| it.join(start.trim_start_matches('/'))) {
                let resolved = canonical(&written);
                lines.extend((resolved != written).then(|| (resolved, line[start.len()..].to_owned())));
            }
        }
        Ok(lines)
    }

    fn sets(&self, root: &Path) -> Result<Vec<(PathBuf, Gitignore)>> {
        // A sandbox may put a device in the place of a file that is not there.
        if !self.file.is_file() {
            return Ok(Vec::new());
        }
        let text = crate::text::as_read(&std::fs::read(&self.file)?);
        let settings: Value = jsonc_parser::parse_to_serde_value(&text, &Default::default())?;
        let mut sets = Vec::new();
        for list in ["deny", "ask"] {
            let mut builders = std::collections::BTreeMap::<PathBuf, GitignoreBuilder>::new();
            for pattern in patterns(&settings["permissions"][list]) {
                for (folder, line) in self.lines(pattern, root)? {
                    let builder = builders.entry(folder).or_insert_with(|| GitignoreBuilder::new(""));
                    builder.case_insensitive(true)?.add_line(None, &line)?;
                }
            }
            for (folder, builder) in builders {
                sets.push((folder, builder.build()?));
            }
        }
        Ok(sets)
    }
}

impl ReadRules {
    /// `folder` is the working directory, and `paths` are the project's files, from its root.
    pub fn load<'a>(root: &Path, folder: &Path, paths: impl Iterator<Item = &'a String>) -> Result<Self> {
        let mut sets = Vec::new();
        for source in sources(root, &canonical(folder), paths)? {
            sets.extend(source.sets(root).with_context(|| {
                format!(
                    "cannot read the Read rules in {}, so nothing is shown. Fix that file",
                    source.file.display()
                )
            })?);
        }
        Ok(Self { root: root.to_owned(), sets })
    }

    /// `path` is from the project's root.
    pub fn covers(&self, path: &str) -> bool {
        self.sets.iter().any(|(folder, set)| {
            let file = self.root.join(path);
            let Ok(inside) = file.strip_prefix(folder) else { return false };
            // As in git, nothing in a folder that is covered can be taken back out.
            let mut parts = inside.ancestors().take_while(|part| !part.as_os_str().is_empty());
            parts.any(|part| set.matched(part, part != inside).is_ignore())
        })
    }
}
