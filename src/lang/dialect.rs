//! Which language a file is in, as `grammars/dialects.toml` says, and the grammar and queries that read it.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use globset::{Glob, GlobSet};
use include_dir::{Dir, File, include_dir};
use serde::{Deserialize, Serialize};

use super::forms::{ExpressionForm, MentionForm};
use super::grammar::{Grammar, NodeNames};
use super::language::{self, Language};
use super::tree_query::TreeQuery;
use crate::lang::files::{extension, has_extension};
use crate::util::data::data_file;
use crate::util::lazy_regex::LazyRegex;
use crate::util::text::{file_name, fits_any};

static QUERIES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/queries");

static DIALECTS: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let catalogue: Catalogue = data_file!("dialects");
    catalogue.dialects.into_iter().filter(|it| it.grammar.built().is_some()).collect()
});

#[derive(Deserialize)]
struct Catalogue {
    dialects: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    /// Its file in `grammars/code/`, and its folder in `queries/`.
    language: String,
    /// What people call it.
    title: String,
    /// The same for the files with some of its extensions, where that differs.
    #[serde(default)]
    titles: BTreeMap<String, String>,
    grammar: Grammar,
    /// One in lower case stands for any case.
    extensions: Vec<String>,
    /// The names of its files that have none of those.
    #[serde(default)]
    names: Vec<String>,
    /// The ends of the names of files that have such an extension and are not in the language.
    #[serde(default)]
    except: Vec<String>,
    /// What the text must hold, where another entry has the same extension.
    looks: Option<LazyRegex>,
    /// Patterns for the programs that the `#!` line of a file without an extension may name.
    #[serde(default)]
    interpreters: Vec<String>,
    /// Patterns for the names of the files that say where the language's packages are.
    #[serde(default)]
    manifests: Vec<String>,
    /// Further folders in `queries/`, for the nodes that only this grammar has.
    #[serde(default)]
    queries: Vec<String>,
    /// The file is markup, and only its `<script>` blocks are code.
    #[serde(default)]
    scripts: bool,
    /// Its names are not resolved.
    #[serde(default)]
    definitions_only: bool,
    /// The query for each [`Depth`].
    #[serde(skip)]
    tree_queries: [OnceLock<TreeQuery>; 2],
    #[serde(skip)]
    node_names: OnceLock<NodeNames>,
    #[serde(skip)]
    mention_forms: OnceLock<Vec<Option<MentionForm>>>,
    #[serde(skip)]
    expression_forms: OnceLock<Vec<Option<&'static ExpressionForm>>>,
}

/// How much of a file to extract.
#[derive(Clone, Copy)]
pub enum Depth {
    Outline,
    References,
}

/// A language, with the one of its grammars that a file needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dialect(u8);

/// The program that a script's first line names: `python3` in `#!/usr/bin/env -S python3 -u`.
fn interpreter(text: &str) -> Option<&str> {
    let words = text.strip_prefix("#!")?.lines().next()?.split_whitespace();
    words
        .filter(|word| !word.starts_with('-') && !word.contains('='))
        .map(file_name)
        .find(|word| *word != "env")
}

/// Whether only its first line can tell what a file is.
pub fn may_be_script(path: &str) -> bool {
    !file_name(path).contains('.')
}

