# weir run http://127.0.0.1:8765/help/ --recipe examples/docs.yaml
# A documentation site as Markdown, without its menus.
# The site is served by: weir demo --serve
each: true
next: {css: a, all: true, only: /help/*}
fields:
  title: //h1
  text: {main: true, as: markdown}
