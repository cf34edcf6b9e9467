package dev.weir.document.content;

import dev.weir.document.reading.VisibleCopy;
import dev.weir.document.reading.VisualReader;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** The main content of a page: its article, its documentation or the posts of its thread. */
public final class MainContent {
  /** With less text than this in sight, the page may only be waiting for its script. */
  private static final int NOTICE = PageBoxes.SENTENCE / 4;

  private MainContent() {}

  /**
   * Copies the main content, without the menus, banners and comments in and around it. The copy has
   * no parent and shares no node with the page, which is left as it is. Time and memory are linear
   * in the size of the page, and the work ticks the calling thread's deadline.
   *
   * @param root a whole HTML page, or an element to search within
   * @return a {@link VisibleCopy} of the content, or null if there is no text to read
   */
  public static @Nullable Element of(Element root, VisualReader reading) {
    Element body = root instanceof Document page ? bodyOf(page) : root;
    Element top = top(reading.copy(body, VisualReader.View.OPENED));
    PageBoxes page = new PageBoxes(top);
    if (page.top().text < NOTICE) {
      // Some pages hide everything until a script has run.
      Element all = top(reading.copy(body, VisualReader.View.ALL));
      PageBoxes withHidden = new PageBoxes(all);
      if (page.top().text == 0 || (isNotice(top) && withHidden.top().prose > PageBoxes.SENTENCE)) {
        top = all;
        page = withHidden;
      }
    }
    if (page.top().text == 0) {
      return null;
    }
    PageType type = PageType.of(root);
    Box content = ContentExpander.around(ProseCore.find(page, type), page, type);
    if (content.text == 0) {
      // The page is nothing but menus, so they are its content.
      page = new PageBoxes(top);
      content = page.top();
    } else {
      Clutter.drop(page, content, type);
    }
    Element result = new VisibleCopy();
    result.setBaseUri(root.baseUri());
    Box headline = Headline.above(content, page);
    if (headline != null) {
      result.appendChild(BoxCopier.of(headline, page));
    }
    Element copy = BoxCopier.of(content, page);
    // A body, or the cell of a table that lays out the page, cannot stand in a div.
    if (content.tag.equals("body") || content.tag.equals("td")) {
      copy.tagName("div");
    }
    return result.appendChild(copy);
  }

  private static Element top(Element copy) {
    return copy instanceof VisibleCopy && copy.childNodeSize() == 1 && copy.childrenSize() == 1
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
