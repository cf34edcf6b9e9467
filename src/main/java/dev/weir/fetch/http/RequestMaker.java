package dev.weir.fetch.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.FormData;
import dev.weir.event.Json;
import dev.weir.event.Request;
import dev.weir.fetch.body.BodyDecoder;
import dev.weir.fetch.net.Proxy;
import dev.weir.fetch.wire.RequestMessage;
import dev.weir.url.Url;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Makes the {@link RequestMessage} for a request. */
final class RequestMaker {
  private static final String FORM = "application/x-www-form-urlencoded";

  private RequestMaker() {}

  /** Whether the form belongs in the query string, as it does for a browser's GET. */
  static boolean formInQuery(Request request) {
    return request.form() != null
        && (request.method().equals("GET") || request.method().equals("HEAD"));
  }

  /**
   * The URL that is asked for. The form of a GET replaces the URL's parameters of the same names.
   */
  static Url target(FetchRequest fetch) {
    ObjectNode form = fetch.request().form();
    if (form == null || form.isEmpty() || !formInQuery(fetch.request())) {
      return fetch.url();
    }
    HttpUrl.Builder others = fetch.url().http().newBuilder();
    form.fieldNames().forEachRemaining(others::removeAllQueryParameters);
    String query = others.build().encodedQuery();
    return fetch
        .url()
        .withQuery((query == null || query.isEmpty() ? "" : query + "&") + encode(form));
  }

  /**
   * Throws a {@link Fault} for a header that cannot be sent as it is.
   *
   * @param forwarded whether a proxy reads it, which needs the whole URL and its own credentials
   */
  static RequestMessage request(
      FetchRequest fetch, Url target, String userAgent, boolean forwarded) {
    Request request = fetch.request();
    HttpUrl url = target.http();
    Proxy proxy = fetch.proxy();
    String host = url.host().indexOf(':') < 0 ? url.host() : "[" + url.host() + "]";
    String authority =
        url.port() == HttpUrl.defaultPort(url.scheme()) ? host : host + ":" + url.port();
    String query = url.encodedQuery();

    Head head = new Head(request.headers());

    head.preset("Host", authority);
    head.preset("User-Agent", userAgent);
    head.preset("Accept", "*/*");
    // Some servers label a gzipped file as compressed for the transfer, if they may.
    head.preset(
        "Accept-Encoding",
        fetch.delivery() == FetchRequest.Delivery.DOWNLOAD ? "identity" : BodyDecoder.ACCEPTED);
    String credentials = target.credentials();
    head.preset("Authorization", credentials == null ? null : Request.basic(credentials));
    if (proxy != null && forwarded) {
      head.preset("Proxy-Authorization", proxy.authorization());
    }
    head.line("Cookie", fetch.cookies().header(url, head.take("Cookie")));
    byte[] body = body(request, head);
    head.rest();
    if (body.length > 0 || request.method().startsWith("P")) {
      head.line("Content-Length", Integer.toString(body.length));
    }
    String path = url.encodedPath() + (query == null ? "" : "?" + query);
    return new RequestMessage(
        request.method(), forwarded ? "http://" + authority + path : path, head.lines, body);
  }

  private static byte[] body(Request request, Head head) {
    if (request.submitted() != null) {
      FormData.Encoded form = request.submitted().encode();
      head.take("Content-Type");
      head.line("Content-Type", form.contentType());
      return form.bytes();
    }
    if (request.json() != null) {
      head.preset("Content-Type", "application/json");
      return Json.bytes(request.json());
    }
    if (request.form() != null && !formInQuery(request)) {
      head.preset("Content-Type", FORM);
      return encode(request.form()).getBytes(UTF_8);
    }
    if (request.body() != null) {
      head.preset("Content-Type", "text/plain; charset=utf-8");
      return request.body().getBytes(UTF_8);
    }
    return request.base64() == null ? new byte[0] : Base64.getDecoder().decode(request.base64());
  }

  private static String encode(ObjectNode form) {
    StringJoiner pairs = new StringJoiner("&");
    for (Map.Entry<String, JsonNode> field : form.properties()) {
      for (JsonNode value : Json.oneOrMany(field.getValue())) {
        String text = value.isNull() ? "" : value.isBigDecimal() ? plain(value) : value.asText();
        pairs.add(URLEncoder.encode(field.getKey(), UTF_8) + "=" + URLEncoder.encode(text, UTF_8));
      }
    }
    return pairs.toString();
  }

  /** 0.0000001 as the user wrote it, not as 1E-7; but 1e999999 is not spelled out. */
  private static String plain(JsonNode number) {
    return Math.abs(number.decimalValue().scale()) < 40
        ? number.decimalValue().toPlainString()
        : number.asText();
  }

  /** The header lines, one character for each byte. The user's headers replace Weir's. */
  private static final class Head {
    final List<Map.Entry<String, String>> lines = new ArrayList<>();
    private final List<Map.Entry<String, String>> own;

    Head(Map<String, String> headers) {
      headers.forEach((name, value) -> Request.checkHeader("request.headers", name, value));
      own = new ArrayList<>(headers.entrySet());
    }

    /** Removes the user's header of this name and returns its value. The last spelling wins. */
    @Nullable String take(String name) {
      String value = null;
      for (Iterator<Map.Entry<String, String>> all = own.iterator(); all.hasNext(); ) {
        Map.Entry<String, String> header = all.next();
        if (header.getKey().equalsIgnoreCase(name)) {
          value = utf8(header.getValue());
          all.remove();
        }
      }
      return value;
    }

    void preset(String name, @Nullable String value) {
      String replacement = take(name);
      line(name, replacement != null || value == null ? replacement : utf8(value));
    }

    void rest() {
      own.forEach(header -> line(header.getKey(), utf8(header.getValue())));
    }

    /** An empty value leaves the header out, as in curl. */
    void line(String name, @Nullable String value) {
      if (value != null && !value.isEmpty()) {
        lines.add(Map.entry(name, value));
      }
    }

    private static String utf8(String value) {
      return new String(value.getBytes(UTF_8), ISO_8859_1);
    }
  }
}
