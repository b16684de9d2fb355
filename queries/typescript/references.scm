(call_expression function: (_) @call) @call.whole
(new_expression constructor: (_) @call) @call.whole

[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body)] @block
(export_statement declaration: (_) @exported)

([(function_declaration name: (_) @item)
  (generator_function_declaration name: (_) @item)
  (function_signature name: (_) @item)
  (method_definition name: (_) @item)
  (method_signature name: (_) @item)
  (abstract_method_signature name: (_) @item)] @scope.function @item.value
  (#set! space "value"))
([(call_signature) (construct_signature)] @scope.function @item @item.value (#set! space "value") (#set! name "()"))
[(class_declaration name: (_) @item)
 (abstract_class_declaration name: (_) @item)
 (enum_declaration name: (_) @item)] @scope.type @item.value
((interface_declaration name: (_) @item) @scope.type @item.value (#set! space "type"))
((type_alias_declaration name: (_) @item value: (_) @result) @scope.alias @item.value (#set! space "type"))
(internal_module name: (identifier) @item) @scope.module @item.value
[(class) (object) (object_type)] @scope.type
[(function_expression) (generator_function)] @scope.function
[(arrow_function) (function_type) (constructor_type)] @scope.closure

((extends_clause) @base (#set! space "value"))
(extends_type_clause type: (_) @base)
(implements_clause (_) @base)
[(interface_declaration) (object_type)] @structural
(type_parameter name: (_) @type_parameter)
(type_parameter name: (_) @bound.name constraint: (_) @bound)
(formal_parameters (_) @parameter)
(arrow_function parameter: (_) @parameter)
(_ return_type: (_) @result)
(construct_signature type: (_) @result)
(constructor_type type: (_) @result)
(return_statement (_) @returned)
(arrow_function body: (_) @returned (#not-match? @returned "^[{]"))
(method_definition "get" name: (_) @getter)
[(method_definition "static" name: (_) @static) (public_field_definition "static" name: (_) @static)]

(lexical_declaration (variable_declarator name: (_) @variable) @variable.statement)
(variable_declaration (variable_declarator name: (_) @variable) @variable.statement (#set! whole_scope))
(for_in_statement kind: _ left: (_) @variable "of" right: (_) @variable.value (#set! step "iterate"))
(for_in_statement kind: _ left: (_) @variable "in")
(catch_clause parameter: (_) @variable)
(assignment_expression left: (identifier) @reassigned right: (_) @reassigned.value)
([(public_field_definition name: (_) @variable)
  (property_signature name: (_) @variable)
  (pair key: (_) @variable)
  (required_parameter [(accessibility_modifier) "readonly"] pattern: (_) @variable)
  (optional_parameter [(accessibility_modifier) "readonly"] pattern: (_) @variable)] @variable.statement
  (#set! member))
((shorthand_property_identifier) @variable @variable.value (#set! member))
(assignment_expression left: (member_expression object: (this) property: (_) @variable) right: (_) @variable.value
  (#set! member))
(if_statement
  condition: (parenthesized_expression
    (binary_expression left: (identifier) @variable "instanceof" right: (_) @variable.type))
  consequence: (statement_block) @variable.block
  (#set! confined))

(import_statement (import_clause (named_imports) @import.tree) source: (string (string_fragment) @import.from))
(import_statement (import_clause (identifier) @import.alias) source: (string (string_fragment) @import.from)
  (#set! member "default"))
(import_statement
  (import_clause (namespace_import (identifier) @import.alias))
  source: (string (string_fragment) @import.from))
(import_require_clause (identifier) @import.alias source: (string (string_fragment) @import.from))
(export_statement (export_clause) @import.tree source: (string (string_fragment) @import.from) (#set! export_only))
(export_statement (export_clause) @import.tree !source (#set! export_only))
(export_statement (namespace_export (_) @import.alias) source: (string (string_fragment) @import.from)
  (#set! export_only))
(export_statement "*" source: (string (string_fragment) @import.from) (#set! export_only))
(export_statement "default" @item declaration: (_ name: (_) @item.value) (#set! name "default") (#set! export_only))
(export_statement "default" @item value: (_) @item.value (#set! name "default") (#set! export_only))

; CommonJS, and import() as a value.
((call_expression
  function: [(identifier) (import)] @_function
  arguments: (arguments . (string (string_fragment) @module.specifier))) @module
  (#any-of? @_function "require" "import"))
(assignment_expression left: (member_expression property: (_) @item) @_target right: (_) @item.value
  (#eq? @_target "module.exports") (#set! name "=") (#set! export_only))
(export_statement "=" @item (identifier) @item.value (#set! name "=") (#set! export_only))
(assignment_expression left: (member_expression object: (_) @_object property: (_) @item) right: (_) @item.value
  (#any-of? @_object "exports" "module.exports") (#set! export_only))

; A lazy component or route, `() => import("./Report")`, uses the module's default export.
(arrow_function body: (call_expression function: (import) arguments: (_ . (string (string_fragment) @named))) @named.owner
  (#set! member "default"))
