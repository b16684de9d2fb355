//! `source` gives the installed version of what a project imports.

use insta::assert_snapshot;

use super::printed;
use crate::sandbox::{Sandbox, files_in, numbered};

const SITE: &str = ".venv/lib/python3.12/site-packages";

/// `files` has a `--- path` line before each text.
fn project(files: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[(".gitignore", ".venv\nnode_modules\nvendor\n")]);
    for file in files.replace("SITE", SITE).split("--- ").skip(1) {
        let (path, text) = file.split_once('\n').unwrap();
        sandbox.write(path, text);
    }
    sandbox
}

/// The headings and notes that each request gives.
fn found(sandbox: &Sandbox, wanted: &[&str]) -> String {
    let answer = |wanted: &&str| {
        let text = printed(sandbox, &["source", wanted]);
        let is_heading = |line: &str| {
            line.split(' ')
                .find(|word| !word.is_empty())
                .is_some_and(|it| it.contains('.') && it.contains(':'))
        };
        let lines: Vec<&str> = text
            .lines()
            .filter(|line| is_heading(line) || line.starts_with("[press"))
            .map(str::trim)
            .collect();
        format!("{wanted} => {}", lines.join("\n    "))
    };
    let all = wanted.iter().map(answer).collect::<Vec<_>>().join("\n");
    all.replace(SITE, "SITE").replace(sandbox.home.to_str().unwrap(), "~")
}

const PYTHON: &str = "\
--- .venv/pyvenv.cfg
--- SITE/py_courier-2.1.dist-info/RECORD
courier/__init__.py,,
courier/_send.py,,
courier/base.py,,
--- SITE/courier/__init__.py
from . import base
from ._send import _deliver as deliver
from .base import *
try:
    FAST = True
except ImportError:
    FAST = False
--- SITE/courier/_send.py
def _deliver(parcel, retries=3):
    return 'on its way'
def lazy(): ...
--- SITE/courier/base.py
class Record:
    def save(self): ...
class Model(Record):
    pass
--- app.py
import courier as post
from courier import deliver, Model
class Order(Model):
    pass
";

