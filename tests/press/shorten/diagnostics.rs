use crate::sandbox::Sandbox;

const MISSING: &str = "error TS2554: Expected 2 arguments, but got 1.";

fn repeated(files: usize) -> String {
    let in_file = |file| (1..=8).map(move |line| format!("src/pages/page{file}.ts({line},5): {MISSING}\n"));
    (0..files).flat_map(in_file).collect()
}

#[test]
fn a_message_that_repeats_is_given_once_with_all_its_places() {
    let output = repeated(3) + "src/a.ts(3,1): error TS2304: Cannot find name 'x'.";
    let view = Sandbox::new().bash("npx tsc | tail -99", &output).unwrap();
    let places = "1,5 2,5 3,5 4,5 5,5 6,5 7,5 8,5";
    let expected = format!(
        "… ×24 {MISSING}\n--> src/pages/page0.ts:{places}\n--> src/pages/page1.ts:{places}\n\
         --> src/pages/page2.ts:{places}\n\
         … in src/a.ts\n3,1: error TS2304: Cannot find name 'x'.\n[press: all findings kept"
    );
    assert!(view.starts_with(&expected), "{view}");
}

#[test]
fn past_the_hosts_limit_every_message_comes_before_any_repeat() {
    let rare = |n: usize| format!("src/rare.ts({n},1): error TS2304: Cannot find name 'lost{n}'.\n");
    let output: String =
        (1..=5).map(|n| repeated(40).replace("page", &format!("part{n}_")) + &rare(n)).collect();
    let view = Sandbox::new().bash("tsc || true", output.trim_end()).unwrap();
    assert!(view.len() <= 2200 && view.contains(&format!("×1600 {MISSING}")), "{view}");
    assert!((1..=5).all(|n| view.contains(&format!("Cannot find name 'lost{n}'."))), "{view}");
}

#[test]
fn findings_in_a_printed_file_stay_as_they_are() {
    let sandbox = Sandbox::with(&[("expected.txt", &repeated(4))]);
    assert_eq!(sandbox.bash("tsc; cat expected.txt", repeated(4).trim_end()), None);
}

#[test]
fn a_finding_of_ruffs_that_quotes_no_source_is_counted() {
    let finding =
        |n| format!("D104 Missing docstring in public package\n--> shop/part{n}/__init__.py:1:1\n\n");
    let output = (0..40).map(finding).collect::<String>() + "Found 40 errors.";
    let view = Sandbox::new().bash("ruff check || true", &output).unwrap();
    assert!(view.starts_with("… ×40 D104"), "{view}");
}
