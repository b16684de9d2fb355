//! Fits the lists of `press uses` to a budget. A file gets its lines, or only their numbers, or only their count.

use crate::render::budget::Budget;
use crate::util::text::counted;

/// For the line that counts the files which a list has no room to name.
const LAST_LINE_BYTES: usize = 40;
/// However many files there are, their counts and numbers leave this share of the budget to source.
const SOURCE_PERCENT: usize = 20;
/// The start of one file's lines is not worth printing in less room.
const MIN_START_BYTES: usize = 1_000;

pub struct ListText {
    /// With its line end.
    pub heading: String,
    pub files: Vec<FileText>,
}

pub struct FileText {
    path: String,
    line_count: usize,
    /// These two are empty for a file whose lines are only to be counted.
    numbers: Vec<u32>,
    /// The text for each number, with its line end.
    lines: Vec<String>,
    /// The same, with the other lines of their statements.
    statements: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Nothing,
    Count,
    Numbers,
    /// So many of its lines, and a count of the rest.
    Lines(usize),
    Statements,
}

impl ListText {
    pub fn least_bytes(&self) -> usize {
        self.heading.len() + LAST_LINE_BYTES
    }

    fn text(&self, details: &[Detail]) -> String {
        let with_details = || self.files.iter().zip(details.iter().copied());
        let mut text = self.heading.clone();
        text.extend(
            with_details()
                .filter(|(_, detail)| *detail != Detail::Count)
                .map(|(file, detail)| file.text(detail)),
        );
        let counts: String =
            with_details().filter(|(_, it)| *it == Detail::Count).map(|(file, it)| file.text(it)).collect();
        if let Some(counts) = counts.strip_suffix(", ") {
            text += &format!("… {counts}\n");
        }
        let unnamed: Vec<usize> = with_details()
            .filter(|(_, it)| *it == Detail::Nothing)
            .map(|(file, _)| file.line_count)
            .collect();
        if !unnamed.is_empty() {
            text +=
                &format!("… {} more in {}\n", unnamed.iter().sum::<usize>(), counted(unnamed.len(), "file"));
        }
        text
    }
}

impl FileText {
    pub fn listed(path: &str, numbers: Vec<u32>, lines: Vec<String>, statements: String) -> Self {
        Self { path: path.into(), line_count: numbers.len(), numbers, lines, statements }
    }

    pub fn counted(path: &str, line_count: usize) -> Self {
        Self {
            path: path.into(),
            line_count,
            numbers: Vec::new(),
            lines: Vec::new(),
            statements: String::new(),
        }
    }

    fn whole(&self) -> Detail {
        if self.lines.is_empty() { Detail::Count } else { Detail::Statements }
    }

    fn every_line(&self) -> Detail {
        if self.lines.is_empty() { Detail::Count } else { Detail::Lines(self.lines.len()) }
    }

    fn text(&self, detail: Detail) -> String {
        let Self { path, line_count, numbers, lines, statements } = self;
        match detail {
            Detail::Nothing => String::new(),
            Detail::Count => format!("{path} ×{line_count}, "),
            Detail::Numbers => {
                format!("… {path}: {}\n", numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(" "))
            }
            Detail::Statements => format!("{path}\n{statements}"),
            Detail::Lines(shown) if shown == lines.len() => format!("{path}\n{}", lines.concat()),
            Detail::Lines(shown) => {
                format!(
                    "{path}\n{}… {} more, from line {}\n",
                    lines[..shown].concat(),
                    lines.len() - shown,
                    numbers[shown]
                )
            }
        }
    }
}

/// The text, and whether it has less than was to be listed. Naming every file matters most, then the numbers of the
/// lines, then their source, and then the rest of their statements.
pub fn fit(lists: &[ListText], budget: Budget) -> (String, bool) {
    let files: Vec<&FileText> = lists.iter().flat_map(|list| &list.files).collect();
    let mut budget = budget.without(lists.iter().map(ListText::least_bytes).sum());
    let mut details: Vec<Detail> = files.iter().map(|file| file.whole()).collect();
    let is_cut = !budget.fits(files.iter().map(|file| file.text(file.whole()).len()).sum());
    if is_cut {
        details.fill(Detail::Nothing);
        let for_source = budget.percent(SOURCE_PERCENT).left();
        budget = budget.without(for_source);
        raise(&files, &mut details, &mut budget, |_| Some(Detail::Count));
        // If the counts alone take all the room, they get that of the source too.
        let mut spare = Budget::new(for_source);
        raise(&files, &mut details, &mut spare, |_| Some(Detail::Count));
        raise(&files, &mut details, &mut budget, |file| (!file.lines.is_empty()).then_some(Detail::Numbers));
        budget = Budget::new(budget.left() + spare.left());
        raise(&files, &mut details, &mut budget, |file| Some(file.every_line()));
        if files.iter().zip(&details).all(|(file, detail)| *detail == file.every_line()) {
            raise(&files, &mut details, &mut budget, |file| Some(file.whole()));
        }
        // A file with too many lines for any answer still shows what they are like.
        if let Some(first) =
            (0..files.len()).find(|&it| details[it] == Detail::Count && !files[it].lines.is_empty())
            && budget.fits(MIN_START_BYTES)
        {
            let shown = budget.without(LAST_LINE_BYTES).take(&files[first].lines, String::len).len();
            details[first] = Detail::Lines(shown);
        }
    }
    let mut text = String::new();
    let mut rest = &details[..];
    for list in lists {
        let (own, later) = rest.split_at(list.files.len());
        text += &list.text(own);
        rest = later;
    }
    (text, is_cut)
}

/// Gives each file in turn more detail, if that fits.
fn raise(
    files: &[&FileText],
    details: &mut [Detail],
    budget: &mut Budget,
    wanted: impl Fn(&FileText) -> Option<Detail>,
) {
    for (file, detail) in files.iter().zip(details) {
        if let Some(wanted) = wanted(file)
            && budget.exchange(file.text(*detail).len(), file.text(wanted).len())
        {
            *detail = wanted;
        }
    }
}
