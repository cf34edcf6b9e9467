# weir run http://127.0.0.1:8765/books/frankenstein --recipe examples/json-ld.yaml
# Structured data that a page holds as JSON-LD.
# The site is served by: weir demo --serve
css: script[type="application/ld+json"]
jsonpath: $
fields:
  title: {jsonpath: $.name}
  author: {jsonpath: $.author.name}
  price: {jsonpath: $.offers.price}
