//! Functions inside functions and values are definitions of their own. `fixtures/resolve/typescript.md` has their calls.

use insta::assert_snapshot;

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

fn project() -> Sandbox {
    Sandbox::with(&[("a.js", SOURCE)])
}

#[test]
fn each_has_a_name() {
    assert_snapshot!(project().symbols(), @"");
}

#[test]
fn two_on_one_line_each_have_their_own_calls() {
    let sandbox = project();
    assert_snapshot!(sandbox.press(&["callees", "one"]), @"");
    assert_snapshot!(sandbox.press(&["callees", "two"]), @"");
}

#[test]
fn one_can_be_asked_for_by_name() {
    assert_snapshot!(project().press(&["source", "add"]), @"");
}

#[test]
fn a_line_stands_for_the_innermost() {
    assert_snapshot!(project().press(&["source", "a.js:8"]), @"");
}
