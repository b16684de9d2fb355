(class_specifier name: (_) @name body: (_) @body (#set! declarator)) @definition.class
(field_declaration declarator: (_) @name (#set! declarator)) @definition.method
([(alias_declaration) (concept_definition)] @definition.type (#set! by_fields))

; TEST(Suite, Name) { … }
((function_definition
  declarator: (function_declarator
    declarator: (identifier) @alias
    parameters: (parameter_list . (_) @qualifier . (parameter_declaration type: (_) @name) .))
  body: (_) @body) @definition.function
  (#match? @alias "^(TYPED_)?TEST(_[FP])?$"))

(template_parameter_list) @decoration
(namespace_definition name: (_) @namespace)
