//! The import aliases of SvelteKit, Nuxt and Vite. Their configs are code, so only a plain `alias` table is read.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::resolve::paths::{ancestors, folder_of, join};
use crate::util::data::data_file;
use crate::util::text::file_name;

/// Each alias, with the folders that it may stand for.
type Table = BTreeMap<String, Vec<String>>;

/// By the folder of their config.
#[derive(Default, serde::Serialize)]
pub struct Aliases(BTreeMap<String, Table>);

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

impl Aliases {
    pub fn add(&mut self, path: &str, text: &str) {
        static GENERATED: LazyLock<BTreeMap<String, Table>> = LazyLock::new(|| data_file!("aliases"));
        let table = self.0.entry(folder_of(path).to_owned()).or_default();
        let framework = file_name(path).split('.').next().unwrap_or_default();
        table.extend(GENERATED.get(framework).cloned().unwrap_or_default());
        if text.contains("alias") {
            table.extend(written(text));
        }
    }

    /// The paths, perhaps short of an extension, that a bare specifier may mean in a folder.
    pub fn paths(&self, from: &str, specifier: &str) -> Vec<String> {
        let Some((folder, table)) = ancestors(from).find_map(|it| self.0.get_key_value(it)) else {
            return Vec::new();
        };
        let rest_after =
            |alias: &str| specifier.strip_prefix(alias).filter(|it| it.is_empty() || it.starts_with('/'));
        // Of two that fit, the longer sorts last.
        let found = table.iter().rev().find_map(|(alias, targets)| Some((rest_after(alias)?, targets)));
        let Some((rest, targets)) = found else { return Vec::new() };
        targets.iter().map(|target| join(&join(folder, target), rest)).collect()
    }
}

/// The entries whose value is a string, or has just one: `"@": resolve(__dirname, "src")`.
fn written(config: &str) -> Table {
    static TABLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)\balias\s*:\s*\{((?u:[^{}])*)\}"));
    static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"(?m)(?:^|,) *\t*['"]?([^'":, \t\n]+)['"]? *: *[^'":\n]*['"]([^'"\n]+)['"][^'":\n]*?(?:,|$)"#,
        )
    });
    let bare = |text: &str| text.trim_end_matches(['*', '/']).to_owned();
    let mut table = Table::new();
    for body in TABLE.captures_iter(config) {
        let mut from = 0;
        while let Some(entry) = ENTRY.captures_at(&body[1], from) {
            table.insert(bare(&entry[1]), vec![bare(&entry[2])]);
            // The comma that ends one entry starts the next.
            from = body[1].floor_char_boundary(entry.get_match().end() - 1);
        }
    }
    table
}
