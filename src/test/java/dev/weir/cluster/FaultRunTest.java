package dev.weir.cluster;

import static dev.weir.cluster.Deployment.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.app.jobs.JobStatus;
import dev.weir.event.Json;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.stage.job.BatchCommand;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import dev.weir.stage.job.progress.BatchRecord;
import dev.weir.stage.store.JobKeys;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Feeds three instances and separate brokers with events while random faults strike them. Every
 * event must get exactly its answer, and the lag must never be too low. The short form is a test;
 * {@code docs/testing.md} has the properties for the longer ones.
 */
class FaultRunTest {
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  private final FaultSettings settings = FaultSettings.fromProperties();
  private final Random random = new Random(settings.seed());
  private final FaultRig rig = new FaultRig(settings);
  private final Logger kafkaLog = Logger.getLogger("org.apache.kafka");
  private final Level usualLevel = kafkaLog.getLevel();
  private long start;

  /** One fault, and whether the lag must fall to zero before the next. */
  private record Turn(Fault fault, boolean drain) {}

  /** The clients log several lines for each sample, which would bury the list of faults. */
  @BeforeEach
  void quietenKafka() {
    kafkaLog.setLevel(Level.SEVERE);
  }

  @AfterEach
  void stop() {
    rig.close();
    kafkaLog.setLevel(usualLevel);
  }

  /** The large run takes most of an hour, and each of its waits has a limit of its own. */
  @Test
  @Timeout(value = 1, unit = TimeUnit.DAYS)
  void nothingIsLostDoubledOrStuckAndLagNeverUnderstates() throws IOException {
    rig.start(folder);
    if (rig.brokers.replicated()) {
      rig.brokers.assertReplicated(rig.weir.admin);
    }
    start = System.nanoTime();
    Strikes strikes = new Strikes(rig, random, this::log);
    List<Turn> turns = turns();
    for (int i = 0; i < turns.size(); i++) {
      rig.workload.beginPortion((int) ((i + 1L) * settings.events() / turns.size()));
      awaitSomeAnswers();
      assertDoneMeansAnswered();
      strikes.strike(turns.get(i).fault());
      if (turns.get(i).drain()) {
        drain();
      }
    }
    rig.workload.endPortion();
    drain();
    awaitEmptyStores();
    awaitRightRecords();

    // One more sample, for a record that was doubled after the lag had reached zero.
    rig.watch.during(Duration.ZERO);
    assertThat(resultIds(Workload.ROWS, row -> true))
        .as("the rows, against the results of recipes")
        .isEqualTo(resultIds(rig.weir.names.topic(Channel.RESULTS), result -> result.has("recipe")))
        .doesNotContain(0L);
    assertThat(Http2Front.STREAMS)
        .as("requests over HTTP/2")
        .hasValueGreaterThan(settings.events() / 3);
    System.out.printf(
        "seed %d: %d events, %d brokers, %d threads, %d faults and %d more during outages, %d drains,"
            + " %d records, %d lag samples, %d s; per-host peak %d of %d%n",
        settings.seed(),
        rig.workload.sent(),
        settings.brokers(),
        settings.threads(),
        turns.size(),
        strikes.duringOutages(),
        settings.drains(),
        rig.workload.checklist.records(),
        rig.watch.samples(),
        seconds(),
        rig.site.peak(),
        Instance.PER_HOST);
  }

  /**
   * Equally many faults of each kind, in random order. The drains are evenly spaced, the last one
   * ends the run, and they follow each kind of fault equally often.
   */
  private List<Turn> turns() {
    List<Fault> faults = new ArrayList<>();
    while (faults.size() < settings.count()) {
      List<Fault> round =
          new ArrayList<>(
              settings.kinds().stream().limit(settings.count() - faults.size()).toList());
      Collections.shuffle(round, random);
      faults.addAll(round);
    }
    int drains = settings.drains();
    List<Fault> others = new ArrayList<>(faults.subList(drains, faults.size()));
    Collections.shuffle(others, random);
    List<Turn> turns = new ArrayList<>();
    for (int i = 0; i < drains; i++) {
      others
          .subList(i * others.size() / drains, (i + 1) * others.size() / drains)
          .forEach(fault -> turns.add(new Turn(fault, false)));
      turns.add(new Turn(faults.get(i), true));
    }
    return turns;
  }