impl Dialect {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..DIALECTS.len() as u8).map(Self)
    }

    /// The dialect of a file, by its name and where that is not enough, by its text.
    pub fn of(path: &str, text: &str) -> Option<Self> {
        let fits_text = |it: &Self| it.entry().looks.as_ref().is_none_or(|looks| looks.matches(text));
        Self::by_name(path).find(fits_text).or_else(|| {
            let program = interpreter(text).filter(|_| may_be_script(path))?;
            Self::all().find(|it| fits_any(&it.entry().interpreters, program))
        })
    }

    /// Whether a file's name says that it may be in one of the languages.
    pub fn knows(path: &str) -> bool {
        Self::by_name(path).next().is_some()
    }

    /// The name of the language that a file is in, if its path alone tells.
    pub fn title_of(path: &str) -> Option<&'static str> {
        let entry = Self::of(path, "")?.entry();
        Some(entry.titles.get(extension(path)).unwrap_or(&entry.title))
    }

    fn by_name(path: &str) -> impl Iterator<Item = Self> {
        let name = file_name(path);
        Self::all().filter(move |it| {
            let Entry { extensions, names, except, .. } = it.entry();
            (has_extension(name, extensions) || names.iter().any(|known| known == name))
                && !except.iter().any(|end| name.ends_with(end))
        })
    }

    /// A dialect of the language that a file is a manifest of, as `Cargo.toml` is one of Rust.
    pub fn of_manifest(path: &str) -> Option<Self> {
        /// Only a walk of the project compiles these, so the hook does not pay for it in each call.
        static MANIFESTS: LazyLock<Vec<(Dialect, GlobSet)>> = LazyLock::new(|| {
            let mut all = Vec::new();
            for dialect in Dialect::all().filter(|it| !it.entry().manifests.is_empty()) {
                let globs = dialect.entry().manifests.iter().map(|it| Glob::new(it).expect("built-in glob"));
                all.push((dialect, GlobSet::new(globs).expect("built-in globs")));
            }
            all
        });
        let name = globset::Candidate::new(file_name(path));
        let (dialect, _) = MANIFESTS.iter().find(|(_, globs)| globs.is_match_candidate(&name))?;
        Some(*dialect)
    }

    fn entry(self) -> &'static Entry {
        &DIALECTS[usize::from(self.0)]
    }

    pub fn language_name(self) -> &'static str {
        &self.entry().language
    }

    pub fn language(self) -> &'static Language {
        language::named(self.language_name())
    }

    /// The extensions that are tried for an import that has none.
    pub fn import_extensions(self) -> impl Iterator<Item = &'static String> {
        DIALECTS
            .iter()
            .filter(move |it| it.language == self.language_name() && !it.scripts)
            .flat_map(|it| &it.extensions)
    }

    /// Whether the file is markup, in which only the `<script>` blocks are code.
    pub fn is_in_scripts(self) -> bool {
        self.entry().scripts
    }

    pub fn has_links(self) -> bool {
        !self.entry().definitions_only
    }

    pub fn tree_sitter(self) -> tree_sitter::Language {
        self.entry().grammar.built().expect("a dialect without its grammar is left out")
    }

    pub fn node_names(self) -> &'static NodeNames {
        self.entry().node_names.get_or_init(|| NodeNames::of(&self.tree_sitter()))
    }

    /// The language's `mentions`, by the grammar's id for each kind of node. They are asked for at every node, where a
    /// lookup by name would be slow.
    pub fn mention_forms(self) -> &'static [Option<MentionForm>] {
        self.entry().mention_forms.get_or_init(|| {
            let grammar = self.tree_sitter();
            let forms = &self.language().mentions;
            let form = |id: u16| {
                if !grammar.node_kind_is_named(id) {
                    return None;
                }
                forms.get(grammar.node_kind_for_id(id)?).copied()
            };
            (0..grammar.node_kind_count() as u16).map(form).collect()
        })
    }

    /// The language's `expressions`, in the same way.
    pub fn expression_forms(self) -> &'static [Option<&'static ExpressionForm>] {
        self.entry().expression_forms.get_or_init(|| {
            let grammar = self.tree_sitter();
            let forms = &self.language().expressions;
            (0..grammar.node_kind_count() as u16).map(|id| forms.get(grammar.node_kind_for_id(id)?)).collect()
        })
    }

    /// The patterns of the dialect's query files, which are read on first use.
    pub fn query(self, depth: Depth) -> &'static TreeQuery {
        self.entry().tree_queries[depth as usize].get_or_init(|| {
            let sources: Vec<&str> =
                self.query_files(depth).into_iter().filter_map(File::contents_utf8).collect();
            TreeQuery::read(&self.tree_sitter(), &sources).expect("built-in query")
        })
    }

    /// A folder may lack one of the files, so a language may stop at definitions.
    pub fn query_files(self, depth: Depth) -> Vec<&'static File<'static>> {
        let names: &[&str] = match depth {
            Depth::Outline => &["definitions"],
            Depth::References => &["definitions", "references"],
        };
        let entry = self.entry();
        let mut files = Vec::new();
        for folder in std::iter::once(&entry.language).chain(&entry.queries) {
            files.extend(names.iter().filter_map(|name| QUERIES.get_file(format!("{folder}/{name}.scm"))));
        }
        files
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_language_with_overloads_says_how_arguments_fit() {
        for dialect in Dialect::all() {
            let language = dialect.language();
            assert_eq!(
                language.names.overloaded,
                language.overloads.is_some(),
                "{}",
                dialect.language_name()
            );
        }
    }

    #[test]
    fn each_kind_of_node_in_a_language_file_is_one_that_a_grammar_has() {
        for dialect in Dialect::all() {
            let language = dialect.language();
            let grammars: Vec<_> = Dialect::all()
                .filter(|it| it.language_name() == dialect.language_name())
                .map(Dialect::tree_sitter)
                .collect();
            let kinds =
                language.expressions.keys().chain(language.patterns.keys()).chain(language.mentions.keys());
            for kind in kinds.chain(language.declarators.keys()).chain(language.imports.keys()) {
                assert!(
                    grammars
                        .iter()
                        .any(|it| it.id_for_node_kind(kind, true) + it.id_for_node_kind(kind, false) != 0),
                    "{kind}"
                );
            }
            for repair in &language.repairs {
                assert!(repair.pattern.compiled().unwrap().captures_len() > 1);
            }
            let patterns = |depth| dialect.query(depth).patterns.len();
            assert!(patterns(Depth::Outline) > 0);
            if dialect.has_links() {
                assert!(
                    patterns(Depth::References) > patterns(Depth::Outline),
                    "{}",
                    dialect.language_name()
                );
            }
        }
    }
}
