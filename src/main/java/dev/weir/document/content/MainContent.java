package dev.weir.document.content;

import dev.weir.document.reading.Reading;
import dev.weir.document.reading.SeenCopy;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** The main content of a page: its article, its documentation or the posts of its thread. */
public final class MainContent {
  /** With less text than this in sight, the page may only be waiting for its script. */
  private static final int NOTICE = Survey.SENTENCE / 4;

  private MainContent() {}

  /**
   * Copies the main content, without the menus, banners and comments in and around it. The copy has
   * no parent and shares no node with the page, which is left as it is. Time and memory are linear
   * in the size of the page, and the work ticks the calling thread's deadline.
   *
   * @param root a whole HTML page, or an element to search within
   * @return a {@link SeenCopy} of the content, or null if there is no text to read
   */
  public static @Nullable Element of(Element root, Reading reading) {
    Element body = root instanceof Document page ? bodyOf(page) : root;
    Element top = top(reading.copy(body, Reading.View.OPENED));
    Survey survey = new Survey(top);
    if (survey.top().text < NOTICE) {
      // Some pages hide everything until a script has run.
      Element all = top(reading.copy(body, Reading.View.ALL));
      Survey withHidden = new Survey(all);
      if (survey.top().text == 0 || (isNotice(top) && withHidden.top().prose > Survey.SENTENCE)) {
        top = all;
        survey = withHidden;
      }
    }
    if (survey.top().text == 0) {
      return null;
    }
    Genre genre = Genre.of(root);
    Box content = Extent.around(Core.find(survey, genre), survey, genre);
    if (content.text == 0) {
      // The page is nothing but menus, so they are its content.
      survey = new Survey(top);
      content = survey.top();
    } else {
      Clutter.drop(survey, content, genre);
    }
    Element result = new SeenCopy();
    result.setBaseUri(root.baseUri());
    Box headline = Headline.above(content, survey);
    if (headline != null) {
      result.appendChild(Copy.of(headline, survey));
    }
    Element copy = Copy.of(content, survey);
    // A body, or the cell of a table that lays out the page, cannot stand in a div.
    if (content.tag.equals("body") || content.tag.equals("td")) {
      copy.tagName("div");
    }
    return result.appendChild(copy);
  }

  private static Element top(Element copy) {
    return copy instanceof SeenCopy && copy.childNodeSize() == 1 && copy.childrenSize() == 1
        ? copy.child(0)
        : copy;
  }

  /** A few words with no heading, such as "Loading…". */
  private static boolean isNotice(Element top) {
    return top.selectFirst("h1, h2, h3") == null;
  }

  /** jsoup's {@code body()} would add a body to a document that has none. */
  private static Element bodyOf(Document page) {
    Element html = page.firstElementChild();
    Element last = html == null ? null : html.lastElementChild();
    return last != null && last.nameIs("body") ? last : page;
  }
}
