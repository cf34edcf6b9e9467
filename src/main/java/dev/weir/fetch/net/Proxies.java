package dev.weir.fetch.net;

import dev.weir.event.Flag;
import dev.weir.url.Url;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Says which proxies a request may go through. Those of a site or of {@code --proxy} take every
 * request. Without them, the variables that curl reads decide.
 *
 * @param direct the entries of {@code no_proxy}
 */
public record Proxies(List<Proxy> http, List<Proxy> https, List<String> direct) {
  /** More would hold up the start of a run for too long. */
  private static final int MOST_PROBED = 5;

  /** The spellings of an address or a range that curl takes: no brackets, and no leading zeros. */
  private static final Pattern ADDRESS =
      Pattern.compile(
          "(?:[0-9a-f.]*:[0-9a-f.:]*|(?:(?:0|[1-9]\\d*)\\.){3}(?:0|[1-9]\\d*))(?:/\\d+)?");

  /** An empty pool connects directly. */
  public static Proxies of(List<Proxy> pool) {
    return new Proxies(List.copyOf(pool), List.copyOf(pool), List.of());
  }

  /** Throws an {@link IllegalArgumentException} that tells the user what to change. */
  public static Proxies of(List<String> options, Map<String, String> environment) {
    if (options.size() > 1 && options.stream().anyMatch(String::isBlank)) {
      throw new IllegalArgumentException(
          Flag.PROXY + ": an empty one means no proxy, so it cannot be part of a pool; remove it");
    } else if (!options.isEmpty()) {
      return of(
          options.stream()
              .map(option -> Proxy.parse(option, Flag.PROXY))
              .filter(Objects::nonNull)
              .distinct()
              .toList());
    }
    String lower = environment.getOrDefault("no_proxy", "");
    String direct = lower.isEmpty() ? environment.getOrDefault("NO_PROXY", "") : lower;
    if (direct.equals("*")) {
      return of(List.of());
    }
    // HTTP_PROXY is not read, because a CGI request can set it.
    return new Proxies(
        named(environment, "http_proxy", "all_proxy", "ALL_PROXY"),
        named(environment, "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"),
        List.of(direct.toLowerCase(Locale.ROOT).split("[\\s,]+")));
  }

  private static List<Proxy> named(Map<String, String> environment, String... names) {
    return Stream.of(names)
        .map(name -> Proxy.parse(environment.get(name), name))
        .filter(Objects::nonNull)
        .limit(1)
        .toList();
  }

  /** Empty if the request goes directly. */
  public List<Proxy> of(Url url) {
    List<Proxy> pool = url.isFile() ? List.of() : url.http().isHttps() ? https : http;
    return !pool.isEmpty() && direct.stream().anyMatch(entry -> covers(entry, url.host()))
        ? List.of()
        : pool;
  }

  /**
   * Tries whether any proxy of a pool takes a connection, and blocks meanwhile. Requests wait for
   * proxies that are down, so a caller can use this to report a mistyped one at once.
   *
   * @throws IllegalArgumentException if none does
   */
  public static void probe(List<Proxy> pool) {
    for (int i = 0; i < Math.min(MOST_PROBED, pool.size()); i++) {
      try {
        pool.get(i).probe();
        return;
      } catch (IllegalArgumentException e) {
        if (i == pool.size() - 1) {
          throw e;
        }
      }
    }
  }

  /**
   * A name covers its subdomains too, and a star in it is no wildcard. An address or a range covers
   * only URLs that hold an address. For curl, a length of /0 is no length at all.
   */
  private static boolean covers(String entry, String host) {
    InetAddress address = NetUtil.createInetAddressFromIpAddressString(host);
    if (address == null) {
      String name = entry.replaceAll("^\\.|\\.$", "");
      return !name.isEmpty() && ("." + host).endsWith("." + name);
    }
    try {
      return ADDRESS.matcher(entry).matches()
          && AddressRange.parse(entry.replaceFirst("/0+$", "")).contains(address.getAddress());
    } catch (IllegalArgumentException outOfRange) {
      return false;
    }
  }
}
