//! Paths in the project. They are relative to its root, which is the empty path, and have `/` on every system.

use relative_path::RelativePath;

use crate::util::text::file_name;

pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// A folder, and then each above it: `a/b`, `a` and the root.
pub fn ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |it| if it.is_empty() { None } else { Some(folder_of(it)) })
}

/// The result has no `.`, and has `..` only where it leaves the project.
pub fn join(folder: &str, path: &str) -> String {
    RelativePath::new(folder).join_normalized(path).into_string()
}

/// A file's name without its last extension.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_joined_path_keeps_only_the_dots_that_leave_the_project() {
        assert_eq!(join("a/b", "../c/./d/"), "a/c/d");
        assert_eq!(join("a", "../../c"), "../c");
        assert_eq!(join("a", "/c"), "a/c");
        assert_eq!(join("", "."), "");
    }
}
