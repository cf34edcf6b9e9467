package dev.weir.stage.frontier.pace;

import dev.weir.event.Flag;
import java.util.Locale;

/** What sets the pace of a host. Stored by name. */
public enum WaitReason {
  DELAY(Flag.DELAY),
  CRAWL_DELAY("its robots.txt Crawl-delay"),
  PER_HOST(Flag.PER_HOST),
  CONCURRENCY(Flag.CONCURRENCY),
  ROBOTS("its robots.txt, which has not loaded"),
  SLOWED("its 429 or 503 responses"),
  TIMEOUTS("its timeouts"),
  OUTAGE("its outage, which Weir waits out"),
  OWN_TROUBLE("trouble on Weir's own machine; see its warning"),
  RETRY("the back-off before a retry"),
  RESPONSES("its response time"),
  EXTRACTION("extraction"),
  STEPS("the steps"),
  RECIPE("its recipe, whose topic or schema is not ready; see the warning"),
  BROWSER("the browser; see " + Flag.BROWSER_PAGES),
  HOST_PAUSED("a pause, which weir resume --host ends");

  private final String cause;

  WaitReason(String cause) {
    this.cause = cause;
  }

  public String json() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Completes the sentence "The host is limited by …". */
  public String cause() {
    return cause;
  }
}
