(call function: (_) @call)

(block) @block
(function_definition name: (_) @item) @scope.function @item.value
(class_definition name: (_) @item) @scope.type @item.value
(type_alias_statement
  left: (type [(identifier) @item (generic_type (identifier) @item)])
  right: (_) @result) @scope.alias @item.value
[(lambda) (list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @block

(lambda) @scope.closure
(parameters (_) @parameter)
(lambda_parameters (_) @parameter)
(function_definition return_type: (_) @result)
(return_statement (_) @returned)
(class_definition superclasses: (_ [(identifier) (attribute) (subscript) (call)] @base))
(class_definition type_parameters: (type_parameter (type (identifier) @type_parameter)))
(function_definition type_parameters: (type_parameter (type (identifier) @type_parameter)))
(type_alias_statement left: (type (generic_type (type_parameter (type (identifier) @type_parameter)))))
(decorated_definition
  (decorator [(identifier) @_decorator (_ attribute: (identifier) @_decorator)])
  definition: (function_definition name: (_) @getter)
  (#match? @_decorator "property$"))
(class_definition superclasses: (_ (_) @structural) (#match? @structural "^([a-z_]+[.])?Protocol"))
(module (_ (_ left: (identifier) @_name "=" right: [(list) (tuple)] @listed)) (#eq? @_name "__all__"))
[(global_statement (identifier) @outer) (nonlocal_statement (identifier) @outer)]

; pytest passes a test or a fixture the fixtures that its parameters name.
(function_definition name: (_) @injected (#match? @injected "^test"))
(decorated_definition (decorator) @_decorator definition: (function_definition name: (_) @injected)
  (#match? @_decorator "^@([a-z_]+[.])?fixture"))

((assignment left: [(identifier) (pattern_list) (tuple_pattern) (list_pattern)] @variable) @variable.statement
  (#set! value "right"))
((assignment left: (_ object: (identifier) @_object attribute: (_) @variable)) @variable.statement
  (#eq? @_object "self") (#set! value "right") (#set! member))
((pattern_list (attribute object: (identifier) @_object attribute: (_) @variable)) (#eq? @_object "self") (#set! member))
(assignment left: (attribute object: (_) @_object attribute: (_) @replaced) right: (_) @reassigned.value
  (#not-eq? @_object "self"))
(named_expression name: (_) @variable value: (_) @variable.value)
(for_statement left: (_) @variable right: (_) @variable.value (#set! step "iterate"))
(for_in_clause left: (_) @variable right: (_) @variable.value (#set! step "iterate") (#set! confined))
(with_statement . "with"
  (_ (_ value: (_ . (_) @variable.value alias: (_) @variable))) (#set! step "enter"))
(with_statement . "async"
  (_ (_ value: (_ . (_) @variable.value alias: (_) @variable))) (#set! step "enter_async"))
(except_clause value: (_ . (_) @variable.type alias: (_) @variable))
(case_pattern (dotted_name . (identifier) @variable .))
(_
  condition: (call
    function: (identifier) @_test
    arguments: (_ . (identifier) @variable . (_) @variable.type))
  consequence: (block) @variable.block
  (#eq? @_test "isinstance") (#set! confined))
; After `assert isinstance(…)`, and after a test of the opposite that leaves.
([(assert_statement . (call function: (identifier) @_test arguments: (_ . (identifier) @variable . (_) @variable.type)))
  (if_statement
    condition: (not_operator (call function: (identifier) @_test arguments: (_ . (identifier) @variable . (_) @variable.type)))
    consequence: (block [(return_statement) (raise_statement) (continue_statement)] .) .)] @variable.after
  (#eq? @_test "isinstance") (#set! confined))

(import_statement name: (dotted_name . (identifier) @import.from @import.alias))
(import_statement name: (aliased_import name: (_) @import.from alias: (_) @import.alias))
(import_from_statement module_name: (_) @import.from name: (_) @import.tree)
(import_from_statement module_name: (_) @import.from (wildcard_import) @import.tree)

; Types written as strings.
(type (_ (string_content) @embedded))
(type (_ subscript: (_ (string_content) @embedded)))
(call
  function: [(identifier) @_function (_ attribute: (identifier) @_function)]
  arguments: (_ . (_ (string_content) @embedded))
  (#eq? @_function "cast"))
