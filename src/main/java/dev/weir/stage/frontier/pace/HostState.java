package dev.weir.stage.frontier.pace;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is stored of a host's pace, so that it holds after a restart or a hand-over. Times are in
 * nanoseconds since 1970, and 0 means never.
 *
 * @param notBefore the end of a pause
 * @param why the reason for that
 * @param slowdown the gap between requests that its 429 and 503 responses have led to
 * @param answering its origins that have answered lately
 * @param outageSince when the outage that is being waited out began
 * @param lastStart when the last request began, if the gap after it has not passed
 * @param crawlDelay what robots.txt asked for at that time
 */
public record HostState(
    long notBefore,
    @Nullable WaitReason why,
    long slowdown,
    List<Origin> answering,
    long outageSince,
    long lastStart,
    long crawlDelay) {
  public static final HostState NEW = new HostState(0, null, 0, List.of(), 0, 0, 0);

  private static final Set<WaitReason> PAUSES =
      Set.of(WaitReason.SLOWED, WaitReason.ROBOTS, WaitReason.OUTAGE, WaitReason.OWN_TROUBLE);

  /** When the host may get its next request, under the present settings. */
  public long readyAt(HostLimits limits) {
    return Math.max(
        isPause() ? notBefore : 0,
        lastStart == 0 ? 0 : lastStart + limits.gap(crawlDelay, slowdown));
  }

  /** What the host waits for until {@link #readyAt}; null if nothing. */
  public @Nullable WaitReason why(HostLimits limits) {
    return why != null || lastStart == 0 ? why : limits.whyGap(crawlDelay, slowdown);
  }

  /** Up to 0.2.0, {@link #notBefore} could also be the end of a delay. */
  boolean isPause() {
    return why != null && PAUSES.contains(why);
  }

  /** A scheme, host and port, and a page that has loaded there, if one is safe to ask for again. */
  public record Origin(String name, @Nullable String goodPage) {}
}
