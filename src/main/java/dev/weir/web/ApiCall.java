package dev.weir.web;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.app.jobs.Scrapes;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Units;
import dev.weir.event.UserObject;
import dev.weir.kafka.client.Answer;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One request that has passed the gate, with the ways to read it and to answer it. For its event
 * loop.
 */
final class ApiCall {
  private final RoutingContext routing;
  private final Capacities capacities;
  private final Capacities.Share share;
  private final Context loop = Vertx.currentContext();
  private final Promise<Void> over = Promise.promise();
  private final boolean mayWrite;
  private volatile boolean isOver;

  /**
   * Takes one of the share's places until the request is over. It may have only these parameters.
   */
  ApiCall(
      RoutingContext routing,
      Capacities capacities,
      Capacities.Share share,
      List<String> parameters,
      boolean mayWrite) {
    this.mayWrite = mayWrite;
    this.routing = routing;
    this.capacities = capacities;
    this.share = share;
    for (String name : routing.queryParams().names()) {
      if (!parameters.contains(name)) {
        throw Fault.invalid(
            UserObject.shorten(name),
            "unknown parameter; "
                + (parameters.isEmpty()
                    ? "this route has none"
                    : UserObject.remedy(name, parameters)));
      }
    }
    if (!share.places().tryAcquire()) {
      throw new HttpProblem(429, "this server has as many open requests as it takes; try again");
    }
    routing.addEndHandler(
        ended -> {
          isOver = true;
          over.tryComplete();
        });
    whenOver(share.places()::release);
  }

  /** Runs once the response has ended, or the client has hung up. */
  void whenOver(Runnable action) {
    over.future().onComplete(ended -> action.run());
  }

  String path(String name) {
    return routing.pathParam(name);
  }

  @Nullable String header(String name) {
    return routing.request().getHeader(name);
  }

  @Nullable String parameter(String name) {
    return routing.queryParams().get(name);
  }

  boolean mayWrite() {
    return mayWrite;
  }

  boolean flag(String name) {
    String text = Objects.requireNonNullElse(parameter(name), "false");
    if (!text.matches("true|false")) {
      throw Fault.invalid(name, "must be true or false");
    }
    return Boolean.parseBoolean(text);
  }

  /** A parameter that is a number from 1 up. */
  int count(String name, int usual, int most) {
    String text = parameter(name);
    if (text == null) {
      return usual;
    } else if (!text.matches("0*[1-9]\\d{0,8}") || Integer.parseInt(text) > most) {
      throw Fault.invalid(name, "must be a whole number from 1 to " + most);
    }
    return Integer.parseInt(text);
  }

  /** The body as it was sent, whatever its Content-Type says, since curl calls JSON a form. */
  Future<byte[]> body(int limit) {
    HttpServerRequest request = routing.request();
    HttpProblem tooLarge =
        new HttpProblem(413, "the body is larger than the limit of " + Units.showSize(limit));
    String length = header("Content-Length");
    if (length != null && Long.parseLong(length.strip()) > limit) {
      throw tooLarge;
    } else if (!Objects.requireNonNullElse(header("Content-Encoding"), "identity")
        .equalsIgnoreCase("identity")) {
      throw new HttpProblem(415, "send the body without a Content-Encoding");
    } else if ("100-continue".equalsIgnoreCase(header("Expect"))) {
      response().writeContinue();
    }
    Buffer body = Buffer.buffer();
    Promise<byte[]> whole = Promise.promise();
    whenOver(() -> capacities.bodyBytes.release(body.length()));
    request.handler(
        part -> {
          if (whole.future().isComplete() || isOver) {
            return;
          } else if (body.length() + part.length() > limit) {
            whole.fail(tooLarge);
          } else if (capacities.bodyBytes.tryAcquire(part.length())) {
            body.appendBuffer(part);
          } else {
            whole.fail(
                new HttpProblem(
                    429, "this server is reading as many large bodies as it takes; try again"));
          }
        });
    request.endHandler(end -> whole.tryComplete(body.getBytes()));
    request.exceptionHandler(
        fault -> whole.tryFail(new HttpProblem(400, "the body is broken or cut short")));
    return within(
        Capacities.BODY_WAIT,
        whole.future(),
        new HttpProblem(408, "the body has not arrived in time"));
  }

  /** The future's outcome, or the problem if that takes too long. */
  <T> Future<T> within(Duration time, Future<T> future, HttpProblem late) {
    Promise<T> first = Promise.promise();
    long timer = loop.owner().setTimer(time.toMillis(), id -> first.tryFail(late));
    whenOver(() -> loop.owner().cancelTimer(timer));
    future.onSuccess(first::tryComplete).onFailure(first::tryFail);
    return first.future();
  }

  /** Does work that blocks on another thread, unless the client has hung up by then. */
  <T> Future<T> work(Supplier<T> work) {
    long queuedAt = System.nanoTime();
    return on(
        CompletableFuture.supplyAsync(
            () -> {
              if (isOver || System.nanoTime() - queuedAt > Capacities.THREAD_WAIT.toNanos()) {
                throw new HttpProblem(
                    503, "Kafka is too slow for this server's requests; try again");
              }
              return work.get();
            },
            share.threads()));
  }

  /** Sends one event and waits for its answer. If the client hangs up, the event is cancelled. */
  Future<Answer> answer(Supplier<Scrapes.Pending> sending) {
    HttpProblem late =
        new HttpProblem(
            504,
            "the page has no answer after two minutes; /v1/hosts says what holds it up, and a job may wait longer");
    return work(sending)
        .compose(
            sent -> {
              whenOver(() -> share.threads().execute(sent::abandon));
              return within(Capacities.SCRAPE_WAIT, on(sent.answer()), late);
            });
  }

  /** Goes on in this request's event loop once the stage has completed. */
  <T> Future<T> on(CompletableFuture<T> stage) {
    return Future.fromCompletionStage(stage, loop)
        .recover(
            fault ->
                Future.failedFuture(
                    fault instanceof CompletionException ? fault.getCause() : fault));
  }

  HttpServerResponse response() {
    return routing.response();
  }

  Future<Void> json(int status, JsonNode json) {
    return json(status, Json.bytes(json));
  }

  /** A client that has hung up is no fault. */
  Future<Void> json(int status, byte[] json) {
    return isOver
        ? Future.succeededFuture()
        : response()
            .setStatusCode(status)
            .putHeader("Content-Type", "application/json")
            .end(Buffer.buffer(json))
            .otherwiseEmpty();
  }
}
