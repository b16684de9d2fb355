//! Works out at build time what the hook would otherwise have to work out in every call.

mod data;
mod layout;
mod source_hash;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let package = env::current_dir()?;
    for input in source_hash::inputs(&package) {
        // Some folders are embedded whole, so this also has a new file in one trigger a rebuild.
        println!("cargo::rerun-if-changed={}", input.display());
    }
    println!("cargo::rustc-env=SOURCE_HASH={:016x}", source_hash::source_hash(&package)?);

    let out = PathBuf::from(env::var("OUT_DIR")?);
    data::write_as_json(&package.join("grammars"), &out)?;
    fs::write(out.join("log_rules.rs"), data::log_rules(&package.join("grammars/logs"))?)?;

    if let Some(argument) = layout::link_argument(&out)? {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    Ok(())
}
