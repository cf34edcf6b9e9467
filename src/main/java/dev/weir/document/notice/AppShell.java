package dev.weir.document.notice;

import java.util.Set;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeFilter;
import org.jsoup.select.NodeTraversor;

/** Recognises a page that its scripts have yet to fill. */
public final class AppShell {
  private static final int MOST_TEXT = 200;
  private static final Set<String> FRAME =
      Set.of("noscript", "template", "header", "nav", "footer");

  private AppShell() {}

  public static boolean hasScripts(Document page) {
    return page.selectFirst("script[src], script:not([type*=json])") != null;
  }

  /** Whether it has scripts, and hardly any text outside its header, menus and footer. */
  public static boolean isShell(Document page) {
    int[] length = {0};
    NodeTraversor.filter(
        (node, depth) -> {
          length[0] += node instanceof TextNode text ? text.text().strip().length() : 0;
          return length[0] >= MOST_TEXT
              ? NodeFilter.FilterResult.STOP
              : FRAME.contains(node.normalName()) || node.nameIs("head")
                  ? NodeFilter.FilterResult.SKIP_ENTIRELY
                  : NodeFilter.FilterResult.CONTINUE;
        },
        page);
    return length[0] < MOST_TEXT && hasScripts(page);
  }
}
