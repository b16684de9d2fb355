//! Functions inside functions and values are definitions of their own.

use crate::sandbox::Sandbox;

const SOURCE: &str = "\
function save() {}
function load() {}
export function useCart() {
  const add = useCallback(() => { save() }, [first, second, third, fourth])
  const names = items.map((item) => load(item))
  const result = stream(names, () => load())
  useEffect(function sync() {
    load()
  })
  return {
    clear: () => { save() },
    reset() { add() },
  }
}
exports.list = guard(async () => { load() })
const one = () => save(), two = () => load()
export const View = memo(function View() { load() })
";

#[test]
fn each_has_a_name_and_its_own_calls() {
    let rows = Sandbox::with(&[("a.js", SOURCE)]).rows(&["export", "calls"]);
    let calls: Vec<String> =
        rows.iter().map(|row| format!("{}>{}", row["caller"], row["def_name"]).replace('"', "")).collect();
    assert_eq!(
        calls,
        [
            "useCart.add>save",
            "useCart>load",
            "useCart>load",
            "useCart.sync>load",
            "useCart.clear>save",
            "useCart.reset>useCart.add",
            "list>load",
            "one>save",
            "two>load",
            "View>load"
        ]
    );
}

#[test]
fn each_can_be_asked_for() {
    let sandbox = Sandbox::with(&[("a.js", SOURCE)]);
    assert_eq!(sandbox.press(&["callees", "two"]), "a.js:16-16 two\n  a.js:2-2 load (at 16)\n");
    assert!(sandbox.press(&["source", "add"]).ends_with("fourth])\n← useCart.reset a.js:12\n"));
    assert!(sandbox.press(&["source", "a.js:8"]).starts_with("a.js:7-9 useCart.sync\n"));
}

#[test]
fn a_hit_is_labelled_with_the_innermost() {
    let body = "        needle = 1\n".repeat(30);
    let sandbox =
        Sandbox::with(&[("source/of/the/app.py", &format!("def make():\n    def inner():\n{body}"))]);
    let view = sandbox.bash_run("grep -rn needle source").1.unwrap();
    assert!(view.starts_with("source/of/the/app.py\n… make.inner 2-32\n3:"), "{view}");
}
