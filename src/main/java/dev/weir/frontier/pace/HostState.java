package dev.weir.frontier.pace;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is stored of a host's pace, so that it holds after a restart or a hand-over. Times are in
 * nanoseconds since 1970, and 0 means never.
 *
 * @param notBefore no request may start sooner
 * @param why the reason for that
 * @param slowdown the gap between requests that its 429 and 503 responses have led to
 * @param answering its origins that have answered lately
 * @param outageSince when the outage that is being waited out began
 */
public record HostState(
    long notBefore,
    @Nullable WaitReason why,
    long slowdown,
    List<Origin> answering,
    long outageSince) {
  public static final HostState NEW = new HostState(0, null, 0, List.of(), 0);

  /** A scheme, host and port, and a page that has loaded there, if one is safe to ask for again. */
  public record Origin(String name, @Nullable String goodPage) {}
}
