package dev.weir.learn.history;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.document.Match;
import dev.weir.document.tree.Nodes;
import dev.weir.learn.likeness.OldValue;
import dev.weir.learn.page.Scope;
import dev.weir.limit.Deadline;
import dev.weir.recipe.value.Drafts;
import dev.weir.recipe.value.LinkResolver;
import dev.weir.recipe.value.MatchText;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * What a query for one value gives in one place, or gave there before.
 *
 * @param text the value as it is compared: a link as the page spells it, and markup without its
 *     tags. Empty if there is no value
 * @param match what the selector has matched, even if that gave no value
 * @param failed whether the match could not be converted
 */
public record Reading(JsonNode value, String text, @Nullable Match match, boolean failed) {
  public static final Reading NOTHING = new Reading(NullNode.instance, "", null, false);

  private static final Pattern MARKDOWN_TARGET = Pattern.compile("\\]\\([^()\\s]*+\\)");

  public static Reading of(Scope scope, ObjectNode query) {
    Match match = first(scope, Queries.selector(query));
    if (match == null) {
      return NOTHING;
    }
    JsonNode value = scope.value(query);
    if (value == null || Drafts.isEmpty(value)) {
      return new Reading(NullNode.instance, "", match, value == null);
    }
    // Two saved copies lie in different folders, so their relative links resolve differently.
    String text =
        Queries.isLink(query) && !query.has("regex")
            ? Objects.requireNonNullElse(LinkResolver.textOf(match), "").strip()
            : isMarkup(query) ? MatchText.plain(match) : textOf(value);
    return new Reading(value, text, match, false);
  }

  /** A text that no selector has matched, such as a link in a header. */
  public static Reading of(String text) {
    return new Reading(TextNode.valueOf(text), text, null, false);
  }

  /** The match that a selector takes when it has neither {@code all} nor {@code each}. */
  public static @Nullable Match first(Scope scope, ObjectNode selector) {
    if (selector.isEmpty()) {
      return scope.match();
    }
    Match first = scope.matches(selector).stream().findFirst().orElse(null);
    // Among all the matches, a JSON array stands for its members. Here it stands for itself.
    JsonNode json = first instanceof Match.Value ? scope.value(selector) : null;
    return json == null ? first : new Match.Value(json);
  }

  /** The reading that an earlier result holds. */
  static Reading stored(JsonNode value, ObjectNode query) {
    if (value.isMissingNode() || Drafts.isEmpty(value)) {
      return NOTHING;
    }
    String text = textOf(value);
    if (isMarkup(query)) {
      String markup = MARKDOWN_TARGET.matcher(text).replaceAll("]");
      text = Nodes.text(Jsoup.parseBodyFragment(markup), Deadline.current());
    }
    return new Reading(value, text, null, false);
  }

  public boolean isFilled() {
    return !text.isEmpty();
  }

  /** Whether it is meant as a link. Under {@code as: link}, any word would pass for one. */
  public boolean isAddress() {
    Element element = match == null ? null : match.holder();
    return (element != null
            && (text.equals(element.attr("href").strip())
                || text.equals(element.attr("src").strip())))
        || OldValue.isAddress(text);
  }

  /** The text before its conversion, such as {@code $24.50} for 24.5, where that is known. */
  public String source() {
    return match == null || match instanceof Match.Whole ? text : MatchText.spelledOut(match);
  }

  private static boolean isMarkup(JsonNode query) {
    return Set.of("html", "markdown").contains(query.path("as").asText());
  }

  private static String textOf(JsonNode value) {
    return MatchText.spelledOut(new Match.Value(value));
  }
}
