package dev.weir.fetch.http;

import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.FetchFailures;
import dev.weir.fetch.body.BodyBuffer;
import dev.weir.fetch.body.ReadDeadline;
import dev.weir.fetch.wire.Breakage;
import dev.weir.fetch.wire.Connection;
import dev.weir.fetch.wire.ConnectionPool;
import dev.weir.fetch.wire.Framing;
import dev.weir.fetch.wire.Http2Failure;
import dev.weir.fetch.wire.RequestMessage;
import dev.weir.fetch.wire.VersionChoice;
import dev.weir.url.Url;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.concurrent.Future;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * One request, from its start to its last byte. All but {@link #cancel} runs on its {@link
 * FetchLoop}, or after that has ended. Every entry point goes through {@link #guarded}, so the
 * result completes whatever is thrown.
 */
final class Exchange implements Connection.Listener {
  /** A body that is not a page is waited for only this long. */
  private static final long DRAIN_MILLIS = 200;

  /** The longest that finding the cause of a timeout may take. */
  private static final long DIAGNOSIS_SECONDS = 12;

  /** Made in advance, for when even making a failure fails, as it can without memory. */
  @SuppressWarnings("StaticAssignmentOfThrowable")
  private static final FetchException LAST_RESORT =
      new FetchException(
          FetchFailures.permanent(
              Reason.BAD_RESPONSE, "Weir failed on this request, perhaps for lack of memory"));

  final Duration timeout;

  private final FetchLoop fetchLoop;
  private final FetchRequest fetch;
  private final VersionChoice version;
  private final Runnable onSent;
  private final CompletableFuture<Response> result;
  private final long started = System.nanoTime();

  private boolean delivered;
  private boolean ended;
  private Url url;
  private @Nullable RequestMessage request;
  private boolean sent;
  private @Nullable Future<?> timer;
  private @Nullable Dialer dialer;
  private Connection.@Nullable Transfer transfer;

  /** Null until the final response begins. */
  private @Nullable Framing framing;

  private @Nullable IncomingBody body;

  /** That of {@link #body}, or of a local file. */
  private @Nullable BodyBuffer buffer;

  Exchange(
      FetchLoop fetchLoop,
      FetchRequest fetch,
      Runnable onSent,
      CompletableFuture<Response> result) {
    this.fetchLoop = fetchLoop;
    this.fetch = fetch;
    this.onSent = onSent;
    this.result = result;
    this.url = fetch.url();
    this.version = new VersionChoice(fetchLoop.http1Hosts);
    this.timeout =
        Objects.requireNonNullElse(
            fetch.request().timeout(), fetchLoop.context.settings().timeout());
  }

  void begin() {
    if (result.isDone() || fetchLoop.loop.isShuttingDown()) {
      fail(fetchLoop.whyStopped());
    } else if (url.isFile()) {
      openFile();
    } else {
      setTimer(this::expire, timeout.toNanos(), TimeUnit.NANOSECONDS);
      url = RequestMaker.target(fetch);
      request = message(false);
      if (fetch.http2() && url.http().isHttps() && request.suitsHttp2()) {
        version.allowHttp2(url.host());
      }
      connect();
    }
  }

  private void connect() {
    Connection open = fetchLoop.pool.find(key());
    // An open connection may be stale, and nobody could tell whether a POST on it had arrived.
    if (open != null && fetch.request().isRepeatable() && !version.needsNewConnection()) {
      send(open);
    } else {
      fetchLoop.pool.closeOneIdle(key());
      dial();
    }
  }

  private void openFile() {
    try {
      Response response = LocalFile.open(fetch, fetchLoop.context, opened -> buffer = opened);
      end(false);
      deliver(response);
    } catch (FetchException e) {
      fail(e.failure());
    }
  }

  private ConnectionPool.Key key() {
    HttpUrl http = url.http();
    return new ConnectionPool.Key(
        http.host(),
        http.port(),
        http.isHttps(),
        version.offersHttp2(),
        fetch.trusted(),
        fetch.proxy());
  }

  private RequestMessage message(boolean forwarded) {
    return RequestMaker.request(fetch, url, fetchLoop.context.settings().userAgent(), forwarded);
  }

  private void dial() {
    dialer = new Dialer(fetchLoop, url, key(), this);
    dialer.start();
  }

  void send(Connection open) {
    dialer = null;
    sent = true;
    transfer = open.send(this, open.forwards() ? message(true) : Objects.requireNonNull(request));
    onSent.run();
  }

  @Override
  public void received(HttpObject part) {
    try {
      take(part);
    } catch (FetchException e) {
      abort(e.failure());
    } catch (RuntimeException | Error e) {
      guarded(() -> fail(breakage(e)));
    }
  }

  private void take(HttpObject part) throws FetchException {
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

  private void answered(Framing answer) throws FetchException {
    FetchFailure overHttp2 = version.answered(answer.status());
    if (overHttp2 != null && fetch.request().isRepeatable()) {
      throw new FetchException(overHttp2);
    }
    framing = answer;
    body = new IncomingBody(fetch, answer, fetchLoop.context);
    buffer = body.buffer;
    body.checkAnnounced();
    if (!body.wanted && answer.length() != 0) {
      setTimer(this::expire, DRAIN_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  private void content(Framing answer, ByteBuf bytes, boolean last) throws FetchException {
    IncomingBody incoming = Objects.requireNonNull(body);
    boolean full = incoming.append(bytes);
    if (last) {
      incoming.buffer.end();
      end(answer.keepsAlive());
      handOver(incoming, true);
    } else if (full) {
      Objects.requireNonNull(transfer).setReading(false);
      if (!delivered) {
        // From here on the reader enforces the timeout, since only it knows when it waits.
        stopTimer();
        incoming.buffer.stream(
            () -> fetchLoop.later(() -> guarded(this::resume)),
            () -> fetchLoop.later(() -> abort(FetchFailures.stopped())));
        handOver(incoming, false);
      }
    }
  }

  private void handOver(IncomingBody incoming, boolean complete) {
    if (!delivered) {
      ReadDeadline deadline = new ReadDeadline(timeout, System.nanoTime() - started);
      deliver(incoming.toResponse(url, complete, deadline));
    }
  }

  private void resume() {
    if (transfer != null) {
      transfer.setReading(true);
    }
  }

  @Override
  public void broken(Throwable error) {
    guarded(
        () -> {
          if (fetchLoop.loop.isShuttingDown()) {
            fail(fetchLoop.whyStopped());
          } else if (error instanceof Http2Failure stream) {
            streamEnded(stream);
          } else if (transfer != null && transfer.wasStale() && fetch.request().isRepeatable()) {
            endTransfer(false);
            dial(); // A new connection is never stale, so this happens once at most.
          } else {
            fail(breakage(error));
          }
        });
  }

  /** Sends the request again at no cost to the page, where that is safe and may help. */
  private void streamEnded(Http2Failure error) {
    FetchFailure failure = breakage(error);
    sent &= !error.unprocessed;
    boolean mayRepeat = !delivered && (!sent || fetch.request().isRepeatable());
    if (mayRepeat && (error.ofProtocol || error.unprocessed)) {
      endTransfer(false);
      if (buffer != null) {
        buffer.close();
      }
      framing = null;
      body = null;
      buffer = null;
      version.repeating(error, failure);
      setTimer(
          this::expire, timeout.toNanos() - (System.nanoTime() - started), TimeUnit.NANOSECONDS);
      connect();
      return;
    } else if (error.ofProtocol) {
      version.brokeHttp2(failure);
    }
    fail(failure);
  }

  private FetchFailure breakage(Throwable error) {
    return Breakage.of(error, framing, body == null ? 0 : body.received());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The timer covers a diagnosis that never comes.
  private void expire() {
    if (dialer == null) {
      String what = framing == null ? "the server did not answer" : ReadDeadline.UNFINISHED;
      FetchFailure failure = FetchFailures.timeout(what, timeout);
      if (transfer != null && transfer.isMute()) {
        version.brokeHttp2(failure);
      }
      fail(failure);
      return;
    }
    FetchFailure late = FetchFailures.timeout(dialer.awaited(), timeout);
    setTimer(() -> fail(late), DIAGNOSIS_SECONDS, TimeUnit.SECONDS);
    dialer
        .overdue(late)
        .whenComplete(
            (failure, error) ->
                guarded(() -> fail(error == null ? failure : FetchFailures.unexpected(error))));
  }

  /** Runs a step, and ends the exchange if the step throws anything at all. */
  void guarded(Runnable step) {
    try {
      step.run();
    } catch (Throwable thrown) {
      try {
        fail(
            thrown instanceof Fault
                ? FetchFailures.permanent(Reason.INVALID_EVENT, String.valueOf(thrown.getMessage()))
                : FetchFailures.unexpected(thrown));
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
    if (framing == null) {
      version.unanswered();
    }
    FetchFailure explained =
        failure.ofRequest(
            framing == null ? 0 : framing.status(), !sent || fetch.request().isRepeatable());
    try {
      end(false);
    } finally {
      if (body != null && (delivered || !body.wanted)) {
        body.buffer.fail(failure);
        handOver(body, true);
      } else {
        if (buffer != null) {
          buffer.close();
        }
        delivered = true;
        result.completeExceptionally(new FetchException(explained));
      }
    }
  }

  private void end(boolean reusable) {
    ended = true;
    fetchLoop.ended(this);
    stopTimer();
    if (dialer != null) {
      dialer.abandon();
      dialer = null;
    }
    endTransfer(reusable);
  }

  private void endTransfer(boolean whole) {
    Connection.Transfer used = transfer;
    transfer = null;
    if (used != null) {
      used.end(whole);
    }
  }

  private void setTimer(Runnable step, long delay, TimeUnit unit) {
    stopTimer();
    timer = fetchLoop.loop.schedule(() -> guarded(step), delay, unit);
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
