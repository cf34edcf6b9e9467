# Settings for each site; see docs/sites.md. The pods take up a change without a restart.
# The key NAME of the Secret weir-secrets is ${file:/etc/weir-secrets/NAME}.
#
# shop.example.org:
#   delay: 1s
#   headers: {X-Api-Key: "${file:/etc/weir-secrets/shop-key}"}
