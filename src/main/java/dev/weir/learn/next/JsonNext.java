package dev.weir.learn.next;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.learn.page.Sample;
import dev.weir.learn.selector.Literals;
import dev.weir.learn.selector.Names;
import dev.weir.limit.Deadline;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the member of a JSON page that holds the next page's URL. */
final class JsonNext {
  /**
   * Such as {@code next}, {@code next_page_url}, {@code @odata.nextLink} and {@code hydra:next}.
   */
  private static final Pattern NEXT =
      Pattern.compile("(?:odata|hydra)?next(?:page|records|results)?(?:url|uri|link|href)?");

  private static final Pattern URL = Pattern.compile("(?:https?://|[/?])\\S+|[\\w./-]++\\?\\w\\S*");

  /** A cursor in Base64 may start with a slash too. */
  private static final Pattern BASE64 =
      Pattern.compile("[A-Za-z\\d+/]{16,}+(?:=++|(?<=[A-Z].{0,15}))");

  private static final List<String> ADDRESSES = List.of("href", "url", "uri", "link");
  private static final List<String> RELATIONS = List.of("rel", "relation");
  private static final int MAX_DEPTH = 4;

  private record Place(String path, JsonNode value) {}

  private JsonNext() {}

  /**
   * Outer members win. The items of a list are not searched, since their "next" is another item.
   */
  static @Nullable ObjectNode find(Sample page) {
    List<Place> level = List.of(new Place("$", page.json()));
    for (int depth = 0; depth < MAX_DEPTH; depth++) {
      List<Place> below = new ArrayList<>();
      for (Place place : level) {
        for (Map.Entry<String, JsonNode> member : place.value().properties()) {
          Deadline.current().tick();
          Place inner =
              new Place(place.path() + Literals.member(member.getKey()), member.getValue());
          String path = isNext(member.getKey()) ? pathToUrl(inner) : pathAmongLinks(inner);
          if (path != null) {
            ObjectNode query = Json.object().put("jsonpath", path);
            return page.whole().matches(query).isEmpty() ? null : query;
          } else if (inner.value().isObject()) {
            below.add(inner);
          }
        }
      }
      level = below;
    }
    return null;
  }

  private static boolean isNext(String name) {
    return NEXT.matcher(String.join("", Names.words(name))).matches();
  }

  private static @Nullable String pathToUrl(Place place) {
    if (isUrl(place.value())) {
      return place.path();
    }
    return ADDRESSES.stream()
        .filter(name -> isUrl(place.value().path(name)))
        .map(name -> place.path() + Literals.member(name))
        .findFirst()
        .orElse(null);
  }

  /** Reads a list such as {@code [{"rel": "next", "href": "…"}]}. */
  private static @Nullable String pathAmongLinks(Place place) {
    if (!place.value().isArray()) {
      return null;
    }
    for (JsonNode link : place.value()) {
      Deadline.current().tick();
      for (String relation : RELATIONS) {
        if ("next".equals(link.path(relation).textValue())) {
          return pathToUrl(new Place(place.path() + "[?(@." + relation + " == 'next')]", link));
        }
      }
    }
    return null;
  }

  private static boolean isUrl(JsonNode value) {
    return value.isTextual()
        && URL.matcher(value.textValue()).matches()
        && !BASE64.matcher(value.textValue()).matches();
  }
}
