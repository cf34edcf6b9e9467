package dev.weir.fetch.http;

import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.FetchFailures;
import dev.weir.fetch.body.BodyBudget;
import dev.weir.fetch.body.BodyBuffer;
import dev.weir.fetch.body.ReadDeadline;
import dev.weir.fetch.body.ResponseBody;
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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * One request, from its start to its last byte. All but {@link #cancel} runs on its {@link
 * FetchLoop}, or after that has ended. Every entry point goes through {@link #guarded}, so the
 * result completes whatever is thrown.
 */
final class Exchange {
  /** A body that is not a page is waited for only if it is this small and this quick. */
  private static final int DRAIN_BYTES = 64 * 1024;

  private static final long DRAIN_MILLIS = 200;

  /** The longest that finding the cause of a timeout may take. */
  private static final long DIAGNOSIS_SECONDS = 12;

  /** Made in advance, for when even making a failure fails, as it can without memory. */
  @SuppressWarnings("StaticAssignmentOfThrowable")
  private static final FetchException LAST_RESORT =
      new FetchException(
          FetchFailures.lasting(
              Reason.BAD_RESPONSE, "Weir failed on this request, perhaps for lack of memory"));

  private final CheckedSettings checked;
  private final FetchLoop fetchLoop;
  private final BodyBudget budget;
  private final FetchRequest fetch;
  private final Runnable onSent;
  private final CompletableFuture<Response> result;
  private final Duration timeout;
  private final long started = System.nanoTime();

  private boolean delivered;
  private boolean ended;
  private Url url;
  private byte[] request = new byte[0];
  private boolean sent;
  private long received;
  private @Nullable Future<?> timer;
  private @Nullable Dialer dialer;
  private @Nullable Connection connection;

  /** Whether the body is a page, without which the request has failed. */
  private boolean wanted = true;

  /** Null until the final response begins. */
  private @Nullable Framing framing;

  private @Nullable BodyBuffer buffer;

  Exchange(
      CheckedSettings checked,
      FetchLoop fetchLoop,
      BodyBudget budget,
      FetchRequest fetch,
      Runnable onSent,
      CompletableFuture<Response> result) {
    this.checked = checked;
    this.fetchLoop = fetchLoop;
    this.budget = budget;
    this.fetch = fetch;
    this.onSent = onSent;
    this.result = result;
    this.url = fetch.url();
    this.timeout =
        Objects.requireNonNullElse(fetch.request().timeout(), checked.settings().timeout());
  }

  Duration timeout() {
    return timeout;
  }

  void begin() {
    if (result.isDone() || fetchLoop.loop().isShuttingDown()) {
      fail(fetchLoop.whyStopped());
    } else if (url.isFile()) {
      openFile();
    } else {
      setTimer(this::expire, timeout.toNanos(), TimeUnit.NANOSECONDS);
      url = RequestBytes.target(fetch);
      request = bytes(false);
      Connection idle = fetchLoop.pool().take(key());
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

  private void openFile() {
    try {
      Response response =
          LocalFile.open(fetch, checked.settings(), budget, opened -> buffer = opened);
      end(false);
      deliver(response);
    } catch (FetchException e) {
      fail(e.failure());
    }
  }

  private ConnectionPool.Key key() {
    HttpUrl http = url.http();
    return new ConnectionPool.Key(
        http.host(), http.port(), http.isHttps(), fetch.trusted(), fetch.proxy());
  }

  private boolean isRepeatable() {
    return fetch.request().isRepeatable();
  }

  private byte[] bytes(boolean forwarded) {
    return RequestBytes.request(fetch, url, checked.settings().userAgent(), forwarded);
  }

  private void dial() {
    dialer = new Dialer(checked, fetchLoop, url, key(), this);
    dialer.start();
  }

  void send(Connection open) {
    dialer = null;
    connection = open;
    sent = true;
    open.send(
        this, open.forwards() ? bytes(true) : request, fetch.request().method().equals("HEAD"));
    onSent.run();
  }

  void received(HttpObject part) {
    try {
      take(part);
    } catch (RuntimeException | Error e) {
      guarded(() -> fail(Connection.broken(e, framing, received)));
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
        answered(new Framing(fetch.request().method(), response));
      }
    }
    if (part instanceof HttpContent content && framing != null && !ended) {
      content(framing, content.content(), content instanceof LastHttpContent);
    }
  }

  private void answered(Framing answer) {
    framing = answer;
    wanted =
        fetch.statuses().isPage(answer.status())
            && !Response.isSkipped(fetch, answer.response().headers());
    buffer = new BodyBuffer(budget, answer.length());
    if (isTooLarge(answer.length()) || answer.status() == 101) {
      fail(FetchFailures.tooLarge(wanted ? checked.settings().maxBody() : DRAIN_BYTES));
    } else if (!wanted && answer.length() != 0) {
      setTimer(this::expire, DRAIN_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  private boolean isTooLarge(long bytes) {
    return wanted
        ? fetch.delivery() == FetchRequest.Delivery.WHOLE
            && bytes > ResponseBody.encodedLimit(checked.settings().maxBody())
        : bytes > DRAIN_BYTES;
  }

  private void content(Framing answer, ByteBuf bytes, boolean last) {
    received += bytes.readableBytes();
    if (isTooLarge(received)) {
      fail(FetchFailures.tooLarge(wanted ? checked.settings().maxBody() : DRAIN_BYTES));
      return;
    }
    BodyBuffer body = Objects.requireNonNull(buffer);
    boolean full;
    try {
      full = body.append(bytes);
    } catch (FetchException e) {
      fail(e.failure());
      return;
    }
    if (last) {
      body.end();
      end(answer.keepsAlive());
      handOver(answer, body, true);
    } else if (full && fetch.delivery() != FetchRequest.Delivery.WHOLE) {
      Objects.requireNonNull(connection).setReading(false);
      if (!delivered) {
        stopTimer(); // From here on the reader enforces the timeout, since only it knows when it
        // waits.
        body.stream(
            () -> fetchLoop.later(() -> guarded(this::resume)),
            () -> fetchLoop.later(() -> abort(FetchFailures.stopped())));
        handOver(answer, body, false);
      }
    }
  }

  private void handOver(Framing answer, BodyBuffer body, boolean complete) {
    if (!delivered) {
      // Servers also give a .gz file the coding gzip, which browsers then do not undo.
      boolean archive =
          fetch.delivery() == FetchRequest.Delivery.DOWNLOAD
              && answer.codings().equals(List.of("gzip"))
              && answer.response().headers().get("Content-Type", "").contains("gzip");
      List<String> codings =
          archive || (received == 0 && !answer.endsByClose()) ? List.of() : answer.codings();
      ReadDeadline deadline = new ReadDeadline(timeout, System.nanoTime() - started);
      UnaryOperator<FetchFailure> explain = explanation(answer.status(), isRepeatable());
      ResponseBody whole =
          new ResponseBody(
              body,
              codings,
              fetch.delivery() != FetchRequest.Delivery.DOWNLOAD,
              complete,
              checked.settings().maxBody(),
              deadline,
              explain);
      deliver(new Response(fetch, url, answer.status(), answer.response().headers(), whole));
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
          if (fetchLoop.loop().isShuttingDown()) {
            fail(fetchLoop.whyStopped());
          } else if (connection != null && connection.wasStale()) {
            connection.close();
            connection = null;
            dial(); // A new connection is never stale, so this happens once at most.
          } else {
            fail(Connection.broken(error, framing, received));
          }
        });
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The timer covers a diagnosis that never comes.
  private void expire() {
    if (dialer == null) {
      String what = framing == null ? "the server did not answer" : ReadDeadline.UNFINISHED;
      fail(FetchFailures.timeout(what, timeout));
      return;
    }
    FetchFailure late = FetchFailures.timeout(dialer.awaited(), timeout);
    setTimer(() -> fail(late), DIAGNOSIS_SECONDS, TimeUnit.SECONDS);
    dialer
        .overdue(late)
        .whenComplete(
            (failure, error) ->
                guarded(() -> fail(error == null ? failure : FetchFailures.unmade(error))));
  }

  /** Runs a step, and ends the exchange if the step throws anything at all. */
  void guarded(Runnable step) {
    try {
      step.run();
    } catch (Throwable thrown) {
      try {
        fail(
            thrown instanceof Fault
                ? FetchFailures.lasting(Reason.INVALID_EVENT, String.valueOf(thrown.getMessage()))
                : FetchFailures.unmade(thrown));
      } catch (Throwable again) {
        if (buffer != null) {
          buffer.fail(LAST_RESORT.failure());
        }
        result.completeExceptionally(LAST_RESORT);
      }
    }
  }

  /** As {@link #fail}, for a caller that is not within a step. */
  void abort(FetchFailure failure) {
    guarded(() -> fail(failure));
  }

  /**
   * Ends the exchange. If the response was already returned, or is of use without its body (a 404,
   * say), only a caller that reads the body sees the failure.
   */
  void fail(FetchFailure failure) {
    if (ended && delivered) {
      return;
    }
    FetchFailure explained =
        explanation(framing == null ? 0 : framing.status(), !sent || isRepeatable()).apply(failure);
    try {
      end(false);
    } finally {
      if (buffer != null && framing != null && (delivered || !wanted)) {
        buffer.fail(failure);
        handOver(framing, buffer, true);
      } else {
        if (buffer != null) {
          buffer.close();
        }
        delivered = true;
        result.completeExceptionally(new FetchException(explained));
      }
    }
  }

  /** Adds to a failure what only the exchange knows. */
  private static UnaryOperator<FetchFailure> explanation(int status, boolean repeatable) {
    return failure ->
        new FetchFailure(
            failure.reason(),
            failure.message(),
            status,
            failure.blame(),
            failure.repeatable() && repeatable,
            failure.retryAfter(),
            failure.byProxy());
  }

  private void end(boolean reusable) {
    ended = true;
    fetchLoop.ended(this);
    stopTimer();
    if (dialer != null) {
      dialer.abandon();
      dialer = null;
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
    timer = fetchLoop.loop().schedule(() -> guarded(step), delay, unit);
  }

  private void stopTimer() {
    if (timer != null) {
      timer.cancel(false);
      timer = null;
    }
  }

  private void deliver(Response response) {
    delivered = true;
    if (!result.complete(response)) {
      response.close();
    }
  }

  /** Stops the download and frees its memory. For any thread. */
  void cancel() {
    fetchLoop.later(
        () -> {
          abort(FetchFailures.stopped());
          if (buffer != null) {
            buffer.close();
          }
        });
  }
}
