package dev.weir.stage.admit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Event;
import dev.weir.event.EventPage;
import dev.weir.event.Fault;
import dev.weir.event.JobOptions;
import dev.weir.event.Request;
import dev.weir.event.UserObject;
import dev.weir.fetch.http.Cookies;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.value.Link;
import dev.weir.stage.admit.Admission.Input;
import dev.weir.stage.admit.Admission.Naming;
import dev.weir.stage.job.EventRedactor;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.WaitingEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the job of an event and its first tasks. A mistake in the event throws a {@link Fault}. */
final class JobPlanner {
  private final Defaults defaults;

  JobPlanner(Defaults defaults) {
    this.defaults = defaults;
  }

  /** The task of an event that has to wait for a recipe. */
  WaitingEvent hold(
      Input input, Naming name, ObjectNode json, Event event, RecipeCatalog.NotReady cause) {
    Job job =
        new Job(
            input.partition(),
            input.position(),
            input.timestamp(),
            name.id(),
            ClientHeaders.forAnswers(input.headers(), cause.each),
            cause.each ? Job.Shape.EACH : Job.Shape.SINGLE,
            JobOptions.of(json, defaults.options()),
            List.of(),
            lineage(0, event.source(), event),
            cause.recipe,
            null,
            null,
            true,
            false,
            null,
            name.batch(),
            false,
            0);
    return new WaitingEvent(job, input.offset(), input.key(), input.value());
  }

  /**
   * One task for each page that the event names. {@code watch} is the value of {@link Job#watch}.
   */
  List<PageTask> plan(
      Input input,
      Naming name,
      ObjectNode json,
      Event event,
      EventQueries.Chosen chosen,
      @Nullable String watch) {
    RecipeCatalog.Ready recipe = chosen.recipe();
    List<EventPage> pages = pages(event);
    List<Query> queries = chosen.queries();
    JobOptions options = JobOptions.of(json, defaults.options());
    defaults.plugins().check(options.steps(), "steps");
    List<Job.JoinFile> files = event.join().isEmpty() ? List.of() : joinFiles(event, queries);
    if (options.maxPages() < pages.size()) {
      throw Fault.invalid("maxPages", "is below the " + pages.size() + " files of the join");
    }
    ObjectNode retry = null;
    if (!files.isEmpty() || event.source().recipe() != null) {
      retry = EventRedactor.strip(json).put("id", name.id());
      // A row that is written outside its watch would never get a tombstone.
      if (recipe == null || recipe.rows() == null) {
        retry.remove("watch");
      }
    }
    boolean schedules = json.path("watch").hasNonNull("every");
    List<Job.Header> headers =
        ClientHeaders.forAnswers(input.headers(), queries.get(0).each() && !schedules);
    byte[] whole = files.isEmpty() || watch != null || name.batch() == null ? null : input.value();
    List<PageTask> tasks = new ArrayList<>();
    for (int i = 0; i < pages.size(); i++) {
      EventPage page = pages.get(i);
      Job job =
          new Job(
              input.partition(),
              input.position(),
              input.timestamp(),
              name.id(),
              headers,
              files.isEmpty() ? shape(queries.get(0), watch != null) : Job.Shape.JOIN,
              options,
              files,
              lineage(i, page, event),
              event.source().recipe(),
              recipe == null ? null : recipe.recipe().version(),
              recipe == null ? null : recipe.rows(),
              true,
              queries.get(i).maySubmit(),
              watch,
              name.batch(),
              false,
              0);
      Request request = page.request().withHeaders(Map.of());
      Link link = new Link(page.url(), request, queries.get(i).text(), event.keep(), null);
      PageTask.Root root =
          new PageTask.Root(page.named(), i == 0 ? retry : null, i == 0 ? whole : null);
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
