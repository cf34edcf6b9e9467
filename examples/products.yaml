# weir run http://127.0.0.1:8765/shop --recipe examples/products.yaml --format csv
# A list with no next link: count ?page= up until a page is empty. Prices become numbers.
# The site is served by: weir demo --serve
css: .product
each: true
next: {param: page}
fields:
  title: {css: h2}
  price: {css: .price, as: number}
  link: {css: a, as: link}
