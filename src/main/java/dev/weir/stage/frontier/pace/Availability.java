package dev.weir.stage.frontier.pace;

import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells a host's outage from the faults of its pages. An outage begins when an origin that was
 * answering fails on several pages in a row, and ends with the next answer. Meanwhile the host gets
 * one request at a time, a probe, with growing gaps. Times are in nanoseconds. The {@link
 * HostScheduler}'s owner locks.
 */
public final class Availability {
  private static final int PAGES_IN_A_ROW = 3;
  private static final int MOST_ORIGINS = 4;
  private static final long SHORTEST_GAP = Duration.ofMillis(250).toNanos();
  private static final long SHORTEST_GAP_UNSTORED = Duration.ofSeconds(1).toNanos();
  private static final long LONGEST_GAP = Duration.ofSeconds(30).toNanos();
  private static final long GOOD_PAGE_AGE = Duration.ofSeconds(10).toNanos();
  private static final long REMEMBERED = Duration.ofHours(1).toNanos();
  private static final long NEVER = Long.MIN_VALUE / 4;

  private List<HostState.Origin> answering = List.of();
  private long goodPageAt = NEVER;
  private long answeredStart = NEVER;
  private long outageSince = NEVER;
  private long troubleSince = NEVER;

  /**
   * Weir's own trouble is that it cannot store the host's answers, so an answer does not end it.
   */
  private boolean cannotStore;

  private long probeAt = NEVER;
  private int pagesInARow;
  private long failingSince = NEVER;

  /** When the latest run of failures began, even if an answer has ended it. */
  private long onset = NEVER;

  /**
   * The failures between these times were part of the latest outage, before it was known as one.
   */
  private long doubtFrom = NEVER;

  private long doubtUntil = NEVER;

  /** When the latest outage that has ended with an answer began. */
  private long pastOutageSince = NEVER;

  /**
   * The host has dealt with a page. Returns whether that ends an outage.
   *
   * @param goodPage gives that page, if asking for it again could do no harm
   * @param start when the request began
   */
  public boolean answered(String origin, Supplier<@Nullable String> goodPage, long start) {
    boolean wasDown = inOutage();
    answeredStart = Math.max(answeredStart, start);

    // A request that was under way when the failures began says nothing about the host since.
    if (start >= failingSince) {
      pastOutageSince = wasDown ? outageSince : pastOutageSince;
      pagesInARow = 0;
      failingSince = NEVER;
      outageSince = NEVER;
      troubleSince = cannotStore ? troubleSince : NEVER;
      probeAt = cannotStore ? Math.max(probeAt, start + troubleGap(start)) : NEVER;
    }
    String known = goodPage(origin);
    if (known == null || start - goodPageAt > GOOD_PAGE_AGE) {
      String page = goodPage.get();
      goodPageAt = start;
      answering =
          Stream.concat(
                  Stream.of(new HostState.Origin(origin, page == null ? known : page)),
                  answering.stream().filter(other -> !other.name().equals(origin)))
              .limit(MOST_ORIGINS)
              .toList();
    }
    return wasDown && !inOutage();
  }

  /**
   * A request has failed in a way that may be the host's fault. Returns whether that is an outage
   * to wait out. One that has lasted for {@code wait} is given up, and the host then counts as one
   * that has never answered.
   *
   * @param newPage the page has not failed before, so nothing says that it is broken
   * @param start when the request began
   */
  public boolean failed(String origin, boolean newPage, long start, long now, Duration wait) {
    if (outlastedOutage(start)) {
      return true;
    }
    endTrouble();
    failingSince = failingSince == NEVER ? now : failingSince;
    onset = inOutage() ? onset : failingSince;
    if (newPage && wasAnswering(origin) && ++pagesInARow >= PAGES_IN_A_ROW) {
      beginOutage(now);
    }
    return goOnWaiting(now, wait);
  }

  /** As {@link #failed}, for a page that had loaded before. That alone shows an outage. */
  public boolean goodPageFailed(long start, long now, Duration wait) {
    if (outlastedOutage(start)) {
      return false;
    }
    endTrouble();
    beginOutage(now);
    return goOnWaiting(now, wait);
  }

