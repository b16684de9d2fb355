((method) @definition.function (#set! by_fields) (#set! bare_body))
((singleton_method) @definition.method (#set! by_fields) (#set! bare_body))
(class name: [(constant) @name (_ scope: (_)? @qualifier name: (_) @name)] body: (_)? @body (#set! bare_body))
  @definition.class
(module name: [(constant) @name (_ scope: (_)? @qualifier name: (_) @name)] body: (_)? @body (#set! bare_body))
  @definition.module
(assignment left: (constant) @name right: (_) @body) @definition.constant

(comment) @comment
(heredoc_body) @trailing
(_ block: [(block) (do_block)]) @value
((_ . method: (identifier) @_method arguments: (_ . (_ . (string_content) @imported .))) @import
  (#any-of? @_method "require" "require_relative"))

; A test, a route or a task: it "…" do … end
(_ arguments: (_ . [(string) (constant) (scope_resolution)] @title @landmark) block: (do_block)) @titled
