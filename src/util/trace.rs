//! What press decides, step by step, for whoever sets `PRESS_TRACE`. It never holds a result's text.

use std::fmt::Arguments;
use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::LazyLock;

use crate::util::variables::Variables;

const VARIABLE: &str = "PRESS_TRACE";

enum Sink {
    Nowhere,
    Stderr,
    File(PathBuf),
}

static SINK: LazyLock<Sink> = LazyLock::new(|| {
    let variables = Variables::default();
    match variables.get(VARIABLE).map(PathBuf::from) {
        Some(path) if path.is_absolute() => Sink::File(path),
        Some(_) if variables.switch(VARIABLE) == Some(true) => Sink::Stderr,
        _ => Sink::Nowhere,
    }
});

/// A trace that cannot be written has nowhere to say so.
pub fn trace(step: Arguments<'_>) {
    let line = || format!("press[{}]: {step}\n", std::process::id()).into_bytes();
    let _ = match &*SINK {
        Sink::Nowhere => Ok(()),
        Sink::Stderr => io::stderr().write_all(&line()),
        Sink::File(path) => {
            OpenOptions::new().create(true).append(true).open(path).and_then(|mut it| it.write_all(&line()))
        }
    };
}
