package dev.weir.learn.page;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.HtmlReader;
import dev.weir.document.Match;
import dev.weir.document.text.PageFormat;
import dev.weir.event.Json;
import dev.weir.event.Request;
import dev.weir.event.answer.Problem;
import dev.weir.recipe.extract.Extractor;
import dev.weir.recipe.extract.Found;
import dev.weir.recipe.extract.OpenPage;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.value.Drafts;
import dev.weir.recipe.value.Link;
import dev.weir.recipe.value.Page;
import dev.weir.url.Url;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** One loaded page, parsed once. Belongs to one thread. */
public final class Sample {
  /** The caller's own deadline is the one that counts; this only ends a query that runs away. */
  private static final Extractor ENGINE = new Extractor(Duration.ofMinutes(1), HtmlReader::read);

  private static final Set<String> LANGUAGES = Set.of(Locale.getISOLanguages());

  /** Between them they write 1,234.5 and 1.234,5 and 1 234,5 and 1’234.5. */
  private static final List<String> USUAL_LOCALES = List.of("en", "de", "fr", "de-CH");

  private final Page page;
  private final byte[] bytes;
  private final OpenPage open;
  private final Map<Class<?>, Object> studies = new HashMap<>();

  private Sample(Page page, byte[] bytes) {
    this.page = page;
    this.bytes = bytes;
    this.open = ENGINE.parse(page, bytes);
  }

  /** Throws a {@link Fault} if the page cannot be read. */
  public static Sample of(Page page, byte[] bytes) {
    return new Sample(page, bytes);
  }

  public Page page() {
    return page;
  }

  public Url url() {
    return page.finalUrl();
  }

  public PageFormat format() {
    return open.body().format();
  }

  /** For JSON, CSV and plain text, this is a document with one text node. */
  public Document tree() {
    return open.body().tree();
  }

  /** The page as JSON, if its format {@link PageFormat#givesJson gives that}. */
  public JsonNode json() {
    return open.body().json();
  }

  public Scope whole() {
    return new Scope(this, new Match.Whole(open.body()));
  }

  /** The types of the page's schema.org items that are no part of another. */
  public List<String> itemTypes() {
    return open.itemTypes();
  }

  /** The locales in which to try to read its numbers and dates, the one that it names first. */
  public List<String> locales() {
    return Stream.concat(Stream.ofNullable(language()), USUAL_LOCALES.stream()).distinct().toList();
  }

  /** The language tag that the page names, if it names one. */
  public @Nullable String language() {
    Element root = format().givesJson() ? null : tree().firstElementChild();
    Stream<String> named =
        root == null ? Stream.empty() : Stream.of(root.attr("lang"), root.attr("xml:lang"));
    return Stream.concat(named, page.headers().apply("Content-Language").stream())
        .map(tag -> Locale.forLanguageTag(tag.strip().replace('_', '-')))
        .filter(locale -> LANGUAGES.contains(locale.getLanguage()))
        .map(locale -> new Locale(locale.getLanguage(), locale.getCountry()).toLanguageTag())
        .findFirst()
        .orElse(null);
  }

  /** What {@code study} makes of this page, which is worked out only once for each type. */
  public <T> T once(Class<T> type, Function<Sample, T> study) {
    if (!studies.containsKey(type)) {
      studies.put(type, study.apply(this));
    }
    return type.cast(Objects.requireNonNull(studies.get(type)));
  }

  /**
   * The values that a recipe gives when the engine reads the page's bytes anew, as in a run. A part
   * with a problem is null, and a value that needs another page is left out.
   *
   * @throws Fault if the recipe is invalid or fails on the page
   */
  public List<JsonNode> results(JsonNode recipe) {
    Link link =
        new Link(
            url(), Request.GET, Query.compile(withFormat(recipe), "").text(), Json.object(), null);
    List<Found> found = new ArrayList<>();
    ENGINE.run(page.at(link, url()), bytes, found::add);
    return values(found, new ArrayList<>());
  }

  /**
   * The recipe with {@code parse: csv} if it needs that, as CSV is otherwise read as plain text.
   */
  public JsonNode withFormat(JsonNode recipe) {
    return format() == PageFormat.CSV && recipe instanceof ObjectNode keys
        ? Json.object().put("parse", "csv").setAll(keys)
        : recipe;
  }

  static List<JsonNode> values(List<Found> found, List<Problem> problems) {
    List<JsonNode> values = new ArrayList<>();
    for (Found one : found) {
      if (one instanceof Found.Answer answer && answer.holes().isEmpty()) {
        values.add(Drafts.finish(answer.value(), "value", "", problems));
      }
    }
    return values;
  }

  OpenPage open() {
    return open;
  }
}
