package dev.weir.stage.frontier.pace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Priority;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class HostSchedulerTest {
  private static final long MS = 1_000_000;

  private long now = -5000 * MS;
  private HostScheduler<String> frontier;
  private int hosts;

  private void given(int concurrency, int perHost, long delayMillis) {
    frontier =
        new HostScheduler<>(
            new Politeness(concurrency, perHost, Duration.ofMillis(delayMillis)), () -> now);
  }

  private HostPace<String> host(String name, int requests) {
    return withRequests(frontier.open(name), name, requests);
  }

  /** One more host, whose requests bear the name of its kind. */
  private HostPace<String> another(String kind, int requests) {
    return withRequests(frontier.open(kind + hosts++), kind, requests);
  }

  private HostPace<String> withRequests(HostPace<String> pace, String name, int requests) {
    LaneSlots<String> lane = new LaneSlots<>(Priority.NORMAL);
    for (int i = 0; i < requests; i++) {
      frontier.add(pace, lane, name);
    }
    return pace;
  }

  private long wakeAt() {
    frontier.refresh();
    return frontier.wakeAt();
  }

  private List<Slot<String>> startAll() {
    List<Slot<String>> started = new ArrayList<>();
    for (Slot<String> slot; (slot = frontier.next()) != null; ) {
      started.add(slot);
    }
    return started;
  }

  @Test
  void aRenderedPagesRequestsShareTheHostsCapButNotItsDelay() {
    given(9, 3, 1000);
    HostPace<String> queue = host("a", 2);
    HostPace<String> same = frontier.open("a");
    List.of("r1", "r2", "r3").forEach(name -> frontier.addResource(same, name));

    List<Slot<String>> started = startAll();
    assertThat(started).map(Slot::work).containsExactly("r1", "a", "r2");
    started.forEach(frontier::release);
    now += 999 * MS;
    assertThat(startAll()).map(Slot::work).containsExactly("r3");
    now += MS;
    frontier.close(same);
    assertThat(startAll()).map(Slot::work).containsExactly("a");

    frontier.slowDown(queue, Duration.ofSeconds(60));
    frontier.addResource(frontier.open("a"), "r4");
    assertThat(startAll()).as("during the host's pause").isEmpty();
  }

  @Test
  void hostsTakeTurnsUnderBothCaps() {
    given(5, 2, 0);
    HostPace<String> a = host("a", 9);
    host("b", 9);
    HostPace<String> c = host("c", 9);
    assertThat(startAll()).map(Slot::work).containsExactly("a", "b", "c", "a", "b");
    assertThat(frontier.why(a)).isEqualTo(WaitReason.PER_HOST);
    assertThat(frontier.why(c)).isEqualTo(WaitReason.CONCURRENCY);
  }

  @Test
  void theDelayOutlastsAHostThatRanDry() {
    given(5, 5, 250);
    HostPace<String> pace = host("a", 1);
    frontier.release(startAll().get(0));
    frontier.close(pace);
    now += 100 * MS;
    assertThat(frontier.why(host("a", 1))).isEqualTo(WaitReason.DELAY);
    assertThat(startAll()).isEmpty();
    assertThat(wakeAt() - now).isEqualTo(150 * MS);
    now = wakeAt();
    assertThat(startAll()).hasSize(1);
  }

  @Test
  void aComplaintSlowsTheHostAndAnswersRestoreItsPace() {
    given(5, 1, 0);
    HostPace<String> pace = host("a", 100);
    Slot<String> slot = frontier.next();
    frontier.slowDown(pace, Duration.ofSeconds(7));
    frontier.release(slot);
    assertThat(wakeAt() - now).isEqualTo(7000 * MS);
    List<Long> gaps = new ArrayList<>();
    while (wakeAt() != Long.MAX_VALUE) {
      gaps.add((wakeAt() - now) / MS);
      now = wakeAt();
      slot = frontier.next();
      answered(pace);
      frontier.release(slot);
    }
    assertThat(gaps).startsWith(7000L, 187L, 140L, 105L).hasSizeLessThan(20);
    assertThat(startAll()).hasSize(1);
  }

  @Test
  void hostsThatTimeOutCannotTakeTheSlotsOfHealthyOnes() {
    given(64, 4, 0);
    for (int i = 0; i < 100; i++) {
      frontier.timedOut(another("hanging", 4));
    }
    for (int i = 0; i < 20; i++) {
      another("healthy", 4);
    }
    assertThat(startAll()).map(Slot::work).hasSize(64).filteredOn("hanging"::equals).hasSize(8);
  }

  @Test
  void aRetryWaitsWithoutASlotAndThenGoesFirst() {
    given(1, 1, 0);
    HostPace<String> pace = frontier.open("a");
    LaneSlots<String> lane = new LaneSlots<>(Priority.NORMAL);
    List.of("first", "second", "third").forEach(work -> frontier.add(pace, lane, work));
    Slot<String> first = frontier.next();
    frontier.release(first);
    frontier.addFirst(pace, lane, "first", Duration.ofSeconds(1));
    Slot<String> second = frontier.next();
    now += 1000 * MS;
    frontier.release(second);
    assertThat(second.work() + " " + frontier.next().work()).isEqualTo("second first");
  }

  @Test
  void anyHistoryKeepsTheCapsAndDelaysAndStartsEverything() {
    for (int seed = 0; seed < 100; seed++) {
      Random random = new Random(seed);
      given(6, 3, 10);
      int left = 0;
      for (int host = 0; host < 5; host++) {
        host("h" + host, 20);
        left += 20;
      }
      List<Slot<String>> running = new ArrayList<>();
      Map<String, Long> lastStart = new HashMap<>();
      while (left > 0) {
        for (Slot<String> slot : startAll()) {
          Long last = lastStart.put(slot.work(), now);
          assertThat(last == null || now - last >= 10 * MS).isTrue();
          running.add(slot);
          assertThat(running.stream().filter(t -> t.host() == slot.host()).count()).isLessThan(4);
        }
        assertThat(running).hasSizeLessThanOrEqualTo(6).hasSize(frontier.running());
        if (running.isEmpty()) {
          assertThat(wakeAt()).as("seed " + seed).isLessThan(Long.MAX_VALUE);
          now = wakeAt();
          continue;
        }
        now += random.nextInt(8) * MS;
        Slot<String> slot = running.remove(random.nextInt(running.size()));
        int fate = random.nextInt(10);
        switch (fate) {
          case 0 -> frontier.timedOut(slot.host());
          case 1 -> frontier.slowDown(slot.host(), null);
          default -> answered(slot.host());
        }
        frontier.release(slot);
        if (fate < 3) {
          frontier.addFirst(
              slot.host(), slot.lane, slot.work(), Duration.ofMillis(random.nextInt(50)));
        } else {
          left--;
        }
      }
    }
  }

  @Test
  void theDelayCountsFromWhenARequestWasSent() {
    given(5, 5, 250);
    host("a", 3);
    Slot<String> slow = frontier.next();
    assertThat(frontier.connecting(slow)).isTrue();
    now += 1000 * MS;
    assertThat(startAll()).isEmpty();
    frontier.sent(slow);
    assertThat(wakeAt() - now).isEqualTo(250 * MS);
    now = wakeAt();
    Slot<String> neverSent = frontier.next();
    frontier.connecting(neverSent);
    now += 1000 * MS;
    frontier.release(neverSent);
    assertThat(startAll()).hasSize(1);
  }

  @Test
  void aShortLullOfHealthyHostsLendsNoSlotToHangingOnes() {
    given(64, 64, 0);
    for (int i = 0; i < 100; i++) {
      frontier.timedOut(another("hanging", 4));
    }
    another("healthy", 56);
    startAll().stream().filter(slot -> slot.work().equals("healthy")).forEach(frontier::release);
    now += 1000 * MS;
    assertThat(startAll()).isEmpty();
    now += 5000 * MS;
    assertThat(startAll()).hasSize(24);
  }

  private void answered(HostPace<String> host) {
    frontier.responsive(host);
    frontier.recover(host);
  }

  @Test
  void aDelayThatAnEarlierReleaseStoredAsAPauseLastsNoLongerThanThePresentOne() {
    now = 5000 * MS;
    given(4, 4, 100);
    long inAnHour = now + 3_600_000 * MS;
    for (WaitReason why : List.of(WaitReason.DELAY, WaitReason.SLOWED)) {
      HostState stored = new HostState(inAnHour, why, 0, List.of(), 0, 0, 0);
      withRequests(frontier.open(why.name(), stored), why.name(), 1);
    }
    assertThat(frontier.next()).isNull();
    now += 100 * MS;
    assertThat(frontier.next().work()).isEqualTo("DELAY");
    assertThat(frontier.next()).isNull();
    assertThat(wakeAt()).isEqualTo(inAnHour);
  }

  @Test
  void aPauseOutlivesTheLongerDelayThatWasTakenBack() {
    now = 5000 * MS;
    given(4, 4, 3_600_000);
    HostPace<String> host = host("a", 2);
    frontier.release(frontier.next());
    frontier.slowDown(host, Duration.ofMinutes(1));
    HostState stored = frontier.state(host);
    given(4, 4, 0);
    withRequests(frontier.open("a", stored), "a", 1);
    assertThat(wakeAt()).isEqualTo(now + 60_000 * MS);
  }
}
