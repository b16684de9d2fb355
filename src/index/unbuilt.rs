//! What a query says when it has no index of the whole project.

use super::progress::Status;

/// Why a query has no index of the whole project.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unbuilt {
    Building(Option<Status>),
    CannotWrite,
}

impl std::fmt::Display for Unbuilt {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Building(status) => {
                let status = status.map(|it| format!(" ({it})")).unwrap_or_default();
                write!(formatter, "the index is still being built{status}. Ask again later, or wait with `press build`")
            }
            Self::CannotWrite => formatter.write_str(
                "the index is not built, and cannot be written here. Run `press build` where the store can be written",
            ),
        }
    }
}

impl std::error::Error for Unbuilt {}

/// What an answer from a stopgap lacks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stopgap {
    pub cause: Unbuilt,
    /// How many source files have a word of the query, and how many of those were parsed.
    pub matching: usize,
    pub parsed: usize,
}
