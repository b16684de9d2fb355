((call
  target: (identifier) @_word
  (arguments . [(identifier) @name (call target: (identifier) @name) (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")]
    (keywords)? @body)
  (do_block)? @body) @definition.function
  (#any-of? @_word "def" "defp" "defdelegate" "defguard" "defguardp" "defn" "defnp"))
((call target: (identifier) @_word (arguments . (_ operator: _ @name)) (do_block)? @body) @definition.function
  (#eq? @_word "def") (#not-eq? @name "when"))
((call
  target: (identifier) @_word
  (arguments . [(identifier) @name (call target: (identifier) @name) (binary_operator left: (call target: (identifier) @name) operator: "when")])
  (do_block)? @body) @definition.macro
  (#any-of? @_word "defmacro" "defmacrop"))
((call target: (identifier) @_word (arguments . (alias) @name) (do_block) @body) @definition.module
  (#any-of? @_word "defmodule" "defprotocol") (#set! dotted))
((call target: (identifier) @_word (arguments . (alias) @name) (do_block) @body) @definition.impl (#eq? @_word "defimpl"))

(comment) @comment
((unary_operator operand: (call target: (identifier) @_word)) @comment (#any-of? @_word "doc" "moduledoc" "typedoc"))
((unary_operator operand: (call target: (identifier) @_word)) @decoration (#any-of? @_word "spec" "impl" "deprecated" "tag"))
((call target: (identifier) @_word (arguments . (_) @imported)) @import (#any-of? @_word "import" "alias" "require"))

; A test or a route: test "…" do … end
(call (arguments . (string) @title @landmark) (do_block)) @titled @value
