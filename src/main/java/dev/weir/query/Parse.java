package dev.weir.query;

import dev.weir.document.Match;
import dev.weir.document.PageBody;
import dev.weir.document.PageFormat;
import dev.weir.limit.HeapShare;
import dev.weir.select.Selection;
import dev.weir.value.Texts;
import org.jsoup.nodes.Element;

/**
 * What the key {@code parse} reads in its format. On a whole page that is the page, before anything
 * is selected. Within a match it is the text of each match.
 *
 * @param onPage the node runs on a whole page
 * @param strings it also reads those of the page's matches that are no elements, such as HTML in a
 *     JSON string
 */
public record Parse(PageFormat format, boolean onPage, boolean strings) {

  /**
   * With {@code looksInside}, the node has fields or writes Markdown, neither of which a plain
   * string would serve.
   */
  static Parse of(PageFormat format, boolean onPage, Selection selection, boolean looksInside) {
    boolean markup = format == PageFormat.HTML || format == PageFormat.XML;
    return new Parse(
        format, onPage, markup && !selection.isSelf() && (looksInside || !selection.needsMarkup()));
  }

  /**
   * Whether a match's own text is to be read. JSON that is an object or a list has been read
   * already.
   */
  public boolean appliesTo(Match match) {
    if (match instanceof Match.Unreadable
        || match instanceof Match.Whole
        || (match instanceof Match.Value value && !value.json().isTextual())) {
      return false;
    }
    return !onPage || (strings && !(Texts.node(match) instanceof Element));
  }

  /** An element with elements inside, as Atom's XHTML content has, stands for its markup. */
  public Match read(Match match, HeapShare heap) {
    boolean hasMarkup =
        (format == PageFormat.HTML || format == PageFormat.XML)
            && Texts.node(match) instanceof Element element
            && element.firstElementChild() != null;
    return PageBody.embedded(hasMarkup ? Texts.markup(match) : Texts.exact(match), format, heap);
  }
}
