# weir run http://127.0.0.1:8765/authors --recipe examples/authors.yaml
# One result per author, across a paged list, with the titles from their books' own pages.
# The site is served by: weir demo --serve
css: "#authors a"
each: true
next: {css: "a[rel=next]"}
follow:
  fields:
    name: [//h1, //title]
    age: {css: "#author-data .age", as: number}
    books: {css: a.book, all: true, follow: //h1}
