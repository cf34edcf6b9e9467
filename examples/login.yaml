# weir run http://127.0.0.1:8765/login --recipe examples/login.yaml
# Post a form with its hidden token. Cookies pass on to the page behind the login.
# The site is served by: weir demo --serve
xpath: //form/@action
keep:
  token: ..//input[@name='token']/@value
request:
  method: POST
  form: {user: reader, password: bookworm, token: "{token}"}
follow: {css: "#shelf li", all: true}
