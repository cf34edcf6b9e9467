# weir run examples/events/catalog.yaml
# A whole event, not a recipe: two XML files, streamed and joined into one result per artist.
# The site is served by: weir demo --serve
id: catalog
url: http://127.0.0.1:8765/artists.xml.gz
extract: {xpath: //artist, each: true, fields: {id: "@id", name: name}}
joinKey: id
join:
  albums:
    url: http://127.0.0.1:8765/albums.xml
    extract: {xpath: //album, each: true, fields: {artist: "@artist", title: title}}
    joinKey: artist
