package dev.weir.learn.guess;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.learn.page.Scope;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the fields for an article's title, author and date, from the places that pages share. */
public final class ArticleFields {
  private static final int LONGEST_AUTHOR = 80;

  private ArticleFields() {}

  /**
   * Those of the three that the page has.
   *
   * @param type that of the page's schema.org article, if it has one
   */
  public static ObjectNode of(@Nullable String type, Scope page) {
    ObjectNode fields = Json.object();
    // With several h1 elements, or one in a link, the first is often the site's name.
    boolean oneHeading =
        page.matches(css("h1")).size() == 1 && page.matches(css("h1 a, a h1")).isEmpty();
    Stream.of(
            Stream.of(css("h1")).filter(heading -> oneHeading),
            inItem(type, "$.headline"),
            Stream.of(meta("property='og:title'"), css("article h1"), css("title")))
        .flatMap(queries -> queries)
        .filter(query -> !textOf(query, page).isBlank())
        .findFirst()
        .ifPresent(query -> fields.set("title", query));
    Stream.concat(
            inItem(type, "$.author.name", "$.author[0].name", "$.author"),
            Stream.of(
                meta("name=author"),
                meta("property='article:author'"),
                css("a[rel=author]"),
                css("[itemprop=author]"),
                css(".author"),
                css(".byline")))
        .filter(query -> isName(textOf(query, page)))
        .findFirst()
        .ifPresent(query -> fields.set("author", query));
    Stream.concat(
            inItem(type, "$.datePublished"),
            Stream.of(
                meta("property='article:published_time'"),
                meta("itemprop=datePublished"),
                meta("name=date"),
                css("article time"),
                css("time[pubdate]")))
        .filter(query -> !page.matches(query).isEmpty())
        .map(query -> FieldTypes.asDate(query, List.of(page)))
        .filter(Objects::nonNull)
        .findFirst()
        .ifPresent(query -> fields.set("date", query));
    return fields;
  }

  private static boolean isName(String text) {
    return Texts.saysSomething(text)
        && text.length() <= LONGEST_AUTHOR
        && !text.matches("(?s)[\\[{].*|.*://.*");
  }

  private static String textOf(ObjectNode query, Scope page) {
    JsonNode value = page.value(query);
    return value != null && value.isTextual() ? value.asText() : "";
  }

  private static Stream<ObjectNode> inItem(@Nullable String type, String... paths) {
    return type == null
        ? Stream.empty()
        : Stream.of(paths)
            .map(path -> Json.object().put("item", type).put("jsonpath", path).put("as", "text"));
  }

  private static ObjectNode meta(String test) {
    return css("meta[" + test + "]").put("attr", "content");
  }

  private static ObjectNode css(String selector) {
    return Json.object().put("css", selector);
  }
}
