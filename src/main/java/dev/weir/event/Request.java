package dev.weir.event;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How to ask for a page. At most one of {@code body}, {@code json}, {@code form}, {@code submitted}
 * and {@code base64} is set.
 *
 * @param form as the user wrote it; its values are scalars or lists of scalars
 * @param submitted a page's own form, as {@code submit} has filled it in
 * @param base64 the body that a rendered page sends, which need not be text
 */
public record Request(
    String method,
    Map<String, String> headers,
    @Nullable String body,
    @Nullable JsonNode json,
    @Nullable ObjectNode form,
    @Nullable Duration timeout,
    @Nullable FormData submitted,
    @Nullable String base64) {

  public static final Request GET = new Request("GET", Map.of(), null, null, null, null);

  private static final List<String> KEYS =
      List.of("method", "headers", "body", "json", "form", "timeout");
  private static final List<String> METHODS =
      List.of("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS");
  private static final Pattern TOKEN = Pattern.compile("[!#$%&'*+.^_`|~0-9A-Za-z-]+");
  private static final Set<String> FRAMING =
      Set.of("content-length", "transfer-encoding", "upgrade", "expect");

  /** A request that a user can write. */
  public Request(
      String method,
      Map<String, String> headers,
      @Nullable String body,
      @Nullable JsonNode json,
      @Nullable ObjectNode form,
      @Nullable Duration timeout) {
    this(method, headers, body, json, form, timeout, null, null);
  }

  public static Request post(FormData form) {
    return new Request("POST", Map.of(), null, null, null, null, form, null);
  }

  /** Reads and checks a {@code request} object. Messages never quote a header's value. */
  public static Request parse(JsonNode source, String place) {
    UserObject keys = new UserObject(source, place, KEYS);
    List<String> bodies = List.of("body", "json", "form").stream().filter(keys::has).toList();
    if (bodies.size() > 1) {
      throw Fault.invalid(place, "has " + String.join(" and ", bodies) + "; keep one of them");
    }
    String named = keys.text("method");
    String method =
        named != null ? named.toUpperCase(Locale.ROOT) : bodies.isEmpty() ? "GET" : "POST";
    if (!METHODS.contains(method)) {
      throw Fault.invalid(
          keys.place("method"), "unknown method; " + UserObject.remedy(method, METHODS));
    }
    return new Request(
        method, headers(keys), keys.text("body"), keys.any("json"), form(keys), timeout(keys));
  }

  /** Throws a {@link Fault} unless the header can be sent as it is. */
  public static void checkHeader(String place, String name, String value) {
    if (!TOKEN.matcher(name).matches()) {
      throw Fault.invalid(place, "a header's name may hold only letters, digits and - _ .");
    }
    if (FRAMING.contains(name.toLowerCase(Locale.ROOT))) {
      throw Fault.invalid(place, "Weir sets " + name + " itself; remove it");
    }
    if (!fitsHeader(value)) {
      throw Fault.invalid(
          place, "the value of " + name + " holds a line break or control character; remove it");
    }
  }

  /** Whether the text has no line break or other control character. */
  public static boolean fitsHeader(String value) {
    return value.chars().noneMatch(c -> (c < ' ' && c != '\t') || c == 0x7f);
  }

  private static Map<String, String> headers(UserObject keys) {
    ObjectNode source = keys.object("headers");
    if (source == null) {
      return Map.of();
    }
    Map<String, String> headers = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> header : source.properties()) {
      JsonNode value = header.getValue();
      checkHeader(keys.place("headers"), header.getKey(), value.asText());
      if (value.isContainerNode() || value.isNull()) {
        throw Fault.invalid(
            keys.place("headers." + header.getKey()),
            "must be a string, not " + UserObject.kind(value));
      }
      headers.put(header.getKey(), value.asText().strip());
    }
    return headers;
  }

  private static @Nullable ObjectNode form(UserObject keys) {
    ObjectNode form = keys.object("form");
    if (form != null) {
      for (Map.Entry<String, JsonNode> field : form.properties()) {
        JsonNode value = field.getValue();
        if (value.isObject() || value.valueStream().anyMatch(JsonNode::isContainerNode)) {
          throw Fault.invalid(
              keys.place("form." + field.getKey()),
              "a form holds strings, numbers or lists of them; use json for nested data");
        }
      }
    }
    return form;
  }

  private static @Nullable Duration timeout(UserObject keys) {
    Duration timeout = keys.duration("timeout");
    if (timeout != null && timeout.isZero()) {
      throw Fault.invalid(keys.place("timeout"), "must be above zero, such as \"30s\"");
    }
    return timeout;
  }

  /** The value of an Authorization header for {@code user:password}. */
  public static String basic(String credentials) {
    return "Basic "
        + Base64.getEncoder().encodeToString(credentials.getBytes(StandardCharsets.UTF_8));
  }

  /** Whether sending it twice does no more than sending it once. */
  public boolean isRepeatable() {
    return !method.equals("POST") && !method.equals("PATCH");
  }

  public boolean hasBody() {
    return body != null || json != null || form != null || submitted != null || base64 != null;
  }

  public Request withHeaders(Map<String, String> replacement) {
    return with(replacement, timeout);
  }

  public Request with(Map<String, String> otherHeaders, @Nullable Duration otherTimeout) {
    return new Request(method, otherHeaders, body, json, form, otherTimeout, submitted, base64);
  }

  /** The request as an event spells it. It holds the secrets. */
  public ObjectNode toJson() {
    ObjectNode out = Json.object().put("method", method);
    if (!headers.isEmpty()) {
      ObjectNode all = out.putObject("headers");
      headers.forEach(all::put);
    }
    out.put("body", submitted != null ? submitted.query() : base64 != null ? base64 : body);
    out.set("json", json);
    out.set("form", form);
    return out.put("timeout", timeout == null ? null : Units.show(timeout)).removeNulls();
  }

  /** Leaves out headers and body, which may be secret. */
  @Override
  public String toString() {
    return method;
  }
}
