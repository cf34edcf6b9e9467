package dev.weir.document.notice;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.document.PageBody;
import dev.weir.document.text.PageFormat;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Tells a site's own pages by their stylesheet. The empty page at the end of a list comes in the
 * same theme as the pages before it. A notice from a proxy or a maintenance switch does not, in
 * whatever language it is written.
 */
public final class StylesheetFingerprint {
  private static final int HEAD = 64 * 1024;

  private static final Pattern LINK = Pattern.compile("(?i)<link\\s[^<>]{0,1000}+>");
  private static final Pattern STYLESHEET = Pattern.compile("(?i)\\srel=[\"']?stylesheet");

  /** Without the query, which may differ from one page to the next. */
  private static final Pattern FILE = Pattern.compile("(?i)\\shref=[\"']?([^\"'\\s>?;]++)");

  private StylesheetFingerprint() {}

  /** A hash of the page's first stylesheet, or 0 if it has none. */
  public static int of(PageBody page) {
    return page.format() == PageFormat.HTML ? stylesheets(page).findFirst().orElse(0) : 0;
  }

  /** Whether the page says something short, without that theme and without a menu. */
  public static boolean isLackingIn(PageBody page, int theme) {
    if (theme == 0
        || page.looksLike() == PageFormat.JSON
        || stylesheets(page).anyMatch(one -> one == theme)) {
      return false;
    }
    Notice notice = Notice.of(page.wholeHtml());
    // A page with a menu may just be styled by another file.
    return notice != null && !notice.text().isEmpty() && !notice.hasMenu();
  }

  private static IntStream stylesheets(PageBody page) {
    String head = new String(page.bytes(), 0, Math.min(HEAD, page.size()), ISO_8859_1);
    return LINK.matcher(head)
        .results()
        .filter(link -> STYLESHEET.matcher(link.group()).find())
        .flatMap(link -> FILE.matcher(link.group()).results())
        .mapToInt(file -> file.group(1).hashCode());
  }
}
