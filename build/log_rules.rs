//! Lists each built-in log rule with its commands, for `src/shorten/log/rules.rs`.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use toml::de::DeTable;

/// A Rust expression of the type `&[BuiltIn]`, in the order of the files' names.
pub fn table(folder: &Path) -> Result<String, Box<dyn Error>> {
    let mut files: Vec<PathBuf> = Vec::new();
    for entry in fs::read_dir(folder)? {
        files.push(entry?.path());
    }
    files.retain(|file| file.extension().is_some_and(|extension| extension == "toml"));
    files.sort();

    let mut rows = String::new();
    for file in files {
        let source = fs::read_to_string(&file)?;
        let commands = commands(&source).map_err(|error| format!("{}: {error}", file.display()))?;
        rows += &format!("BuiltIn {{ commands: &{commands:?}, source: {source:?} }},\n");
    }
    Ok(format!("&[{rows}]"))
}

/// A value of the wrong type is left for the test of the built-in rules to report.
fn commands(source: &str) -> Result<Vec<String>, String> {
    let rule = DeTable::parse(source).map_err(|error| error.to_string())?;
    let list = rule.get_ref().get("commands").and_then(|value| value.get_ref().as_array());
    let commands = list.into_iter().flatten().filter_map(|command| command.get_ref().as_str());
    Ok(commands.map(str::to_owned).collect())
}
