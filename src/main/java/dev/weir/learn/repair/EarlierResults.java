package dev.weir.learn.repair;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.learn.history.History;
import dev.weir.learn.history.PageTexts;
import dev.weir.learn.history.Queries;
import dev.weir.learn.history.Reading;
import dev.weir.learn.history.Trace;
import dev.weir.learn.outline.Spread;
import dev.weir.learn.page.Sample;
import dev.weir.recipe.value.Drafts;
import dev.weir.url.CanonicalUrl;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sorts out the earlier results of one part of a recipe: which are of this page, and of others. */
final class EarlierResults {
  /** The fit of results that have the page's own URL. Others get at most 1 for their values. */
  static final double SAME_URL = 2;

  /** A page that shows this share of a result's values is taken to be that result's page. */
  private static final double OWN_PAGE = 0.5;

  private static final int MOST_PAGES = 5000;

  private final RecipePart part;
  private final JsonNode query;
  private final Sample page;
  private final Set<String> addresses = new HashSet<>();
  private final PageTexts texts;

  private EarlierResults(RecipePart part, Sample page) {
    this.part = part;
    this.page = page;
    query = Json.oneOrMany(part.query()).get(0);
    texts = PageTexts.of(page);
    addresses.add(CanonicalUrl.of(page.url()));
    addresses.add(CanonicalUrl.of(page.page().link().url()));
    Reading canonical =
        Reading.of(page.whole(), Json.object().put("css", "link[rel=canonical]").put("as", "link"));
    if (canonical.isFilled()) {
      addresses.add(CanonicalUrl.of(canonical.value().asText()));
    }
  }

  static PartChoice choice(RecipePart part, Sample page) {
    EarlierResults results = new EarlierResults(part, page);
    if (results.query.has("follow") && !results.query.path("all").asBoolean()) {
      return results.ofLinks();
    }
    return results.query.path("each").asBoolean() ? results.ofItems() : results.ofPages();
  }

  /** The results of followed pages show which links there were: their own URLs. */
  private PartChoice ofLinks() {
    ArrayNode links = Json.array();
    part.results().stream()
        .map(RecipePart.Stored::url)
        .filter(Objects::nonNull)
        .distinct()
        .forEach(links::add);
    if (links.isEmpty() || !Queries.takesValue(query)) {
      part.results().forEach(result -> links.add(result.trace().value()));
    }
    List<Trace> traces =
        Queries.isList(query)
            ? List.of(new Trace.Stored(links, true))
            : links.valueStream().<Trace>map(link -> new Trace.Stored(link, true)).toList();
    long linked = links.valueStream().filter(link -> texts.shareOf(link) >= OWN_PAGE).count();
    // A list page is not among the results, but a followed page is, and may link to all the others.
    double evidence =
        own().isEmpty() ? Math.min(0.9, linked / Math.min(10.0, Math.max(1, links.size()))) : -1;
    return choice(Queries.isList(query) ? traces.get(0) : null, traces, evidence);
  }

  private PartChoice ofItems() {
    List<RecipePart.Stored> own = own();
    ArrayNode rows = Json.array();
    Map<String, JsonNode> distinct = new LinkedHashMap<>();
    for (RecipePart.Stored result : own.isEmpty() ? part.results() : own) {
      JsonNode value = result.trace().value();
      distinct.put(Json.canonical(value), value);
    }
    distinct.values().stream().filter(value -> !isBlank(value)).forEach(rows::add);
    Trace trace = new Trace.Stored(rows, isTyped());
    double evidence = rows.valueStream().mapToDouble(texts::shareOf).max().orElse(0);
    return choice(trace, List.of(trace), own.isEmpty() ? evidence : SAME_URL);
  }

  private PartChoice ofPages() {
    Map<Object, List<JsonNode>> rounds = new LinkedHashMap<>();
    List<RecipePart.Stored> results = part.results();
    for (int i = 0; i < results.size(); i++) {
      String url = results.get(i).url();
      Object key = url == null ? i : isOwn(url) ? page : url;
      rounds.computeIfAbsent(key, absent -> new ArrayList<>()).add(results.get(i).trace().value());
    }
    List<JsonNode> pages =
        Spread.of(List.copyOf(rounds.values()), MOST_PAGES).stream().map(this::merged).toList();
    JsonNode own = rounds.containsKey(page) ? merged(rounds.get(page)) : null;
    double evidence = SAME_URL;
    if (own == null) {
      // Of two results that fit equally, the later one counts.
      JsonNode likeliest =
          pages.stream()
              .reduce((best, other) -> texts.shareOf(other) >= texts.shareOf(best) ? other : best)
              .orElse(NullNode.instance);
      double share = texts.shareOf(likeliest);
      // A list shows the names of many results, and is the page of none.
      evidence =
          share
              / Math.max(
                  1, pages.stream().distinct().filter(one -> texts.shareOf(one) >= share).count());
      boolean isOnlyOne =
          pages.size() == 1 && (page.url().isFile() || results.get(0).url() == null);
      own = evidence >= OWN_PAGE || isOnlyOne ? likeliest : null;
    }
    List<Trace> traces =
        (own != null ? List.of(own) : pages)
            .stream().<Trace>map(value -> new Trace.Stored(value, isTyped())).toList();
    return choice(own == null ? null : traces.get(0), traces, evidence);
  }

  /**
   * The latest value of each field. The last rounds may have run after the redesign, so those that
   * gave just what the recipe gives now count only if there is no other.
   */
  private JsonNode merged(List<JsonNode> rounds) {
    JsonNode now = rounds.size() > 1 ? currentValue() : null;
    int end = rounds.size();
    while (end > 1
        && now != null
        && Json.canonical(now).equals(Json.canonical(rounds.get(end - 1)))) {
      end--;
    }
    return rounds.subList(0, end).stream().reduce(EarlierResults::merge).orElseThrow();
  }

  private @Nullable JsonNode currentValue() {
    return page.once(
            Current.class,
            sample -> new Current(sample.whole().value(Queries.keys(query).without("output"))))
        .value();
  }

  private record Current(@Nullable JsonNode value) {}

  private static JsonNode merge(JsonNode earlier, JsonNode later) {
    if (!earlier.isObject() || !later.isObject()) {
      return isBlank(later) ? earlier : later;
    }
    ObjectNode merged = Queries.keys(earlier);
    later.forEachEntry(
        (name, value) ->
            merged.set(name, earlier.has(name) ? merge(earlier.get(name), value) : value));
    return merged;
  }

  private static boolean isBlank(JsonNode value) {
    return value.isContainerNode()
        ? value.valueStream().allMatch(EarlierResults::isBlank)
        : Drafts.isEmpty(value);
  }

  private List<RecipePart.Stored> own() {
    return part.results().stream()
        .filter(result -> result.url() != null && isOwn(result.url()))
        .toList();
  }

  private boolean isOwn(String url) {
    return addresses.contains(CanonicalUrl.of(url));
  }

  private boolean isTyped() {
    return part.results().stream().allMatch(result -> result.trace().typed());
  }

  private PartChoice choice(@Nullable Trace own, List<Trace> traces, double evidence) {
    History history = new History(List.of(new History.Row(page.whole(), own)), traces);
    // Queries that still find something on the page count too, but for less.
    double works = Math.max(0, Math.min(3, PartChoice.fit(part.query(), page.whole())));
    return new PartChoice(part, history, evidence + works / 10);
  }
}
