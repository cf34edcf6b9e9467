package dev.weir.recipe.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.document.JsonText;
import dev.weir.document.Match;
import dev.weir.document.PageBody;
import dev.weir.document.reading.NumericText;
import dev.weir.document.reading.VisibleCopy;
import dev.weir.document.reading.VisualReader;
import dev.weir.document.text.Damage;
import dev.weir.document.text.PageFormat;
import dev.weir.document.tree.ElementJson;
import dev.weir.event.Reason;
import dev.weir.recipe.link.FollowTarget;
import dev.weir.recipe.select.PageContext;
import dev.weir.recipe.value.Draft;
import dev.weir.recipe.value.Drafts;
import dev.weir.recipe.value.LinkResolver;
import dev.weir.recipe.value.MatchText;
import dev.weir.recipe.value.NumberReader;
import dev.weir.recipe.value.NumericTexts;
import dev.weir.recipe.value.date.DateReader;
import dev.weir.recipe.value.markdown.Markdown;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jspecify.annotations.Nullable;

/** What a query takes from each match. */
public sealed interface NodeOutput {
  /** An object of further queries. */
  record Fields(Map<String, QueryNode> parts) implements NodeOutput {}

  /**
   * The answer of another page.
   *
   * @param query the text of {@code part}, which the page's link carries
   */
  record Follow(QueryNode part, String query, FollowTarget target) implements NodeOutput {}

  /**
   * One value, made from the match itself.
   *
   * @param reader converts the text, for a number, a boolean or a date
   * @param dates is that reader, for a date
   */
  record Value(
      As as, List<TextChange> changes, Function<String, Draft> reader, @Nullable DateReader dates)
      implements NodeOutput {
    public Draft from(Match found, PageContext context) {
      if (as == As.FILE) {
        return new Draft.Known(Objects.requireNonNull(context.page().file()).get());
      } else if (!changes.isEmpty()) {
        return fromText(found, context);
      }
      Match match = found;
      if (match instanceof Match.Whole whole
          && whole.body().format().givesJson()
          && as != As.EXACT) {
        match = new Match.Value(whole.body().json());
      }
      if (match instanceof Match.Value value && isTakenAsIs(value.json())) {
        return unlessDamaged(value.json(), context);
      } else if (as == As.INTEGER
          && match instanceof Match.Value value
          && value.json().isNumber()) {
        // JSON writes its numbers in one way, whatever the locale.
        return NumberReader.integer(value.json().decimalValue(), value.json().asText());
      } else if (as == As.JSON
          && MatchText.node(match) instanceof Element element
          && !element.nameIs("script")) {
        return unlessDamaged(ElementJson.of(element), context);
      }
      Draft stated =
          dates != null && MatchText.node(match) instanceof Element time && time.hasAttr("datetime")
              ? dates.readAttribute(time.attr("datetime"))
              : null;
      if (stated instanceof Draft.Known) {
        return stated; // Its text is often only "yesterday".
      }
      Draft read = fromText(match, context);
      return stated != null && read instanceof Draft.Broken ? stated : read;
    }

    private Draft fromText(Match match, PageContext context) {
      if (match instanceof Match.Value value && value.json().isNull()) {
        return Drafts.NULL;
      }
      NumericText figures =
          as.readsWhatIsSeen()
              ? new NumericTexts(
                      this::cut, as == As.BOOLEAN ? Character::isLetterOrDigit : Character::isDigit)
                  .of(match, context.reading())
              : null;
      String whole =
          figures != null
              ? (as.isNumber() ? figures.text() : figures.spaced())
              : as == As.MARKDOWN ? markdown(match, context) : textOf(match);
      String text = cut(whole);
      String damage = whole == null ? null : Damage.around(text, whole, context::charset);
      if (damage != null) {
        return new Draft.Broken(Reason.BAD_DOCUMENT, damage);
      } else if (text == null) {
        return Drafts.NULL;
      } else if (as.isNumber() && figures != null && figures.hasSeamIn(text)) {
        return NumericTexts.unsure(figures);
      }
      return switch (as) {
        case LINK -> context.links().absolute(text, match);
        case JSON -> Drafts.of(JsonText.embedded(text, context.heap()));
        default -> reader.apply(text);
      };
    }

    private static final Pattern NO_PAGE = Pattern.compile("(?i)(?:javascript|vbscript|data):");

    private static String markdown(Match match, PageContext context) {
      return Markdown.of(
          seen(match, context),
          context.heap(),
          link -> {
            if (link == null || NO_PAGE.matcher(link.strip()).lookingAt()) {
              return null;
            }
            // A damaged link stays as it is, so that the value becomes a problem.
            return Damage.in(link, context::charset) != null
                ? link
                : context.links().absolute(link, match) instanceof Draft.Known url
                    ? url.value().asText()
                    : null;
          });
    }

    /** The line feeds in HTML's text are only white space, but those in JSON's strings count. */
    private static Node seen(Match match, PageContext context) {
      if (MatchText.node(match) instanceof Element element) {
        return context.reading().copy(element, VisualReader.View.OPENED);
      }
      PageBody page = context.body();
      return page != null && page.format() != PageFormat.HTML && page.format() != PageFormat.XML
          ? VisibleCopy.ofLines(MatchText.exact(match), context.heap())
          : new TextNode(MatchText.exact(match));
    }

    private static Draft unlessDamaged(JsonNode json, PageContext context) {
      String damage = Damage.in(json, context::charset);
      return damage == null ? new Draft.Known(json) : new Draft.Broken(Reason.BAD_DOCUMENT, damage);
    }

    private boolean isTakenAsIs(JsonNode json) {
      return switch (as) {
        case PLAIN, EXACT -> true;
        case NUMBER -> json.isNumber();
        case JSON -> !json.isTextual();
        default -> false;
      };
    }

    private @Nullable String textOf(Match match) {
      return switch (as) {
        case TEXT -> MatchText.spelledOut(match);
        case EXACT, JSON -> MatchText.exact(match);
        case HTML -> MatchText.markup(match);
        case LINK -> changes.isEmpty() ? LinkResolver.textOf(match) : MatchText.plain(match);
        default -> MatchText.plain(match);
      };
    }

    /** The text of a match, or its link, before any conversion; null if it has none. */
    public @Nullable String textIn(Match match) {
      return cut(textOf(match));
    }

    private @Nullable String cut(@Nullable String whole) {
      String text = whole;
      for (TextChange change : changes) {
        text = text == null ? null : change.apply(text);
      }
      return text;
    }
  }

  /** Changes the text of a match, as {@code regex} does. */
  interface TextChange {
    /** Null makes the value null. */
    @Nullable String apply(String text);
  }

  /** The values of the key {@code as}. */
  enum As {
    /** The key is left out: markup gives its text, and a JSON value stays as it is. */
    PLAIN,
    TEXT,
    EXACT,
    HTML,
    JSON,
    LINK,
    NUMBER,
    INTEGER,
    BOOLEAN,
    DATE,
    DAY,
    TIMESTAMP,
    MARKDOWN,
    FILE;

    boolean isNumber() {
      return this == NUMBER || this == INTEGER;
    }

    boolean isDate() {
      return this == DATE || this == DAY || this == TIMESTAMP;
    }

    /** Whether it reads its value from what a person sees of an element. */
    boolean readsWhatIsSeen() {
      return isNumber() || isDate() || this == BOOLEAN;
    }
  }
}
