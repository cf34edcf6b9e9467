package dev.weir.learn.next;

import static dev.weir.learn.next.Pagers.LIST;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.learn.page.Sample;
import dev.weir.learn.page.Samples;
import dev.weir.recipe.value.Page;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OtherFormatsTest {
  private static @Nullable ObjectNode find(String type, String body) {
    return NextLink.find(Samples.of(LIST, type, body.getBytes(UTF_8)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {"next": "https://example.org/?page=2"}                  | $.next
          {"meta": {"next_page_url": "/items?page=2"}}             | $.meta.next_page_url
          {"_links": {"next": {"href": "/items/2"}}}               | $._links.next.href
          {"@odata.nextLink": "items?skip=20"}                     | $['@odata.nextLink']
          {"links": [{"rel": "self"}, {"rel": "next", "href": "?page=2"}]} | $.links[?(@.rel == 'next')].href
          """)
  void findsTheUrlInJson(String json, String path) {
    assertThat(find("application/json", json)).isEqualTo(Json.object().put("jsonpath", path));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"next\": null}",
        "{\"next\": 2}",
        "{\"next\": \"/wEPDwUKMTIzNDU2Nzg5MA==\"}",
        "{\"items\": [{\"next\": \"/items/2\"}]}",
        "[1]"
      })
  void findsNoUrlIn(String json) {
    assertThat(find("application/json", json)).isNull();
  }

  @Test
  void findsTheLinkOfAnAtomFeedButNotOfItsEntries() {
    String feed =
        "<feed xmlns='http://www.w3.org/2005/Atom'>%s<entry><link rel='next' href='/b'/></entry></feed>";
    assertThat(find("application/atom+xml", feed.formatted("<link rel='next' href='?page=2'/>")))
        .isEqualTo(Json.object().put("xpath", "/*/*:link[@rel='next']"));
    assertThat(find("application/atom+xml", feed.formatted(""))).isNull();
  }

  @Test
  void findsTheLinkOfAnRssFeed() {
    String feed =
        "<rss xmlns:atom='http://www.w3.org/2005/Atom'><channel><atom:link rel='next' href='?page=2'/></channel></rss>";
    assertThat(find("application/rss+xml", feed))
        .isEqualTo(Json.object().put("xpath", "/rss/channel/*:link[@rel='next']"));
  }

  @Test
  void takesTheLinkHeaderOnlyIfTheBodyHasNoLink() {
    assertThat(NextLink.find(withLinkHeader("[1]"))).isEqualTo(Json.object().put("rel", "next"));
    assertThat(NextLink.find(withLinkHeader("{\"next\": \"?page=2\"}")))
        .isEqualTo(Json.object().put("jsonpath", "$.next"));
  }

  private static Sample withLinkHeader(String json) {
    Page plain = Samples.html("").page();
    Function<String, List<String>> headers =
        name -> name.equals("Link") ? List.of("<?page=2>; rel=\"next\"") : List.of();
    return Sample.of(
        new Page(plain.link(), plain.finalUrl(), "application/json", 200, headers, null, null),
        json.getBytes(UTF_8));
  }
}
