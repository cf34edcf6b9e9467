# weir run http://127.0.0.1:8765/covers --recipe examples/gallery.yaml --files covers
# Save each image of a gallery, and keep its caption.
# The site is served by: weir demo --serve
css: img.cover
each: true
keep: {title: "@alt"}
follow: {as: file}
