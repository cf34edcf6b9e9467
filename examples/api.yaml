# weir run http://127.0.0.1:8765/api/books --recipe examples/api.yaml
# A JSON API whose answers name the cursor of the next call.
# The site is served by: weir demo --serve
jsonpath: $.books[*]
each: true
next: {param: cursor, jsonpath: $.next}
fields:
  title: {jsonpath: $.title}
  year: {jsonpath: $.year}
