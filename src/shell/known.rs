//! `grammars/shell.toml`, which explains each field.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::util::data::data_file;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Programs {
    pub printers: Vec<String>,
    pub quoters: Vec<String>,
    pub differs: Vec<String>,
    pub diff_layouts: Vec<String>,
    pub print_with: BTreeMap<String, Vec<String>>,
    pub in_place: BTreeMap<String, Vec<String>>,
    pub script_first: Vec<String>,
    pub fetchers: Vec<String>,
    pub print_operands: Vec<String>,
    pub inline_code: BTreeMap<String, Vec<String>>,
    pub file_readers: Vec<String>,
    pub before_subcommand: BTreeMap<String, Vec<String>>,
    pub passes: Vec<String>,
    pub searches: Vec<Searcher>,
    pub queries: Vec<String>,
    pub listings: Vec<String>,
    pub quiet: Vec<String>,
    pub task_runners: Vec<String>,
    pub test_selectors: Vec<String>,
    pub changes_folder: Vec<String>,
    pub shells: Vec<String>,
    pub remotes: Vec<String>,
    pub remote_words: Vec<String>,
    pub remote_printers: Vec<String>,
    pub decoders: Vec<String>,
    pub json: Json,
    pub runs_each: BTreeMap<String, Vec<String>>,
    pub wrappers: BTreeMap<String, Wrapper>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Json {
    pub reporters: Vec<String>,
    pub flags: Vec<String>,
    pub api_words: Vec<String>,
    pub interpreters: Vec<String>,
    pub scripts: Vec<String>,
    pub writers: Vec<String>,
    pub unwrapping_words: Vec<String>,
    pub filters: Vec<String>,
    pub raw_flags: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Wrapper {
    pub values: Vec<String>,
    pub skip: usize,
    pub operands: bool,
    pub stops: bool,
    pub unless: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Searcher {
    pub commands: Vec<String>,
    pub lists: Vec<String>,
    pub fragments: Vec<String>,
    pub values: Vec<String>,
    pub with_paths: Vec<String>,
    pub always_paths: bool,
    pub bare: Vec<String>,
}

pub static PROGRAMS: LazyLock<Programs> = LazyLock::new(|| data_file!("shell"));
