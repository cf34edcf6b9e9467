package dev.weir.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.event.Event;
import dev.weir.event.Failure;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Keys;
import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.event.Secrets;
import dev.weir.event.Source;
import dev.weir.event.Units;
import dev.weir.extract.Link;
import dev.weir.extract.Query;
import dev.weir.fetch.Cookies;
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
  private final Limits limits;
  private final Cache<String, Query> compiled =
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
  public record Decision(boolean admitted, List<Outgoing> records) {}

  public Admission(Defaults defaults, Limits limits) {
    this.defaults = defaults;
    this.limits = limits;
  }

  /** Never throws for anything that a producer can send. */
  public Decision admit(Input input) {
    String id = input.partition() + "-" + input.offset();
    ObjectNode json = null;
    try {
      id = Objects.requireNonNullElse(keyText(input.key()), id);
      long size = Limits.size(input.key(), input.value(), input.headers());
      Fault oversized = size <= Limits.EVENT ? null : oversized(size);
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
        return new Decision(false, Outgoing.toAll(cancel));
      }
      return new Decision(true, plan(input, id, json).stream().map(Outgoing::of).toList());
    } catch (Fault fault) {
      return refusal(input, id, json, fault);
    } catch (RuntimeException | StackOverflowError e) {
      // The same record would come back after a restart, and stop every event behind it.
      return refusal(input, id, json, Fault.invalid("", "Weir could not read the event: " + e));
    }
  }

  /** The queries of an event that is not yet sent: its own, then those of its join. */
  public List<Query> queries(Event event) {
    return sources(event).stream().map(this::query).toList();
  }

  private List<Visit> plan(Input input, String id, ObjectNode json) {
    Event event = Event.parse(json);
    List<Source> sources = sources(event);
    List<Query> queries = queries(event);
    List<String> steps = Objects.requireNonNullElse(event.steps(), defaults.steps());
    defaults.plugins().check(steps, "steps");
    List<Job.JoinFile> files = event.join().isEmpty() ? List.of() : joinFiles(event, queries);
    int maxPages = Objects.requireNonNullElse(event.maxPages(), defaults.maxPages());
    if (maxPages < sources.size()) {
      throw Fault.invalid("maxPages", "is below the " + sources.size() + " files of the join");
    }
    ObjectNode retry = null;
    if (!files.isEmpty() || event.source().recipe() != null) {
      retry = Secrets.strip(json).put("id", id);
    }
    List<Visit> visits = new ArrayList<>();
    for (int i = 0; i < sources.size(); i++) {
      Source source = sources.get(i);
      Job job =
          new Job(
              input.partition(),
              input.position(),
              input.timestamp(),
              id,
              input.headers(),
              files.isEmpty() ? shape(queries.get(0)) : Job.Shape.JOIN,
              maxPages,
              steps,
              files,
              lineage(i, source, event));
      Request request = source.request().withHeaders(Map.of());
      Link link = new Link(source.url(), request, queries.get(i).text(), event.keep(), null);
      Visit.Root root = new Visit.Root(source.named(), i == 0 ? retry : null);
      visits.add(Visit.of(job, i, link, root, null, List.of(), Cookies.NONE));
    }
    return visits;
  }

  private static List<Source> sources(Event event) {
    List<Source> sources = new ArrayList<>(List.of(event.source()));
    sources.addAll(event.join().values());
    return sources;
  }

  private static Job.Shape shape(Query query) {
    return query.each() ? Job.Shape.EACH : query.leadsOn() ? Job.Shape.NESTED : Job.Shape.SINGLE;
  }

  private static Job.Lineage lineage(int file, Source source, Event event) {
    String origin = source.url().origin();
    boolean own = origin.equals(event.source().url().origin());
    Request asked = source.request();
    // A joined file with no headers of its own is one more page of the event.
    Map<String, String> headers =
        own && asked.headers().isEmpty() ? event.source().request().headers() : asked.headers();
    Request inherited = new Request("GET", headers, null, null, null, asked.timeout());
    return new Job.Lineage(file, origin, source.url().host(), own, inherited);
  }

  private Query query(Source source) {
    JsonNode extract = source.extract();
    if (extract != null) {
      return compiled.get(extract.toString(), t -> Query.compile(extract, source.place("extract")));
    }
    String name = source.recipe();
    Query query = name == null ? defaults.query() : defaults.recipes().get(name);
    if (query != null) {
      return query;
    }
    if (name == null) {
      throw Fault.invalid(
          source.place("extract"),
          "is missing and there is no default query; add it, or give --xpath, --css or --recipe");
    }
    List<String> known = defaults.recipes().keySet().stream().sorted().toList();
    throw Fault.invalid(
        source.place("recipe"),
        "no recipe is named '"
            + Keys.shorten(name)
            + "'; "
            + (known.isEmpty() ? "load recipes with --recipes DIR" : Keys.remedy(name, known)));
  }

  private static List<Job.JoinFile> joinFiles(Event event, List<Query> queries) {
    List<String> names = new ArrayList<>(List.of(""));
    names.addAll(event.join().keySet());
    List<String> mainFields = Objects.requireNonNullElse(queries.get(0).fieldNames(), List.of());
    List<Job.JoinFile> files = new ArrayList<>();
    for (Source source : sources(event)) {
      int i = files.size();
      String key = source.joinKey();
      List<String> fields = queries.get(i).fieldNames();
      if (!queries.get(i).each()) {
        throw Fault.invalid(source.place("extract"), "a join matches items; add each: true");
      }
      if (key == null) {
        throw Fault.invalid(source.place("joinKey"), "is missing; name the field to match on");
      }
      if (fields != null && !fields.contains(key)) {
        throw Fault.invalid(
            source.place("joinKey"), "the query has no such field; " + Keys.remedy(key, fields));
      }
      if (i > 0 && mainFields.contains(names.get(i))) {
        throw Fault.invalid(source.place(), "the main query has a field of this name; rename one");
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
            + Units.showSize(Limits.EVENT)
            + "; put less in keep or request");
  }

  private Decision refusal(Input input, String id, @Nullable ObjectNode json, Fault fault) {
    ObjectNode event = json == null ? null : Secrets.strip(json);
    String url = event == null ? null : event.path("url").textValue();
    ObjectNode keep =
        event != null && event.get("keep") instanceof ObjectNode kept ? kept : Json.object();
    if (event != null && !event.has("id")) {
      event.put("id", id);
    }
    Failure failure = new Failure(id, url, fault.reason(), 0, fault.getMessage(), 0, keep, event);
    return new Decision(false, List.of(limits.failure(input.headers(), failure)));
  }
}
