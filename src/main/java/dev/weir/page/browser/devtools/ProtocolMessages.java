package dev.weir.page.browser.devtools;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.event.Request;
import dev.weir.fetch.http.Cookies;
import dev.weir.fetch.http.SameSite;
import dev.weir.page.browser.devtools.Network.Purpose;
import dev.weir.recipe.query.Render;
import dev.weir.url.Url;
import java.io.ByteArrayOutputStream;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the requests, responses and cookies of the DevTools protocol into Weir's own, and back. */
public final class ProtocolMessages {
  /** Weir's fetcher sets these itself, and does not pose as another browser. */
  private static final Pattern NOT_SENT =
      Pattern.compile(
          "(?i)accept-(encoding|language)|connection|content-length|cookie|expect|host|proxy-.*|sec-ch-.*|transfer-encoding|upgrade|user-agent");

  /** The body has been decoded. The others would have the browser call out by itself. */
  private static final Pattern NOT_PASSED =
      Pattern.compile(
          "(?i)content-(encoding|length)|transfer-encoding|alt-svc|nel|report-to|reporting-endpoints");

  public static final String REFUSED_BY_CORS =
      "the browser refused the answer, by the rules of CORS";

  private ProtocolMessages() {}

  public static Network.Ask ask(Purpose purpose, Url url, JsonNode request, Set<Url> from) {
    Map<String, String> headers = new LinkedHashMap<>();
    Map<String, String> cookies = new LinkedHashMap<>();
    request
        .path("headers")
        .forEachEntry(
            (name, value) -> {
              if (name.equalsIgnoreCase("Cookie")) {
                String scope = url.http().isHttps() ? "; Path=/; Secure" : "; Path=/";
                Stream.of(bytesOf(value.asText()).split("; ", -1))
                    .forEach(pair -> cookies.putIfAbsent(pair.split("=", 2)[0], pair + scope));
              } else if (!NOT_SENT.matcher(name).matches()) {
                headers.put(name, value.asText());
              }
            });
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    request
        .path("postDataEntries")
        .forEach(part -> body.writeBytes(Base64.getDecoder().decode(part.path("bytes").asText())));
    String base64 =
        body.size() == 0 ? null : Base64.getEncoder().encodeToString(body.toByteArray());
    return new Network.Ask(
        purpose,
        url,
        new Request(request.path("method").asText(), headers, null, null, null, null, null, base64),
        Cookies.NONE.with(url.http(), List.copyOf(cookies.values())),
        from);
  }

  /**
   * For a request of this DevTools type. Null for what is never loaded, such as beacons and
   * prefetches.
   */
  public static @Nullable Purpose purposeOf(String type, boolean inMainFrame, Render render) {
    return switch (type) {
      case "Document" -> inMainFrame ? Purpose.PAGE : Purpose.FRAME;
      case "Script" -> Purpose.SCRIPT;
      case "Stylesheet" -> Purpose.STYLE;
      case "XHR", "Fetch", "EventSource", "Preflight", "Other" -> Purpose.DATA;
      case "Image" -> extra(Render.Extra.IMAGES, render);
      case "Media", "TextTrack" -> extra(Render.Extra.MEDIA, render);
      case "Font" -> extra(Render.Extra.FONTS, render);
      default -> null;
    };
  }

  private static @Nullable Purpose extra(Render.Extra kind, Render render) {
    return render.load().contains(kind) ? Purpose.EXTRA : null;
  }

  /** Whether a request to another origin got an answer that allows no origin to read it. */
  public static boolean lacksCors(Network.Ask ask, Network.Reply reply) {
    Url origin = Url.parse(ask.request().headers().getOrDefault("Origin", ""));
    return origin != null
        && !origin.origin().equals(ask.url().origin())
        && !reply.headers().contains("Access-Control-Allow-Origin");
  }

  /** The parameters of {@code Fetch.fulfillRequest}. */
  static ObjectNode fulfil(String id, Network.Reply reply) {
    ObjectNode parameters =
        Json.object()
            .put("requestId", id)
            .put("responseCode", reply.status())
            .put("responsePhrase", "-")
            .put("body", reply.body());
    StringJoiner lines = new StringJoiner("\0");
    for (Map.Entry<String, String> header : reply.headers()) {
      if (!NOT_PASSED.matcher(header.getKey()).matches()) {
        boolean isPolicy = header.getKey().equalsIgnoreCase("Content-Security-Policy");
        lines.add(
            header.getKey()
                + ": "
                + (isPolicy ? BrowserHtml.policy(header.getValue()) : header.getValue()));
      }
    }
    return lines.length() == 0
        ? parameters
        : parameters.put("binaryResponseHeaders", lines.toString().getBytes(ISO_8859_1));
  }

  static ObjectNode cookie(Cookies.Item item) {
    ObjectNode cookie =
        Json.object()
            .put("name", textOf(item.name()))
            .put("value", textOf(item.value()))
            .put("path", item.path())
            .put("secure", item.secure())
            .put("httpOnly", item.httpOnly());
    // The browser would refuse a cookie that says None and is not Secure.
    if (item.sameSite() != SameSite.UNSET && (item.sameSite() != SameSite.NONE || item.secure())) {
      cookie.put("sameSite", item.sameSite().attribute());
    }
    if (item.expiresAt() > 0) {
      cookie.put("expires", item.expiresAt() / 1000);
    }
    String host = item.domain().contains(":") ? "[" + item.domain() + "]" : item.domain();
    return item.domain().startsWith(".")
        ? cookie.put("domain", item.domain())
        : cookie.put("url", (item.secure() ? "https://" : "http://") + host);
  }

  static Cookies.Item cookie(JsonNode cookie) {
    return new Cookies.Item(
        bytesOf(cookie.path("name").asText()),
        bytesOf(cookie.path("value").asText()),
        cookie.path("domain").asText(),
        cookie.path("path").asText(),
        cookie.path("secure").asBoolean(),
        cookie.path("httpOnly").asBoolean(),
        SameSite.of(cookie.path("sameSite").textValue()),
        1000 * cookie.path("expires").asLong());
  }

  private static String bytesOf(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  private static String textOf(String bytes) {
    return new String(bytes.getBytes(ISO_8859_1), UTF_8);
  }
}
