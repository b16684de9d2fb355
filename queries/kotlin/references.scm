(call_expression . [(identifier) (navigation_expression)] @call) @call.whole

[(block) (for_statement) (when_expression) (catch_block)] @block

((package_header (_) @within) @scope.namespace (#set! to_end))
([(class_declaration name: (_) @item) (object_declaration name: (_) @item)] @scope.type @item.value (#set! space "type"))
((type_alias type: (_) @item (_) @result .) @scope.alias @item.value (#set! space "type"))
((function_declaration name: (_) @item) @scope.function @item.value (#set! space "value"))
(function_declaration [(user_type) (nullable_type)] @within . name: (_)) @scope.function
(property_declaration [(user_type) (nullable_type)] @within . (variable_declaration)) @scope.function
(secondary_constructor) @scope.function
[(object_literal) (enum_entry (class_body))] @scope.type
[(lambda_literal) (anonymous_function) (getter) (setter)] @scope.closure
; Any function but these may run its lambda on a receiver of its own.
((call_expression . (_) @_callee (annotated_lambda (lambda_literal) @rebinds))
  (#not-match? @_callee "\\b(let|also|use|forEach\\w*|map\\w*|flatMap\\w*|filter\\w*|first\\w*|any|all|none|count|sumOf|sorted\\w*|associate\\w*|groupBy|joinToString|takeIf|takeUnless|getOr\\w+|lazy|repeat|require\\w*|check\\w*|synchronized|withLock|assert\\w+)(<.*>)?([(].*[)])?$"))
(value_argument (lambda_literal) @rebinds)

(class_declaration (delegation_specifiers (delegation_specifier (_) @base .)))
(object_declaration (delegation_specifiers (delegation_specifier (_) @base .)))
(object_literal (delegation_specifiers (delegation_specifier (_) @base .)))
(type_parameter (identifier) @type_parameter)
(type_parameter (identifier) @bound.name . (_) @bound)
(function_value_parameters (parameter . (identifier) @parameter (_) @parameter.declared .))
(function_value_parameters "=" @optional)
(function_value_parameters (parameter_modifiers (parameter_modifier) @variadic) (#eq? @variadic "vararg"))
(function_declaration (function_value_parameters) . [(user_type) (nullable_type)] @result)
(function_declaration (function_body "=" (_) @returned .))

(class_parameter (identifier) @variable . [(user_type) (nullable_type) (function_type)] @variable.type (#set! member))
(enum_entry (identifier) @variable (#set! member) (#set! of_own_type))
(variable_declaration (identifier) @variable . (_) @variable.type)
(property_declaration (variable_declaration (identifier) @variable .) . "=" . (_) @variable.value)
(property_declaration (variable_declaration (identifier) @variable .) . [(property_delegate) (getter)])
[(lambda_parameters (variable_declaration (identifier) @variable .))
 (for_statement (variable_declaration (identifier) @variable .))
 (when_subject (variable_declaration (identifier) @variable .))
 (multi_variable_declaration (variable_declaration (identifier) @variable .))
 (setter (identifier) @variable)]
(catch_block (identifier) @variable . (_) @variable.type)
(value_argument . (identifier) @field . (_))

((import (qualified_identifier) @import.tree (identifier)? @import.alias) @_import (#not-match? @_import "[*]") (#set! from_top))
(import (_) @import.glob "*" (#set! from_top))

; Java calls a property's accessors, and Kotlin assigns to Java's setters.
([(class_body (property_declaration (variable_declaration (identifier) @property)))
  (class_parameter ["val" "var"] (identifier) @property)]
  (#set! accessors "get is set"))
(assignment left: (navigation_expression . (_) @setter.owner (identifier) @setter .) (#set! or_field))
