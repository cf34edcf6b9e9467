package dev.weir.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.document.HtmlReader;
import dev.weir.event.Json;
import dev.weir.event.Request;
import dev.weir.recipe.extract.Extractor;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.value.Link;
import dev.weir.recipe.value.Page;
import dev.weir.url.Url;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What rendering does with no browser. The tests whose names end in BrowserTest need one. */
class RenderTest extends Scraping {
  private static List<String> hints(String html, String query) {
    Link link =
        new Link(
            Url.parse("http://a.test/"),
            Request.GET,
            Scraper.yaml(query).toString(),
            Json.object(),
            null);
    return new Extractor(Duration.ofMinutes(1), HtmlReader::read)
        .explain(new Page(link, link.url(), "text/html"), html.getBytes(UTF_8));
  }

  @Test
  void withNoBrowserOnlyTheRenderedHtmlPagesFailAndSayWhatToInstall() {
    weir.browser = folder.resolve("none");
    weir.retries = 2;
    page("/", "<title>plain</title>");
    route("/api", peer -> peer.respond(200, "{\"a\": 1}", "Content-Type: application/json"));

    crawl("/", "{render: true, css: title}");
    crawl("/", "{css: title}");
    crawl("/api", "{render: true, jsonpath: $.a}");
    crawl("/missing", "{render: true, css: title}");

    assertThat(weir.values()).containsExactly("'plain'", "1");
    assertThat(weir.reasons()).containsExactly("render_error", "http_status");
    assertThat(weir.failures.get(0).get("message").asText())
        .contains("apt install chromium-headless-shell");
    assertThat(weir.failures.get(0).get("attempts").asInt()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({
    "No usable sandbox!, --no-browser-sandbox",
    "libnss3.so: cannot open, It says: libnss3.so"
  })
  void aBrowserThatDoesNotStartIsExplained(String complaint, String message) throws IOException {
    // Not in the test's own folder, which the browser's user may not enter.
    weir.browser =
        Files.writeString(
            Files.createTempFile("weir", ".sh"), "#!/bin/sh\necho '" + complaint + "' >&2\n");
    try {
      Files.setPosixFilePermissions(weir.browser, PosixFilePermissions.fromString("rwxr-xr-x"));
      page("/", "<title>a</title>");

      assertThat(crawl("/", "{render: true, css: title}").failures)
          .singleElement()
          .asString()
          .contains("render_error", message);
    } finally {
      Files.delete(weir.browser);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {render: always}                                        | render: must be true, false or an object
      {render: {waitfor: a}}                                  | render.waitfor: unknown key; did you mean "waitFor"?
      {render: {waitFor: }}                                   | render.waitFor: has no value
      {render: {waitFor: 'a['}}                               | render.waitFor:
      {render: {load: [pictures]}}                            | render.load: unknown value
      {render: {block: ads}}                                  | render.block: takes patterns
      {render: {actions: {click: a}}}                         | render.actions: must be a list
      {render: {actions: [{click: a, press: Enter}]}}         | render.actions[0]: needs exactly one
      {render: {actions: [{fill: a}]}}                        | render.actions[0].fill: needs the text
      {render: {actions: [{fill: a, with: {q: }}]}}           | render.actions[0].with: must be a string
      {render: {actions: [{fill: a, with: b, repeat: 2}]}}    | render.actions[0].repeat: does not go with fill
      {render: {actions: [{press: Entr}]}}                    | did you mean "Enter"?
      {render: {actions: [{scroll: top}]}}                    | render.actions[0].scroll: must be end
      {render: {actions: [{click: a, repeat: 0}]}}            | render.actions[0].repeat: must be a whole number
      {fields: {a: {render: true, css: a}}}                   | fields.a.render: render holds for a whole page
      {render: false, response: /api*}                        | response: reads what a rendered page has loaded
      {response: /api*, css: a}                               | response: conflicts with the selector
      """)
  void aMistakeIsNamedWithItsPlace(String query, String message) {
    assertThatThrownBy(() -> Query.compile(Scraper.yaml(query), "")).hasMessageContaining(message);
  }

  @Test
  void theOptionRendersEveryPageWhoseQueryDoesNotSay() {
    JsonNode query =
        Scraper.yaml(
            "{fields: {a: {css: a, follow: //h1}, b: [{css: b, follow: {render: false, css: a, follow: [//h1, {css: h2}]}}]}}");

    assertThat(Query.renderingAll(query))
        .isEqualTo(
            Scraper.yaml(
                """
            render: true
            fields:
              a: {css: a, follow: {xpath: //h1, render: true}}
              b: [{css: b, follow: {render: false, css: a, follow: [{xpath: //h1, render: true}, {css: h2, render: true}]}}]
            """));
  }

  @Test
  void theOptionAlsoHoldsForAnEventsOwnQuery() {
    weir.browser = folder.resolve("none");
    weir.renderAll = true;
    page("/", "<title>a</title>");

    assertThat(crawl("/", "{css: title}").reasons()).containsExactly("render_error");
  }

  @Test
  void anEmptyShellThatMatchesNothingSuggestsTheBrowser() {
    String shell =
        "<nav>"
            + "Menu ".repeat(99)
            + "</nav><div id=root></div><noscript>Enable it</noscript><script src=app.js></script>";

    assertThat(hints(shell, "{css: .product}")).last().asString().endsWith("try --render");
    assertThat(hints(shell, "[//h1, {css: nav}]")).isEmpty();
    assertThat(hints(shell + "<p>" + "word ".repeat(99), "{css: .product}")).hasSize(1);
    assertThat(hints("<p>Short", "{css: .product}")).hasSize(1);
  }
}
