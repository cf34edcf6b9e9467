# weir run http://127.0.0.1:8765/ --recipe examples/site.yaml
# The title of every page that links lead to on one host.
# The site is served by: weir demo --serve
each: true
next: {css: a, all: true}
fields:
  title: //title
