package dev.weir.recipe.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.document.text.Charsets;
import dev.weir.document.text.PageFormat;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.limit.Deadline;
import dev.weir.recipe.select.Finder;
import dev.weir.recipe.type.ResultType;
import dev.weir.recipe.value.Link;
import dev.weir.recipe.value.Page;
import dev.weir.recipe.value.Paging;
import dev.weir.url.Url;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A checked and compiled query. Immutable and thread-safe. */
public final class Query {
  /** Counted in steps of Saxon's compiler, so that a query is sound on every machine or on none. */
  private static final long MAX_EFFORT = 1_000_000;

  /** Weighed by a rough measure of the heap that the compiled form takes. */
  private static final Cache<String, Query> COMPILED =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(16 << 20)
          .weigher((String text, Query query) -> 4096 + 128 * text.length())
          .build();

  private final String text;
  private final QueryNode root;
  private final ParsePlan parsePlan;
  private final ResultType type;
  private final boolean each;
  private final boolean leadsOn;
  private final List<QueryNode> blockedIf;
  private final @Nullable String charset;
  private final @Nullable String entry;
  private final Set<Integer> accept;
  private final boolean savesPage;
  private final List<Finder.Responses> responses;
  private final @Nullable Render render;

  private Query(String text, QueryNode root) {
    this.text = text;
    this.root = root;
    this.parsePlan = new ParsePlan(root);
    this.type = QueryTypes.of(root);
    this.each = root.fansOut();
    this.leadsOn = root.leadsOn();
    this.blockedIf =
        given(QueryNode::blockedIf).flatMap(test -> test.alternatives().stream()).toList();
    this.accept = Set.copyOf(given(QueryNode::accept).flatMap(Set::stream).toList());
    this.savesPage = root.onPage().anyMatch(node -> node.takes(NodeOutput.As.FILE));
    this.responses =
        root.onPage()
            .map(node -> node.selection().finder())
            .filter(Finder.Responses.class::isInstance)
            .map(Finder.Responses.class::cast)
            .toList();
    this.render =
        savesPage || given(QueryNode::entry).findAny().isPresent()
            ? Render.OFF
            : given(QueryNode::render).findFirst().orElse(null);
    this.charset = given(QueryNode::charset).findFirst().orElse(null);
    this.entry = given(QueryNode::entry).findFirst().orElse(null);
    if (entry != null && (savesPage || given(QueryNode::entry).distinct().count() > 1)) {
      throw new Fault(
          Reason.EXTRACT_ERROR,
          "a query reads one entry of a ZIP file, and cannot save it; give one entry, and no as: file");
    }
  }

  /** The values of a key that holds for the whole page, from each choice that has it. */
  private <T> Stream<T> given(Function<QueryNode, @Nullable T> key) {
    return root.alternatives().stream().map(key).filter(Objects::nonNull);
  }

  /**
   * Checks the whole query, quickly whatever the input.
   *
   * @param place what messages call the query, such as {@code extract}
   * @throws Fault that names the place of the first mistake, and the remedy
   */
  public static Query compile(JsonNode source, String place) {
    return cached(QueryCompiler.textOf(source, place), place);
  }

  /** The query whose {@link #text} this is, or that a {@link Link} carries. */
  public static Query of(String text) {
    return cached(text, "extract");
  }

  private static Query cached(String text, String place) {
    Query query = COMPILED.getIfPresent(text);
    return query != null
        ? query
        : COMPILED.get(text, absent -> build(absent, place, QueryCompiler.Role.RESULT));
  }

  /** Checks a query that only says whether a page matches, as a site's {@code blockedIf} does. */
  public static Query test(JsonNode source, String place) {
    return build(source.toString(), place, QueryCompiler.Role.TEST);
  }

  private static Query build(String text, String place, QueryCompiler.Role role) {
    Deadline effort = Deadline.afterTicks(MAX_EFFORT);
    try (effort) {
      return new Query(text, QueryCompiler.compile(Json.read(text), place, role));
    } catch (Fault e) {
      throw e.reason() == Reason.INVALID_EVENT ? e : Fault.invalid(place, e.getMessage());
    } catch (StackOverflowError e) {
      throw Fault.invalid(place, "a selector nests too deeply; make it simpler");
    }
  }

