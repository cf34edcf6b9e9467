package dev.weir.learn.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.event.Json;
import dev.weir.event.Request;
import dev.weir.recipe.value.Link;
import dev.weir.recipe.value.Page;
import dev.weir.url.Url;

/** Pages for the tests of learning. */
public final class Samples {
  private Samples() {}

  public static Sample html(String text) {
    return html("https://example.org/shop/", text);
  }

  public static Sample html(String url, String text) {
    return of(url, "text/html; charset=utf-8", text.getBytes(UTF_8));
  }

  public static Sample of(String url, String type, byte[] bytes) {
    Url at = Url.parse(url);
    return Sample.of(
        new Page(new Link(at, Request.GET, "\"/\"", Json.object(), null), at, type), bytes);
  }
}
