package dev.weir.cluster;

import static dev.weir.cluster.Deployment.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.fail;

import dev.weir.event.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;

/**
 * The fault run's way to wait. While it waits it checks the new answers, samples the lag, and makes
 * sure that no process has ended by itself. For one thread.
 */
final class Watch implements AutoCloseable {
  private final Deployment weir;
  private final Checklist checklist;
  private final SteeredJobs steered;
  private final List<Jvm> processes;
  private final FaultSettings settings;
  private final TopicReader outputs;
  private int samples;

  Watch(
      Deployment weir,
      Checklist checklist,
      SteeredJobs steered,
      List<Jvm> processes,
      FaultSettings settings) {
    this.steered = steered;
    this.weir = weir;
    this.checklist = checklist;
    this.processes = processes;
    this.settings = settings;
    outputs = new TopicReader(weir, weir.answers.topics());
  }

  int samples() {
    return samples;
  }

  void during(Duration time) {
    long end = System.nanoTime() + time.toNanos();
    until("the end of a wait of " + time, () -> System.nanoTime() > end);
  }

  /** Patience runs out only while no answers come, so a slow machine merely takes longer. */
  void until(String what, Callable<Boolean> condition) {
    AtomicLong records = new AtomicLong(checklist.records());
    AtomicLong lastAnswer = new AtomicLong(System.nanoTime());
    eventually()
        .forever()
        .pollInterval(settings.sample())
        .until(
            () -> {
              assertNoneDead();
              String error = "";
              try {
                sampleLag();
                if (condition.call()) {
                  return true;
                }
              } catch (RetriableException e) {
                error = "; Kafka said " + e;
              }
              if (records.getAndSet(checklist.records()) < checklist.records()) {
                lastAnswer.set(System.nanoTime());
              } else if (System.nanoTime() - lastAnswer.get() > settings.patience().toNanos()) {
                fail(
                    "stuck: no answer for %d s while waiting for %s; %s%s",
                    settings.patience().toSeconds(), what, checklist.describeUnanswered(), error);
              }
              return false;
            });
  }

  @Override
  public void close() {
    outputs.close();
  }

  private void assertNoneDead() throws IOException {
    for (Jvm process : processes) {
      process.assertNotDead();
    }
  }

  /**
   * The lag is too low if the group has passed more events than have been answered. The group's
   * offsets are read first, and only answers written before the next look at the topics' ends
   * count.
   */
  private void sampleLag() {
    Map<TopicPartition, Long> committed = weir.committed();
    outputs.read(
        record -> {
          Answer answer = answer(record);
          if (!steered.take(answer)) {
            checklist.check(answer);
          }
        });
    committed.forEach(
        (input, offset) -> {
          long answered = checklist.answered(input.partition());
          if (offset > answered) {
            fail(
                "the lag is too low: the group has passed %d events of %s, and %d are answered; %s",
                offset, input, answered, checklist.describeUnanswered());
          }
        });
    samples++;
  }

  private Answer answer(ConsumerRecord<byte[], byte[]> record) {
    String kind = record.topic().substring(weir.name.length() + 1).toUpperCase(Locale.ROOT);
    return new Answer(
        Answer.Kind.valueOf(kind),
        new String(record.key(), UTF_8),
        Json.read(record.value()),
        List.of(record.headers().toArray()));
  }
}
