# weir run http://127.0.0.1:8765/login --recipe examples/login.yaml
# Send a form as a browser would, with its hidden token. Cookies pass on to the page behind the login.
# The site is served by: weir demo --serve
css: form
submit: {user: reader, password: bookworm}
follow: {css: "#shelf li", all: true, required: true}
