package dev.weir.document.content;

import dev.weir.document.content.Roles.Role;
import dev.weir.limit.Deadline;
import org.jsoup.nodes.Element;

/** What the markup says that a page and its parts are for. Pages lie, so these are only hints. */
public final class PageHints {
  /** What a page declares itself to be. */
  public enum Subject {
    ARTICLE,
    PRODUCT,
    /** A category, the results of a search or a discussion. */
    LIST,
    UNDECLARED
  }

  private PageHints() {}

  /** Reads the page's meta tags, its canonical address and its schema.org types. */
  public static Subject subjectOf(Element page) {
    Declarations declared = new Declarations(page);
    if (declared.list || declared.type == Declarations.PageType.THREAD) {
      return Subject.LIST;
    } else if (declared.type == Declarations.PageType.ARTICLE) {
      return Subject.ARTICLE;
    }
    return declared.product ? Subject.PRODUCT : Subject.UNDECLARED;
  }

  /** Whether it is marked as a menu, a sidebar, a footer, a banner or the like. */
  public static boolean isBoilerplate(Element element) {
    return Roles.of(element, Deadline.current()) == Role.BOILERPLATE;
  }
}
