(class_specifier name: (_) @name body: (_) @body (#set! declarator)) @definition.class
(field_declaration declarator: (_) @name (#set! declarator)) @definition.method
([(alias_declaration) (concept_definition)] @definition.type (#set! by_fields))

; TEST(Suite, Name) { … }
((function_definition
  declarator: (_
    declarator: (identifier) @alias
    parameters: (_ . (_) @qualifier . (_ type: (_) @name) .))
  body: (_) @body) @definition.function
  (#match? @alias "^(TYPED_)?TEST(_[FP])?$"))

; BOOST_AUTO_TEST_CASE(name) { … }
((function_definition !type
  declarator: (_
    declarator: (identifier) @alias
    parameters: (_ . (_ type: (type_identifier) @name !declarator) .))
  body: (_) @body) @definition.function
  (#match? @alias "^[A-Z][A-Z0-9]*_[A-Z0-9_]+$"))

(template_parameter_list) @decoration
(namespace_definition name: (_) @namespace)
