package dev.weir.app.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Control;
import dev.weir.event.Event;
import dev.weir.event.Fault;
import dev.weir.event.Flag;
import dev.weir.event.JobOptions;
import dev.weir.event.Json;
import dev.weir.input.Entry;
import dev.weir.input.InputException;
import dev.weir.input.RetryEvent;
import dev.weir.input.source.InputSummary;
import dev.weir.input.source.Inputs;
import dev.weir.output.Outputs;
import dev.weir.output.format.Columns;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.type.ResultType;
import dev.weir.recipe.type.ValueType;
import dev.weir.recipe.type.ValueType.Scalar;
import dev.weir.stage.admit.Admission;
import dev.weir.stage.admit.Defaults;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.stage.store.JobKeys;
import dev.weir.url.Url;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a run learns about its queries and columns from reading its input ahead. */
final class InputSurvey {
  /** Beyond this many different queries in the input, the rest add no columns. */
  private static final int MOST_QUERIES = 1000;

  private final Defaults defaults;
  private final NamedHosts hosts;
  private final Admission admission;
  private final Map<String, Query> queries = new LinkedHashMap<>();
  private final Set<String> joined = new LinkedHashSet<>();
  private final Set<ResultType> joinedTypes = new LinkedHashSet<>();
  private final Map<String, ValueType> kept = new LinkedHashMap<>();
  private final InputSummary summary;
  private final boolean hasPipe;
  private boolean hasSteps;
  private boolean hasFailures;
  private @Nullable Url firstUrl;

  /** Reads all of the input that can be read twice, and adds the hosts that it names. */
  InputSurvey(Inputs inputs, Defaults defaults, NamedHosts hosts, boolean watching) {
    this.defaults = defaults;
    this.hosts = hosts;
    admission =
        new Admission(defaults, new RecordLimits(RecordLimits.SMALLEST, RecordLimits.SMALLEST));
    hasSteps = defaults.options().has("steps");
    hasPipe = inputs.hasPipe();
    summary =
        inputs.summarize(
            entry -> {
              checkWatch(entry, watching);
              note(entry);
            });
    if (defaults.query() != null && (queries.isEmpty() || summary.total().isEmpty())) {
      queries.put(defaults.query().text(), defaults.query());
    }
  }

  /** Refuses what only a service, or only a run with --watch, can answer. */
  static void checkWatch(Entry entry, boolean watching) {
    ObjectNode event = entry.event();
    if (event.path("watch").hasNonNull("every")) {
      throw new InputException(
          entry.place() + ": every needs a service; use weir send, or repeat the run from cron");
    } else if (event.has("forget")) {
      throw new InputException(entry.place() + ": use weir forget NAME --state DIR");
    } else if (Control.isOne(event) && !event.has("cancel")) {
      throw new InputException(
          entry.place() + ": only a service takes a pause, a resume or a retry");
    } else if (!watching && event.hasNonNull("watch")) {
      throw new InputException(
          entry.place() + ": the event has a watch; give --watch NAME and --state DIR");
    }
  }

  /** Learns an event's hosts and columns. One that is not valid gets its failure record later. */
  private void note(Entry entry) {
    ObjectNode event = entry.event();
    hosts.add(event);
    hasSteps |= event.has("steps");
    hasFailures |= event instanceof RetryEvent;
    firstUrl = firstUrl != null ? firstUrl : Url.parse(event.path("url").asText());
    event.path("keep").forEachEntry(this::noteKept);
    if (event instanceof RetryEvent && !event.has("url")) {
      return;
    }
    Query usual = defaults.query();
    if (!event.has("extract") && !event.has("recipe") && !event.has("cancel")) {
      if (usual == null) {
        throw new InputException(
            entry.place() + ": there is no query; say what to take with " + Flag.ANY_QUERY);
      }
      queries.putIfAbsent(usual.text(), usual);
    } else if (queries.size() < MOST_QUERIES) {
      try {
        Query own = admission.queries(Event.parse(event)).get(0);
        queries.putIfAbsent(own.text(), own);
      } catch (Fault fault) {
        return;
      }
    }
    event.path("join").fieldNames().forEachRemaining(joined::add);
    if (!event.path("join").isEmpty() && joinedTypes.size() < MOST_QUERIES) {
      noteJoin(event);
    }
  }

  /** A kept key is text if all its values are, as they are in a CSV. */
  private void noteKept(String name, JsonNode value) {
    if (!value.isNull()) {
      kept.merge(name, value.isTextual() ? Scalar.TEXT : Scalar.JSON, ValueType::or);
    }
  }

  private void noteJoin(ObjectNode json) {
    try {
      Event event = Event.parse(json);
      Iterator<Query> each = admission.queries(event).iterator();
      ResultType own = each.next().type();
      Map<String, ResultType> files = new LinkedHashMap<>();
      event.join().keySet().forEach(list -> files.put(list, each.next().type()));
      joinedTypes.add(own.joined(files));
    } catch (Fault fault) {
      // The event gets its failure record later, and gives no result.
    }
  }

  /**
   * The columns, with their types. A step may return anything, so with steps nothing has a type. A
   * pipe is taken to bring events for the queries that are known, but it may keep anything.
   */
  Columns columns() {
    ResultType all =
        Stream.concat(queries.values().stream().map(Query::type), joinedTypes.stream())
            .reduce(ResultType::or)
            .orElse(ResultType.ANY);
    Map<String, ValueType> keep = new LinkedHashMap<>(all.keep());
    kept.forEach((name, type) -> keep.merge(name, hasPipe ? Scalar.JSON : type, ValueType::or));
    Columns columns =
        Columns.of(queries.values(), new ResultType(all.value(), keep), summary.keepNames());
    if (hasSteps || Math.max(queries.size(), joinedTypes.size()) >= MOST_QUERIES) {
      columns = columns.withoutTypes();
    }
    return columns.fields() == null ? columns : columns.withFields(joined);
  }

  Collection<Query> queries() {
    return queries.values();
  }

  boolean hasSteps() {
    return hasSteps;
  }

  Outputs.Input kind() {
    return hasFailures
        ? Outputs.Input.FAILURES
        : hasPipe ? Outputs.Input.PIPE : Outputs.Input.EVENTS;
  }

  OptionalLong total() {
    return summary.total();
  }

  /** A digest of all that decides the answers. Interrupted runs have stored it. */
  String fingerprint(@Nullable ObjectNode watch) {
    JobOptions options = JobOptions.of(Json.object(), defaults.options());
    byte[] digest =
        JobKeys.digest(
            summary.fingerprint(),
            String.join("\n", queries().stream().map(Query::text).toList()),
            options.steps() + " " + options.maxPages() + (watch == null ? "" : " " + watch));
    return HexFormat.of().formatHex(digest);
  }

  @Nullable Url firstUrl() {
    return firstUrl;
  }

  /** Steps, and queries that were not seen or have no fields, may give any field. */
  boolean knowsAllFields() {
    return summary.total().isPresent()
        && !hasSteps
        && queries.size() < MOST_QUERIES
        && queries.values().stream().allMatch(each -> each.fieldNames() != null);
  }
}
