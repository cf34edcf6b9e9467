package dev.weir.cluster;

import static dev.weir.cluster.Deployment.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.topology.Names;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Feeds three instances and a separate broker with events while random faults strike them. Every
 * event must get exactly its answer, and the lag must never be too low. The short form is a test;
 * {@code docs/testing.md} has the properties for the full one.
 */
class FaultRunTest {
  private static final int EVENTS = Integer.getInteger("faults.events", 2000);
  private static final int FAULTS = Integer.getInteger("faults.count", Fault.values().length);
  private static final long SEED = Long.getLong("faults.seed", 1);
  private static final Duration SESSION =
      Duration.ofSeconds(Integer.getInteger("faults.session", 3));
  private static final int INSTANCES = 3;
  private static final int PARTITIONS = 4;
  private static final int HOSTS = 16;

  private enum Fault {
    KILL,
    PAUSE,
    SCALE,
    WIPE,
    BROKER_RESTART
  }

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @AutoClose final Site site = new Site(HOSTS, Duration.ofMillis(10));
  private final Random random = new Random(SEED);
  private final List<Jvm> instances = new ArrayList<>();
  private Jvm broker;
  private Deployment weir;
  private Workload workload;
  private int samples;

  @AfterEach
  void stop() {
    instances.forEach(Jvm::close);
    if (weir != null) {
      weir.close();
    }
    if (broker != null) {
      broker.close();
    }
  }

  @Test
  void nothingIsLostOrDoubledAndLagNeverUnderstates() throws IOException {
    start();
    long start = System.nanoTime();
    List<Fault> faults = new ArrayList<>();
    while (faults.size() < FAULTS) {
      faults.add(Fault.values()[faults.size() % Fault.values().length]);
    }
    Collections.shuffle(faults, random);
    for (int i = 0; i < FAULTS; i++) {
      workload.sendUpTo((int) ((i + 1L) * EVENTS / FAULTS));
      // Each fault strikes while answers flow and much is left.
      long target = weir.answers.count() + 1L + random.nextInt((int) weir.lag() / 2 + 1);
      watchUntil(() -> weir.answers.count() >= target || workload.unanswered() == 0);
      System.out.printf(
          "%4d s  %-14s with %d events unanswered%n",
          seconds(start), faults.get(i), workload.unanswered());
      strike(faults.get(i));
    }
    watchUntil(() -> weir.lag() == 0);
    weir.read();
    workload.assertAnswered();
    assertThat(weir.keys(Names.Store.QUEUES) + weir.keys(Names.Store.JOBS)).isZero();
    System.out.printf(
        "seed %d: %d events, %d faults, %d records, %d lag samples, %d s; per-host peak %d of %d%n",
        SEED,
        EVENTS,
        FAULTS,
        weir.answers.count(),
        samples,
        seconds(start),
        site.peak(),
        Instance.PER_HOST);
  }

  private void start() throws IOException {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    broker = Jvm.broker(folder.resolve("broker"), port);
    broker.start().awaitReady();
    weir = new Deployment("127.0.0.1:" + port);
    workload = new Workload(weir, site, PARTITIONS);
    for (int i = 0; i < INSTANCES; i++) {
      Path own = folder.resolve("instance-" + i);
      instances.add(
          Jvm.serve(weir, own, SESSION, List.of(), "--partitions", "" + PARTITIONS).start());
    }
    for (Jvm instance : instances) {
      instance.awaitReady();
    }
  }

  private void strike(Fault fault) throws IOException {
    Jvm victim = instances.get(random.nextInt(INSTANCES));
    switch (fault) {
      case KILL -> {
        victim.kill();
        victim.start();
      }
      case PAUSE -> {
        victim.signal("STOP");
        watchFor(SESSION.plusMillis(1000 + random.nextInt((int) SESSION.toMillis())));
        victim.signal("CONT");
      }
      case SCALE -> {
        assertThat(victim.awaitReady().terminate()).as(victim.output()).isZero();
        watchFor(Duration.ofMillis(random.nextInt((int) SESSION.toMillis())));
        victim.start();
      }
      case WIPE -> {
        victim.kill();
        victim.wipe();
        victim.start();
      }
      case BROKER_RESTART -> {
        broker.kill();
        broker.start().awaitReady();
      }
    }
  }

  private void watchFor(Duration time) {
    long end = System.nanoTime() + time.toNanos();
    watchUntil(() -> System.nanoTime() > end);
  }

  /** Patience runs out only while no answers come, so a slow machine merely takes longer. */
  private void watchUntil(BooleanSupplier condition) {
    AtomicBoolean met = new AtomicBoolean();
    while (!met.get()) {
      int before = weir.answers.count();
      sampleUntil(
          () -> {
            met.set(condition.getAsBoolean());
            return met.get() || weir.answers.count() > before + 100;
          });
    }
  }

  private void sampleUntil(BooleanSupplier condition) {
    eventually()
        .pollInterval(Duration.ofMillis(100))
        .ignoreExceptionsInstanceOf(RetriableException.class)
        .until(
            () -> {
              sampleLag();
              for (Jvm instance : instances) {
                assertThat(instance.diedByItself()).as(instance.output()).isFalse();
              }
              return condition.getAsBoolean();
            });
  }

  /**
   * The lag is too low if the group has passed more events than have been answered. The group's
   * offsets are read first, and only answers written before the next look at the topics' ends
   * count.
   */
  private void sampleLag() {
    Map<TopicPartition, Long> committed = weir.committed();
    weir.read().forEach(workload::count);
    committed.forEach(
        (input, offset) ->
            assertThat(offset)
                .as("the group's offset on %s", input)
                .isLessThanOrEqualTo(workload.answered(input.partition())));
    samples++;
  }

  private static long seconds(long start) {
    return Duration.ofNanos(System.nanoTime() - start).toSeconds();
  }
}
