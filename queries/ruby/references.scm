(_ method: (identifier) @call) @call.whole
([(body_statement (identifier) @call) (_ receiver: (identifier) @call)] (#eq? @call "new"))
(assignment left: (_ receiver: (_) @setter.owner method: (_) @setter))

[(block) (do_block) (lambda) (then) (else) (do) (rescue) (if_modifier) (unless_modifier)] @block

([(class name: (constant) @item @partial) (module name: (constant) @item @partial)
  (class name: (_ scope: (_)? @within name: (_) @item @partial))
  (module name: (_ scope: (_)? @within name: (_) @item @partial))] @scope.type @item.value
  (#set! space "type"))
([(method name: (_) @item) (singleton_method object: (self) name: (_) @item @static)] @scope.function @item.value
  (#set! space "value"))
(singleton_method) @scope.function
(singleton_class value: (self) body: (_ (method name: (_) @static)))
; These run their block on another receiver, and what it defines stays in it.
((_ method: (identifier) @_method block: (_) @scope.closure @rebinds)
  (#match? @_method "^(\\w+_eval|\\w+_exec|define_\\w*method|new|describe|context|configure|draw|refine|included|class_methods)$"))

(superclass (_) @base)
((body_statement (_ . method: (identifier) @_method arguments: (_ [(constant) (scope_resolution)] @base)))
  (#any-of? @_method "include" "extend" "prepend") (#set! first))
(method_parameters (_) @parameter)

([(block_parameters (_) @variable) (lambda_parameters (_) @variable)] (#set! confined))
[(assignment left: [(identifier) (left_assignment_list)] @variable right: (_) @variable.value)
 (operator_assignment left: (identifier) @variable right: (_) @variable.value)
 (rescue variable: (_) @variable)
 (for pattern: (_) @variable)]
(assignment left: (constant) @variable right: (_) @variable.value (#set! space "type"))
([(assignment left: (instance_variable) @variable right: (_) @variable.value)
  (operator_assignment left: (instance_variable) @variable right: (_) @variable.value)]
  (#set! member))
((_ . method: (identifier) @_method arguments: (_ (simple_symbol) @variable))
  (#any-of? @_method "attr_reader" "attr_accessor" "attr") (#set! member))
((_ . method: (identifier) @_method arguments: (_ (simple_symbol) @replaced))
  (#any-of? @_method "attr_writer" "attr_accessor") (#set! name "@"))

; Rails: scopes, associations, and the methods that callbacks and validations name.
((call . method: (identifier) @_method arguments: (_ . (simple_symbol) @item @static . [(lambda) (call)])) @scope.function @item.value
  (#eq? @_method "scope") (#set! space "value"))
((call . method: (identifier) @_method arguments: (_ . (simple_symbol) @item)) @scope.function @item.value
  (#any-of? @_method "belongs_to" "has_one" "has_many" "has_and_belongs_to_many" "has_one_attached" "has_many_attached")
  (#set! space "value"))
((call . method: (identifier) @_method arguments: (_ (simple_symbol) @named))
  (#match? @_method "^((skip_|prepend_|append_)?(before|after|around)_\\w+|validate|helper_method)$"))
((call . method: (identifier) arguments: (_ (pair key: (hash_key_symbol) @_key value: (simple_symbol) @named)))
  (#any-of? @_key "if" "unless" "with"))
