package dev.weir.document;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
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
  /** Searching all of a large page would cost a sixth of finding its title. */
  static final int SEARCHED = 32 * 1024;

  private static final VarHandle EIGHT_BYTES =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final int BEFORE_Q = "http-e".length();
  private static final int LOOKED_AT = 64;
  private static final Pattern ATTRIBUTE = Pattern.compile("(?i)http-equiv\\s*=\\s*[\"']?refresh");

  private MetaRefresh() {}

  /**
   * A place just after the last tag within {@link #SEARCHED} that may be a refresh, or 0 if there
   * is none.
   */
  static int lastEnd(byte[] page) {
    // Tests eight bytes at a time for the attribute's rarest letter, in either case.
    for (int at = Math.min(page.length, SEARCHED) - 8; at >= 0; at -= 8) {
      long word = ((long) EIGHT_BYTES.get(page, at) | 0x20 * ONES) ^ 'q' * ONES;
      if (((word - ONES) & ~word & ONES << 7) != 0) {
        for (int q = at + 7; q >= Math.max(at, BEFORE_Q); q--) {
          if ((page[q] | 0x20) == 'q' && page[q - 2] == '-' && isAttribute(page, q - BEFORE_Q)) {
            return nextTag(page, q);
          }
        }
      }
    }
    return 0;
  }

  private static boolean isAttribute(byte[] page, int start) {
    int length = Math.min(LOOKED_AT, page.length - start);
    return ATTRIBUTE.matcher(new String(page, start, length, ISO_8859_1)).lookingAt();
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
