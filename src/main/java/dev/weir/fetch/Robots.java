package dev.weir.fetch;

import crawlercommons.robots.SimpleRobotRules;
import crawlercommons.robots.SimpleRobotRulesParser;
import dev.weir.url.Url;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What one origin's robots.txt says to one crawler, by RFC 9309. Immutable. */
public final class Robots {
  public static final Robots ALLOW_ALL =
      new Robots(new SimpleRobotRules(SimpleRobotRules.RobotRulesMode.ALLOW_ALL));

  private static final int MAX_BYTES = 500 * 1024;
  private static final long LONGEST_DELAY_MILLIS = Duration.ofDays(1).toMillis();

  /** The crawler's name: "MyBot" in "MyBot/1.0" and in "Mozilla/5.0 (compatible; MyBot/1.0)". */
  private static final Pattern PRODUCT = Pattern.compile("(?:.*compatible;)?\\s*([A-Za-z_-]+)");

  private final SimpleRobotRules rules;

  private Robots(SimpleRobotRules rules) {
    this.rules = rules;
  }

  /** Where the rules for a page are. The URL keeps the page's credentials. */
  public static Url locate(Url page) {
    return Objects.requireNonNull(page.resolve("/robots.txt"), "a file has no robots.txt");
  }

  /** Reads the first 500 KB of a successful response. The caller closes the body. */
  public static Robots read(Url robotsUrl, Body body, String userAgent) throws IOException {
    byte[] text = body.prefix(MAX_BYTES + 1);
    int end = text.length;
    if (end > MAX_BYTES) {
      // Half a rule would match more than the whole one does.
      while (end > 0 && text[end - 1] != '\n' && text[end - 1] != '\r') {
        end--;
      }
    }
    Matcher product = PRODUCT.matcher(userAgent);
    List<String> names =
        product.lookingAt() ? List.of(product.group(1).toLowerCase(Locale.ROOT)) : List.of();
    // Left to its default, the parser reads a long Crawl-delay as a ban on everything.
    SimpleRobotRulesParser parser = new SimpleRobotRulesParser(Long.MAX_VALUE, 0);
    SimpleRobotRules rules =
        parser.parseContent(
            robotsUrl.withoutCredentials().toString(),
            Arrays.copyOf(text, end),
            "text/plain",
            names);
    return new Robots(rules);
  }

  public boolean allows(Url page) {
    return rules.isAllowAll()
        || page.isFile()
        || rules.isAllowed(page.withoutCredentials().toString());
  }

  /** The Crawl-delay, up to a day, or zero. */
  public Duration crawlDelay() {
    return Duration.ofMillis(Math.max(0, Math.min(rules.getCrawlDelay(), LONGEST_DELAY_MILLIS)));
  }

  /** Roughly the bytes of memory that these rules hold. */
  public int weight() {
    return 200
        + rules.getRobotRules().stream().mapToInt(rule -> 72 + rule.getPrefix().length()).sum()
        + rules.getSitemaps().stream().mapToInt(sitemap -> 96 + sitemap.length()).sum();
  }
}
