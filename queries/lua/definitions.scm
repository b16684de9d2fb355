(function_declaration
  name: [(identifier) @name (_ table: (_) @qualifier field: (_) @name) (_ table: (_) @qualifier method: (_) @name)]
  parameters: (_ ")" @open) body: (_)? @body) @definition.function
(assignment_statement
  (variable_list . name: [(identifier) @name (_ table: (_) @qualifier field: (_) @name)])
  (expression_list . value: (function_definition parameters: (_ ")" @open) body: (_)? @body))) @definition.function
(field name: (identifier) @name value: (function_definition parameters: (_ ")" @open) body: (_)? @body)) @definition.function
(chunk
  [(variable_declaration (_ (variable_list . name: (identifier) @name .) (expression_list . value: (_) @body)))
   (assignment_statement (variable_list . name: [(identifier) @name (_ table: (_) @qualifier field: (_) @name)] .)
     (expression_list . value: (_) @body))] @definition.variable
  (#not-match? @body "^(function|require|[A-Za-z_.]+$)"))

(comment) @comment
(chunk (variable_declaration (_ (expression_list . value: (function_call name: (_) @_callee arguments: (_ (_ (_) @imported))) .))) @import
  (#eq? @_callee "require"))

; A test: it("…", function() … end)
(arguments . (string) @landmark . (function_definition)) @titled
