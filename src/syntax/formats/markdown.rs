//! The headings of a Markdown document.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::parts::{Found, Heading, sections as sections_under};

pub fn sections(text: &str) -> Found {
    // Without the first two, the line that closes front matter would make a heading of the one above it.
    let options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
        | Options::ENABLE_TABLES;
    let mut headings = Vec::new();
    let mut current: Option<Heading> = None;
    // A heading in a quotation or a list does not divide the document.
    let mut depth = 0;
    for (event, bytes) in Parser::new_ext(text, options).into_offset_iter() {
        match (event, &mut current) {
            (Event::Start(Tag::BlockQuote(_) | Tag::Item), _) => depth += 1,
            (Event::End(TagEnd::BlockQuote(_) | TagEnd::Item), _) => depth -= 1,
            (Event::Start(Tag::Heading { level, .. }), _) if depth == 0 => {
                let start = bytes.start;
                current =
                    Some(Heading { level: level as usize, title: String::new(), start, title_byte: start });
            }
            (Event::Text(words) | Event::Code(words), Some(heading)) => heading.title += &words,
            (Event::SoftBreak, Some(heading)) => heading.title += " ",
            (Event::End(TagEnd::Heading(_)), _) => headings.extend(current.take()),
            _ => {}
        }
    }
    sections_under(headings, text)
}
