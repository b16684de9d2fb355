//! The routes that files make by where they lie, as in Next.js.

use std::rc::Rc;

use anyhow::Result;

use crate::lang::dialect::Dialect;
use crate::lang::framework::{FileRule, Framework};
use crate::project::File;
use crate::query::code::Code;
use crate::query::route::{Route, method_in};
use crate::query::symbol::Symbol;
use crate::resolve::paths::{ancestors, folder_of, join};
use crate::syntax::model::outline::Region;
use crate::util::text::identifiers;

/// The rule that a file fits by its path, with its route.
pub fn rule_for(path: &str) -> Option<(&'static Framework, &'static FileRule, String)> {
    let rooted = format!("/{path}");
    for framework in Framework::all_of(Dialect::of(path, "")?.language()) {
        for rule in framework.files.iter().filter(|it| rooted.contains(&it.folder)) {
            if let Some([Some(name)]) = rule.pattern.groups(&rooted, ["name"]) {
                let mut parts: Vec<&str> = rooted[name].split('/').filter(|it| !it.is_empty()).collect();
                let is_private = parts.iter().any(|it| rule.private.matches(it));
                parts.retain(|it| !rule.hidden.matches(it));
                return (!is_private).then(|| (framework, rule, format!("/{}", parts.join("/"))));
            }
        }
    }
    None
}

pub fn routes(code: &Code, file: &Rc<File>) -> Result<Vec<Route>> {
    let Some((framework, rule, path)) = rule_for(&file.path) else { return Ok(Vec::new()) };
    if let Some(wanted) = &rule.manifest
        && !manifest_has(code, &file.path, wanted)?
    {
        return Ok(Vec::new());
    }
    let text = code.text(file)?;
    let mut routes = Vec::new();
    let mut is_in_list = false;
    for (line, words) in (1..).zip(text.lines()) {
        // The names of `export { GET, POST }` may stand on lines of their own.
        is_in_list |= words.starts_with("export {") || words.starts_with("export const {");
        if !is_in_list && !words.starts_with("export ") {
            continue;
        }
        is_in_list &= !words.contains('}');
        let heading = words.split(['(', '=', '"', '\'']).next().unwrap_or_default();
        for word in identifiers(heading) {
            let methods = match &rule.methods {
                Some(methods) if word == "default" => methods.clone(),
                None if method_in(word).as_deref() == Some(word) => vec![word.to_owned()],
                _ => continue,
            };
            routes.push(Route {
                framework: &framework.title,
                methods,
                path: path.clone(),
                name: None,
                file: file.clone(),
                lines: line..=line,
                bytes: text.start_of(line) as u32..text.start_of(line + 1) as u32,
                handler: Some(exported(
                    code,
                    file,
                    line,
                    text.start_of(line) as u32..text.start_of(line + 1) as u32,
                )?),
                is_inline: false,
                doubt: None,
            });
        }
    }
    Ok(routes)
}

/// The definition that a line exports: the one that starts on it, or else the last that it names.
fn exported(code: &Code, file: &Rc<File>, line: u32, bytes: std::ops::Range<u32>) -> Result<Symbol> {
    if let Some((index, _)) = file.outline.symbols().find(|(_, it)| it.line == line) {
        return Ok(Symbol::defined(file, index));
    }
    let links = code.links(file)?;
    let named = links.within(bytes).iter().rev().find_map(|link| links.target(link));
    let named = named.map(|target| code.definition(target)).transpose()?.flatten();
    Ok(named.unwrap_or(Symbol { file: file.clone(), region: Region::TopLevel }))
}

/// The folder of pages lies beside the manifest, or in `src`. Any deeper one only has that name.
fn manifest_has(code: &Code, path: &str, wanted: &str) -> Result<bool> {
    let Some(folder) = ancestors(folder_of(path)).find(|it| code.index.is_listed(&join(it, "package.json")))
    else {
        return Ok(false);
    };
    let inside = path[folder.len()..].trim_start_matches('/');
    let Ok(manifest) = code.index.open(&join(folder, "package.json"))? else { return Ok(false) };
    Ok(inside.strip_prefix("src/").unwrap_or(inside).starts_with("pages/")
        && code.text(&manifest)?.whole.contains(wanted))
}
