package dev.weir.page.robots;

import crawlercommons.robots.SimpleRobotRules;
import crawlercommons.robots.SimpleRobotRules.RobotRule;
import crawlercommons.robots.SimpleRobotRulesParser;
import dev.weir.fetch.body.ResponseBody;
import dev.weir.url.Url;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What one origin's robots.txt says to one crawler, by RFC 9309. Immutable. */
public final class RobotsRules {
  public static final RobotsRules ALLOW_ALL = new RobotsRules(List.of(), 0);

  private static final int MAX_BYTES = 500 * 1024;
  private static final long LONGEST_DELAY_MILLIS = Duration.ofDays(1).toMillis();

  /** The crawler's name: "MyBot" in "MyBot/1.0" and in "Mozilla/5.0 (compatible; MyBot/1.0)". */
  private static final Pattern PRODUCT = Pattern.compile("(?:.*compatible;)?\\s*([A-Za-z_-]+)");

  private static final Pattern INNER_DOLLAR = Pattern.compile("\\$(?!$)");

  /** A literal * or $ in a path matches only the percent-encoded form in a rule. */
  private static final boolean[] SPECIAL = new boolean[128];

  static {
    SPECIAL['*'] = true;
    SPECIAL['$'] = true;
  }

  /** The longest first, and Allow before Disallow, so that the first match decides. */
  private final List<RobotRule> rules;

  private final Duration crawlDelay;

  private RobotsRules(List<RobotRule> rules, long delayMillis) {
    this.rules =
        rules.stream()
            .map(
                rule ->
                    new RobotRule(
                        INNER_DOLLAR.matcher(rule.getPrefix()).replaceAll("%24"), rule.isAllow()))
            .sorted(
                Comparator.comparingInt((RobotRule rule) -> -rule.getPrefix().length())
                    .thenComparing(rule -> !rule.isAllow()))
            .toList();
    this.crawlDelay = Duration.ofMillis(Math.max(0, Math.min(delayMillis, LONGEST_DELAY_MILLIS)));
  }

  /** Where the rules for a page are. The URL keeps the page's credentials. */
  public static Url locate(Url page) {
    return Objects.requireNonNull(page.resolve("/robots.txt"), "a file has no robots.txt");
  }

  /** Reads the first 500 KB of a successful response. The caller closes the body. */
  public static RobotsRules read(Url robotsUrl, ResponseBody body, String userAgent)
      throws IOException {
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
        parser.parseContent(robotsUrl.shown(), Arrays.copyOf(text, end), "text/plain", names);
    return new RobotsRules(rules.getRobotRules(), rules.getCrawlDelay());
  }

  /** Throws a {@link dev.weir.event.Fault} if the answer would take too long to find. */
  public boolean allows(Url page) {
    if (rules.isEmpty() || page.isFile()) {
      return true;
    }
    String query = page.http().encodedQuery();
    String path =
        SimpleRobotRules.escapePath(
            page.http().encodedPath() + (query == null ? "" : "?" + query), SPECIAL);
    RobotsPath subject = new RobotsPath(path);
    for (RobotRule rule : rules) {
      if (subject.matches(rule.getPrefix())) {
        return rule.isAllow() || path.equals("/robots.txt");
      }
    }
    return true;
  }

  /** The Crawl-delay, up to a day, or zero. */
  public Duration crawlDelay() {
    return crawlDelay;
  }

  /** Roughly the bytes of memory that these rules hold. */
  public int weight() {
    return 100 + rules.stream().mapToInt(rule -> 72 + rule.getPrefix().length()).sum();
  }
}
