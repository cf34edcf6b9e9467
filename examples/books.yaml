# weir run http://127.0.0.1:8765/authors --recipe examples/books.yaml --format csv
# One result per book, each carrying its author.
# The site is served by: weir demo --serve
css: "#authors a"
each: true
next: {css: "a[rel=next]"}
follow:
  css: a.book
  each: true
  keep: {author: //h1}
  follow:
    fields:
      title: //h1
      year: {css: .year, as: number}
