package dev.weir.app.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.app.Closer;
import dev.weir.app.settings.ClusterSettings;
import dev.weir.event.Json;
import dev.weir.input.InputException;
import dev.weir.kafka.client.Answer;
import dev.weir.kafka.client.Receiver;
import dev.weir.output.terminal.Terminal;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import dev.weir.stage.store.JobKeys;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Future;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/**
 * Posts what a service has committed to a webhook, one record after the other. Its place is the
 * offsets of a consumer group, which it commits only for records that the webhook has taken. For
 * one thread.
 */
public final class Post implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration BETWEEN_COMMITS = Duration.ofMillis(500);

  /** Offsets expire unless they are committed now and then. */
  private static final Duration BETWEEN_IDLE_COMMITS = Duration.ofMinutes(1);

  /** For a command that does not follow. */
  private static final int TRIES = 5;

  /**
   * What to post, and where.
   *
   * @param follow waits for more records, and for a webhook that is down
   * @param skipRefused passes over a record to which the webhook objects
   */
  public record Settings(
      ClusterSettings cluster,
      Tail.Selection selection,
      String url,
      Map<String, String> headers,
      @Nullable Path cacert,
      boolean follow,
      boolean skipRefused) {}

  /** {@code stoppedBy} is set if the webhook has ended the command. */
  public record Outcome(long posted, long skipped, @Nullable String stoppedBy) {}

  private static final class Stop extends RuntimeException {
    Stop(@Nullable String why) {
      super(why, null, false, false);
    }
  }

  private final Closer parts = new Closer();
  private final Settings settings;
  private final Terminal notices;
  private final Webhook webhook;
  private final Client client;
  private final Receiver receiver;
  private final String group;
  private final BackOff backOff = new BackOff();

  /** The webhook has all the records before this bookmark. */
  private ObjectNode place;

  private JsonNode kept = Json.object();
  private long keptAt;
  private long posted;
  private long skipped;

  /** Checks the settings, and finds the place to start from. */
  public Post(Settings settings, Terminal notices) {
    this.settings = settings;
    this.notices = notices;
    webhook = new Webhook(settings.url(), settings.headers(), settings.cacert());
    Tail.Selection selection = settings.selection();
    client = parts.add(new Client(settings.cluster()));
    byte[] digest = JobKeys.digest(webhook.identity(), selection.source(client.names));
    group = client.names.prefix() + "-post-" + HexFormat.of().formatHex(digest, 0, 8);
    try {
      receiver =
          parts.add(new Receiver(client.cluster, client.names, List.of(selection.channel())));
      selection.narrow(receiver);
      ObjectNode earlier = receiver.bookmarkOf(group);
      if (!earlier.isEmpty()) {
        checkForLoss(earlier);
        receiver.resume(earlier);
      } else if (selection.fromEnd()) {
        receiver.skipToEnd();
      }
      place = receiver.bookmark();
      keep();
      notices.line(
          "Posting to %s, from the %s of the group %s."
              .formatted(webhook, earlier.isEmpty() ? "new offsets" : "offsets", group));
    } catch (RuntimeException e) {
      parts.closeAfter(e);
      throw client.explain(e);
    }
  }

  /** Posts until there is nothing more or, if it follows, until {@code stop} is done. */
  public Outcome run(Future<?> stop) {
    return client.call(
        () -> {
          String stoppedBy = null;
          try {
            receiver.drainAnswers(answer -> deliver(answer, stop), () -> afterPoll(stop));
            while (settings.follow()) {
              receiver.pollAnswers(POLL, answer -> deliver(answer, stop));
              afterPoll(stop);
            }
          } catch (Stop e) {
            stoppedBy = e.getMessage();
          }
          keep();
          return new Outcome(posted, skipped, stoppedBy);
        });
  }

  private void deliver(Answer answer, Future<?> stop) {
    String key = key(answer);
    String told = null;
    for (int tries = 1; ; tries++) {
      if (stop.isDone()) {
        throw new Stop(null);
      }
      Webhook.Miss miss = webhook.post(answer.json(), key);
      if (miss == null) {
        posted++;
        break;
      } else if (miss.kind() == Webhook.Miss.Kind.RECORD && settings.skipRefused()) {
        notices.line(
            "weir: %s, and does not get offset %s of %s"
                .formatted(miss.what(), answer.offset(), answer.partition()));
        skipped++;
        break;
      } else if (miss.kind() != Webhook.Miss.Kind.PASSING
          || (!settings.follow() && tries == TRIES)) {
        String remedy =
            miss.kind() == Webhook.Miss.Kind.RECORD ? ", and --skip-refused passes over it" : "";
        throw new Stop(
            "%s for offset %s of %s; the same command goes on with that record%s"
                .formatted(miss.what(), answer.offset(), answer.partition(), remedy));
      } else if (!miss.what().equals(told)) {
        told = miss.what();
        notices.line("weir: " + told + "; trying again, and losing nothing");
      }
      keepIfDue();
      backOff.waitFor(miss.retryAfter(), stop);
    }
    backOff.reset();
    place.withObjectProperty("offsets").put(answer.partition(), answer.offset() + 1);
    keepIfDue();
  }

  /** The same for every delivery of a record, and no other record's. */
  private String key(Answer answer) {
    JsonNode resultId = Json.read(answer.json()).path("resultId");
    if (answer.channel() == Channel.RESULTS && resultId.isTextual()) {
      return resultId.asText();
    }
    byte[] digest =
        JobKeys.digest(
            place.path("topics").toString(), answer.partition(), Long.toString(answer.offset()));
    return UUID.nameUUIDFromBytes(digest).toString();
  }

  private void afterPoll(Future<?> stop) {
    if (stop.isDone()) {
      throw new Stop(null);
    }
    place = receiver.bookmark();
    keepIfDue();
  }

  /** An outage of Kafka is waited out, as the consumer does. */
  private void keepIfDue() {
    Duration pause = place.equals(kept) ? BETWEEN_IDLE_COMMITS : BETWEEN_COMMITS;
    try {
      if (System.nanoTime() - keptAt > pause.toNanos()) {
        keep();
      }
    } catch (RetriableException e) {
      keptAt = System.nanoTime();
    }
  }

  private void keep() {
    // The Kafka client passes over records that expire while it reads, and says nothing.
    if (!kept.isEmpty()) {
      checkForLoss(kept);
    }
    receiver.keep(group, place);
    kept = place.deepCopy();
    keptAt = System.nanoTime();
  }

  private void checkForLoss(JsonNode since) {
    String loss = receiver.lossSince(since);
    if (loss != null && !settings.selection().skipLost()) {
      throw new InputException(
          "%s may lack records: %s; start again with --skip-lost to go on with what is there"
              .formatted(webhook, loss));
    } else if (loss != null) {
      notices.line("weir: " + loss + "; going on with what is there");
    }
  }

  @Override
  public void close() {
    parts.close();
  }
}
