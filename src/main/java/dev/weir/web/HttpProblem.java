package dev.weir.web;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.app.ClusterException;
import dev.weir.app.jobs.Refusal;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.UserObject;
import dev.weir.input.InputException;
import dev.weir.kafka.cluster.SetupException;
import dev.weir.output.file.OutputException;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.handler.HttpException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A response that says what is wrong, as RFC 9457 lays it out. */
final class HttpProblem extends RuntimeException {
  private static final Logger LOG = LoggerFactory.getLogger(HttpProblem.class);

  /**
   * How long a refused request may go on sending its body, so that its client gets to read this.
   */
  private static final long LINGER_MILLIS = 5000;

  static final String BADLY_ENCODED = "the path or the query is not correctly encoded";

  private final int status;

  HttpProblem(int status, String detail) {
    super(detail, null, false, false);
    this.status = status;
  }

  static HttpProblem noJob(String id) {
    return new HttpProblem(404, "no job has the id " + UserObject.shorten(id));
  }

  /** The problem for whatever a route has thrown. */
  static HttpProblem of(Throwable fault) {
    String message = String.valueOf(fault.getMessage());
    if (fault instanceof HttpProblem problem) {
      return problem;
    } else if (fault instanceof Fault mistake) {
      return new HttpProblem(mistake.reason() == Reason.TOO_LARGE ? 413 : 400, message);
    } else if (fault instanceof InputException) {
      return new HttpProblem(400, message);
    } else if (fault instanceof OutputException) {
      return new HttpProblem(503, message);
    } else if (fault instanceof ClusterException || fault instanceof SetupException) {
      return new HttpProblem(503, message);
    } else if (fault instanceof Refusal refusal) {
      return new HttpProblem(status(refusal.kind()), message);
    } else if (fault instanceof HttpException refused && refused.getStatusCode() == 400) {
      return new HttpProblem(400, BADLY_ENCODED);
    }
    LOG.warn("a request to the API failed with {}", fault.toString(), fault);
    return new HttpProblem(500, "Weir failed at this request; its log has the details");
  }

  private static int status(Refusal.Kind kind) {
    return switch (kind) {
      case GONE -> 410;
      case KEY_REUSED -> 422;
      case KEY_IN_USE -> 409;
      case NOT_NOW -> 503;
    };
  }

  /**
   * If the response has begun, the connection is cut, so that no client takes a part for the whole.
   */
  void send(HttpServerRequest request) {
    HttpServerResponse response = request.response();
    if (response.ended() || response.closed()) {
      return;
    } else if (response.headWritten()) {
      request.connection().close();
      return;
    }
    if (status == 401) {
      response.putHeader("WWW-Authenticate", "Bearer");
    } else if (status == 503 || status == 429) {
      response.putHeader("Retry-After", "5");
    }
    ObjectNode json =
        Json.object()
            .put("type", "about:blank")
            .put("title", HttpResponseStatus.valueOf(status).reasonPhrase())
            .put("status", status)
            .put("detail", getMessage());
    response
        .setStatusCode(status)
        .putHeader("Content-Type", "application/problem+json")
        .end(Buffer.buffer(Json.bytes(json)));
    if (!request.isEnded()) {
      Vertx.currentContext().owner().setTimer(LINGER_MILLIS, timer -> closeIfSending(request));
    }
  }

  private static void closeIfSending(HttpServerRequest request) {
    if (!request.isEnded()) {
      request.connection().close();
    }
  }
}
