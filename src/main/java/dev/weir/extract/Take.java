package dev.weir.extract;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.extract.limit.Deadline;
import dev.weir.extract.limit.WatchedText;
import dev.weir.extract.tree.ElementJson;
import dev.weir.extract.tree.Format;
import dev.weir.extract.tree.JsonText;
import dev.weir.extract.tree.Match;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** What a query takes from each match. */
sealed interface Take {
  /** An object of further queries. */
  record Fields(Map<String, Part> parts) implements Take {}

  /**
   * The answer of another page.
   *
   * @param query the text of {@code part}, which the page's link carries
   */
  record Follow(Part part, String query, Target target) implements Take {}

  /** One value, made from the match itself. */
  record Value(As as, @Nullable Pattern regex, NumberReader numbers) implements Take {
    static final Value TEXT = new Value(As.TEXT, null, NumberReader.ENGLISH);

    Draft from(Match found, Visit visit) {
      Match match = found;
      if (match instanceof Match.Whole whole
          && whole.body().format() == Format.JSON
          && regex == null
          && as != As.EXACT) {
        match = new Match.Value(whole.body().json());
      }
      if (match instanceof Match.Value value && isTakenAsIs(value.json())) {
        return new Draft.Known(value.json());
      }
      if (as == As.JSON
          && regex == null
          && Texts.node(match) instanceof Element element
          && !element.nameIs("script")) {
        return new Draft.Known(ElementJson.of(element));
      }
      String text = cut(textOf(match));
      if (text == null) {
        return Drafts.NULL;
      }
      return switch (as) {
        case TEXT, EXACT, HTML -> Drafts.text(text);
        case NUMBER -> numbers.read(text);
        case LINK -> visit.links().absolute(text, match);
        case JSON -> Drafts.of(JsonText.embedded(text, visit.heap()));
      };
    }

    private boolean isTakenAsIs(JsonNode json) {
      return json.isNull()
          || (regex == null
              && switch (as) {
                case TEXT, EXACT -> true;
                case NUMBER -> json.isNumber();
                case JSON -> !json.isTextual();
                case HTML, LINK -> false;
              });
    }

    private @Nullable String textOf(Match match) {
      return switch (as) {
        case TEXT, NUMBER -> Texts.plain(match);
        case EXACT, JSON -> Texts.exact(match);
        case HTML -> Texts.markup(match);
        case LINK -> regex == null ? Links.textOf(match) : Texts.plain(match);
      };
    }

    /** The link of a match before it is resolved, or null if it has none. */
    @Nullable String linkOf(Match match) {
      return cut(textOf(match));
    }

    private @Nullable String cut(@Nullable String text) {
      if (regex == null || text == null) {
        return text;
      }
      Matcher found = regex.matcher(new WatchedText(text, Deadline.current()));
      return found.find() ? found.group(Math.min(1, found.groupCount())) : null;
    }
  }

  /** The values of the key {@code as}. */
  enum As {
    TEXT,
    EXACT,
    HTML,
    JSON,
    LINK,
    NUMBER
  }
}
