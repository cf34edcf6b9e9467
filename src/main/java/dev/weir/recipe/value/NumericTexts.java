package dev.weir.recipe.value;

import dev.weir.document.Match;
import dev.weir.document.reading.NumericText;
import dev.weir.document.reading.VisibleText;
import dev.weir.document.reading.VisualReader;
import dev.weir.event.Reason;
import dev.weir.event.UserObject;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** Chooses the text of a match that a number, a date or a boolean is read from. */
public final class NumericTexts {
  private final Function<String, @Nullable String> cut;
  private final IntPredicate telling;

  /**
   * For one query.
   *
   * @param cut the query's {@code regex}, which gives null if it does not match
   * @param telling tests for a character that the value cannot do without, such as a digit
   */
  public NumericTexts(Function<String, @Nullable String> cut, IntPredicate telling) {
    this.cut = cut;
    this.telling = telling;
  }

  /**
   * What is on the screen; or, if the value is not there, that with the text for screen readers.
   */
  public NumericText of(Match match, VisualReader reading) {
    if (match instanceof Match.Value value && value.json() instanceof CellText cell) {
      return current(cell.seen);
    }
    if (!(MatchText.node(match) instanceof Element element)) {
      return NumericText.of(MatchText.plain(match));
    }
    NumericText seen = current(reading.text(element, VisualReader.View.SCREEN));
    return element.firstElementChild() == null || tells(cut.apply(seen.text()))
        ? seen
        : current(reading.text(element, VisualReader.View.SPOKEN));
  }

  /**
   * A struck price has been replaced by the one beside it. It counts only if there is no other, or
   * if the regex picks it by the words around it, as {@code Was (\S+)} does.
   */
  private NumericText current(VisibleText seen) {
    if (!tells(seen.struck().text()) || !tells(cut.apply(seen.standing().text()))) {
      return seen.all();
    }
    String found = cut.apply(seen.all().text());
    boolean pickedByContext =
        tells(found)
            && seen.struck().text().contains(found)
            && !tells(cut.apply(seen.struck().text()));
    return pickedByContext ? seen.all() : seen.standing();
  }

  /** The problem of a number whose digits run across a seam. */
  public static Draft unsure(NumericText figures) {
    return new Draft.Broken(
        Reason.EXTRACT_ERROR,
        "'"
            + UserObject.shorten(figures.spaced())
            + "' has digits in several elements, which need not be one number; leave one out with"
            + " without, or join them with an XPath such as concat(text(), '.', sup)");
  }

  private boolean tells(@Nullable String text) {
    return text != null && text.chars().anyMatch(telling);
  }
}
