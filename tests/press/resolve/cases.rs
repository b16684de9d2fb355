//! Runs the cases in `fixtures/resolve/`. `CASE=words cargo test resolve::cases` runs those with these words in their name.

use std::thread;

use insta::assert_snapshot;

use super::case::{Case, File, Line, cases_of, languages, parse};
use super::graph::{Edge, Graph};

#[test]
fn each_case_has_the_edges_that_its_comments_give() {
    let wanted = std::env::var("CASE").unwrap_or_default().to_lowercase();
    let mut by_language: Vec<(String, Vec<Case>)> = Vec::new();
    for language in languages() {
        let mut cases = cases_of(&language);
        cases.retain(|case| case.name.to_lowercase().contains(&wanted));
        by_language.push((language, cases));
    }
    let count: usize = by_language.iter().map(|(_, cases)| cases.len()).sum();
    assert!(count > 0, "no case has {wanted:?} in its name");

    // A build spends much of its time waiting for the disk, so the languages run side by side.
    let failures: Vec<String> = thread::scope(|scope| {
        let threads: Vec<_> =
            by_language.iter().map(|(language, cases)| scope.spawn(|| failures(language, cases))).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    assert!(failures.is_empty(), "{} of {count} cases failed\n\n{}", failures.len(), failures.join("\n"));
}

/// A report for each case that fails.
fn failures(language: &str, cases: &[Case]) -> Vec<String> {
    let mut reports = Vec::new();
    for case in cases {
        let differences = match std::panic::catch_unwind(|| differences(language, case)) {
            Ok(differences) => differences,
            Err(_) => "  press panicked, as shown above\n".to_owned(),
        };
        if !differences.is_empty() {
            reports.push(format!("{}\n{differences}", case.name));
        }
    }
    reports
}

fn differences(language: &str, case: &Case) -> String {
    let graph = Graph::of(&case.sandbox());
    let mut report = String::new();
    for file in &case.files {
        // Otherwise a mistyped path would meet every `=> nothing`.
        if !graph.files.contains(&file.path) && file.lines.iter().any(|line| line.expectation.is_some()) {
            report += &format!("  {} was not indexed\n", file.path);
            continue;
        }
        for (number, line) in (1..).zip(&file.lines) {
            let edges = graph.edges.iter().filter(|edge| edge.path == file.path && edge.line == number);
            let expected = expected_on(line);
            let actual = listed(edges.map(|edge| described(edge, file, line)).collect());
            if actual != expected {
                report +=
                    &format!("  fixtures/resolve/{language}.md:{}: {}\n", line.number, line.text.trim());
                report += &format!("    expected {expected}\n    actual   {actual}\n");
            }
        }
    }
    report
}

fn expected_on(line: &Line) -> String {
    let Some(expectation) = &line.expectation else { return listed(Vec::new()) };
    let described = |target: &String| match &expectation.caller {
        Some(caller) => format!("{target} in {caller}"),
        None => target.clone(),
    };
    listed(expectation.targets.iter().map(described).collect())
}

/// With its caller only if the line's comment names one.
fn described(edge: &Edge, file: &File, line: &Line) -> String {
    let mut text = edge.target.clone();
    if edge.target_path != file.path {
        text = format!("{}:{text}", edge.target_path);
    }
    if line.expectation.as_ref().is_some_and(|expectation| expectation.caller.is_some()) {
        text = format!("{text} in {}", edge.caller.as_deref().unwrap_or("top"));
    }
    text
}

fn listed(mut targets: Vec<String>) -> String {
    targets.sort();
    if targets.is_empty() { "nothing".to_owned() } else { targets.join(", ") }
}

#[test]
fn a_failing_case_is_reported_with_each_line_that_differs() {
    let markdown = "\
## All wrong

```python a.py
def first(): ...
def second(): ...
first()
first()  # => second
second()  # in first => second
second()  # => nothing
print()  # => first
```

```python b.pyy
print()  # => nothing
```
";
    let cases = parse("python", markdown).unwrap();
    assert_snapshot!(failures("python", &cases).concat(), @r"
    python: All wrong
      fixtures/resolve/python.md:6: first()
        expected nothing
        actual   first
      fixtures/resolve/python.md:7: first()  # => second
        expected second
        actual   first
      fixtures/resolve/python.md:8: second()  # in first => second
        expected second in first
        actual   second in top
      fixtures/resolve/python.md:9: second()  # => nothing
        expected nothing
        actual   second
      fixtures/resolve/python.md:10: print()  # => first
        expected first
        actual   nothing
      b.pyy was not indexed
    ");
}

#[test]
fn a_malformed_case_is_rejected() {
    let malformed: [&[&str]; 10] = [
        &["# A title alone"],
        &["## A", "```python a.py", "f()", "```"],
        &["```python a.py", "f()  # => f", "```"],
        &["## A", "```python", "f()  # => f", "```"],
        &["## A", "```python ../a.py", "f()  # => f", "```"],
        &["## A", "```python a.py", "f()  # => f", "```python b.py", "```"],
        &["## A", "```python a.py", "f()  # => f g", "```"],
        &["## A", "```python a.py", "f()  # main => f", "```"],
        &["## A", "```python a.py", "f()  # => f", "```", "```python a.py", "```"],
        &["## A", "```python a.py", "f()  # => f", "```", "## A"],
    ];
    let errors = malformed.map(|lines| format!("{:#}", parse("python", &lines.join("\n")).unwrap_err()));
    assert_snapshot!(errors.join("\n"), @r"
    there is no case
    `python: A` expects nothing. Mark a call with `=> TARGET` or `=> nothing`
    line 1: a file before any case
    the file at line 2: its fence needs a language and a path, as in ```python shop/cart.py
    the file at line 2: ../a.py is not inside the project
    the file at line 2: its fence is not closed
    the file at line 2: line 3: after `=>` comes `nothing`, or targets with commas between them
    the file at line 2: line 3: only `in CALLER` may come before `=>`
    line 5: the case already has a.py
    line 5: another case has this name
    ");
}
