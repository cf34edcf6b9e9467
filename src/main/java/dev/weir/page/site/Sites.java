package dev.weir.page.site;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Fault;
import dev.weir.event.UserObject;
import dev.weir.url.Url;
import dev.weir.url.UrlPasswords;
import io.netty.util.NetUtil;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Gives each host its {@link Site}. Immutable, so a change of the file makes a new one. */
public final class Sites {
  static final String ANY = "*";
  private static final String WILDCARD = "*.";

  /** Each key's settings, laid over those of all the less specific keys. */
  private final Map<String, Site> byKey = new HashMap<>();

  private final Site options;

  /** With no file, every host has the settings of the options. */
  public Sites(Site options) {
    this.options = options;
  }

  /**
   * Checks the whole file. Throws a {@link Fault} that names the place and the remedy, and no
   * secret.
   */
  public static Sites parse(JsonNode file, Site options, Placeholders placeholders) {
    if (!file.isObject()) {
      throw Fault.invalid(
          "", "must map host names to their settings, as in example.org: {delay: 1s}");
    }
    // A key comes after those that cover it: they are shorter, or as long and start with *.
    Map<String, JsonNode> entries =
        new TreeMap<>(
            Comparator.comparingInt(String::length)
                .thenComparing((String key) -> !key.startsWith(ANY))
                .thenComparing(Comparator.naturalOrder()));
    file.forEachEntry(
        (written, settings) -> {
          String key = key(written);
          if (entries.put(key, settings) != null) {
            throw Fault.invalid(key, "is named twice; put its settings under one key");
          }
        });
    Sites sites = new Sites(options);
    entries.forEach(
        (key, settings) ->
            sites.byKey.put(
                key, new SiteEntry(key, settings, placeholders).over(sites.above(key))));
    sites.logins().forEach(sites::check);
    return sites;
  }

  /** The key as {@link Url#host} would spell it. */
  private static String key(String written) {
    String key = written.strip();
    if (key.equals(ANY)) {
      return key;
    }
    if (SiteEntry.KEYS.contains(key)) {
      throw Fault.invalid(
          key,
          "is a setting, not a host; indent it under a host name, or under \"*\" for all hosts");
    }
    String prefix = key.startsWith(WILDCARD) ? WILDCARD : "";
    String name = key.substring(prefix.length());
    String host =
        NetUtil.isValidIpV6Address(name) && !name.startsWith("[") ? "[" + name + "]" : name;
    Url url =
        host.matches("[^\\s/:@?#*,.][^\\s/:@?#*,]*|\\[.*\\]")
            ? Url.parse("http://" + host + "/")
            : null;
    if (url == null) {
      throw Fault.invalid(
          UserObject.shorten(UrlPasswords.remove(key)),
          "is not a host name; write example.org, \"*.example.org\" or \"*\", with no scheme, port or path");
    }
    return prefix + url.host();
  }

  private void check(Login login) {
    Site home = of(login.url().host());
    String place = login.key() + ".login.url";
    if (!login.equals(home.login())) {
      throw Fault.invalid(
          place,
          "is on %s, and the login goes only to the hosts of its key; put it under a key that covers both, such as \"*.example.org\""
              .formatted(login.url().host()));
    } else if (home.withholdsFrom(login.url())) {
      throw Fault.invalid(
          place,
          "is plain HTTP, and secrets go over HTTPS only; use https://, or add allowHttp: true to the site");
    }
  }

  /**
   * The settings of the most specific key that covers the host. The host "" is the disk, which none
   * does.
   */
  public Site of(String host) {
    if (byKey.isEmpty() || host.isEmpty()) {
      return options;
    }
    Site exact = byKey.get(host);
    return exact != null ? exact : above(host);
  }

  private Site above(String name) {
    for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
      Site site = byKey.get(ANY + name.substring(dot));
      if (site != null) {
        return site;
      }
    }
    return byKey.getOrDefault(ANY, options);
  }

  public List<Login> logins() {
    return byKey.values().stream().map(Site::login).filter(Objects::nonNull).distinct().toList();
  }
}
