package dev.weir.fetch.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.body.ResponseBody;
import dev.weir.fetch.net.Proxy;
import dev.weir.url.Refresh;
import dev.weir.url.Url;
import io.netty.handler.codec.DateFormatter;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a server answered, whatever its status. The receiver closes it.
 *
 * <p>The body of a response that is no 2xx, or no document where only documents were wanted, is
 * kept only if it is small and comes at once. Otherwise reading it throws.
 *
 * @param url what was asked for, which includes the form of a GET
 */
public record Response(
    FetchRequest request, Url url, int status, HttpHeaders headers, ResponseBody body)
    implements AutoCloseable {
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final Duration LONGEST_WAIT = Duration.ofDays(1);

  /** Text, the types that Weir parses, and those that say nothing, where the first bytes decide. */
  private static final Pattern DOCUMENT =
      Pattern.compile(
          "(?i)(?!text/(css|javascript)|application/(x-)?javascript)"
              + "(text/.*|[^/]*|\\*/\\*|(application|binary)/([^;]*[+-])?"
              + "(html|xml|json|ndjson|rss|atom|gzip|octet-stream|download|unknown)\\s*([;,].*)?)");

  /**
   * Where a redirect leads.
   *
   * @param request the method and body for the next request; its headers are still those of the
   *     last
   */
  public record Redirect(Url target, Request request, Cookies cookies, boolean temporary) {}

  /**
   * Null unless this is a redirect to an HTTP or HTTPS URL, by its status or by a {@code Refresh}
   * header.
   */
  public @Nullable Redirect redirect() {
    String refresh = status / 100 == 2 ? headers.get("Refresh") : null;
    if (refresh != null) {
      Refresh parsed = Refresh.parse(escape(refresh));
      Url target = parsed == null ? null : parsed.target(url, url::resolve);
      return target == null ? null : new Redirect(target, Request.GET, cookies(), true);
    }
    String location =
        REDIRECTS.contains(status) && !request.statuses().isPage(status)
            ? headers.get(HttpHeaderNames.LOCATION)
            : null;
    Url target = location == null ? null : url.resolve(escape(location));
    if (target == null) {
      return null;
    }
    Request last = request.request();
    boolean toGet =
        status == 303
            ? !last.method().equals("HEAD")
            : status < 303 && last.method().equals("POST");
    Request next =
        toGet || RequestMaker.formInQuery(last)
            ? new Request(
                toGet ? "GET" : last.method(), last.headers(), null, null, null, last.timeout())
            : last;
    return new Redirect(target, next, cookies(), status != 301 && status != 308);
  }

  /** Null for a whole page, and for a redirect that can be followed. */
  public @Nullable FetchFailure failure() {
    if ("challenge".equalsIgnoreCase(headers.get("cf-mitigated"))) {
      return challenge(
          "Cloudflare has answered with a challenge for browsers in place of the page");
    }
    String action = headers.get("x-amzn-waf-action");
    if ("challenge".equalsIgnoreCase(action) || "captcha".equalsIgnoreCase(action)) {
      return challenge("AWS WAF has answered with a challenge for browsers in place of the page");
    }
    if (status == 206 && isUnaskedPart()) {
      return failure(
          Reason.BAD_RESPONSE, "the server sent only a part of the document (status 206)");
    }
    if (request.statuses().isPage(status) || redirect() != null) {
      return null;
    }
    if (REDIRECTS.contains(status) && headers.contains(HttpHeaderNames.LOCATION)) {
      return failure(
          Reason.BAD_RESPONSE,
          "the server redirects to something that is not a valid HTTP or HTTPS URL");
    }
    // The server's own phrase is its text, not Weir's: it could echo a secret.
    String name = HttpResponseStatus.valueOf(status).reasonPhrase().replaceFirst(" \\(\\d+\\)", "");
    Proxy proxy = request.proxy();
    if (status == 407 && proxy != null && proxy.forwards(url.http())) {
      return failure(
              Reason.HTTP_STATUS,
              "%s answered 407 %s; check the user name and password in %s"
                  .formatted(proxy, name, proxy.setting()))
          .ofProxy();
    }
    String hint = REDIRECTS.contains(status) ? ", but named no Location" : "";
    return failure(Reason.HTTP_STATUS, "the server answered " + status + " " + name + hint);
  }

  /** The same response, as the answer to a request with these statuses. */
  public Response judgedBy(FetchRequest.Statuses statuses) {
    return new Response(request.with(statuses), url, status, headers, body);
  }

  /**
   * The failure of a request that has ended with a response or an exception; null if it had none.
   */
  public static @Nullable FetchFailure failureOf(
      @Nullable Response response, @Nullable Throwable thrown) {
    return response != null ? response.failure() : FetchException.failureOf(thrown);
  }

  /** The failure of a response that turns out to be the site's refusal. */
  public FetchFailure challenge(String message) {
    return failure(Reason.CHALLENGE, message);
  }

  private FetchFailure failure(Reason reason, String message) {
    boolean mayPass =
        reason == Reason.CHALLENGE
            || status == 408
            || status == 429
            || status / 100 == 5
            || request.statuses().retried().contains(status);
    return new FetchFailure(
        reason,
        message,
        status,
        mayPass ? FetchFailure.Blame.SERVER : FetchFailure.Blame.PAGE,
        request.request().isRepeatable(),
        retryAfter());
  }

  private boolean isUnaskedPart() {
    // Some APIs page with 206 and ranges of items; only a range of bytes is a cut document.
    String range = headers.get(HttpHeaderNames.CONTENT_RANGE, "");
    long length = body.length();
    return range.startsWith("bytes")
        && !range.equals("bytes 0-" + (length - 1) + "/" + length)
        && request.request().headers().keySet().stream().noneMatch("Range"::equalsIgnoreCase);
  }

  /**
   * Whether its Content-Type says image, PDF, archive or the like, where only documents were
   * wanted.
   */
  public boolean isSkipped() {
    return isSkipped(request, headers);
  }

  static boolean isSkipped(FetchRequest request, HttpHeaders headers) {
    String type = request.documentsOnly() ? contentType(headers) : null;
    return type != null && !DOCUMENT.matcher(type).matches();
  }

  @Override
  public void close() {
    body.close();
  }

  /** Browsers pass the bytes of a Location on as they came, whatever their encoding. */
  private static String escape(String location) {
    StringBuilder ascii = new StringBuilder();
    for (byte b : location.getBytes(ISO_8859_1)) {
      ascii.append(b >= 0 ? Character.toString(b) : String.format("%%%02X", b));
    }
    return ascii.toString();
  }

  /** How long the server asks to be left alone, if it does. */
  public @Nullable Duration retryAfter() {
    String value = headers.get(HttpHeaderNames.RETRY_AFTER, "").strip();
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
          Objects.requireNonNullElseGet(date(headers.get(HttpHeaderNames.DATE, "")), Instant::now);
      seconds = Duration.between(now, until).toMillis() / 1000.0;
    }
    return Duration.ofMillis(
        (long) Math.max(0, Math.min(seconds * 1000, (double) LONGEST_WAIT.toMillis())));
  }

  private static @Nullable Instant date(String text) {
    Date date = DateFormatter.parseHttpDate(text);
    return date == null ? null : date.toInstant();
  }

  /** The request's cookies, with those that the response has set. */
  public Cookies cookies() {
    return url.isFile()
        ? request.cookies()
        : request.cookies().with(url.http(), headers.getAll(HttpHeaderNames.SET_COOKIE));
  }

  public @Nullable String contentType() {
    return contentType(headers);
  }

  private static @Nullable String contentType(HttpHeaders headers) {
    List<String> types = headers.getAll(HttpHeaderNames.CONTENT_TYPE);
    if (types.size() <= 1 && !(types.size() == 1 && types.get(0).contains(","))) {
      return types.isEmpty() ? null : types.get(0);
    }
    // As in the Fetch Standard, the last type counts, with the charset of an earlier one that is
    // the same.
    String chosen = null;
    for (String type : String.join(",", types).split(",(?=\\s*[\\w*.+-]+/)", -1)) {
      String essence = type.split(";", 2)[0].strip();
      boolean repeats = chosen != null && chosen.split(";", 2)[0].strip().equalsIgnoreCase(essence);
      if (essence.contains("/")
          && !essence.equals("*/*")
          && (!repeats || type.toLowerCase(Locale.ROOT).contains("charset"))) {
        chosen = type.strip();
      }
    }
    return chosen;
  }

  /** Differs between two responses only if the file has changed. It may be empty. */
  public String version() {
    String tag = headers.get(HttpHeaderNames.ETAG);
    if (tag != null) {
      return tag.startsWith("W/") ? tag.substring(2) : tag;
    }
    // A page made on the spot gives the present time, changed or not.
    String modified = headers.get(HttpHeaderNames.LAST_MODIFIED, "");
    return modified.equals(headers.get(HttpHeaderNames.DATE)) ? "" : modified;
  }
}
