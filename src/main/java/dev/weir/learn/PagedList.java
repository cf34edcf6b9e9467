package dev.weir.learn;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.learn.next.NextLink;
import dev.weir.learn.page.Sample;
import dev.weir.learn.selector.Literals;
import dev.weir.learn.selector.Names;
import dev.weir.limit.Deadline;
import dev.weir.recipe.value.Drafts;
import dev.weir.url.CanonicalUrl;
import dev.weir.url.Url;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A list's recipe with the way to its further pages.
 *
 * @param doubts says so if the list goes on and the recipe does not, so that it would give only a
 *     part
 */
record PagedList(ObjectNode recipe, List<String> doubts) {
  private static final int PAGES_SEARCHED = 3;
  private static final int DEEPEST_KEY = 3;
  private static final Pattern MORE =
      Pattern.compile(
          "next(?:page)?(?:cursor|token|offset|number)?|(?:end)?cursor|continu(?:e|ation)(?:token)?"
              + "|has(?:more|next)(?:pages?|results|items)?");
  private static final Pattern TOTAL =
      Pattern.compile("total(?:count|results|items|elements|hits|records)?|count|numfound");

  /** Adds the first Next link that one of the pages has. */
  static PagedList of(ObjectNode list, List<Sample> pages) {
    ObjectNode selector = list.deepCopy().without(List.of("each", "fields"));
    String doubt = null;
    for (Sample page : pages.stream().limit(PAGES_SEARCHED).toList()) {
      List<Match> items = page.whole().matches(selector);
      ObjectNode next =
          NextLink.find(page, items.stream().map(Match::holder).filter(Objects::nonNull).toList());
      String otherHost = next == null ? null : otherHost(page, next);
      if (otherHost != null) {
        doubt =
            "the Next link leads to another host, "
                + otherHost
                + "; add next yourself, with an only that names it";
      } else if (next != null) {
        ObjectNode recipe = list.deepCopy().without("fields");
        return new PagedList(recipe.<ObjectNode>set("next", next).setAll(list), List.of());
      } else if (page.format().givesJson()) {
        String sign = signOfMore(page.json(), "$", items.size(), 1);
        if (sign != null) {
          doubt =
              sign
                  + " says that the list goes on, but the page has no link to the rest; add"
                  + " next: {param: NAME} with the name of the site's page, offset or cursor";
        }
      }
    }
    return new PagedList(list, doubt == null ? List.of() : List.of("next is left out: " + doubt));
  }

  private static @Nullable String otherHost(Sample page, ObjectNode next) {
    JsonNode link = page.whole().value(next.deepCopy().put("as", "link"));
    Url target = link == null || page.url().isFile() ? null : Url.parse(link.asText());
    return target == null
            || CanonicalUrl.site(target.host()).equals(CanonicalUrl.site(page.url().host()))
        ? null
        : target.host();
  }

  /** The path of a cursor, of a flag such as {@code has_more}, or of a total above the count. */
  private static @Nullable String signOfMore(JsonNode object, String path, int count, int depth) {
    for (Map.Entry<String, JsonNode> member : object.properties()) {
      Deadline.current().tick();
      String name = String.join("", Names.words(member.getKey()));
      String place = path + Literals.member(member.getKey());
      JsonNode value = member.getValue();
      boolean isSet =
          (value.isBoolean() || value.isNumber()) ? value.asBoolean() : !Drafts.isEmpty(value);
      if ((MORE.matcher(name).matches() && isSet)
          || (TOTAL.matcher(name).matches() && value.asLong() > count)) {
        return place;
      }
      String inner = depth < DEEPEST_KEY ? signOfMore(value, place, count, depth + 1) : null;
      if (inner != null) {
        return inner;
      }
    }
    return null;
  }
}
