package dev.weir.fetch.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.resolver.dns.DnsServerAddressStreamProvider;
import io.netty.resolver.dns.DnsServerAddressStreamProviders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.function.Uncheck;

/**
 * The system's DNS settings. Netty finds the servers, but does not give out the rest.
 *
 * @param search the domains to try after a name, without a final dot
 * @param ndots a name with this many dots is tried as it is before the search domains
 * @param timeout for one query to one server
 */
record ResolvConf(
    DnsServerAddressStreamProvider servers, List<String> search, int ndots, Duration timeout) {
  private static final Path FILE = Path.of("/etc/resolv.conf");
  private static final int LONGEST_NAME = 253;

  static ResolvConf system() {
    String text =
        Files.isReadable(FILE) ? Uncheck.get(() -> Files.readString(FILE, ISO_8859_1)) : "";
    String options = Objects.requireNonNullElse(System.getenv("RES_OPTIONS"), "");
    return parse(text + "\noptions " + options, DnsServerAddressStreamProviders.platformDefault());
  }

  /** As in glibc, the last line of a kind wins, and what makes no sense is skipped. */
  static ResolvConf parse(String text, DnsServerAddressStreamProvider servers) {
    List<String> search = List.of();
    int ndots = 1;
    int seconds = 5;
    for (String line : text.lines().toList()) {
      List<String> words = List.of(line.replaceFirst("[#;].*", "").strip().split("\\s+"));
      List<String> values = words.subList(1, words.size());
      if (words.get(0).equals("search") || words.get(0).equals("domain")) {
        search =
            values.stream()
                .map(domain -> domain.replaceFirst("\\.$", ""))
                .filter(domain -> domain.matches("[\\w-]{1,63}(\\.[\\w-]{1,63})*"))
                .toList();
      } else if (words.get(0).equals("options")) {
        ndots = option(values, "ndots:", ndots);
        seconds = Math.max(1, option(values, "timeout:", seconds));
      }
    }
    return new ResolvConf(servers, search, ndots, Duration.ofSeconds(seconds));
  }

  private static int option(List<String> options, String name, int otherwise) {
    return options.stream()
        .filter(option -> option.matches(name + "\\d{1,4}"))
        .map(option -> Integer.parseInt(option.substring(name.length())))
        .reduce(otherwise, (earlier, later) -> later);
  }

  /** The full names that a host name may stand for, in the order in which to ask. */
  List<String> candidates(String host) {
    if (host.endsWith(".")) {
      return List.of(host.substring(0, host.length() - 1));
    }
    List<String> names = new ArrayList<>();
    search.stream().map(domain -> host + "." + domain).filter(ResolvConf::fits).forEach(names::add);
    boolean dotted = host.chars().filter(c -> c == '.').count() >= ndots;
    names.add(dotted ? 0 : names.size(), host);
    return names;
  }

  static boolean fits(String name) {
    return name.length() <= LONGEST_NAME;
  }

  /** Whether a name belongs to the network that Weir runs in, by its form or its domain. */
  boolean isInside(String host) {
    String name = host.replaceFirst("\\.$", "");
    return AddressGuard.isLocalName(name)
        || search.stream().anyMatch(domain -> name.endsWith("." + domain));
  }
}
