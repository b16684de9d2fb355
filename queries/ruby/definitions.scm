((method) @definition.function (#set! by_fields) (#set! bare_body))
((singleton_method) @definition.method (#set! by_fields) (#set! bare_body))
(class name: [(constant) @name (_ scope: (_)? @qualifier name: (_) @name)] body: (_)? @body (#set! bare_body))
  @definition.class
(module name: [(constant) @name (_ scope: (_)? @qualifier name: (_) @name)] body: (_)? @body (#set! bare_body))
  @definition.module
(assignment left: (constant) @name right: (_) @body) @definition.constant
; Rails defines a method for each scope and association.
((call . method: (identifier) @_method arguments: (_ . (simple_symbol) @name . [(lambda) (call)] @body)) @definition.method
  (#eq? @_method "scope"))
((call . method: (identifier) @_method arguments: (_ . (simple_symbol) @name)) @definition.method
  (#any-of? @_method "belongs_to" "has_one" "has_many" "has_and_belongs_to_many" "has_one_attached" "has_many_attached"))

(comment) @comment
(heredoc_body) @trailing
(_ block: [(block) (do_block)]) @value
((_ . method: (identifier) @_method arguments: (_ . (_ . (string_content) @imported .))) @import
  (#any-of? @_method "require" "require_relative"))

; A test, a route or a task: it "…" do … end
(_ arguments: (_ . [(string) (constant) (scope_resolution)] @title @landmark) block: (do_block)) @titled
