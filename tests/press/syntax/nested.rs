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
    assert_snapshot!(project().symbols(), @r"
    1 function save
    2 function load
    3 function useCart
    4 function useCart.add
    7 function useCart.sync
    11 function useCart.clear
    12 method useCart.reset
    15 function list
    16 function one
    16 function two
    17 variable View
    ");
}

#[test]
fn two_on_one_line_each_have_their_own_calls() {
    let sandbox = project();
    assert_snapshot!(sandbox.press(&["callees", "one"]), @r"
    a.js:16-16 one
      a.js:1-1 save (at 16)
    ");
    assert_snapshot!(sandbox.press(&["callees", "two"]), @r"
    a.js:16-16 two
      a.js:2-2 load (at 16)
    ");
}

#[test]
fn one_can_be_asked_for_by_name() {
    assert_snapshot!(project().press(&["source", "add"]), @r"
    a.js:4-4 useCart.add
      const add = useCallback(() => { save() }, [first, second, third, fourth])
    ← useCart.reset a.js:12
    ");
}

#[test]
fn a_line_stands_for_the_innermost() {
    assert_snapshot!(project().press(&["source", "a.js:8"]), @r"
    a.js:7-9 useCart.sync
      useEffect(function sync() {
        load()
      })
    ← no uses found
    ");
}
