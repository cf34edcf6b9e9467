package dev.weir.stage.admit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.event.Event;
import dev.weir.event.EventPage;
import dev.weir.event.Fault;
import dev.weir.event.JobOptions;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.event.Units;
import dev.weir.event.UserObject;
import dev.weir.event.WatchSpec;
import dev.weir.event.answer.Failure;
import dev.weir.fetch.http.Cookies;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.value.Link;
import dev.weir.stage.job.Cancel;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.Secrets;
import dev.weir.stage.job.WatchCommand;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.stage.job.watched.WatchId;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns a record of the input topic into a job's first tasks, a cancel or a failure. */
public final class Admission {
  private final Defaults defaults;
  private final RecordLimits limits;
  private final Cache<String, Query> compiled =
      Caffeine.newBuilder().maximumSize(256).executor(Runnable::run).build();

  private final Cache<Query, Query> rendered =
      Caffeine.newBuilder().maximumSize(256).executor(Runnable::run).build();

  /**
   * A record of the input topic.
   *
   * @param position see {@link Job#position}
   */
  public record Input(
      int partition,
      long offset,
      long position,
      long timestamp,
      byte @Nullable [] key,
      byte @Nullable [] value,
      List<Job.Header> headers) {}

  /**
   * What to send for an input.
   *
   * @param admitted whether a job began, which some later stage must count as answered
   */
  public record Decision(boolean admitted, List<OutgoingRecord> records) {}

  public Admission(Defaults defaults, RecordLimits limits) {
    this.defaults = defaults;
    this.limits = limits;
  }

  /** Never throws for anything that a producer can send. */
  public Decision admit(Input input) {
    String id = defaultId(input);
    ObjectNode json = null;
    try {

      long size = RecordLimits.size(input.key(), input.value(), input.headers());
      Fault oversized = size <= RecordLimits.EVENT ? null : oversized(size);
      try {
        json = Event.read(input.value());
      } catch (Fault fault) {
        throw Objects.requireNonNullElse(oversized, fault);
      }
      id = Objects.requireNonNullElse(Event.id(json, "id"), id);
      if (oversized != null) {
        throw oversized;
      }
      String cancelled = Event.cancels(json);
      if (cancelled != null) {
        Cancel cancel =
            new Cancel(cancelled, input.partition(), input.position(), input.timestamp());
        return new Decision(false, OutgoingRecord.toAll(cancel));
      }
      String forgotten = WatchSpec.forgets(json);
      if (forgotten != null) {
        return new Decision(
            false, List.of(OutgoingRecord.command(null, new WatchCommand.Forget(forgotten))));
      }
      return new Decision(true, begin(input, id, json));
    } catch (Fault fault) {
      return refusal(input, id, json, fault);
    } catch (RuntimeException | StackOverflowError e) {
      // The same record would come back after a restart, and stop every event behind it.
      return refusal(input, id, json, Fault.invalid("", "Weir could not read the event: " + e));
    }
  }

  /** The id that an input's outputs have; null for a cancel or a forget. */
  public static @Nullable String id(Input input) {
    try {
      ObjectNode json = Event.read(input.value());
      return json.has("cancel") || json.has("forget")
          ? null
          : Objects.requireNonNullElse(Event.id(json, "id"), defaultId(input));
    } catch (Fault fault) {
      return defaultId(input);
    }
  }

  private static String defaultId(Input input) {
    return Objects.requireNonNullElse(
        keyText(input.key()), input.partition() + "-" + input.offset());
  }

  /** The queries of an event that is not yet sent: its own, then those of its join. */
  public List<Query> queries(Event event) {
    return pages(event).stream().map(this::query).toList();
  }

  private List<OutgoingRecord> begin(Input input, String id, ObjectNode json) {
    Event event = Event.parse(json);
    WatchSpec spec = WatchSpec.of(json);
    if (spec == null) {
      return plan(input, id, json, event, null).stream().map(OutgoingRecord::of).toList();
    }
    WatchId watch = WatchAdmission.id(spec, event.source());
    List<PageTask> tasks = plan(input, id, json, event, watch.topicKey());
    Job job = tasks.get(0).job();
    WatchAdmission.check(spec, event, query(event.source()), job.options());
    if (spec.every() != null) {
      return List.of(
          WatchAdmission.repeat(
              job, watch, WatchAdmission.identity(spec, event, tasks), json, spec.every()));
    }
    List<OutgoingRecord> records =
        new ArrayList<>(List.of(WatchAdmission.start(spec, watch, event, tasks)));
    tasks.forEach(task -> records.add(OutgoingRecord.of(task)));
    return records;
  }

  private List<PageTask> plan(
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
      retry = Secrets.strip(json).put("id", id).without("watch");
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
    List<EventPage> pages = new ArrayList<>(List.of(event.source()));
    pages.addAll(event.join().values());
    return pages;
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

  private Query query(EventPage page) {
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
          "is missing and there is no default query; add it, or give --xpath, --css or --recipe");
    }
    List<String> known = defaults.recipes().keySet().stream().sorted().toList();
    throw Fault.invalid(
        page.place("recipe"),
        "no recipe is named '"
            + UserObject.shorten(name)
            + "'; "
            + (known.isEmpty()
                ? "load recipes with --recipes DIR"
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

  /** A key that is not text, such as a binary integer, is spelled in hex. */
  private static @Nullable String keyText(byte @Nullable [] key) {
    if (key == null || key.length == 0) {
      return null;
    }
    String text = new String(key, StandardCharsets.UTF_8);
    if (!Arrays.equals(key, text.getBytes(StandardCharsets.UTF_8))) {
      text = HexFormat.of().formatHex(key);
    }
    return text.length() > Event.MAX_ID ? null : text;
  }

  private static Fault oversized(long size) {
    return new Fault(
        Reason.TOO_LARGE,
        "the event takes "
            + Units.showSize(size)
            + " with its key and headers, and the limit is "
            + Units.showSize(RecordLimits.EVENT)
            + "; put less in keep or request");
  }

  private Decision refusal(Input input, String id, @Nullable ObjectNode json, Fault fault) {
    ObjectNode event = json == null ? null : Secrets.strip(json).without("watch");
    String url = event == null ? null : event.path("url").textValue();
    ObjectNode keep =
        event != null && event.get("keep") instanceof ObjectNode kept ? kept : Json.object();
    if (event != null && !event.has("id")) {
      event.put("id", id);
    }
    Failure failure = new Failure(id, url, fault.reason(), 0, fault.getMessage(), 0, keep, event);
    OutgoingRecord answer = limits.failure(input.headers(), failure);
    OutgoingRecord notice = json == null ? null : WatchAdmission.refused(json);
    return new Decision(false, notice == null ? List.of(answer) : List.of(answer, notice));
  }
}
