//! The places that have a text which is no name: a message, a path or a settings key.

use anyhow::Result;

use super::answer::Group;
use super::lists::Lists;
use crate::lang::format::Format;
use crate::query::lookup::Selector;
use crate::query::mentions::Mention;

pub fn add(lists: &mut Lists<'_>, written: &str) -> Result<()> {
    // `source` takes a key with its file, and so does this.
    let selector = Selector::parse(written);
    let is_key = selector.path.and_then(Format::of).is_some_and(Format::is_settings)
        && selector.first_line().is_none();
    let mut mentions = lists.mentions(written, |_| true)?;
    let text =
        if is_key && mentions.is_empty() && !selector.name.is_empty() { &selector.name } else { written };
    if text != written {
        mentions = lists.mentions(text, |_| true)?;
    }
    mentions.extend(nested_keys(lists, text)?);
    lists.add_remaining(text, Group::Literal { text: text.into() }, false, mentions)
}

/// Code writes `mail.retry_limit`, where a settings file has `retry_limit` under `mail`.
fn nested_keys(lists: &mut Lists<'_>, text: &str) -> Result<Vec<Mention>> {
    let Some((_, own_name)) =
        text.rsplit_once('.').filter(|(_, last)| !last.is_empty() && !text.contains(' '))
    else {
        return Ok(Vec::new());
    };
    let mut mentions = lists.mentions(own_name, |path| Format::of(path).is_some_and(Format::is_settings))?;
    let end = format!(".{text}");
    mentions.retain(|it| {
        let key = it.place.user();
        let is_its_name =
            key.definition().is_some_and(|own| own.line == it.place.line && !own.name.ends_with(text));
        is_its_name && format!(".{}", key.qualified_name()).ends_with(&end)
    });
    Ok(mentions)
}
