//! One snippet's text: a heading, its lines, and what follows them.

use super::users::usage_line;
use crate::query::source::{Content, Snippet};
use crate::render::audience::{Audience, Style};
use crate::render::excerpt;
use crate::render::lists::some_of;
use crate::render::symbol::name;
use crate::util::text::{counted, echo};

const MEMBERS_LISTED: usize = 60;
const SPANNED_LISTED: usize = 4;

/// A skeleton always has them, because it drops blank lines without a marker.
pub fn has_line_numbers(snippet: &Snippet, style: Style) -> bool {
    style.line_numbers || snippet.content == Content::Skeleton
}

pub fn snippet_text(snippet: &Snippet, style: Style) -> String {
    let lines = excerpt::text(&snippet.excerpt, has_line_numbers(snippet, style));
    heading(snippet) + &lines + &footer(snippet, style.audience)
}

pub fn heading(snippet: &Snippet) -> String {
    let Snippet { symbol, excerpt, content, .. } = snippet;
    let line_count = excerpt.text.line_count();
    let mut title = match content {
        Content::Skeleton => "(skeleton)".into(),
        Content::Route(title) => title.clone(),
        Content::Range(_) if excerpt.lines == (1..=line_count) => "(whole file)".into(),
        Content::Range(spanned) if !spanned.is_empty() => some_of(spanned.iter().map(name), SPANNED_LISTED),
        _ if symbol.lines().is_none() => format!("(of {})", counted(line_count as usize, "line")),
        _ => name(symbol),
    };
    if let Some(package) = &snippet.symbol.file.package {
        title += &format!(" ({package})");
    }
    excerpt::heading(&snippet.symbol, &snippet.excerpt, &title)
}

pub fn footer(snippet: &Snippet, audience: Audience) -> String {
    match &snippet.content {
        Content::Lines | Content::Range(_) | Content::Skeleton | Content::Route(_) => String::new(),
        Content::Field(field) => format!(
            "… {} is no definition. It is first named here; {} lists its uses\n",
            echo(field),
            audience.query("uses")
        ),
        Content::Definition(usage) if usage.outside_members.is_empty() => usage_line(usage, audience),
        Content::Definition(usage) => {
            format!(
                "… impl: {}\n{}",
                some_of(&usage.outside_members, MEMBERS_LISTED),
                usage_line(usage, audience)
            )
        }
    }
}
