//! Has the linker put the functions that the hook runs next to each other.
//!
//! Linux maps a program 64 KB at a time, as it is run. Scattered over the binary, these functions make each call of
//! the hook map and unmap most of it. A function that `hook-functions.txt` lacks only stays where it was.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// The linker's argument for that, if this build can use it.
pub fn link_argument(out: &Path) -> Result<Option<String>, Box<dyn Error>> {
    if env::var("CARGO_CFG_TARGET_OS")? != "linux" || env::var("PROFILE")? != "release" {
        return Ok(None);
    }
    let mut sections = String::new();
    for start in include_str!("hook-functions.txt").lines().filter(|line| !line.starts_with('#')) {
        sections += &format!("*(.text.{start}* .text.unlikely.{start}*)\n");
    }
    let script = out.join("layout.ld");
    fs::write(&script, format!("SECTIONS {{ .text.hook : {{\n{sections}}} }} INSERT BEFORE .text;\n"))?;
    let argument = format!("-T{}", script.display());
    Ok(is_accepted(&argument, out)?.then_some(argument))
}

/// Links an empty program as press will be linked. Some linkers, such as mold and gold, take no such script.
fn is_accepted(argument: &str, out: &Path) -> Result<bool, Box<dyn Error>> {
    fs::write(out.join("empty.rs"), "fn main() {}")?;
    let mut rustc = Command::new(env::var("RUSTC")?);
    rustc.arg(out.join("empty.rs")).arg("--out-dir").arg(out);
    rustc.args(["--target", &env::var("TARGET")?, &format!("-Clink-arg={argument}")]);
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(env::var("CARGO_ENCODED_RUSTFLAGS")?.split_terminator('\x1f'));
    Ok(rustc.output()?.status.success())
}
