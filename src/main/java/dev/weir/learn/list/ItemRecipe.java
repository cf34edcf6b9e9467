package dev.weir.learn.list;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.document.text.PageFormat;
import dev.weir.event.Json;
import dev.weir.learn.guess.ArticleFields;
import dev.weir.learn.guess.SchemaFields;
import dev.weir.learn.page.Sample;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** Writes the recipe for a page that is about one thing: its schema.org item, or its article. */
public final class ItemRecipe {
  /** These describe the site, the page's frame or an extra on it, and not its subject. */
  private static final Pattern FRAME =
      Pattern.compile(
          "(?i)BreadcrumbList|ItemList|ListItem|WebSite|Blog|.*Page|WP.*|SiteNavigationElement|.*Organization"
              + "|Corporation|Brand|OnlineStore|ImageObject|SearchAction|Comment|.*Rating|Offer"
              + "|PostalAddress|ContactPoint|CreativeWork|Thing|Question|Answer");

  private static final Pattern ARTICLE = Pattern.compile("(?i).*Article|.*BlogPosting|Report");

  /** A page has these beside its real subject, such as an author, a clip or the site's owner. */
  private static final Pattern INCIDENTAL =
      Pattern.compile(
          "(?i)Person|VideoObject|AudioObject|Review|.*Business|.*Service|.*Application|Store");

  /** A main content with fewer characters than this is no article. */
  private static final int SHORTEST_ARTICLE = 200;

  private ItemRecipe() {}

  /** Null if the page has neither. */
  public static @Nullable ObjectNode of(Sample page) {
    if (page.format() != PageFormat.HTML) {
      return null;
    }
    List<String> types = page.itemTypes();
    String article = types.stream().filter(ARTICLE.asMatchPredicate()).findFirst().orElse(null);
    return types.stream()
        .filter(FRAME.asMatchPredicate().or(ARTICLE.asMatchPredicate()).negate())
        .sorted(Comparator.comparing(type -> INCIDENTAL.matcher(type).matches()))
        .limit(10)
        .filter(type -> isSubject(type, article != null, page))
        .map(type -> ofItem(type, page))
        .filter(Objects::nonNull)
        .findFirst()
        .orElseGet(() -> ofArticle(article, page));
  }

  /** Where in doubt, the page's heading must name the item. */
  private static boolean isSubject(String type, boolean hasArticle, Sample page) {
    List<Match> items = page.whole().matches(Json.object().put("item", type));
    boolean incidental = INCIDENTAL.matcher(type).matches();
    if (items.isEmpty() || (hasArticle && incidental)) {
      return false;
    } else if (items.size() == 1 && !hasArticle && !incidental) {
      return true;
    }
    String name = items.get(0) instanceof Match.Value item ? item.json().path("name").asText() : "";
    Element heading = page.tree().selectFirst("h1");
    String title = heading == null ? page.tree().title() : heading.text();
    return !name.isBlank()
        && 2 * name.length() >= title.length()
        && title.toLowerCase(Locale.ROOT).contains(name.strip().toLowerCase(Locale.ROOT));
  }

  private static @Nullable ObjectNode ofItem(String type, Sample page) {
    ObjectNode recipe = Json.object().put("item", type);
    ObjectNode fields = SchemaFields.of(page.whole().at(page.whole().matches(recipe).get(0)));
    return fields.size() < 2 ? null : recipe.set("fields", fields);
  }

  private static @Nullable ObjectNode ofArticle(@Nullable String type, Sample page) {
    ObjectNode text = Json.object().put("main", true).put("as", "markdown");
    JsonNode content = page.whole().value(text);
    if (content == null || content.asText().length() < SHORTEST_ARTICLE) {
      return null;
    }
    ObjectNode fields = ArticleFields.of(type, page.whole());
    return Json.object().set("fields", fields.set("text", text));
  }
}
