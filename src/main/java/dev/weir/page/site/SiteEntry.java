package dev.weir.page.site;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.weir.document.text.Charsets;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Request;
import dev.weir.event.UserObject;
import dev.weir.fetch.net.Proxies;
import dev.weir.fetch.net.Proxy;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.query.Render;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One key's settings in the sites file. It checks them, and lays them over those of a less specific
 * key.
 */
final class SiteEntry {
  static final List<String> KEYS =
      List.of(
          "delay",
          "perHost",
          "timeout",
          "retries",
          "retryStatus",
          "ignoreRobots",
          "userAgent",
          "headers",
          "proxies",
          "blockedIf",
          "charset",
          "render",
          "login",
          "allowHttp",
          "http2");

  private final String key;
  private final UserObject keys;
  private final Placeholders placeholders;

  SiteEntry(String key, JsonNode source, Placeholders placeholders) {
    this.key = key;
    this.keys = new UserObject(source.isNull() ? Json.object() : source, key, KEYS);
    this.placeholders = placeholders;
    source.forEachEntry(
        (name, value) -> {
          // Read as absent, "proxies:" with its list commented out would quietly connect directly.
          require(!value.isNull(), name, "has no value; give one or remove the key");
          require(
              name.equals("proxies") || !value.asText().contains("${"),
              name,
              "takes no ${...}; a secret may stand in a value of headers, in proxies, and in what a login sends");
        });
  }

  Site over(Site base) {
    Duration timeout = keys.has("timeout") ? keys.duration("timeout") : base.timeout();
    require(timeout == null || !timeout.isZero(), "timeout", "must be above zero, such as 30s");
    JsonNode test = keys.any("blockedIf");
    JsonNode render = keys.any("render");
    String charset = keys.text("charset");
    require(
        charset == null || Charsets.named(charset) != null,
        "charset",
        "is not known; write one such as utf-8 or windows-1252");
    return new Site(
        keys.has("perHost") ? whole(keys.any("perHost"), "perHost", 1, 100_000) : base.perHost(),
        Objects.requireNonNullElse(keys.duration("delay"), base.delay()),
        timeout,
        keys.has("retries") ? whole(keys.any("retries"), "retries", 0, 1000) : base.retries(),
        keys.has("retryStatus")
            ? list("retryStatus").stream()
                .map(status -> whole(status, "retryStatus", 400, 599))
                .collect(Collectors.toUnmodifiableSet())
            : base.retryStatus(),
        keys.has("ignoreRobots") ? keys.flag("ignoreRobots") : base.ignoreRobots(),
        Objects.requireNonNullElse(keys.text("userAgent"), base.userAgent()),
        headers(base.headers()),
        keys.has("proxies") ? proxies() : base.proxies(),
        test == null ? base.blockedIf() : Query.test(test, keys.place("blockedIf")),
        charset == null ? base.charset() : charset,
        render == null ? base.render() : Render.parse(render, keys.place("render")),
        keys.has("login") ? login() : base.login(),
        keys.has("allowHttp") ? keys.flag("allowHttp") : base.allowHttp(),
        keys.has("http2") ? keys.flag("http2") : base.http2());
  }

  /** Each header is a setting of its own. */
  private Map<String, SettingValue> headers(Map<String, SettingValue> base) {
    Map<String, SettingValue> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all.putAll(base);
    String agent = keys.text("userAgent");
    if (agent != null) {
      Request.checkHeader(keys.place("userAgent"), "User-Agent", agent);
      all.put("User-Agent", new SettingValue(agent, false, List.of()));
    }
    Objects.requireNonNullElse(keys.object("headers"), Json.object())
        .forEachEntry(
            (name, value) -> {
              // A name that is not valid may be a whole header line, so it is checked before a
              // message names it.
              Request.checkHeader(keys.place("headers"), name, "");
              String at = "headers." + name;
              require(
                  value.isValueNode() && !value.isNull(),
                  at,
                  "must be a string. In YAML, put quotes around the value");
              SettingValue filled = placeholders.fill(value.asText(), keys.place(at));
              Request.checkHeader(keys.place("headers"), name, filled.text());
              SettingValue header = filled.asHeader(keys.place(at), name);
              require(
                  !key.equals(Sites.ANY) || !header.isSecret(),
                  at,
                  "would send a credential to every host; move it under the name of its own host. Only standard headers such as Accept-Language are known to hold none");
              all.put(name, header);
            });
    return all;
  }

  private Proxies proxies() {
    List<Proxy> pool = new ArrayList<>();
    for (JsonNode item : list("proxies")) {
      String at = keys.place("proxies[" + pool.size() + "]");
      if (!item.isTextual() || item.asText().isBlank()) {
        throw Fault.invalid(
            at, "must be a proxy's URL in quotes, such as \"http://proxy.example.org:3128\"");
      }
      try {
        pool.add(
            Objects.requireNonNull(
                Proxy.parse(placeholders.fillUrl(item.asText(), at).text(), at)));
      } catch (IllegalArgumentException e) {
        throw Fault.invalid("", String.valueOf(e.getMessage()));
      }
    }
    return Proxies.of(pool);
  }

  private @Nullable Login login() {
    JsonNode source = Objects.requireNonNull(keys.any("login"));
    if (source.equals(BooleanNode.FALSE)) {
      return null;
    }
    require(
        !key.equals(Sites.ANY),
        "login",
        "would be for every host; move it under the name of its own host");
    return new LoginEntry(source, keys.place("login"), placeholders).read(key);
  }

  private List<JsonNode> list(String name) {
    return Json.oneOrMany(Objects.requireNonNull(keys.any(name)));
  }

  private int whole(@Nullable JsonNode value, String name, int least, int most) {
    int number = value != null && value.asText().matches("\\d{1,9}") ? value.asInt() : -1;
    require(
        number >= least && number <= most,
        name,
        "takes a whole number from " + least + " to " + most);
    return number;
  }

  private void require(boolean holds, String name, String otherwise) {
    if (!holds) {
      throw Fault.invalid(keys.place(name), otherwise);
    }
  }
}
