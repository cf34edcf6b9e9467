package dev.weir.document.tree;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.document.text.ByteSearch;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;

/**
 * Finds the meta tags that send a browser on. Few pages have one, and parsing every page to be sure
 * would undo the early stop. So for a query that may stop early, a search of the bytes first says
 * how much, if any, is worth parsing.
 */
public final class MetaRefresh {
  private static final ByteSearch EQUIV = new ByteSearch("http-equiv", '-', 'q');
  private static final int LOOKED_AT = 256;
  private static final Pattern ATTRIBUTE = Pattern.compile("(?i)http-equiv\\s*=\\s*[\"']?refresh");

  /** News pages reload themselves so. It names no other page, and is not worth a parse. */
  private static final Pattern RELOAD =
      Pattern.compile("(?i)[\"']?\\s*+content\\s*+=\\s*+([\"'])\\s*+\\d++\\s*+;?\\s*+\\1");

  private MetaRefresh() {}

  /** A place just after the last tag that may be a redirect, or 0 if there is none. */
  public static int lastEnd(byte[] page) {
    int at = EQUIV.lastBefore(page, page.length);
    while (at >= 0 && !mayRedirect(page, at)) {
      at = EQUIV.lastBefore(page, at);
    }
    return at < 0 ? 0 : nextTag(page, at);
  }

  private static boolean mayRedirect(byte[] page, int start) {
    String text = new String(page, start, Math.min(LOOKED_AT, page.length - start), ISO_8859_1);
    Matcher attribute = ATTRIBUTE.matcher(text);
    return attribute.lookingAt()
        && !RELOAD.matcher(text).region(attribute.end(), text.length()).lookingAt();
  }

  private static int nextTag(byte[] page, int from) {
    int at = from;
    for (boolean closed = false; at < page.length && !(closed && page[at] == '<'); at++) {
      closed |= page[at] == '>';
    }
    return at;
  }

  /** The content of each refresh that is in force where scripts run. */
  public static List<String> in(Document page) {
    List<String> refreshes = new ArrayList<>(0);
    for (Node at = page; at != null; at = Nodes.next(at, page)) {
      if (at instanceof Element meta
          && meta.nameIs("meta")
          && meta.attr("http-equiv").equalsIgnoreCase("refresh")
          && meta.closest("noscript, template") == null) {
        refreshes.add(meta.attr("content"));
      }
    }
    return refreshes;
  }
}
