# weir run http://127.0.0.1:8765/sitemap.xml --recipe examples/sitemap.yaml
# From a sitemap index, through its sitemaps, to the heading of every page.
# The site is served by: weir demo --serve
xpath: //sitemap/loc
each: true
follow:
  xpath: //url/loc
  each: true
  follow: //h1
