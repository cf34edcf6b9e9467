package dev.weir.document.content;

import dev.weir.document.reading.VisibleCopy;
import dev.weir.document.reading.VisualReader;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** The main content of a page: its article, documentation, posts, product or list of items. */
public final class MainContent {
  /** With less text than this in sight, the page may only be waiting for its script. */
  private static final int NOTICE = PageBoxes.SENTENCE / 4;

  /** With less text than this in sight, the page may be only the frame that a script fills. */
  private static final int FRAME = 4 * PageBoxes.SENTENCE;

  /** This much prose out of sight, in a frame without a sentence, is the content. */
  private static final int HIDDEN_CONTENT = 12 * PageBoxes.SENTENCE;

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
    PageBoxes page = boxesOf(root, reading);
    if (page.top().text == 0) {
      return null;
    }
    ContentDraft draft = new ContentDraft(page, new Declarations(root));
    if (draft.needsCorrecting()) {
      draft.correct(LineModel.shipped());
    }
    Element result = new VisibleCopy();
    result.setBaseUri(root.baseUri());
    if (draft.headline != null) {
      result.appendChild(BoxCopier.of(draft.headline, page));
    }
    Box content = draft.content;
    Element copy = BoxCopier.of(content, page);
    // A body, or the cell of a table that lays out the page, cannot stand in a div.
    if (content.tag.equals("body") || content.tag.equals("td")) {
      copy.tagName("div");
    }
    return result.appendChild(copy);
  }

  /** Measures what is in sight, or all of a page that hides its content until a script has run. */
  static PageBoxes boxesOf(Element root, VisualReader reading) {
    Element body = root instanceof Document page ? bodyOf(page) : root;
    Element top = top(reading.copy(body, VisualReader.View.OPENED));
    PageBoxes page = new PageBoxes(top);
    int inSight = page.top().text;
    if (inSight >= FRAME) {
      return page;
    }
    PageBoxes all = new PageBoxes(top(reading.copy(body, VisualReader.View.ALL)));
    boolean notice = inSight < NOTICE && isNotice(top) && all.top().prose > PageBoxes.SENTENCE;
    boolean frame = all.top().prose > HIDDEN_CONTENT && page.top().prose < PageBoxes.SENTENCE;
    return inSight == 0 || notice || frame ? all : page;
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
