package dev.weir.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.job.Visit;
import dev.weir.url.Url;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * What the user's own input names, which run and try may load whatever its address: each event's
 * own host and files, and the first hosts of all events. Thread-safe.
 */
final class NamedHosts implements Predicate<Visit> {
  private static final int REMEMBERED = 10_000;

  private final Set<String> hosts = ConcurrentHashMap.newKeySet();

  /** The scheme and host of the last URL, which most often the next one shares. */
  private volatile String last = "\n";

  void add(JsonNode event) {
    String text = event.path("url").asText();
    if (hosts.size() < REMEMBERED && !text.startsWith(last)) {
      Url url = Url.parse(text);
      if (url != null && !url.isFile()) {
        hosts.add(url.host());
        last = url.origin() + "/";
      }
    }
    event.path("join").forEach(this::add);
  }

  @Override
  public boolean test(Visit visit) {
    Url url = visit.url();
    if (url.isFile()) {
      return visit.root() != null && visit.hop() == null;
    }
    return url.host().equals(visit.job().lineage().host()) || hosts.contains(url.host());
  }
}
