//! `press export calls`: every resolved call of a file.

use std::rc::Rc;

use anyhow::Result;

use super::code::Code;
use super::symbol::Symbol;
use crate::project::File;

pub struct Call {
    pub line: u32,
    /// As it is written at the call, which may be an alias.
    pub name: String,
    pub caller: Symbol,
    pub callee: Symbol,
}

/// In file order, without the calls of definitions that are withheld.
pub fn calls(code: &Code, file: &Rc<File>) -> Result<Vec<Call>> {
    let links = code.links(file)?;
    let mut calls = Vec::new();
    for (link, target) in links.calls() {
        if let Some(callee) = code.definition(target)? {
            let name = links.name(link).to_owned();
            calls.push(Call { line: link.line, name, caller: Symbol::at(file, link.byte), callee });
        }
    }
    Ok(calls)
}
