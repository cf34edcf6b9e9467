package dev.weir.fetch.net;

import dev.weir.url.Url;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says which proxy a request goes through. {@code --proxy} takes every request. Without it, the
 * variables that curl reads decide.
 *
 * @param direct the entries of {@code no_proxy}
 */
public record Proxies(@Nullable Proxy http, @Nullable Proxy https, List<String> direct) {
  /** Throws an {@link IllegalArgumentException} that tells the user what to change. */
  public static Proxies of(@Nullable String option, Map<String, String> environment) {
    if (option != null) {
      Proxy proxy = Proxy.parse(option, "--proxy");
      return new Proxies(proxy, proxy, List.of());
    }
    String direct = first(environment, "no_proxy", "NO_PROXY").map(environment::get).orElse("");
    // HTTP_PROXY is not read, because a CGI request can set it.
    return new Proxies(
        named(environment, "http_proxy", "all_proxy", "ALL_PROXY"),
        named(environment, "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"),
        List.of(direct.toLowerCase(Locale.ROOT).split("[\\s,]+")));
  }

  private static @Nullable Proxy named(Map<String, String> environment, String... names) {
    return first(environment, names)
        .map(name -> Proxy.parse(environment.get(name), name))
        .orElse(null);
  }

  private static Optional<String> first(Map<String, String> environment, String... names) {
    return Stream.of(names)
        .filter(name -> !environment.getOrDefault(name, "").isBlank())
        .findFirst();
  }

  /** Null if the request goes directly. */
  public @Nullable Proxy of(Url url) {
    Proxy proxy = url.isFile() ? null : url.http().isHttps() ? https : http;
    return proxy == null || direct.stream().anyMatch(entry -> covers(entry, url.host()))
        ? null
        : proxy;
  }

  /**
   * A name covers its subdomains too. An address or a range covers only URLs that hold an address.
   */
  private static boolean covers(String entry, String host) {
    InetAddress address = NetUtil.createInetAddressFromIpAddressString(host);
    if (entry.equals("*")) {
      return true;
    } else if (address == null) {
      String name = entry.replaceAll("^\\*?\\.|\\.$", "");
      return host.equals(name) || host.endsWith("." + name);
    }
    try {
      return AddressRange.parse(entry).contains(address.getAddress());
    } catch (IllegalArgumentException isAName) {
      return false;
    }
  }
}
