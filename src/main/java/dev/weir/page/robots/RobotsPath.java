package dev.weir.page.robots;

import dev.weir.event.Fault;
import dev.weir.event.Flag;
import dev.weir.event.Reason;

/**
 * One path, held against the rules of a robots.txt. That happens on an event loop, and a site
 * chooses both the rules and its links, so the work is bounded. For one thread.
 *
 * <p>The parser's own matching is not used: it takes a URL that java.net.URI refuses for "/", lets
 * "/a.pdf.pdf" past "/*.pdf$", and reads "Disallow: /index.html" as a ban on "/" too.
 */
final class RobotsPath {
  private static final int MILLION_STEPS = 10;

  private final String path;
  private int stepsLeft = MILLION_STEPS * 1_000_000;

  RobotsPath(String path) {
    this.path = path;
  }

  /** Throws a {@link Fault} once all calls together have compared too many characters. */
  boolean matches(String rule) {
    boolean anchored = rule.endsWith("$");
    int end = rule.length() - (anchored ? 1 : 0);
    int at = 0;
    for (int start = 0; ; ) {
      int star = rule.indexOf('*', start);
      int length = (star < 0 ? end : star) - start;
      int found;
      if (start == 0) {
        found = path.regionMatches(0, rule, 0, length) ? 0 : -1;
      } else {
        int from = star < 0 && anchored ? Math.max(at, path.length() - length) : at;
        found = find(rule, start, length, from);
      }
      if (found < 0) {
        return false;
      }
      at = found + length;
      if (star < 0) {
        return !anchored || at == path.length();
      }
      start = star + 1;
    }
  }

  /** Where a piece of the rule next stands in the path, or -1. */
  private int find(String rule, int start, int length, int from) {
    for (int at = from; at + length <= path.length(); at++) {
      int same = 0;
      while (same < length && path.charAt(at + same) == rule.charAt(start + same)) {
        same++;
      }
      if (same == length) {
        return at;
      }
      stepsLeft -= same + 1;
      if (stepsLeft < 0) {
        throw new Fault(
            Reason.ROBOTS,
            "matching this URL to the wildcards of robots.txt takes more than the limit of %s million steps; %s skips it"
                .formatted(MILLION_STEPS, Flag.IGNORE_ROBOTS));
      }
    }
    return -1;
  }
}
