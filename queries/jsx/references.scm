; A lower-case name is an HTML tag.
([(jsx_opening_element name: (_) @call) (jsx_self_closing_element name: (_) @call)]
  (#not-match? @call "^[a-z][^.]*$"))
