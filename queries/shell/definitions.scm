((function_definition) @definition.function (#set! by_fields))
(program (declaration_command "readonly" (variable_assignment name: (_) @name value: (_)? @body)) @definition.constant)

(comment) @comment
((command name: (_) @_word . argument: (_) @imported) @import (#any-of? @_word "source" "."))
