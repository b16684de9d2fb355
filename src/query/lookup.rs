//! What a user or an agent wrote, to the definitions or the file that it names.

use std::cmp::Reverse;
use std::path::{MAIN_SEPARATOR, Path};
use std::rc::Rc;
use std::sync::LazyLock;

use anyhow::{Context as _, Result, bail};
use regex::Regex;
use rustc_hash::FxHashSet;

use super::code::Code;
use super::symbol::Symbol;
use super::{Audience, MAX_BASES, find, grouped, some_of};
use crate::lang::dialect::Dialect;
use crate::project::File;
use crate::store::canonical;
use crate::syntax::model::outline::{Definition, Kind, Region};
use crate::syntax::model::references::Role;
use crate::util::text::{counted, echo, is_word_part, terms};

const CANDIDATES_LISTED: usize = 10;
const NEAREST_LISTED: usize = 5;
const MEMBERS_LISTED: usize = 30;

/// Definitions of one name in one place, which are one symbol: overloads, or a getter and its setter.
#[derive(Clone)]
pub struct Named(pub Vec<Symbol>);

impl Named {
    pub fn first(&self) -> &Symbol {
        &self.0[0]
    }

    /// The same, less the overloads that a call tells from it.
    pub fn exactly(symbol: &Symbol) -> Self {
        let mut named = Self::of(symbol);
        if let Some(own) = symbol.definition().filter(|_| symbol.language().overloads.is_some()) {
            let is_overload = |it: &Definition| {
                it.kind == own.kind && own.kind.is_function() && it.signature != own.signature
            };
            named.0.retain(|it| !it.definition().is_some_and(is_overload));
        }
        named
    }

    /// With the twins of each, which calls do not tell apart.
    pub fn completed(&self) -> Self {
        let twins = grouped(self.0.iter().flat_map(|it| Self::exactly(it).0), Symbol::clone);
        Self(twins.into_iter().map(|(symbol, _)| symbol).collect())
    }

    /// With the others of its name beside it.
    pub fn of(symbol: &Symbol) -> Self {
        let Some(own) = symbol.definition() else { return Self(vec![symbol.clone()]) };
        let twins = symbol.file.outline.symbols().filter(|(_, it)| it.identity() == own.identity());
        let twins: Vec<Symbol> = twins.map(|(index, _)| Symbol::defined(&symbol.file, index)).collect();
        Self(if twins.is_empty() { vec![symbol.clone()] } else { twins })
    }
}

/// `path:name` as its two parts. `::` is part of a name.
pub fn split(wanted: &str) -> (&str, String) {
    let is_single =
        |&(at, _): &(usize, &str)| !wanted[..at].ends_with(':') && !wanted[at + 1..].starts_with(':');
    // pytest names a test `path.py::Class::name`.
    let after_file = wanted.split_once("::").filter(|(path, _)| crate::index::is_source_path(path));
    let single = wanted.rmatch_indices(':').find(is_single).map(|(at, _)| (&wanted[..at], &wanted[at + 1..]));
    let (path, name) = after_file.or(single).unwrap_or(("", wanted));
    (path, dotted(name))
}

/// Whether it is written as a file, with no name or line after it.
pub fn is_path(wanted: &str) -> bool {
    split(wanted).0.is_empty() && (Dialect::knows(wanted) || wanted.contains('/'))
}

/// `A::b`, `A\b`, `A#b`, `A->b` and `(*A).b` are all `A.b`. The brackets of `operator()` are part of its name.
fn dotted(name: &str) -> String {
    static SEPARATOR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"::|\\|(?-u:\b)(?:#|->)(?-u:\b)|\)\.").expect("a valid pattern"));
    let name = if name.ends_with("operator()") { name } else { name.trim_end_matches("()") };
    let name = name.replace("(*", "");
    SEPARATOR.replace_all(name.trim_start_matches('('), ".").trim_start_matches('.').to_owned()
}

/// A name as its users write it: Ruby's `size=` is called by `a.size = 1`.
pub fn as_used(name: &str) -> &str {
    name.strip_suffix('=').filter(|rest| rest.ends_with(is_word_part) && *rest != "operator").unwrap_or(name)
}

