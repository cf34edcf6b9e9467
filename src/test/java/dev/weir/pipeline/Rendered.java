package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;

/** Pages whose content is made by scripts, for the tests that need Chromium. */
abstract class Rendered extends Scraping {
  static final String ITEMS = "css: li, all: true";

  /** What each page of {@link #app} can use. */
  private static final String TOOLS =
      """
      const list = document.querySelector('ul');
      const add = (...texts) => texts.forEach(t => list.appendChild(document.createElement('li')).append(t));
      const load = url => fetch(url).then(r => r.json()).then(items => (add(...items), items));
      """;

  /** A page with an empty list, this markup after it, and this script. */
  void app(String path, String markup, String script) {
    page(
        path,
        "<!doctype html><title>App</title><ul></ul>"
            + markup
            + "<script>"
            + TOOLS
            + script
            + "</script>");
  }

  void json(String path, String json) {
    route(
        path, peer -> peer.respond(200, json.replace('\'', '"'), "Content-Type: application/json"));
  }

  /** Serves {@code /api?page=N} with two items each, up to this page. */
  void pagedApi(int pages) {
    IntStream.rangeClosed(1, pages + 1)
        .forEach(
            page ->
                json(
                    "/api?page=" + page,
                    page > pages ? "[]" : "['%da','%db']".formatted(page, page)));
  }

  /** Renders {@code /} with these keys of a query, and gives the one value. */
  String value(String keys) {
    crawl("/", "{" + keys + "}");
    assertThat(weir.failures).isEmpty();
    assertThat(weir.results).singleElement().matches(result -> result.path("problems").isEmpty());
    return weir.values().get(0);
  }

  /** Renders {@code /} with these keys of a query, and gives the message of its one problem. */
  String problem(String keys) {
    crawl("/", "{" + keys + "}");
    assertThat(weir.failures).isEmpty();
    assertThat(weir.results).singleElement().matches(result -> result.path("problems").size() == 1);
    return weir.results.get(0).at("/problems/0/message").asText();
  }

  /**
   * Renders {@code /} with these keys of a query, and gives the reason and message of its failure.
   */
  String failure(String keys) {
    crawl("/", "{" + keys + "}");
    assertThat(weir.results).isEmpty();
    assertThat(weir.failures).hasSize(1);
    return weir.reasons().get(0) + ": " + weir.failures.get(0).get("message").asText();
  }
}
