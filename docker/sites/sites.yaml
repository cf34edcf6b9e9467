# Settings for each site; see docs/sites.md. Weir takes up a change within a few seconds.
# A file NAME in this folder is the secret ${file:NAME}. User 10001 must be able to read it.
#
# shop.example.org:
#   delay: 1s
#   headers: {X-Api-Key: "${file:shop-key}"}