pub fn last_part(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// The first few, one a line, each after a line end.
pub fn candidates(found: &[Named], audience: Audience) -> String {
    let line = |named: &Named| {
        let signature = named.first().definition().map_or("", |it| &it.signature);
        format!("\n  {} {}  {signature}", named.first().place(), named.first().name())
    };
    let listed: String = found.iter().take(CANDIDATES_LISTED).map(line).collect();
    match found.len().saturating_sub(CANDIDATES_LISTED) {
        0 => listed,
        more if audience.has_tools() => format!("{listed}\n  … {more} more"),
        more => format!("{listed}\n  … {more} more: `press find NAME --limit {}` lists them", found.len()),
    }
}

impl Code {
    /// A path from the working directory, as one from the root. `None` outside the project.
    fn seen_from_folder(&self, written: &str) -> Option<String> {
        let absolute = canonical(&self.folder.join(written));
        Some(absolute.strip_prefix(self.index.root()).ok()?.to_string_lossy().replace(MAIN_SEPARATOR, "/"))
    }

    /// A file or folder that holds indexed files, from the root. With none named, the root itself.
    pub(super) fn folder_named(&self, written: Option<&str>) -> Result<String> {
        let Some(written) = written else { return Ok(String::new()) };
        let holds_files = |folder: &String| folder.is_empty() || self.index.has_files_in(folder);
        let found = self.seen_from_folder(written).into_iter().chain([written.to_owned()]).find(holds_files);
        found.with_context(|| format!("no indexed file is in {}", echo(written)))
    }

    /// The indexed files that a path may mean: from the root, from the working directory, or as their end. Those that
    /// are withheld are only counted.
    pub(super) fn paths(&self, written: &str) -> Vec<&str> {
        let from_folder = self.seen_from_folder(written);
        let written = written.strip_prefix("./").unwrap_or(written);
        let mut exact = [Some(written), from_folder.as_deref()].into_iter().flatten();
        match exact.find(|path| self.index.is_indexed(path)) {
            Some(exact) => self.index.paths(|path| path == exact),
            None => self.index.paths(|path| Path::new(path).ends_with(written)),
        }
    }

    pub(super) fn files_named(&self, written: &str) -> Result<Vec<Rc<File>>> {
        self.paths(written).into_iter().filter_map(|path| self.index.file(path).transpose()).collect()
    }

    /// `name`, `Type.name`, `module.name`, `path:name` or `path:line`. Code comes before tests, and nested
    /// functions after the others.
    pub(super) fn named(&self, wanted: &str) -> Result<Vec<Named>> {
        let (path, name) = split(wanted);
        let line = name.split('-').next().and_then(|start| start.parse::<u32>().ok());
        let mut found = match line.filter(|_| !path.is_empty()) {
            Some(line) => self.at_line(path, line)?,
            None => self.by_name(path, &name)?,
        };
        if line.is_none() && !name.contains('#') {
            // A shell takes a word that starts with `#` for a comment.
            let (owner, own) = name.split_at(name.len() - last_part(&name).len());
            found.extend(self.by_name(path, &format!("{owner}#{own}"))?);
        }
        if found.is_empty()
            && let Some((owner, member)) = name.rsplit_once('.')
        {
            for owner in self.by_name(path, owner)? {
                found.extend(self.member(&owner, member)?);
            }
        }
        let is_minor = |it: &Symbol| (it.is_test(), it.definition().is_some_and(|it| it.local));
        found.sort_by(|a, b| (is_minor(a), a.key()).cmp(&(is_minor(b), b.key())));
        found.dedup();
        // A prototype only repeats its definition, and a constructor only its class's name.
        let is_echo = |it: &Symbol| it.definition().is_some_and(|it| it.is_declaration);
        let defined: FxHashSet<String> = found.iter().filter(|it| !is_echo(it)).map(Symbol::name).collect();
        found.retain(|it| !(is_echo(it) && defined.contains(&it.name())));
        if found.iter().any(|it| it.is_kind(Kind::is_type)) {
            found.retain(|it| it.definition().is_none_or(|it| !it.is_constructor));
        }
        let identity =
            |it: &Symbol| (it.path().to_owned(), it.definition().map(|own| (own.parent, it.name())));
        Ok(grouped(found, identity).into_iter().map(|(_, twins)| Named(twins)).collect())
    }

    fn at_line(&self, path: &str, line: u32) -> Result<Vec<Symbol>> {
        let in_file = |file: Rc<File>| {
            let block = file.outline.blocks.iter().rposition(|block| block.lines.contains(&line));
            let definition = file.outline.enclosing(line).map(Region::Definition);
            Some(Symbol { region: definition.or(block.map(|index| Region::Block(index as u32)))?, file })
        };
        Ok(self.files_named(path)?.into_iter().filter_map(in_file).collect())
    }

    fn by_name(&self, path: &str, name: &str) -> Result<Vec<Symbol>> {
        let paths = (!path.is_empty()).then(|| self.paths(path));
        let mut addresses = self.index.passages_named(last_part(name));
        if name.contains('.') {
            addresses.extend(self.index.passages_named(name));
        }
        let mut found = Vec::new();
        for address in addresses {
            let definition = self.index.definition_named(address, name, paths.as_deref())?;
            found.extend(definition.map(|(file, index)| Symbol::defined(&file, index)));
        }
        // Otherwise a function could not be told from a method of its name in the same file.
        let is_exact =
            |it: &Symbol| paths.as_ref().is_some_and(|paths| paths.len() == 1) && it.name() == name;
        if found.iter().any(is_exact) {
            found.retain(is_exact);
        }
        match name.split_once('.') {
            Some((module, rest)) if found.is_empty() && path.is_empty() => self.in_module(module, rest),
            _ => Ok(found),
        }
    }

    /// `json.loads`, as code spells it: the first part is a folder or file on the symbol's path, or its namespace.
    fn in_module(&self, module: &str, rest: &str) -> Result<Vec<Symbol>> {
        let is_in = |path: &str| {
            module == "crate" || path.split(['/', '.']).any(|part| part.replace('-', "_") == module)
        };
        let mut found = self.by_name("", rest)?;
        found.retain(|it| is_in(it.path()) || it.file.outline.namespaces.iter().any(|it| it == module));
        Ok(found)
    }

    /// A type's own member of this name, or else the one that it gets from its bases.
    pub(super) fn member(&self, owner: &Symbol, member: &str) -> Result<Vec<Symbol>> {
        let mut types = vec![owner.clone()];
        for next in 0..MAX_BASES {
            let Some(class) = types.get(next).cloned() else { break };
            let mut found = class.children();
            found.retain(|it| it.definition().is_some_and(|it| it.name == member));
            if found.is_empty() && class.is_kind(Kind::is_type) {
                found = self.by_name("", &format!("{}.{member}", class.name()))?;
                found.retain(|it| {
                    it.written_for().is_some() && self.owner(it).is_ok_and(|it| it.as_ref() == Some(&class))
                });
            }
            if !found.is_empty() {
                return Ok(found);
            }
            types.extend(self.targets(&class, Role::Base)?);
        }
        Ok(Vec::new())
    }

    /// The one definition that this names. Anything else is an error that lists the choices.
    pub(super) fn only(&self, wanted: &str) -> Result<Named> {
        let mut found = self.named(wanted)?;
        match found.len() {
            0 => {
                let notes = [Some(self.miss(wanted)?), self.withheld_note(), self.unindexed_note()];
                bail!("{}", notes.into_iter().flatten().collect::<Vec<_>>().join("\n"))
            }
            1 => Ok(found.remove(0)),
            _ => bail!(
                "{} is ambiguous ({}). Give one of these as path:name or path:line:{}",
                echo(wanted),
                counted(found.len(), "definition"),
                candidates(&found, self.audience)
            ),
        }
    }

    /// Whether this is a file of the project that may be read, though not through the index.
    fn is_other_file(&self, written: &str) -> bool {
        let mut paths = [
            self.seen_from_folder(written),
            self.seen_from_folder(&self.index.root().join(written).to_string_lossy()),
        ]
        .into_iter()
        .flatten();
        paths.any(|path| self.index.may_read(&path) && self.index.root().join(path).is_file())
    }

    fn missing_file(&self, written: &str) -> String {
        match self.is_other_file(written) {
            true => format!("{} is not indexed. Read it instead", echo(written)),
            false => format!("the project has no file {} that may be read", echo(written)),
        }
    }

    /// Says that nothing has this name, and what comes nearest.
    pub(super) fn miss(&self, wanted: &str) -> Result<String> {
        let (path, name) = split(wanted);
        let lookup =
            || Ok(if is_path(wanted) { self.paths(wanted).len() } else { self.named(wanted)?.len() });
        if self.index.counting_withheld(lookup)?.1 > 0 {
            return Ok(format!("{} is withheld", echo(wanted)));
        }
        if !path.is_empty() && self.paths(path).is_empty() {
            return Ok(self.missing_file(path));
        }
        if path.is_empty() && (wanted.contains('/') || self.is_other_file(wanted)) {
            return Ok(self.missing_file(wanted));
        }
        let owners = name.rsplit_once('.').map_or(Ok(Vec::new()), |(owner, _)| self.by_name(path, owner))?;
        if let Some(owner) = owners.iter().find(|it| !it.is_test()) {
            let mut members = owner.children();
            members.extend(self.usage(&Named::of(owner))?.outside_members(owner));
            let mut members: Vec<String> =
                members.iter().filter_map(|it| Some(it.definition()?.name.clone())).collect();
            members.dedup();
            // Those that share the most words with the name come first.
            let words = terms(last_part(&name));
            members.sort_by_cached_key(|it| {
                Reverse(terms(it).iter().filter(|word| words.contains(word)).count())
            });
            if !members.is_empty() {
                return Ok(format!(
                    "no symbol is named {}. {} has: {}",
                    echo(wanted),
                    owner.name(),
                    some_of(members, MEMBERS_LISTED)
                ));
            }
        }
        let nearest = find::nearest(self, &name, NEAREST_LISTED)?;
        if nearest.is_empty() {
            let name = echo(wanted);
            let advice = match self.audience.has_tools() {
                true => self.audience.query("explore"),
                false => format!("`press find {name}`, or `press explore`"),
            };
            return Ok(format!("no symbol is named {name}. Try {advice}"));
        }
        let listed = nearest.iter().map(|it| format!("{} {}", it.name(), it.place()));
        Ok(format!("no symbol is named {}. Nearest: {}", echo(wanted), some_of(listed, NEAREST_LISTED)))
    }
}
