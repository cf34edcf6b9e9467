package dev.weir.document.content;

import dev.weir.document.tree.Nodes;
import dev.weir.limit.Deadline;
import java.util.List;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;

/** What a page declares itself to be, in schema.org's or Open Graph's terms. */
enum PageType {
  /** A story or a blog post, whose text is usually in one container with much around it. */
  ARTICLE,
  /** A discussion, where the replies are content too. */
  THREAD,
  /** Anything else, such as a page of a manual. */
  UNDECLARED;

  private static final List<String> THREAD_TYPES = List.of("DiscussionForumPosting", "QAPage");
  private static final List<String> ARTICLE_TYPES = List.of("NewsArticle", "BlogPosting");

  static PageType of(Element root) {
    Deadline deadline = Deadline.current();
    PageType type = UNDECLARED;
    for (Node at = root; at != null; at = Nodes.next(at, root)) {
      deadline.tick();
      if (at instanceof Element element && element.attributesSize() > 0) {
        String types = typesOf(element);
        if (!types.isEmpty() && THREAD_TYPES.stream().anyMatch(types::contains)) {
          return THREAD;
        }
        if ((!types.isEmpty() && ARTICLE_TYPES.stream().anyMatch(types::contains))
            || (element.nameIs("meta")
                && element.attr("property").equals("og:type")
                && element.attr("content").equals("article"))) {
          type = ARTICLE;
        }
      }
    }
    return type;
  }

  private static String typesOf(Element element) {
    return element.nameIs("script") && element.attr("type").equals("application/ld+json")
        ? element.data()
        : element.attr("itemtype");
  }
}
