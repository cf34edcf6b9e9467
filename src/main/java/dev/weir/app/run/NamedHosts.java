package dev.weir.app.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.app.engine.Setup;
import dev.weir.event.Json;
import dev.weir.input.RetryEvent;
import dev.weir.page.site.Login;
import dev.weir.recipe.query.Query;
import dev.weir.stage.admit.Defaults;
import dev.weir.stage.job.PageTask;
import dev.weir.url.Url;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the user's own input names, which run and try may load whatever its address: each event's
 * own host and files, and the first hosts of all events and queries. Thread-safe.
 */
final class NamedHosts implements Predicate<PageTask> {
  private static final int REMEMBERED = 10_000;

  /** The start of a URL template whose host and port no page can fill in. */
  private static final Pattern FIXED_ORIGIN = Pattern.compile("(?i)https?://[^/?#{}]+(?=[/?#]|$)");

  /** Hosts, and the URLs of files. */
  private final Set<String> names = ConcurrentHashMap.newKeySet();

  /** How the URLs of those hosts start, up to the path. This saves parsing most URLs. */
  private final Set<String> origins = ConcurrentHashMap.newKeySet();

  /** Set once an event has a URL that a page may have chosen. Then only {@link #names} pass. */
  private volatile boolean mixed;

  /** Starts with those of the queries, the base URL and the sites' logins. */
  static NamedHosts of(Setup setup, Defaults defaults) {
    NamedHosts hosts = new NamedHosts();
    hosts.add(defaults);
    Stream.concat(
            Stream.ofNullable(setup.settings().baseUrl()),
            setup.sites().get().logins().stream().map(Login::url))
        .forEach(url -> hosts.named(url.toString()));
    return hosts;
  }

  /** Call it before the event is sent. */
  void add(JsonNode event) {
    urls(event, event instanceof RetryEvent retry ? text -> returned(retry, text) : this::named);
  }

  void add(Defaults defaults) {
    Query usual = defaults.query();
    if (usual != null) {
      followed(Json.read(usual.text()), this::named);
    }
    defaults
        .recipes()
        .queries()
        .values()
        .forEach(query -> followed(Json.read(query.text()), this::named));
  }

  private static void urls(JsonNode event, Consumer<String> found) {
    found.accept(event.path("url").asText());
    followed(event.path("extract"), found);
    event.path("join").forEach(file -> urls(file, found));
  }

  private static void followed(JsonNode query, Consumer<String> found) {
    if (query.has("follow")) {
      Matcher origin = FIXED_ORIGIN.matcher(query.path("url").asText());
      if (origin.lookingAt()) {
        found.accept(origin.group());
      }
    }
    JsonNode only = query.path("only");
    for (JsonNode pattern : only.isArray() ? only : List.of(only)) {
      Matcher origin = FIXED_ORIGIN.matcher(pattern.asText());
      if (origin.lookingAt() && !origin.group().contains("*")) {
        found.accept(origin.group());
      }
    }
    query.forEach(part -> followed(part, found));
  }

  private void named(String text) {
    int path = text.indexOf('/', "https://".length());
    String origin = path < 0 ? text : text.substring(0, path);
    Url url = names.size() >= REMEMBERED || origins.contains(origin) ? null : Url.parse(text);
    if (url != null && url.isFile()) {
      names.add(url.toString());
    } else if (url != null) {
      names.add(url.host());
      if (path > 0 && origins.size() < REMEMBERED && Url.parse(origin) != null) {
        origins.add(origin);
      }
    }
  }

  /** Trusts a retried URL that passed the guard before, unless DNS could now send it elsewhere. */
  private void returned(RetryEvent retry, String text) {
    Url url = Url.parse(text);
    if (url == null) {
      return;
    }
    if (retry.passedGuard() && (url.isFile() || url.hasFixedAddress())) {
      named(text);
    } else {
      mixed = true;
    }
  }

  @Override
  public boolean test(PageTask task) {
    Url url = task.url();
    return url.isFile()
        ? task.root() != null && task.hop() == null && allows(url.toString(), true)
        : allows(url.host(), url.host().equals(task.job().lineage().host()));
  }

  /** With {@code own}, the host or file is that of the event at hand. */
  boolean allows(String name, boolean own) {
    return (own && !mixed) || names.contains(name);
  }
}
