//! Components: a Vue or Svelte file as its own default export, the tags in its template, and React's wrappers.

use super::Lowering;
use super::patterns::BindingSite;
use crate::syntax::model::mentions::Role;
use crate::syntax::model::outline::Kind;
use crate::syntax::model::references::{Expr, ExprId, FILE_SCOPE, Name, Origin, Space, UNKNOWN, Visibility};
use crate::syntax::outline::component::name_of_tag;
use crate::syntax::parse::Node;
use crate::syntax::parse::nodes::{child, part};
use crate::util::hash::NameHash;
use crate::util::text::{fits_any, is_word_part};

impl<'a> Lowering<'a> {
    pub fn export_component(&mut self) {
        if self.outline.definitions.first().is_none_or(|it| it.kind != Kind::Component) {
            return;
        }
        let name = NameHash::of("default");
        // A script's own `export default` has only the component's options.
        self.output.bindings[FILE_SCOPE as usize].retain(|binding| binding.name != name);
        let binding =
            self.add_binding(name, UNKNOWN, BindingSite::whole(FILE_SCOPE, Space::Value, Origin::Item));
        binding.definition = Some(0);
        binding.visibility = Visibility::ExportOnly;
    }

    /// If a component's tag starts at this byte of a template: the tag, its role and what it stands for.
    pub fn tag_at(&mut self, byte: usize) -> Option<(&'a str, Role, ExprId)> {
        let (before, rest) = self.parsed.text.split_at_checked(byte)?;
        let tag = rest.split(|letter| !is_word_part(letter) && letter != '-').next()?;
        let role =
            if before.ends_with("</") { Role::Value } else { before.ends_with('<').then_some(Role::Call)? };
        // Any other tag is HTML's.
        if !tag.starts_with(char::is_uppercase) && !tag.contains('-') {
            return None;
        }
        let name = Name::plain(NameHash::of(&name_of_tag(tag)), Space::Value);
        Some((tag, role, self.add(Expr::Name(name))))
    }

    /// The `Row` of `memo(Row)` or `connect(select)(Row)`. Any other value is given back as it is.
    pub fn without_wrappers(&self, mut value: Node<'a>) -> Node<'a> {
        while let Some(inner) = self.wrapped(value) {
            value = inner;
        }
        value
    }

    fn wrapped(&self, call: Node<'a>) -> Option<Node<'a>> {
        let wrappers = &self.parsed.language.component_wrappers;
        let callee = part(call, "function").filter(|_| !wrappers.is_empty())?;
        let name = self.last_name(part(callee, "function").unwrap_or(callee))?;
        let inner = child(part(call, "arguments")?, None)?;
        let is_named = self.last_name(inner).is_some() || part(inner, "function").is_some();
        (is_named && fits_any(wrappers, self.parsed.source(name))).then_some(inner)
    }
}
