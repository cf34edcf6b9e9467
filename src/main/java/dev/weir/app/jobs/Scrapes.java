package dev.weir.app.jobs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.app.ClusterException;
import dev.weir.app.client.Client;
import dev.weir.event.Control;
import dev.weir.event.Event;
import dev.weir.event.Fault;
import dev.weir.kafka.client.Answer;
import dev.weir.kafka.client.Receiver;
import dev.weir.kafka.client.SharedSender;
import dev.weir.kafka.cluster.BackgroundDuty;
import dev.weir.stage.admit.Admission;
import dev.weir.stage.admit.ClientHeaders;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Sends single events, and hands each caller its answer. One thread reads the output topics for all
 * of them, and only while there have lately been callers. For any thread.
 */
public final class Scrapes implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(250);
  private static final Duration IDLE = Duration.ofMinutes(5);

  private final Client client;
  private final EventCheck check;
  private final Map<String, CompletableFuture<Answer>> waiting = new ConcurrentHashMap<>();
  private final List<Channel> topics;
  private boolean reading;
  private long askedAt;
  private boolean closed;

  /** An event that has been sent. */
  public final class Pending {
    private final String reply;
    private final CompletableFuture<Answer> answer;
    private final SharedSender.@Nullable Place place;

    private Pending(
        String reply, CompletableFuture<Answer> answer, SharedSender.@Nullable Place place) {
      this.reply = reply;
      this.answer = answer;
      this.place = place;
    }

    /** Its result or its failure. */
    public CompletableFuture<Answer> answer() {
      return answer;
    }

    /**
     * Stops waiting, and cancels the event. One with an id of its own goes on, since a cancel would
     * stop the whole of that job. It may block.
     */
    public void abandon() {
      if (waiting.remove(reply) != null && place != null) {
        Control cancel =
            Control.of(Control.Verb.CANCEL, Admission.defaultId(place.partition(), place.offset()));
        try {
          client.run(
              () ->
                  client.sender.sendOne(
                      place.partition(), cancel.toJson(), Map.of(ClientHeaders.REPLY, reply)));
        } catch (ClusterException e) {
          // One page loads in vain.
        }
      }
    }
  }

  public Scrapes(Client client, EventCheck check) {
    this(client, check, List.of(Channel.RESULTS, Channel.FAILURES));
  }

  /** For events whose answers come on these topics. */
  public Scrapes(Client client, EventCheck check, List<Channel> topics) {
    this.topics = topics;
    this.client = client;
    this.check = check;
  }

  /** Returns once the cluster has the event. A mistake in it throws a {@link Fault}. */
  public Pending send(byte[] body) {
    return send(Event.read(body), Map.of());
  }

  /** The same for an event with Kafka headers. */
  public Pending send(ObjectNode event, Map<String, String> own) {
    if (event.path("watch").hasNonNull("every")) {
      throw Fault.invalid(
          "watch.every", "makes a schedule, which has no one answer; send it as a job");
    }
    // Somebody is waiting, so it does not queue behind the host's backlog.
    event.putIfAbsent("priority", event.textNode("high"));
    String reply = UUID.randomUUID() + ClientHeaders.ONE;
    Map<String, String> headers = new HashMap<>(own);
    headers.put(ClientHeaders.REPLY, reply);
    check.check(event, headers);
    CompletableFuture<Answer> answer = new CompletableFuture<>();
    waiting.put(reply, answer);
    try {
      client.run(this::keepReading);
      SharedSender.Place place = client.call(() -> client.sender.sendOne(null, event, headers));
      return new Pending(reply, answer, event.hasNonNull("id") ? null : place);
    } catch (RuntimeException e) {
      waiting.remove(reply);
      throw e;
    }
  }

  /** When it returns, no answer that is written from then on will be missed. */
  private synchronized void keepReading() {
    askedAt = System.nanoTime();
    if (reading) {
      return;
    }
    Receiver receiver = new Receiver(client.cluster, client.names, topics);
    try {
      receiver.skipToEnd();
    } catch (RuntimeException e) {
      receiver.close();
      throw e;
    }
    reading = true;
    BackgroundDuty.once("replies", () -> read(receiver));
  }

  private void read(Receiver receiver) {
    try (receiver) {
      while (goesOn()) {
        receiver.pollAnswers(POLL, this::deliver);
      }
    } catch (RuntimeException e) {
      fail(client.explain(e));
    }
  }

  private void deliver(Answer answer) {
    CompletableFuture<Answer> caller = waiting.remove(answer.reply());
    if (caller != null) {
      caller.complete(answer);
    }
  }

  private synchronized boolean goesOn() {
    reading = !closed && (!waiting.isEmpty() || System.nanoTime() - askedAt < IDLE.toNanos());
    return reading;
  }

  private synchronized void fail(RuntimeException fault) {
    reading = false;
    waiting.values().forEach(caller -> caller.completeExceptionally(fault));
  }

  @Override
  public synchronized void close() {
    closed = true;
  }
}
