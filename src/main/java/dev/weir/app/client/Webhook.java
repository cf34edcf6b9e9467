package dev.weir.app.client;

import dev.weir.event.Request;
import dev.weir.fetch.net.Tls;
import dev.weir.input.InputException;
import dev.weir.url.Url;
import io.netty.handler.ssl.JdkSslContext;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** A URL that takes records by POST. Its path may be a secret, so messages name only its origin. */
final class Webhook {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

  private final Url url;
  private final HttpRequest.Builder template;
  private final HttpClient http;

  /**
   * Why a record was not taken.
   *
   * @param retryAfter what the receiver has asked for, or zero
   */
  record Miss(Kind kind, String what, Duration retryAfter) {
    /** What a miss says about the next try. */
    enum Kind {
      /** The same request may pass later. */
      PASSING,
      /** The receiver objects to this record. */
      RECORD,
      /** The URL or the headers are wrong. */
      SETTINGS
    }
  }

  /** Throws an {@link InputException} if the URL or a header cannot be used. */
  Webhook(String address, Map<String, String> headers, @Nullable Path cacert) {
    Url given = Url.parse(address);
    if (given == null || given.isFile()) {
      throw new InputException("--post needs a whole URL, such as https://example.org/hook");
    }
    url = given.withoutCredentials().withoutFragment();
    http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .sslContext(trusting(cacert))
            .build();
    try {
      template =
          HttpRequest.newBuilder(url.http().uri())
              .header("Content-Type", "application/json")
              .header("User-Agent", "Weir");
    } catch (IllegalArgumentException e) {
      throw new InputException(
          "--post cannot reach a host of that name; it may have only letters, digits, dots and dashes");
    }
    String credentials = given.credentials();
    if (credentials != null) {
      template.setHeader("Authorization", Request.basic(credentials));
    }
    headers.forEach(
        (name, value) -> {
          try {
            template.setHeader(name, value);
          } catch (IllegalArgumentException e) {
            throw new InputException("--post-header cannot set " + name + " to that value");
          }
        });
  }

  private static SSLContext trusting(@Nullable Path cacert) {
    try {
      return ((JdkSslContext) new Tls(cacert).context(Tls.Offer.MORE_SUITES).join()).context();
    } catch (IllegalArgumentException e) {
      throw new InputException(String.valueOf(e.getMessage()));
    }
  }

  /** What tells this receiver from others. */
  String identity() {
    return url.toString();
  }

  /** Null if the receiver has taken the record. */
  @Nullable Miss post(byte[] json, String key) {
    HttpRequest request =
        template
            .copy()
            .setHeader("Idempotency-Key", key)
            .POST(HttpRequest.BodyPublishers.ofByteArray(json))
            .build();
    Future<HttpResponse<Void>> response =
        http.sendAsync(request, HttpResponse.BodyHandlers.discarding());
    try {
      return judge(response.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS));
    } catch (TimeoutException e) {
      return miss(Miss.Kind.PASSING, "does not answer in time");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return miss(Miss.Kind.SETTINGS, "had not answered when Weir stopped waiting");
    } catch (ExecutionException e) {
      return e.getCause() instanceof SSLException tls
          ? new Miss(Miss.Kind.PASSING, Tls.failure(toString(), tls).message(), Duration.ZERO)
          : miss(Miss.Kind.PASSING, "cannot be reached");
    } finally {
      response.cancel(true);
    }
  }

  private @Nullable Miss judge(HttpResponse<Void> response) {
    int status = response.statusCode();
    String what = "answered with status " + status;
    if (status / 100 == 2) {
      return null;
    } else if (status >= 500 || List.of(408, 409, 425, 429).contains(status)) {
      long seconds =
          response
              .headers()
              .firstValue("Retry-After")
              .filter(text -> text.matches("\\d{1,9}"))
              .map(Long::valueOf)
              .orElse(0L);
      Duration wait = Duration.ofSeconds(Math.min(seconds, LONGEST_WAIT.toSeconds()));
      return new Miss(Miss.Kind.PASSING, this + " " + what, wait);
    }
    return miss(
        List.of(400, 413, 422).contains(status) ? Miss.Kind.RECORD : Miss.Kind.SETTINGS, what);
  }

  private Miss miss(Miss.Kind kind, String what) {
    return new Miss(kind, this + " " + what, Duration.ZERO);
  }

  @Override
  public String toString() {
    return "the webhook at " + url.origin();
  }
}
