# weir run http://127.0.0.1:8765/catalogue --recipe examples/table.yaml --output books.db
# A table with row spans into SQLite, with its prices as numbers and its dates in ISO 8601.
# The site is served by: weir demo --serve
table: "#books"
each: true
fields:
  author: {jsonpath: $.Author}
  title: {jsonpath: $.Title}
  price: {jsonpath: $.Price, as: number}
  added: {jsonpath: $.Added, as: date}