  /** The source as compact JSON. */
  public String text() {
    return text;
  }

  /** Whether this query, or one reached through its chain of {@code follow}, has {@code each}. */
  public boolean each() {
    return each;
  }

  /** Whether one page may give several results, which then have the same URL. */
  public boolean sharesPages() {
    return lastNodes().stream().anyMatch(node -> node.count() == QueryNode.Count.EACH);
  }

  /** The type of its results, as far as that is known before any page is loaded. */
  public ResultType type() {
    return type;
  }

  /** The queries of all its {@code follow} keys, at any depth. */
  public List<Query> followed() {
    return root.onAllPages()
        .map(QueryNode::output)
        .filter(NodeOutput.Follow.class::isInstance)
        .map(follow -> of(((NodeOutput.Follow) follow).query()))
        .toList();
  }

  /** Whether it has {@code follow} or {@code next} anywhere. */
  public boolean leadsOn() {
    return leadsOn;
  }

  /**
   * Whether this very query, or one of its choices, has {@code each} and a {@code next} of links.
   */
  public boolean pagesByLink() {
    return root.alternatives().stream()
        .anyMatch(
            node ->
                node.count() == QueryNode.Count.EACH
                    && node.next() != null
                    && node.next().kind() == Paging.Kind.LINK);
  }

  /** The pattern for the entry to read, if its page is a ZIP file; else null. */
  public @Nullable String entry() {
    return entry;
  }

  /** Whether it asks for its own page to be read as a PDF or a workbook. */
  public boolean opensFile() {
    return root.onPage()
        .map(QueryNode::pageFormat)
        .anyMatch(format -> format == PageFormat.PDF || format == PageFormat.XLSX);
  }

  /** The statuses that are read like a 200. */
  public Set<Integer> accept() {
    return accept;
  }

  /** How its own page is rendered, on a site with this setting. */
  public Render render(Render ofSite) {
    return render != null ? render : ofSite.on() || responses.isEmpty() ? ofSite : Render.USUAL;
  }

  /** Whether it asks for a browser for its own page, whatever the site. */
  public boolean renders() {
    return render(Render.OFF).on();
  }

  /** The same for its own page or a later one. */
  public boolean rendersAnyPage() {
    return root.onAllPages()
        .anyMatch(
            node ->
                (node.render() != null && node.render().on())
                    || node.selection().finder() instanceof Finder.Responses);
  }

  /**
   * Whether each of its pages is read whole, and gives either the one answer or the one next page.
   */
  public boolean isOneChain() {
    return !each
        && !savesFiles()
        && root.onAllPages().allMatch(node -> node.next() == null && node.entry() == null)
        && root.onAllPages().filter(node -> node.output() instanceof NodeOutput.Follow).count()
            == chain(root)
                .filter(
                    node ->
                        node.output() instanceof NodeOutput.Follow
                            && node.count() == QueryNode.Count.FIRST)
                .count();
  }

  /** A quick guess at {@link #renders} from a query's text, which errs only toward true. */
  public static boolean mayRender(String text) {
    return text.contains("\"render\":") || text.contains("\"response\":");
  }

  /** A query's source, with {@code render: true} for each of its pages that does not say. */
  public static JsonNode renderingAll(JsonNode source) {
    return Inheritance.render(source);
  }

  /** Whether a {@code response} selects the body from this URL. */
  public boolean readsResponse(Url url) {
    return responses.stream().anyMatch(finder -> finder.wants(url));
  }

  /** Whether it has {@code as: file} for its own page. */
  public boolean savesPage() {
    return savesPage;
  }

  /** Whether it has {@code as: file} for its own page or a later one. */
  public boolean savesFiles() {
    return root.onAllPages().anyMatch(node -> node.takes(NodeOutput.As.FILE));
  }

  /** Whether a value of its own page comes from the body, beside {@code as: file}. */
  public boolean readsBody() {
    return root.onPage()
        .anyMatch(
            node ->
                !node.isList()
                    && !node.selection().ignoresBody()
                    && (!node.selection().isSelf()
                        || (node.output() instanceof NodeOutput.Value
                            && !node.takes(NodeOutput.As.FILE))));
  }

