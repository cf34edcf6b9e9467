package dev.weir.app.learn;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.learn.selector.Literals;
import dev.weir.recipe.query.Render;
import dev.weir.url.Url;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The query under which a page is loaded while no working recipe exists for it. It takes nothing
 * and follows no link, but it loads the page as the recipe would.
 *
 * <p>A rendered page is ready once its query's answer has settled. So the query for such a page
 * measures how much text the page shows, and may wait for one of the examples to appear.
 *
 * @param keys those of a recipe that say how its page is loaded
 * @param responses the patterns of the API calls that the recipe reads. The browser keeps only the
 *     bodies that the query asks for
 * @param awaited texts of which one must show before a rendered page is ready
 * @param readsBody false if the page's own type may be wrong or hold no text, as a workbook's does
 * @param follows the recipe follows links, so the page may not be the one that its actions are for
 */
public record LoadQuery(
    ObjectNode keys,
    List<JsonNode> responses,
    List<String> awaited,
    boolean readsBody,
    boolean follows) {
  private static final List<String> LOADING_KEYS =
      List.of("render", "charset", "accept", "entry", "blockedIf");

  /** A page on which nothing matches is searched most thoroughly for a challenge. */
  private static final String NEVER = "\\A(?!)";

  private static final String TEXTS =
      "//body//text()[normalize-space()][not(parent::script | parent::style | parent::noscript)]";
  private static final String TEXT = "normalize-space(string-join(" + TEXTS + ", ' '))";

  /** It grows in steps of a tenth, so that clocks and banners do not keep a page from settling. */
  private static final String AMOUNT_OF_TEXT = "ceiling(10 * math:log(1 + count(" + TEXTS + ")))";

  /** While its answer says that it is loading, a page that is at work is waited for. */
  static final String NO_EXAMPLE_YET = "Loading the examples...";

  private static final int MOST_AWAITED = 20;
  private static final int LONGEST_AWAITED = 40;

  /** For a page to learn from. */
  static LoadQuery forExamples(List<JsonNode> values, boolean render) {
    ObjectNode keys = render ? Json.object().put("render", true) : Json.object();
    // A link or a number may be spelled otherwise on the page.
    List<String> awaited =
        values.stream()
            .flatMap(LoadQuery::texts)
            .map(text -> text.strip().replaceAll("(?U)\\s+", " "))
            .filter(text -> !text.contains("/") && text.codePoints().anyMatch(Character::isLetter))
            .map(text -> text.replaceFirst("(?s)^(.{" + LONGEST_AWAITED + "}).+", "$1"))
            .limit(MOST_AWAITED)
            .toList();
    return new LoadQuery(keys, List.of(), awaited, true, false);
  }

  private static Stream<String> texts(JsonNode value) {
    return value.isTextual()
        ? Stream.of(value.textValue())
        : value.valueStream().flatMap(LoadQuery::texts);
  }

  /** With {@code render}, the page is rendered unless the recipe says otherwise. */
  public static LoadQuery forRecipe(JsonNode recipe, boolean render) {
    ObjectNode keys = Json.object();
    for (JsonNode choice : Json.oneOrMany(recipe)) {
      LOADING_KEYS.stream()
          .filter(choice::has)
          .forEach(key -> keys.putIfAbsent(key, choice.get(key)));
    }
    List<JsonNode> responses = responses(recipe).toList();
    if ((render || !responses.isEmpty()) && !keys.has("render")) {
      keys.put("render", true);
    }
    boolean parses = Json.oneOrMany(recipe).stream().anyMatch(choice -> choice.has("parse"));
    return new LoadQuery(keys, responses, List.of(), !parses, recipe.findValue("follow") != null);
  }

  private static Stream<JsonNode> responses(JsonNode query) {
    if (query.isArray()) {
      return query.valueStream().flatMap(LoadQuery::responses);
    }
    return Stream.concat(
        Stream.ofNullable(query.get("response")),
        Stream.of("fields", "keep")
            .flatMap(key -> query.path(key).valueStream())
            .flatMap(LoadQuery::responses));
  }

  /** The query for a page of a site with this setting. */
  public ObjectNode at(Url url, Render ofSite) {
    ObjectNode query = keys.deepCopy();
    JsonNode render = query.get("render");
    boolean renders = render == null ? ofSite.on() : !render.equals(BooleanNode.FALSE);
    if (renders && url.isFile()) {
      // A saved page causes no request, whatever its scripts ask for.
      (render instanceof ObjectNode own ? own : query.putObject("render"))
          .putArray("block")
          .add("*");
    }
    if (!readsBody) {
      return query.put("xpath", "$status");
    } else if (!renders) {
      return query.put("regex", NEVER);
    }
    ObjectNode fields = query.putObject("fields").put("text", AMOUNT_OF_TEXT);
    // This finds the "Loading" of a page that shows nothing else. On any other page it is missing,
    // and a page with a missing field is given longer to settle.
    fields.put("short", "translate(" + TEXT + "[string-length() <= 60], '0123456789', '')");
    if (!awaited.isEmpty()) {
      String texts = awaited.stream().map(Literals::xpath).collect(Collectors.joining(", "));
      fields.put(
          "example",
          "let $text := lower-case(%s) return if (some $one in (%s) satisfies contains($text, lower-case($one))) then 'there' else '%s'"
              .formatted(TEXT, texts, NO_EXAMPLE_YET));
    }
    for (JsonNode patterns : responses) {
      fields.putObject("response" + fields.size()).put("regex", NEVER).set("response", patterns);
    }
    return query;
  }

  /**
   * A query that asks less, after this one has failed for a reason that may be its own fault.
   *
   * @param note says what was given up, if the user should know
   */
  public record Fallback(LoadQuery query, @Nullable String note) {}

  /** Null if the failure is the page's own. */
  public @Nullable Fallback after(String reason, Url url) {
    // A page that is no HTML does not go through the browser, and has no <body> to measure.
    boolean unread =
        reason.equals(Reason.BAD_DOCUMENT.json()) || reason.equals(Reason.EXTRACT_ERROR.json());
    ObjectNode fewer = keys.deepCopy();
    if (unread && readsBody) {
      return new Fallback(new LoadQuery(keys, responses, awaited, false, follows), null);
    } else if (reason.equals(Reason.RENDER_ERROR.json())
        && fewer.get("render") instanceof ObjectNode render) {
      LoadQuery next = new LoadQuery(fewer, responses, awaited, readsBody, follows);
      // A saved page has had its actions already.
      if (url.isFile() && render.remove("actions") != null) {
        return new Fallback(next, null);
      } else if (render.remove("waitFor") != null) {
        String note = "render.waitFor was left out to load the page, and may need mending by hand";
        return new Fallback(next, url.isFile() ? null : note);
      } else if (follows && render.remove("actions") != null) {
        return new Fallback(
            next, "render.actions were left out to load the page, as they fail on it");
      }
    }
    return null;
  }
}
