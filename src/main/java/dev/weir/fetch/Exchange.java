package dev.weir.fetch;

import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.url.Url;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.concurrent.Future;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One request, from its start to its last byte. All but {@link #cancel} runs on the lane's loop, or
 * after that has ended. Every way in is {@link #guarded}, so there is an outcome whatever is
 * thrown.
 */
final class Exchange implements Call {
  /** An unwanted body is read to keep the connection, if it is this small and this quick. */
  private static final int DRAIN_BYTES = 64 * 1024;

  private static final long DRAIN_MILLIS = 200;

  /** The longest that finding the cause of a timeout may take. */
  private static final long DIAGNOSIS_SECONDS = 12;

  /** Made in advance, for when even making an outcome fails, as it can without memory. */
  private static final Outcome.Failed LAST_RESORT =
      Failures.lasting(
          Reason.BAD_RESPONSE, "Weir failed on this request, perhaps for lack of memory");

  private final Setup setup;
  private final Lane lane;
  private final SpoolRoom room;
  private final Fetch fetch;
  private final Runnable onSent;
  private final Consumer<Outcome> consumer;
  private final Duration timeout;
  private final long started = System.nanoTime();

  private volatile boolean cancelled;
  private boolean delivered;
  private boolean ended;
  private Url url;
  private byte[] request = new byte[0];
  private boolean sent;
  private long received;
  private @Nullable Future<?> timer;
  private @Nullable Dial dial;
  private @Nullable Connection connection;

  /** Null until the final response begins. Then either the verdict or the spool is set. */
  private @Nullable Reply reply;

  private @Nullable Outcome verdict;
  private @Nullable Spool spool;

  Exchange(
      Setup setup,
      Lane lane,
      SpoolRoom room,
      Fetch fetch,
      Runnable onSent,
      Consumer<Outcome> consumer) {
    this.setup = setup;
    this.lane = lane;
    this.room = room;
    this.fetch = fetch;
    this.onSent = onSent;
    this.consumer = consumer;
    this.url = fetch.url();
    this.timeout =
        Objects.requireNonNullElse(fetch.request().timeout(), setup.settings().timeout());
  }

  Duration timeout() {
    return timeout;
  }

  void begin() {
    if (cancelled || lane.loop().isShuttingDown()) {
      fail(cancelled ? Failures.stopped() : lane.whyStopped());
    } else if (url.isFile()) {
      conclude(LocalFile.open(fetch, setup.settings(), room, opened -> spool = opened), false);
    } else {
      setTimer(this::expire, timeout.toNanos(), TimeUnit.NANOSECONDS);
      url = Wire.target(fetch);
      request = Wire.request(fetch, url, setup);
      Connection idle = lane.pool().take(key());
      if (idle != null && isRepeatable()) {
        send(idle);
        return;
      }
      // An idle connection may be stale, and nobody could tell whether a POST on it had arrived.
      if (idle != null) {
        idle.close();
      }
      dial();
    }
  }

  private Pool.Key key() {
    HttpUrl http = url.http();
    return new Pool.Key(http.host(), http.port(), http.isHttps(), fetch.trusted());
  }

  private boolean isRepeatable() {
    return !fetch.request().method().equals("POST") && !fetch.request().method().equals("PATCH");
  }

  private void dial() {
    dial = new Dial(setup, lane, url, key(), this);
    dial.start();
  }

  void send(Connection open) {
    dial = null;
    connection = open;
    sent = true;
    open.send(this, request, fetch.request().method().equals("HEAD"));
    onSent.run();
  }

  void received(HttpObject part) {
    try {
      take(part);
    } catch (RuntimeException | Error e) {
      guarded(() -> fail(Failures.broken(e, reply, received)));
    }
  }

  private void take(HttpObject part) {
    if (part.decoderResult().isFailure()) {
      broken(part.decoderResult().cause());
      return;
    }
    if (part instanceof HttpResponse response) {
      int status = response.status().code();
      if (status / 100 != 1 || status == 101) {
        answered(new Reply(fetch, url, response));
      }
    }
    if (part instanceof HttpContent content && reply != null && !ended) {
      content(reply, content.content(), content instanceof LastHttpContent);
    }
  }

  private void answered(Reply answer) {
    reply = answer;
    verdict = answer.verdict();
    if (verdict != null) {
      if (answer.length() > DRAIN_BYTES || !answer.keepsAlive()) {
        conclude(verdict, false);
      } else if (answer.length() != 0) {
        setTimer(this::expire, DRAIN_MILLIS, TimeUnit.MILLISECONDS);
      }
    } else if (isTooLarge(answer.length())) {
      fail(Failures.tooLarge(setup.settings().maxBody()));
    } else {
      spool = new Spool(room, answer.length());
    }
  }

  private boolean isTooLarge(long bytes) {
    return fetch.delivery() == Fetch.Delivery.WHOLE
        && bytes > Body.encodedLimit(setup.settings().maxBody());
  }

  private void content(Reply answer, ByteBuf bytes, boolean last) {
    received += bytes.readableBytes();
    if (verdict != null) {
      if (last || received > DRAIN_BYTES) {
        conclude(verdict, last);
      }
      return;
    }
    if (isTooLarge(received)) {
      fail(Failures.tooLarge(setup.settings().maxBody()));
      return;
    }
    Spool body = Objects.requireNonNull(spool);
    boolean full;
    try {
      full = body.append(bytes);
    } catch (BodyException e) {
      fail(e.failure());
      return;
    }
    if (last) {
      body.end();
      end(answer.keepsAlive());
      handOver(answer, body, true);
    } else if (full && fetch.delivery() == Fetch.Delivery.STREAM_IF_LARGE) {
      Objects.requireNonNull(connection).setReading(false);
      if (!delivered) {
        stopTimer(); // From here on the reader keeps the time, since only it knows when it waits.
        body.stream(
            () -> lane.later(() -> guarded(this::resume)),
            () -> lane.later(() -> abort(Failures.stopped())));
        handOver(answer, body, false);
      }
    }
  }

  private void handOver(Reply answer, Spool body, boolean complete) {
    if (!delivered) {
      List<String> codings = received == 0 && !answer.endsByClose() ? List.of() : answer.codings();
      Patience patience = new Patience(timeout, System.nanoTime() - started);
      UnaryOperator<Outcome.Failed> explain = explanation(answer.status(), isRepeatable());
      deliver(
          answer.with(
              new Body(body, codings, complete, setup.settings().maxBody(), patience, explain)));
    }
  }

  private void resume() {
    if (connection != null) {
      connection.setReading(true);
    }
  }

  /** The connection ended, or what it carried was not HTTP. */
  void broken(Throwable error) {
    guarded(
        () -> {
          if (lane.loop().isShuttingDown()) {
            fail(lane.whyStopped());
          } else if (connection != null && connection.wasStale()) {
            connection.close();
            connection = null;
            dial(); // A new connection is never stale, so this happens once at most.
          } else {
            fail(Failures.broken(error, reply, received));
          }
        });
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The timer covers a diagnosis that never comes.
  private void expire() {
    if (dial == null) {
      String what = reply == null ? "the server did not answer" : Patience.UNFINISHED;
      fail(Failures.timeout(what, timeout));
      return;
    }
    Outcome.Failed late = Failures.timeout(dial.awaited(), timeout);
    setTimer(() -> fail(late), DIAGNOSIS_SECONDS, TimeUnit.SECONDS);
    dial.overdue(late)
        .whenComplete(
            (failure, error) ->
                guarded(() -> fail(error == null ? failure : Failures.unmade(error))));
  }

  /** Runs a step, and ends the exchange if the step throws anything at all. */
  void guarded(Runnable step) {
    try {
      step.run();
    } catch (Throwable thrown) {
      try {
        fail(
            thrown instanceof Fault
                ? Failures.lasting(Reason.INVALID_EVENT, String.valueOf(thrown.getMessage()))
                : Failures.unmade(thrown));
      } catch (Throwable again) {
        if (spool != null) {
          spool.fail(LAST_RESORT);
        }
        deliver(LAST_RESORT);
      }
    }
  }

  /** As {@link #fail}, for a caller that is not within a step. */
  void abort(Outcome.Failed failure) {
    guarded(() -> fail(failure));
  }

  /** Ends the exchange. Once the headers have decided the outcome, the body's fate is no matter. */
  void fail(Outcome.Failed failure) {
    if (ended && delivered) {
      return;
    }
    if (spool != null && delivered) {
      spool.fail(failure);
    } else if (spool != null) {
      spool.close();
    }
    conclude(verdict == null ? failure : verdict, false);
  }

  private void conclude(Outcome outcome, boolean reusable) {
    Outcome explained =
        outcome instanceof Outcome.Failed failure
            ? explanation(reply == null ? 0 : reply.status(), !sent || isRepeatable())
                .apply(failure)
            : outcome;
    try {
      end(reusable);
    } finally {
      deliver(explained);
    }
  }

  /** Adds to a failure what only the exchange knows. */
  private static UnaryOperator<Outcome.Failed> explanation(int status, boolean repeatable) {
    return failure ->
        new Outcome.Failed(
            failure.reason(),
            failure.message(),
            status,
            failure.blame(),
            failure.repeatable() && repeatable,
            failure.retryAfter());
  }

  private void end(boolean reusable) {
    ended = true;
    lane.ended(this);
    stopTimer();
    if (dial != null) {
      dial.abandon();
      dial = null;
    }
    Connection used = connection;
    connection = null;
    if (used != null && reusable) {
      used.release();
    } else if (used != null) {
      used.close();
    }
  }

  private void setTimer(Runnable step, long delay, TimeUnit unit) {
    stopTimer();
    timer = lane.loop().schedule(() -> guarded(step), delay, unit);
  }

  private void stopTimer() {
    if (timer != null) {
      timer.cancel(false);
      timer = null;
    }
  }

  private void deliver(Outcome outcome) {
    if (delivered) {
      return;
    }
    delivered = true;
    try {
      if (!cancelled) {
        consumer.accept(outcome);
      }
    } catch (Throwable e) {
      cancel();
      LoggerFactory.getLogger(Exchange.class).error("An outcome was not taken", e);
    }
  }

  @Override
  public void cancel() {
    cancelled = true;
    lane.later(
        () -> {
          abort(Failures.stopped());
          if (spool != null) {
            spool.close();
          }
        });
  }
}
