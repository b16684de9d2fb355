//! Turns the data files that the hook reads into JSON, which it parses in a fraction of the time of TOML.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

/// Writes each `NAME.toml` of a folder as `NAME.json`, for `src/util/data.rs`.
pub fn write_as_json(folder: &Path, out: &Path) -> Result<(), Box<dyn Error>> {
    for file in toml_files(folder)? {
        let name = file.strip_prefix(folder)?.with_extension("json");
        fs::write(out.join(name), read(&file)?.to_string())?;
    }
    Ok(())
}

/// A Rust expression of the type `&[BuiltIn]`, for `src/shorten/log/rules.rs`.
pub fn log_rules(folder: &Path) -> Result<String, Box<dyn Error>> {
    let mut rows = String::new();
    for file in toml_files(folder)? {
        let rule = read(&file)?;
        // A value of the wrong type is left for the test of the built-in rules to report.
        let listed = rule["commands"].as_array().into_iter().flatten();
        let commands: Vec<&str> = listed.filter_map(Value::as_str).collect();
        let json = rule.to_string();
        rows += &format!("BuiltIn {{ commands: &{commands:?}, json: {json:?} }},\n");
    }
    Ok(format!("&[{rows}]"))
}

/// In the order of their names.
fn toml_files(folder: &Path) -> Result<Vec<PathBuf>, Box<dyn Error>> {
    let mut files: Vec<PathBuf> = Vec::new();
    for entry in fs::read_dir(folder)? {
        files.push(entry?.path());
    }
    files.retain(|file| file.extension().is_some_and(|extension| extension == "toml"));
    files.sort();
    Ok(files)
}

fn read(file: &Path) -> Result<Value, Box<dyn Error>> {
    let text = fs::read_to_string(file)?;
    Ok(toml::from_str(&text).map_err(|error| format!("{}: {error}", file.display()))?)
}
