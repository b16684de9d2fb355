//! In each language a long file gets a skeleton, its hidden lines are guarded, and its hits are labelled.

use crate::sandbox::{Sandbox, numbered};

/// The lines around a file's functions, and around the body of each. `#` stands for a function's number.
struct Layout {
    path: &'static str,
    file: [&'static str; 2],
    function: [&'static str; 2],
}

const LAYOUTS: [Layout; 15] = [
    Layout { path: "a.go", file: ["package a", ""], function: ["func task#() {", "}"] },
    Layout { path: "A.java", file: ["class A {", "}"], function: ["void task#() {", "}"] },
    Layout { path: "A.cs", file: ["class A {", "}"], function: ["void task#() {", "}"] },
    Layout { path: "a.kt", file: ["", ""], function: ["fun task#() {", "}"] },
    Layout { path: "a.c", file: ["", ""], function: ["void task#(void) {", "}"] },
    Layout { path: "a.hpp", file: ["class A {", "};"], function: ["void task#() {", "}"] },
    Layout { path: "a.rb", file: ["", ""], function: ["def task#", "end"] },
    Layout { path: "a.php", file: ["<?php", ""], function: ["function task#() {", "}"] },
    Layout { path: "a.vue", file: ["<script>", "</script>"], function: ["function task#() {", "}"] },
    Layout { path: "a.swift", file: ["struct A {", "}"], function: ["func task#() {", "}"] },
    Layout { path: "a.scala", file: ["object A {", "}"], function: ["def task#(): Unit = {", "}"] },
    Layout { path: "a.dart", file: ["", ""], function: ["void task#() {", "}"] },
    Layout { path: "a.ex", file: ["defmodule A do", "end"], function: ["def task#() do", "end"] },
    Layout { path: "a.lua", file: ["", ""], function: ["function task#()", "end"] },
    Layout { path: "bin/tool", file: ["#!/usr/bin/env node", ""], function: ["function task#() {", "}"] },
];

impl Layout {
    /// 60 functions of 12 steps.
    fn source(&self) -> String {
        let body: String = (0..12).map(|step| format!("    weigh_the_items(#, {step});\n")).collect();
        let [signature, end] = self.function;
        let functions = numbered(0..60, &format!("{signature}\n{body}{end}\n"));
        let [opening, closing] = self.file;
        format!("{opening}\n{functions}{closing}\n")
    }
}

#[test]
fn each_gets_a_skeleton_whose_hidden_lines_are_guarded() {
    for layout in LAYOUTS {
        let sandbox = Sandbox::skeletons();
        sandbox.write(layout.path, layout.source());
        let skeleton = sandbox.read(layout.path).expect(layout.path);
        assert!(skeleton.contains("task59"), "{skeleton}");
        assert!(!skeleton.contains("weigh_the_items(4, 2)"), "{skeleton}");

        sandbox.end_turn();
        let reason = sandbox.edit(layout.path, "weigh_the_items(4, 2)", "0").expect(layout.path);
        assert!(reason.contains("task4"), "{reason}");
    }
}

#[test]
fn each_gets_labels_on_its_hits() {
    for layout in LAYOUTS {
        let sandbox = Sandbox::new();
        sandbox.write(layout.path, layout.source());
        sandbox.write(&format!("src/deeply/nested/folder/{}", layout.path), layout.source());
        sandbox.press(&["build"]);
        let view = sandbox.view_of("grep -rn 'items(1[0-4],' .");
        assert!(view.contains("task12 "), "{view}");
    }
}
