package dev.weir.document;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;

/**
 * Finds the meta tags that send a browser on. Few pages have one, and parsing every page to be sure
 * would undo the early stop. So a search of the bytes first says how much, if any, is worth
 * parsing.
 */
final class MetaRefresh {
  private static final VarHandle EIGHT_BYTES =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final int BEFORE_Q = "http-e".length();
  private static final int LOOKED_AT = 256;
  private static final Pattern ATTRIBUTE = Pattern.compile("(?i)http-equiv\\s*=\\s*[\"']?refresh");

  /** News pages reload themselves so. It names no other page, and is not worth a parse. */
  private static final Pattern RELOAD =
      Pattern.compile("(?i)[\"']?\\s*+content\\s*+=\\s*+([\"'])\\s*+\\d++\\s*+;?\\s*+\\1");

  private MetaRefresh() {}

  /** A place just after the last tag that may be a redirect, or 0 if there is none. */
  static int lastEnd(byte[] page) {
    // Tests eight places at a time for the "-" and the "q" of the attribute, in either case.
    for (int at = page.length - 8; at >= 2; at -= 8) {
      long word =
          (((long) EIGHT_BYTES.get(page, at) | 0x20 * ONES) ^ 'q' * ONES)
              | ((long) EIGHT_BYTES.get(page, at - 2) ^ '-' * ONES);
      if (((word - ONES) & ~word & ONES << 7) != 0) {
        int end = lastEndAmongEight(page, at);
        if (end > 0) {
          return end;
        }
      }
    }
    return 0;
  }

  private static int lastEndAmongEight(byte[] page, int at) {
    for (int q = at + 7; q >= Math.max(at, BEFORE_Q); q--) {
      if ((page[q] | 0x20) == 'q' && page[q - 2] == '-' && mayRedirect(page, q - BEFORE_Q)) {
        return nextTag(page, q);
      }
    }
    return 0;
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
  static List<String> in(Document page) {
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