  private boolean goOnWaiting(long now, Duration wait) {
    if (inOutage() && now - outageSince >= wait.toNanos()) {
      answering = List.of();
      outageSince = NEVER;
      probeAt = NEVER;
    }
    if (inOutage()) {
      probeAt = now + gap(now - outageSince);
    }
    return inOutage();
  }

  private void beginOutage(long now) {
    if (!inOutage()) {
      outageSince = now;
      doubtFrom = answeredStart;
      doubtUntil = now;
    }
  }

  /**
   * A request has failed on Weir's own side. Returns for how long that has been so.
   *
   * @param unstored the host has answered, but the answer could not be stored
   */
  public Duration ownTrouble(long now, boolean unstored) {
    troubleSince = troubleSince == NEVER ? now : troubleSince;
    cannotStore = unstored;
    probeAt = now + troubleGap(now);
    return Duration.ofNanos(now - troubleSince);
  }

  /** A probe of a full disk costs the host a download, so there are fewer of those. */
  private long troubleGap(long now) {
    long age = now - troubleSince;
    return cannotStore ? Math.max(SHORTEST_GAP_UNSTORED, Math.min(LONGEST_GAP, age / 2)) : gap(age);
  }

  /** One of the host's pages has been dealt with to its end. Returns whether that ends a wait. */
  public boolean stored() {
    boolean waited = cannotStore;
    if (waited) {
      endTrouble();
      probeAt = NEVER;
    }
    return waited;
  }

  private void endTrouble() {
    troubleSince = NEVER;
    cannotStore = false;
  }

  /** As {@link #failed}, for a fault that is surely the page's own, and so never an outage. */
  public boolean failedByItself() {
    endTrouble();
    return false;
  }

  /** Whether a request that began at this time, and fails now, is the first sign of trouble. */
  public boolean failsFirst(long start) {
    return failingSince == NEVER && !inOutage() && !outlastedOutage(start);
  }

  /** Whether a request that has just failed was under way at the first sign of trouble. */
  public boolean wasAtOnset(long start) {
    return start <= onset;
  }

  /** A request that was under way in an outage may be seen to fail only after that has ended. */
  private boolean outlastedOutage(long start) {
    return start <= pastOutageSince;
  }

  public boolean inOutage() {
    return outageSince != NEVER;
  }

  /** Whether a failure at this time has turned out to be the start of an outage. */
  public boolean wasOutage(long time) {
    return doubtFrom <= time && time <= doubtUntil;
  }

  /** Whether the host has answered a request that began after this time. */
  public boolean answeredSince(long time) {
    return answeredStart > time;
  }

  /** A page that has loaded from this origin, to find out whether the origin is still up. */
  public @Nullable String goodPage(String origin) {
    for (HostState.Origin known : answering) {
      if (known.name().equals(origin)) {
        return known.goodPage();
      }
    }
    return null;
  }

  private boolean wasAnswering(String origin) {
    return answering.stream().anyMatch(known -> known.name().equals(origin));
  }

  /** With gaps of an eighth of its age, an outage costs an eighth more than it lasts. */
  private static long gap(long age) {
    return Math.max(SHORTEST_GAP, Math.min(LONGEST_GAP, age / 8));
  }

  long probeAt() {
    return probeAt;
  }

  /** What the host waits for, if it gets only probes. */
  @Nullable WaitReason why() {
    return troubleSince != NEVER ? WaitReason.OWN_TROUBLE : inOutage() ? WaitReason.OUTAGE : null;
  }

  /** Whether forgetting all this would change nothing. */
  boolean settled(long now) {
    return why() == null && now - answeredStart > REMEMBERED;
  }

  List<HostState.Origin> answering() {
    return answering;
  }

  /** 0 if there is no outage. */
  long outageSince() {
    return inOutage() ? outageSince : 0;
  }

  /**
   * Another instance may have had the host since, so what is stored comes first. Nothing is stored
   * for a queue that has run empty, as it does while its only page is on its way back to it.
   */
  void restore(HostState state) {
    if (!state.answering().isEmpty()) {
      answering = state.answering();
      outageSince = state.outageSince() == 0 ? NEVER : state.outageSince();
    }
  }
}
