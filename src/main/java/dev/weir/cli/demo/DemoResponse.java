package dev.weir.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.Map;

/** One response of the example site. */
record DemoResponse(int status, Map<String, String> headers, byte[] body) {
  static DemoResponse of(String type, String body) {
    return new DemoResponse(
        200, Map.of("Content-Type", type + "; charset=utf-8"), body.getBytes(UTF_8));
  }

  /** An HTML page. Nothing from a request is ever put into one, so nothing needs escaping. */
  static DemoResponse page(int status, String title, String content) {
    DemoResponse page =
        of(
            "text/html",
            """
        <!doctype html>
        <html lang="en">
        <head><meta charset="utf-8"><title>%1$s | The Weir Library</title></head>
        <body>
        <nav><a href="/">Home</a> <a href="/authors">Authors</a> <a href="/shop">Shop</a></nav>
        <h1>%1$s</h1>
        %2$s
        </body>
        </html>
        """
                .formatted(title, content));
    return new DemoResponse(status, page.headers(), page.body());
  }

  static DemoResponse notFound() {
    return page(404, "Not found", "<p>There is no such page.</p>");
  }

  DemoResponse with(String header, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(header, value);
    return new DemoResponse(status, more, body);
  }
}