  /** Whether a page of its {@code next} may be at this URL. */
  public boolean mayVisit(Url url, Paging paging) {
    return paging.isOnSite(url)
        || given(QueryNode::next).anyMatch(next -> next.mayVisit(url, paging));
  }

  /** The tests by which the page counts as refused. */
  public List<QueryNode> blockedIf() {
    return blockedIf;
  }

  /** A response's Content-Type, with the query's {@code charset} in place of its own. */
  public @Nullable String typeOf(@Nullable String contentType) {
    return charset == null ? contentType : Charsets.into(contentType, charset);
  }

  /** The same for a page. A browser has decoded a rendered one already. */
  public @Nullable String typeOf(Page page) {
    return page.loaded() != null ? page.contentType() : typeOf(page.contentType());
  }

  /**
   * Whether it selects a {@code <meta http-equiv=refresh>} itself, and so wants the page that has
   * one.
   */
  public boolean readsRefresh() {
    return root.onPage()
        .map(node -> node.selection().toString().toLowerCase(Locale.ROOT))
        .anyMatch(selector -> selector.contains("http-equiv") && selector.contains("refresh"));
  }

  /** The keys of each result's value, where the query fixes them; else null. */
  public @Nullable List<String> fieldNames() {
    List<QueryNode> last = lastNodes();
    return last.stream()
            .anyMatch(node -> node.count() == QueryNode.Count.ALL || node.fields().isEmpty())
        ? null
        : last.stream().flatMap(node -> node.fields().keySet().stream()).distinct().toList();
  }

  /** Whether each result's value is a row of a table, whose keys only the page can tell. */
  public boolean givesRows() {
    return lastNodes().stream()
        .allMatch(
            node ->
                node.selectsRows()
                    && node.count() != QueryNode.Count.ALL
                    && node.takes(NodeOutput.As.PLAIN));
  }

  /** The nodes whose values are the results'. */
  private List<QueryNode> lastNodes() {
    return chain(root)
        .filter(
            node ->
                node.count() == QueryNode.Count.ALL
                    || !(node.output() instanceof NodeOutput.Follow))
        .toList();
  }

  /** The keys that the query adds to its results' keep. */
  public List<String> keepNames() {
    return chain(root)
        .filter(node -> node.count() != QueryNode.Count.ALL)
        .flatMap(node -> node.keep().keySet().stream())
        .distinct()
        .toList();
  }

  /** Whether the other is this query, or one that it runs on a page on the way to a result. */
  public boolean leadsTo(Query other) {
    return equals(other)
        || chain(root)
            .filter(node -> node.count() != QueryNode.Count.ALL)
            .anyMatch(
                node ->
                    node.output() instanceof NodeOutput.Follow follow
                        && follow.query().equals(other.text));
  }

  /** The nodes on the way to a result. */
  private static Stream<QueryNode> chain(QueryNode node) {
    if (node.isList()) {
      return node.choices().stream().flatMap(Query::chain);
    }
    return node.output() instanceof NodeOutput.Follow follow && node.count() != QueryNode.Count.ALL
        ? Stream.concat(Stream.of(node), chain(follow.part()))
        : Stream.of(node);
  }

  /** Whether the query can run on a file item by item. */
  public boolean streams() {
    return parsePlan.whyNotStreamed() == null;
  }

  /** For a query with {@code each} that cannot stream, how to rewrite it; else null. */
  public @Nullable String whyNotStreamed() {
    return each ? parsePlan.whyNotStreamed() : null;
  }

  public QueryNode root() {
    return root;
  }

  public ParsePlan parsePlan() {
    return parsePlan;
  }

  /**
   * Whether a page of another kind fails: the query has {@code blockedIf}, or always needs a value.
   */
  public boolean checksPage() {
    return !blockedIf.isEmpty() || root.failsWithoutMatch();
  }

  /**
   * Whether it may send a form, on its own page or a later one. A field named submit counts too.
   */
  public boolean maySubmit() {
    return text.contains("\"submit\":");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Query query && text.equals(query.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }
}