#[test]
fn a_python_name_is_followed_through_re_exports_and_bases() {
    let sandbox = project(PYTHON);
    assert_snapshot!(sandbox.press(&["source", "courier.deliver"]), @r"
    .venv/lib/python3.12/site-packages/courier/_send.py:1-2 _deliver (py_courier 2.1)
    def _deliver(parcel, retries=3):
        return 'on its way'
    ");
    let wanted = [
        "deliver",
        "post.Model.save",
        "Order.save",
        "courier.base",
        "courier.FAST",
        "courier.lazy",
        "courier.absent",
    ];
    assert_snapshot!(found(&sandbox, &wanted), @r"
    deliver => SITE/courier/_send.py:1-2 _deliver (py_courier 2.1)
    post.Model.save => SITE/courier/base.py:2-2 Record.save (py_courier 2.1)
    Order.save => SITE/courier/base.py:2-2 Record.save (py_courier 2.1)
    courier.base => SITE/courier/base.py:1-4 (whole file) (py_courier 2.1)
    courier.FAST => SITE/courier/__init__.py:1-6 (of 7 lines) (py_courier 2.1)
    courier.lazy => SITE/courier/_send.py:3-3 lazy (py_courier 2.1)
        [press: no export of its package was found to lead to courier.lazy, so this is that package's definition of the name]
    courier.absent => [press: no symbol is named courier.absent. Try `press find courier.absent`, or `press explore`]
    ");
}

#[test]
fn a_dependency_enters_no_search_and_its_lines_can_be_asked_for() {
    let sandbox = project(PYTHON);
    assert!(sandbox.press(&["source", &format!("{SITE}/courier/_send.py:2-2")]).contains("on its way"));
    assert_eq!(sandbox.symbols(), "3 class Order");
    for query in ["uses", "explore", "find"] {
        assert!(!printed(&sandbox, &[query, "retries"]).contains("_send.py"), "{query}");
    }
}

#[test]
fn the_projects_own_definition_comes_first_and_the_imported_one_is_named() {
    let sandbox = project(PYTHON);
    sandbox.write("own.py", "def deliver(): ...\n");
    assert_snapshot!(found(&sandbox, &["deliver"]), @r"
    deliver => own.py:1-1 deliver
        [press: the project also imports deliver from a dependency:
        SITE/courier/_send.py:1-2 _deliver (py_courier 2.1)]
    ");
}

#[test]
fn the_read_rules_hold_for_a_dependency() {
    let sandbox = project(PYTHON);
    sandbox.write(".claude/settings.json", r#"{"permissions": {"deny": ["Read(./.venv/**/_send.py)"]}}"#);
    let answer =
        printed(&sandbox, &["source", "deliver", "courier.lazy", &format!("{SITE}/courier/_send.py:1-9")]);
    assert!(!answer.contains("on its way") && !answer.contains("def "), "{answer}");
    assert!(printed(&sandbox, &["source", "deliver"]).contains("1 result withheld by the user's Read rules"));
    // Gemini CLI's own tool does not read what git ignores.
    assert_snapshot!(found(&project(PYTHON).set("GEMINI_CLI", "1"), &["deliver"]), @r"
    deliver => [press: in a dependency that you must ask to read, so only the place is given. Read those lines:
        SITE/courier/_send.py:1-2 _deliver (py_courier 2.1)]
    ");
}

#[test]
fn an_environment_outside_the_project_gives_the_place_and_no_text() {
    let sandbox = project(
        &PYTHON
            .replace("--- .venv", "--- ../home/env")
            .replace("SITE", "../home/env/lib/python3/site-packages"),
    );
    let environment = sandbox.home.join("env").display().to_string();
    let sandbox = sandbox.set("VIRTUAL_ENV", &environment);
    assert_snapshot!(found(&sandbox, &["deliver"]), @r"
    deliver => [press: in a dependency that you must ask to read, so only the place is given. Read those lines:
        ~/env/lib/python3/site-packages/courier/_send.py:1-2 _deliver (py_courier 2.1)]
    ");
    assert!(!sandbox.press(&["source", "deliver", "--json"]).contains("retries"));
}

#[test]
fn an_outline_is_kept_and_never_outlives_its_text() {
    let sandbox = project(PYTHON);
    let path = format!("{SITE}/courier/base.py");
    let filler = numbered(0..400, "def other_#(): ...\n");
    sandbox.write(&path, format!("class Model: ...\n{filler}"));
    assert!(found(&sandbox, &["Model"]).contains("base.py:1-1"));
    assert_eq!(
        files_in(&sandbox.store).iter().filter(|file| file.parent().unwrap().ends_with("packages")).count(),
        1
    );
    sandbox.write(&path, format!("{filler}class Model: ...\n"));
    assert!(found(&sandbox, &["Model"]).contains("base.py:401-401"));
}

#[cfg(unix)]
#[test]
fn an_npm_package_gives_its_declarations_and_the_code_behind_them() {
    let sandbox = project(
        r#"--- node_modules/.pnpm/slots@1/node_modules/slots/package.json
{"version": "1.2.0", "exports": {".": {"types": "./types/index.d.ts", "import": "./dist/index.mjs"}, "./*": "./dist/*.js"}}
--- node_modules/.pnpm/slots@1/node_modules/slots/types/index.d.ts
export * from "@slots/core";
export declare function book(hour: number): boolean;
export interface Options {}
--- node_modules/.pnpm/slots@1/node_modules/slots/dist/index.mjs
function book2(hour) { return hour < 18; }
export { book2 as book };
export * from "@slots/core";
--- node_modules/.pnpm/slots@1/node_modules/slots/dist/extra.js
exports.cancel = function () {};
--- node_modules/.pnpm/slots@1/node_modules/@slots/core/package.json
{"version": "0.9.0", "main": "lib/main.js"}
--- node_modules/.pnpm/slots@1/node_modules/@slots/core/lib/main.d.ts
export declare class Clock { tick(): void; }
--- node_modules/.pnpm/slots@1/node_modules/@slots/core/lib/main.js
class Clock { tick() {} }
Object.defineProperty(exports, "Clock", { get: () => Clock });
--- web/package.json
{}
--- web/node_modules/left.pad/index.js
module.exports = function pad() {};
--- web/node_modules/@types/left.pad/index.d.ts
declare const pad: () => string;
export = pad;
--- web/app.ts
import padded from "left.pad";
import * as slots from "slots";
"#,
    );
    assert!(sandbox.shell("ln -s .pnpm/slots@1/node_modules/slots node_modules/slots").status.success());
    let wanted = [
        "slots.book",
        "slots.Options",
        "slots.Clock.tick",
        "slots/extra.cancel",
        "padded",
        "left.pad.default",
    ];
    assert_snapshot!(found(&sandbox, &wanted).replace("node_modules/.pnpm/slots@1/node_modules", "PNPM"), @r"
    slots.book => PNPM/slots/types/index.d.ts:2-2 book (slots 1.2.0)
        PNPM/slots/dist/index.mjs:1-1 book2 (slots 1.2.0)
    slots.Options => PNPM/slots/types/index.d.ts:3-3 Options (slots 1.2.0)
    slots.Clock.tick => PNPM/@slots/core/lib/main.d.ts:1-1 Clock.tick (@slots/core 0.9.0)
        PNPM/@slots/core/lib/main.js:1-1 Clock.tick (@slots/core 0.9.0)
    slots/extra.cancel => PNPM/slots/dist/extra.js:1-1 cancel (slots 1.2.0)
    padded => web/node_modules/@types/left.pad/index.d.ts:1-1 pad (@types/left.pad)
        web/node_modules/left.pad/index.js:1-1 pad (left.pad)
    left.pad.default => web/node_modules/@types/left.pad/index.d.ts:1-1 pad (@types/left.pad)
        web/node_modules/left.pad/index.js:1-1 pad (left.pad)
    ");
}

#[test]
fn a_composer_package_is_found_by_its_autoload_table() {
    let sandbox = project(
        r#"--- vendor/composer/installed.json
{"packages": [
  {"name": "acme/mail", "version": "v3.0.1", "autoload": {"psr-4": {"Acme\\Mail\\": "src/"}, "files": ["helpers.php"]}},
  {"name": "acme/check", "version": "1.0", "autoload": {"classmap": ["lib"]}}
]}
--- vendor/acme/mail/src/Mailer.php
<?php
namespace Acme\Mail;
class Mailer extends Base { use Queues; }
--- vendor/acme/mail/src/Base.php
<?php
namespace Acme\Mail;
class Base { function send() {} }
--- vendor/acme/mail/src/Queues.php
<?php
namespace Acme\Mail;
trait Queues { function later() {} }
--- vendor/acme/mail/helpers.php
<?php
if (!function_exists('mail_to')) {
    function mail_to() {}
}
--- vendor/acme/check/lib/deep/Suite.php
<?php
namespace Check;
class Suite {}
--- app.php
<?php
use Acme\Mail\Mailer;
mail_to();
"#,
    );
    let wanted =
        ["Mailer", "Mailer::send", "Acme\\Mail\\Mailer::later", "mail_to", "Check\\Suite", "Other\\Suite"];
    assert_snapshot!(found(&sandbox, &wanted), @r"
    Mailer => vendor/acme/mail/src/Mailer.php:3-3 Mailer (acme/mail v3.0.1)
    Mailer::send => vendor/acme/mail/src/Base.php:3-3 Base.send (acme/mail v3.0.1)
    Acme\Mail\Mailer::later => vendor/acme/mail/src/Queues.php:3-3 Queues.later (acme/mail v3.0.1)
    mail_to => vendor/acme/mail/helpers.php:3-3 mail_to (acme/mail v3.0.1)
    Check\Suite => vendor/acme/check/lib/deep/Suite.php:3-3 Suite (acme/check 1.0)
    Other\Suite => [press: no symbol is named Other\Suite. Try `press find Other\Suite`, or `press explore`]
    ");
}

#[test]
fn a_crate_is_the_version_that_the_lock_file_names() {
    let sandbox = project(
        &r#"--- Cargo.toml
package = { name = "app", version = "0.1.0" }
dependencies = { clock = { package = "tick-tock", version = "1" } }
--- Cargo.lock
package = [
  { name = "app", version = "0.1.0", dependencies = ["tick-tock 1.0.0"] },
  { name = "tick-core", version = "0.3.0", source = "registry+a" },
  { name = "tick-tock", version = "1.0.0", source = "registry+a", dependencies = ["tick-core"] },
  { name = "tick-tock", version = "2.0.0", source = "registry+a" },
]
--- src/main.rs
use clock::Timer;
--- CRATES/tick-tock-2.0.0/src/lib.rs
pub struct Timer;
--- CRATES/tick-tock-1.0.0/Cargo.toml
package = { name = "tick-tock", version = "1.0.0" }
--- CRATES/tick-tock-1.0.0/src/lib.rs
mod timer;
mod start;
pub use crate::timer::*;
pub use tick_core::wait;
--- CRATES/tick-tock-1.0.0/src/timer.rs
pub struct Timer { hidden: u8 }
--- CRATES/tick-tock-1.0.0/src/start.rs
impl super::Timer {
    pub fn start() {}
}
--- CRATES/tick-core-0.3.0/src/lib.rs
mod wait;
pub use self::wait::wait;
--- CRATES/tick-core-0.3.0/src/wait/mod.rs
pub fn wait() {}
"#
        .replace("CRATES", "../home/.cargo/registry/src/one"),
    );
    assert_snapshot!(found(&sandbox, &["Timer", "Timer::start", "clock::wait"]), @r"
    Timer => [press: in a dependency that you must ask to read, so only the place is given. Read those lines:
        ~/.cargo/registry/src/one/tick-tock-1.0.0/src/timer.rs:1-1 Timer (tick-tock 1.0.0)]
    Timer::start => [press: in a dependency that you must ask to read, so only the place is given. Read those lines:
        ~/.cargo/registry/src/one/tick-tock-1.0.0/src/start.rs:2-2 Timer.start (tick-tock 1.0.0)]
    clock::wait => [press: in a dependency that you must ask to read, so only the place is given. Read those lines:
        ~/.cargo/registry/src/one/tick-core-0.3.0/src/wait/mod.rs:1-1 wait (tick-core 0.3.0)]
    ");
    assert!(!sandbox.press(&["source", "Timer"]).contains("hidden"));
}

#[test]
fn a_go_module_is_the_version_that_go_mod_requires() {
    let sandbox = project(
        &r#"--- go.mod
module example.com/app
require (
    example.com/Acme/go-route/v2 v2.1.0 // indirect
    example.com/old v1.0.0
)
replace example.com/old => example.com/new v1.1.0
--- main.go
package main
import "example.com/Acme/go-route/v2"
func main() { route.New() }
--- CACHE/!acme/go-route/v2@v2.1.0/a.go
package route
type Router struct { Group }
func New() *Router { return nil }
--- CACHE/!acme/go-route/v2@v2.1.0/b.go
package route
type Group struct {}
func (g *Group) Get() {}
--- CACHE/new@v1.1.0/part/a.go
package part
func Run() {}
"#
        .replace("CACHE", "../home/go/pkg/mod/example.com"),
    );
    assert_snapshot!(found(&sandbox, &["New", "route.Router.Get", "example.com/old/part.Run"]), @r"
    New => [press: in a dependency that you must ask to read, so only the place is given. Read those lines:
        ~/go/pkg/mod/example.com/!acme/go-route/v2@v2.1.0/a.go:3-3 New (example.com/Acme/go-route/v2 v2.1.0)]
    route.Router.Get => [press: in a dependency that you must ask to read, so only the place is given. Read those lines:
        ~/go/pkg/mod/example.com/!acme/go-route/v2@v2.1.0/b.go:3-3 Group.Get (example.com/Acme/go-route/v2 v2.1.0)]
    example.com/old/part.Run => [press: in a dependency that you must ask to read, so only the place is given. Read those lines:
        ~/go/pkg/mod/example.com/new@v1.1.0/part/a.go:2-2 Run (example.com/old v1.1.0)]
    ");
}