  /** So that a fault strikes while answers flow and much is left. */
  private void awaitSomeAnswers() {
    Checklist checklist = rig.workload.checklist;
    long target =
        checklist.records() + 1 + (long) (random.nextDouble() * checklist.unanswered() / 2);
    rig.watch.until("answers", () -> checklist.records() >= target || checklist.unanswered() == 0);
  }

  /** Nothing is sent or restarted meanwhile, as either could set a stalled queue going again. */
  private void drain() {
    rig.watch.until(
        "a lag of zero", () -> rig.workload.checklist.unanswered() == 0 && rig.weir.lag() == 0);
    rig.watch.during(Duration.ZERO);
    rig.steered.assertComplete();
    log("drained");
  }

  /**
   * The number of these records, and a sum of their ids' hashes, since all ids may not fit in
   * memory.
   */
  private long[] resultIds(String topic, Predicate<JsonNode> counts) {
    long[] digest = new long[2];
    try (TopicReader reader = new TopicReader(rig.weir, List.of(topic))) {
      reader.read(
          record -> {
            JsonNode json = Json.read(record.value());
            if (counts.test(json)) {
              digest[0]++;
              digest[1] += ByteBuffer.wrap(JobKeys.digest(json.get("resultId").asText())).getLong();
            }
          });
    }
    return digest;
  }

  /** Asks about some of the latest events, while they are being answered. */
  private void assertDoneMeansAnswered() {
    int sent = rig.workload.sent();
    for (int i = 0; i < 5 && sent > 0; i++) {
      int n =
          sent
              - 1
              - random.nextInt(Math.min(sent, 2 * (int) rig.workload.checklist.unanswered() + 1));
      if (rig.steered
          .status("" + n)
          .filter(job -> job.state() == JobStatus.State.DONE)
          .isPresent()) {
        rig.watch.during(Duration.ZERO);
        assertThat(rig.workload.checklist.isAnswered(n))
            .as("job %d is done, and so has its answers", n)
            .isTrue();
      }
    }
  }

  /** The checklist has seen that the topics hold just the expected answers. */
  private void awaitRightRecords() {
    BitSet right = new BitSet();
    try (TopicReader records =
        new TopicReader(rig.weir, List.of(rig.weir.names.topic(Channel.JOBS)))) {
      eventually()
          .untilAsserted(
              () -> {
                records.read(record -> noteRecord(record.key(), record.value(), right));
                assertThat(right.nextClearBit(0))
                    .as("the first job with a wrong record")
                    .isEqualTo(rig.workload.sent());
              });
    }
  }

  private void noteRecord(byte[] key, byte[] value, BitSet right) {
    BatchRecord job = key.length == BatchCommand.KEY_BYTES ? BatchRecord.FORMAT.read(value) : null;
    if (job != null && job.batch.matches("\\d+")) {
      int n = Integer.parseInt(job.batch);
      right.set(
          n,
          job.events == 1
              && job.open == 0
              && job.pages == 0
              && job.failures.isEmpty()
              && job.results == rig.workload.expected(n).values().size());
    }
  }

  private void awaitEmptyStores() {
    for (TopicNames.Store store : List.of(TopicNames.Store.QUEUES, TopicNames.Store.JOBS)) {
      eventually()
          .pollInterval(Duration.ofSeconds(1))
          .untilAsserted(() -> assertThat(keys(store)).as("keys left in %s", store).isEmpty());
    }
  }

  /** Reads the whole changelog each time, as its head may have been deleted since the last. */
  private Set<String> keys(TopicNames.Store store) {
    Set<String> keys = new HashSet<>();
    try (TopicReader changelog =
        new TopicReader(rig.weir, List.of(rig.weir.names.changelog(store)))) {
      changelog.read(
          record -> {
            String key = record.partition() + ":" + HexFormat.of().formatHex(record.key());
            if (record.value() == null || Deployment.outlivesItsWork(store, record.key())) {
              keys.remove(key);
            } else {
              keys.add(key);
            }
          });
    }
    return keys;
  }

  private void log(String what) {
    System.out.printf(
        "%4d s  %6d unanswered  %s%n", seconds(), rig.workload.checklist.unanswered(), what);
  }

  private long seconds() {
    return Duration.ofNanos(System.nanoTime() - start).toSeconds();
  }
}
