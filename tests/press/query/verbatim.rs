//! Each line of source in an answer is the file's own.

use proptest::prelude::*;

use crate::sandbox::{Sandbox, files_in, fixture, seeded};

/// Checks each printed line against the file, by the numbers in the headings and markers. Returns how many.
fn check_lines(sandbox: &Sandbox, answer: &str, numbered: bool) -> usize {
    let range = |text: &str| {
        text.split_once('-').map(|(a, b)| (a.parse::<usize>().unwrap(), b.parse::<usize>().unwrap())).unwrap()
    };
    let mut printed = answer.split('\n');
    let mut checked = 0;
    while let Some(heading) = printed.next() {
        if heading.is_empty() || heading.starts_with(['←', '→', '…']) {
            continue;
        }
        if heading.starts_with("[press: ") {
            break;
        }
        let (path, lines) = heading.split(' ').next().unwrap().split_once(':').unwrap();
        let text = sandbox.text(path).trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let file: Vec<&str> = text.split('\n').collect();
        let (mut number, last) = range(lines);
        while number <= last {
            let line = printed.next().unwrap();
            if let Some(gap) = line.strip_prefix("… ") {
                assert_eq!(range(gap).0, number, "{heading}");
                number = range(gap).1 + 1;
                continue;
            }
            let prefix = if numbered { format!("{number}\t") } else { String::new() };
            assert_eq!(line, prefix + file[number - 1], "{heading}");
            number += 1;
            checked += 1;
        }
    }
    checked
}

proptest! {
    #![proptest_config(seeded(12))]

    /// Real source, saved in each way and edited after the index was built.
    #[test]
    fn every_line_is_the_files_own(
        sample in any::<prop::sample::Index>(),
        picks in prop::collection::vec(any::<prop::sample::Index>(), 1..6),
        removed in any::<prop::sample::Index>(),
        (windows, numbered) in any::<(bool, bool)>(),
    ) {
        let mut samples = files_in(&fixture("skeletons"));
        samples.retain(|path| path.extension().is_some_and(|end| ["py", "rs", "ts", "tsx"].iter().any(|it| end == *it)));
        let sample = sample.get(&samples);
        let path = format!("a.{}", sample.extension().unwrap().display());
        let text = std::fs::read_to_string(sample).unwrap();
        let sandbox = Sandbox::with(&[(&path, &text)]);
        sandbox.press(&["build"]);
        let mut lines: Vec<&str> = text.lines().filter(|line| !line.starts_with('…')).collect();
        lines.remove(removed.index(lines.len()));
        sandbox.write(&path, if windows { format!("\u{feff}\r\n{}", lines.join("\r\n")) } else { format!("\n{}\n", lines.join("\n")) });

        let symbols = sandbox.rows(&["export", "symbols"]);
        let names: Vec<String> = picks.iter().map(|pick| format!("{path}:{}", pick.get(&symbols)["line"])).collect();
        let flags = if numbered { &["-n"][..] } else { &[] };
        let asked: Vec<&str> = ["source"].into_iter().chain(flags.iter().copied()).chain(names.iter().map(String::as_str)).collect();
        prop_assert!(check_lines(&sandbox, &sandbox.press(&asked), numbered) > 0);
        let words = picks[0].get(&symbols)["name"].as_str().unwrap();
        let explored = sandbox.output(&[&["explore", words], flags].concat()).stdout;
        check_lines(&sandbox, str::from_utf8(&explored).unwrap(), numbered);
    }
}
