package dev.weir.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.cli.options.OutputOptions;
import dev.weir.cli.run.NamedHosts;
import dev.weir.event.Event;
import dev.weir.event.Fault;
import dev.weir.input.Entry;
import dev.weir.input.InputException;
import dev.weir.input.RetryEvent;
import dev.weir.input.source.InputSummary;
import dev.weir.input.source.Inputs;
import dev.weir.output.format.Columns;
import dev.weir.recipe.query.Query;
import dev.weir.stage.admit.Admission;
import dev.weir.stage.admit.Defaults;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.url.Url;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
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
  private boolean hasSteps;
  private boolean hasFailures;
  private @Nullable Url firstUrl;

  /** Adds each host that the input names to {@code hosts}. */
  InputSurvey(Defaults defaults, NamedHosts hosts) {
    this.defaults = defaults;
    this.hosts = hosts;
    admission =
        new Admission(defaults, new RecordLimits(RecordLimits.SMALLEST, RecordLimits.SMALLEST));
    hasSteps = defaults.options().has("steps");
  }

  /** Reads all of the input that can be read twice. {@code check} may refuse an entry. */
  InputSummary read(Inputs inputs, Consumer<Entry> check) {
    InputSummary summary = inputs.summarize(check.andThen(this::note));
    if (defaults.query() != null && (queries.isEmpty() || summary.total().isEmpty())) {
      queries.put(defaults.query().text(), defaults.query());
    }
    return summary;
  }

  /** Learns an event's hosts and columns. One that is not valid gets its failure record later. */
  private void note(Entry entry) {
    ObjectNode event = entry.event();
    hosts.add(event);
    hasSteps |= event.has("steps");
    hasFailures |= event instanceof RetryEvent;
    firstUrl = firstUrl != null ? firstUrl : Url.parse(event.path("url").asText());
    if (event instanceof RetryEvent && !event.has("url")) {
      return;
    }
    Query usual = defaults.query();
    if (!event.has("extract") && !event.has("recipe") && !event.has("cancel")) {
      if (usual == null) {
        throw new InputException(
            entry.place()
                + ": there is no query; say what to take with --xpath, --css or --recipe");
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
  }

  Columns columns(InputSummary summary) {
    Columns columns = OutputOptions.columns(queries.values(), summary.keepNames());
    return columns.fields() == null ? columns : columns.withFields(joined);
  }

  Collection<Query> queries() {
    return queries.values();
  }

  boolean hasSteps() {
    return hasSteps;
  }

  boolean hasFailures() {
    return hasFailures;
  }

  @Nullable Url firstUrl() {
    return firstUrl;
  }

  /** Steps, and queries that were not seen or have no fields, may give any field. */
  boolean knowsAllFields(InputSummary summary) {
    return summary.total().isPresent()
        && !hasSteps
        && queries.size() < MOST_QUERIES
        && queries.values().stream().allMatch(each -> each.fieldNames() != null);
  }
}
