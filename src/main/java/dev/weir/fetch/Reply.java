package dev.weir.fetch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.url.Url;
import io.netty.handler.codec.DateFormatter;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the status line and the headers of a response mean for the request that asked. */
record Reply(Fetch fetch, Url url, HttpResponse response) {
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final Duration LONGEST_WAIT = Duration.ofDays(1);

  /** Text, the types that Weir parses, and those that say nothing, where the first bytes decide. */
  private static final Pattern DOCUMENT =
      Pattern.compile(
          "(?i)(?!text/(css|javascript)|application/(x-)?javascript)"
              + "(text/.*|[^/]*|\\*/\\*|(application|binary)/([^;]*[+-])?"
              + "(html|xml|json|ndjson|rss|atom|gzip|octet-stream|download|unknown)\\s*([;,].*)?)");

  int status() {
    return response.status().code();
  }

  /** The outcome if the headers alone decide it, or null if the body is wanted. */
  @Nullable Outcome verdict() {
    int status = status();
    String location = headers().get(HttpHeaderNames.LOCATION);
    if (location != null && REDIRECTS.contains(status)) {
      return redirect(location);
    }
    if (status < 200 || status > 299) {
      // The server's own phrase is its text, not Weir's: it could echo a secret.
      String name =
          HttpResponseStatus.valueOf(status).reasonPhrase().replaceFirst(" \\(\\d+\\)", "");
      String hint =
          status == 407
              ? "; check the user name and password in --proxy"
              : REDIRECTS.contains(status) ? ", but named no Location" : "";
      boolean passing = status == 408 || status == 429 || status / 100 == 5;
      return new Outcome.Failed(
          Reason.HTTP_STATUS,
          "the server answered " + status + " " + name + hint,
          status,
          passing ? Outcome.Blame.SERVER : Outcome.Blame.PAGE,
          true,
          retryAfter());
    }
    if (status == 206 && isUnaskedPart()) {
      return Failures.lasting(
          Reason.BAD_RESPONSE, "the server sent only a part of the document (status 206)");
    }
    String type = contentType();
    return fetch.documentsOnly() && type != null && !DOCUMENT.matcher(type).matches()
        ? new Outcome.Skipped()
        : null;
  }

  private boolean isUnaskedPart() {
    // Some APIs page with 206 and ranges of items; only a range of bytes is a cut document.
    String range = headers().get(HttpHeaderNames.CONTENT_RANGE, "");
    return range.startsWith("bytes")
        && !range.equals("bytes 0-" + (length() - 1) + "/" + length())
        && fetch.request().headers().keySet().stream().noneMatch("Range"::equalsIgnoreCase);
  }

  Outcome.Response with(Body body) {
    return new Outcome.Response(status(), contentType(), cookies(), version(), body);
  }

  private Outcome redirect(String location) {
    Url target = url.resolve(escape(location));
    if (target == null) {
      return Failures.lasting(
          Reason.BAD_RESPONSE,
          "the server redirects to something that is not a valid HTTP or HTTPS URL");
    }
    Request last = fetch.request();
    boolean toGet =
        status() == 303
            ? !last.method().equals("HEAD")
            : status() < 303 && last.method().equals("POST");
    Request next =
        toGet || Wire.formInQuery(last)
            ? new Request(
                toGet ? "GET" : last.method(), last.headers(), null, null, null, last.timeout())
            : last;
    return new Outcome.Redirect(status(), target, next, cookies());
  }

  /** Browsers pass the bytes of a Location on as they came, whatever their encoding. */
  private static String escape(String location) {
    StringBuilder ascii = new StringBuilder();
    for (byte b : location.getBytes(ISO_8859_1)) {
      ascii.append(b >= 0 ? Character.toString(b) : String.format("%%%02X", b));
    }
    return ascii.toString();
  }

  private @Nullable Duration retryAfter() {
    String value = headers().get(HttpHeaderNames.RETRY_AFTER, "").strip();
    double seconds;
    if (value.matches("\\d+(\\.\\d+)?")) {
      seconds = Double.parseDouble(value);
    } else {
      Instant until = date(value);
      if (until == null) {
        return null;
      }
      // By the server's own clock where it tells the time, since the two may differ.
      Instant now =
          Objects.requireNonNullElseGet(
              date(headers().get(HttpHeaderNames.DATE, "")), Instant::now);
      seconds = Duration.between(now, until).toMillis() / 1000.0;
    }
    return Duration.ofMillis(
        (long) Math.max(0, Math.min(seconds * 1000, (double) LONGEST_WAIT.toMillis())));
  }

  private static @Nullable Instant date(String text) {
    Date date = DateFormatter.parseHttpDate(text);
    return date == null ? null : date.toInstant();
  }

  private Cookies cookies() {
    return fetch.cookies().with(url.http(), headers().getAll(HttpHeaderNames.SET_COOKIE));
  }

  private @Nullable String contentType() {
    List<String> types = headers().getAll(HttpHeaderNames.CONTENT_TYPE);
    return types.isEmpty() ? null : types.get(types.size() - 1);
  }

  private String version() {
    String tag = headers().get(HttpHeaderNames.ETAG);
    if (tag != null) {
      return tag.startsWith("W/") ? tag.substring(2) : tag;
    }
    // A page made on the spot gives the present time, changed or not.
    String modified = headers().get(HttpHeaderNames.LAST_MODIFIED, "");
    return modified.equals(headers().get(HttpHeaderNames.DATE)) ? "" : modified;
  }

  /** The number of body bytes that will follow, or -1 if the server does not say. */
  long length() {
    if (fetch.request().method().equals("HEAD") || status() == 204 || status() == 304) {
      return 0;
    }
    return HttpUtil.isTransferEncodingChunked(response)
        ? -1
        : HttpUtil.getContentLength(response, -1L);
  }

  /** Whether only the end of the connection marks the end of the body. */
  boolean endsByClose() {
    return length() < 0 && !HttpUtil.isTransferEncodingChunked(response);
  }

  boolean keepsAlive() {
    return status() != 101 && HttpUtil.isKeepAlive(response) && !endsByClose();
  }

  /** The codings of the body, in the order in which the server applied them. */
  List<String> codings() {
    List<String> codings = new ArrayList<>();
    for (CharSequence name :
        List.of(HttpHeaderNames.CONTENT_ENCODING, HttpHeaderNames.TRANSFER_ENCODING)) {
      for (String line : headers().getAll(name)) {
        for (String word : line.split(",", -1)) {
          String coding = word.strip().toLowerCase(Locale.ROOT);
          if (Decoding.isCoding(coding)) {
            codings.add(coding);
          }
        }
      }
    }
    return codings;
  }

  private HttpHeaders headers() {
    return response.headers();
  }
}
