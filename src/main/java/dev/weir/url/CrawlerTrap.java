package dev.weir.url;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Recognises a crawler trap: a chain of links in which each URL is longer than the one before, as
 * when a relative link {@code shop/} leads to {@code /shop/shop/shop/}. Each longer link adds to
 * the chain's score, and any other link resets it.
 */
public final class CrawlerTrap {
  /** The longest chain of links that grow. */
  private static final int MOST = 32;

  /** A link that only repeats words of its page's URL counts as this many. */
  private static final int REPEAT = 8;

  /** The same for a link on a page that is a copy of the one before it. */
  private static final int COPY = 16;

  private static final Pattern WORD = Pattern.compile("\\p{L}+");

  private final int score;
  private final boolean copy;
  private final int length;
  private final List<String> words;

  /** For the links of a page, which the chain has reached with this score. */
  public CrawlerTrap(Url page, int score, boolean copy) {
    this.copy = copy;
    String text = text(page);
    this.score = score;
    length = text.length();
    words = words(text);
  }

  public int scoreOf(Url link) {
    String text = text(link);
    if (text.length() <= length) {
      return 0;
    } else if (copy) {
      return score + COPY;
    }
    List<String> more = words(text);
    return score
        + (more.size() > words.size() && new HashSet<>(words).containsAll(more) ? REPEAT : 1);
  }

  public static boolean isTrap(int score) {
    return score > MOST;
  }

  private static String text(Url url) {
    return url.isFile()
        ? ""
        : String.join("/", url.http().pathSegments())
            + "?"
            + Objects.requireNonNullElse(url.http().query(), "");
  }

  private static List<String> words(String text) {
    return WORD.matcher(text).results().map(MatchResult::group).toList();
  }
}
