# weir run http://127.0.0.1:8765/feed.xml --recipe examples/feed.yaml
# The items of an RSS feed. Prefixes such as dc: need no set-up.
# The site is served by: weir demo --serve
xpath: //item
each: true
fields:
  title: title
  link: link
  author: dc:creator
