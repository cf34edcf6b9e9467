package dev.weir.stage.admit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.event.Event;
import dev.weir.event.EventPage;
import dev.weir.event.Fault;
import dev.weir.event.Flag;
import dev.weir.event.JobOptions;
import dev.weir.event.Json;
import dev.weir.event.Request;
import dev.weir.event.UserObject;
import dev.weir.fetch.http.Cookies;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.value.Link;
import dev.weir.stage.admit.Admission.Input;
import dev.weir.stage.job.EventRedactor;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.PageTask;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compiles the queries of an event, and makes its job and its first tasks. A mistake in the event
 * throws a {@link Fault}.
 */
final class JobPlanner {
  private final Defaults defaults;
  private final Cache<String, Query> compiled =
      Caffeine.newBuilder().maximumSize(256).executor(Runnable::run).build();

  private final Cache<Query, Query> rendered =
      Caffeine.newBuilder().maximumSize(256).executor(Runnable::run).build();

  JobPlanner(Defaults defaults) {
    this.defaults = defaults;
  }

  /** The queries of an event: its own, then those of its join. */
  List<Query> queries(Event event) {
    return pages(event).stream().map(this::query).toList();
  }

  /**
   * One task for each page that the event names. {@code watch} is the value of {@link Job#watch}.
   */
  List<PageTask> plan(
      Input input, String id, ObjectNode json, Event event, @Nullable String watch) {
    List<EventPage> pages = pages(event);
    List<Query> queries = queries(event);
    JobOptions options = JobOptions.of(json, defaults.options());
    defaults.plugins().check(options.steps(), "steps");
    List<Job.JoinFile> files = event.join().isEmpty() ? List.of() : joinFiles(event, queries);
    if (options.maxPages() < pages.size()) {
      throw Fault.invalid("maxPages", "is below the " + pages.size() + " files of the join");
    }
    ObjectNode retry = null;
    if (!files.isEmpty() || event.source().recipe() != null) {
      retry = EventRedactor.strip(json).put("id", id).without("watch");
    }
    List<PageTask> tasks = new ArrayList<>();
    for (int i = 0; i < pages.size(); i++) {
      EventPage page = pages.get(i);
      Job job =
          new Job(
              input.partition(),
              input.position(),
              input.timestamp(),
              id,
              input.headers(),
              files.isEmpty() ? shape(queries.get(0), watch != null) : Job.Shape.JOIN,
              options,
              files,
              lineage(i, page, event),
              event.source().recipe(),
              true,
              queries.get(i).maySubmit(),
              watch);
      Request request = page.request().withHeaders(Map.of());
      Link link = new Link(page.url(), request, queries.get(i).text(), event.keep(), null);
      PageTask.Root root = new PageTask.Root(page.named(), i == 0 ? retry : null);
      tasks.add(PageTask.of(job, i, link, root, null, List.of(), Cookies.NONE));
    }
    return tasks;
  }

  private static List<EventPage> pages(Event event) {
    return Stream.concat(Stream.of(event.source()), event.join().values().stream()).toList();
  }

  /** A watched job always passes the crawl stage, which has its memory. */
  private static Job.Shape shape(Query query, boolean watched) {
    return query.each()
        ? Job.Shape.EACH
        : query.leadsOn() || watched ? Job.Shape.NESTED : Job.Shape.SINGLE;
  }

  private static Job.Lineage lineage(int file, EventPage page, Event event) {
    String origin = page.url().origin();
    boolean own = origin.equals(event.source().url().origin());
    Request asked = page.request();
    // A joined file with no headers of its own is one more page of the event.
    Map<String, String> headers =
        own && asked.headers().isEmpty() ? event.source().request().headers() : asked.headers();
    Request inherited = new Request(asked.method(), headers, null, null, null, asked.timeout());
    return new Job.Lineage(file, origin, page.url().host(), own, inherited);
  }

  Query query(EventPage page) {
    Query query = asWritten(page);
    return defaults.render()
        ? rendered.get(
            query,
            plain ->
                Query.compile(Query.renderingAll(Json.read(plain.text())), page.place("extract")))
        : query;
  }

  private Query asWritten(EventPage page) {
    JsonNode extract = page.extract();
    if (extract != null) {
      return compiled.get(extract.toString(), t -> Query.compile(extract, page.place("extract")));
    }
    String name = page.recipe();
    Query query = name == null ? defaults.query() : defaults.recipes().get(name);
    if (query != null) {
      return query;
    }
    if (name == null) {
      throw Fault.invalid(
          page.place("extract"),
          "is missing and there is no default query; add it, or give " + Flag.ANY_QUERY);
    }
    List<String> known = defaults.recipes().keySet().stream().sorted().toList();
    throw Fault.invalid(
        page.place("recipe"),
        "no recipe is named '"
            + UserObject.shorten(name)
            + "'; "
            + (known.isEmpty()
                ? "load recipes with " + Flag.RECIPES + " DIR"
                : UserObject.remedy(name, known)));
  }

  private static List<Job.JoinFile> joinFiles(Event event, List<Query> queries) {
    List<String> names = new ArrayList<>(List.of(""));
    names.addAll(event.join().keySet());
    List<String> mainFields = Objects.requireNonNullElse(queries.get(0).fieldNames(), List.of());
    List<Job.JoinFile> files = new ArrayList<>();
    for (EventPage page : pages(event)) {
      int i = files.size();
      String key = page.joinKey();
      List<String> fields = queries.get(i).fieldNames();
      if (!queries.get(i).each()) {
        throw Fault.invalid(page.place("extract"), "a join matches items; add each: true");
      }
      if (key == null) {
        throw Fault.invalid(page.place("joinKey"), "is missing; name the field to match on");
      }
      if (fields != null && !fields.contains(key)) {
        throw Fault.invalid(
            page.place("joinKey"),
            "the query has no such field; " + UserObject.remedy(key, fields));
      }
      if (i > 0 && mainFields.contains(names.get(i))) {
        throw Fault.invalid(page.place(), "the main query has a field of this name; rename one");
      }
      files.add(new Job.JoinFile(names.get(i), key));
    }
    return files;
  }
}
