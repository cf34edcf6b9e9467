package dev.weir.app.run;

import dev.weir.app.Closer;
import dev.weir.app.Console;
import dev.weir.app.engine.DryRun;
import dev.weir.app.engine.Setup;
import dev.weir.app.settings.OutputSettings;
import dev.weir.app.settings.QuerySettings;
import dev.weir.app.settings.ScrapeSettings;
import dev.weir.event.Flag;
import dev.weir.event.Json;
import dev.weir.input.InputException;
import dev.weir.output.Destination;
import dev.weir.output.Outputs;
import dev.weir.output.format.Columns;
import dev.weir.output.report.Tally;
import dev.weir.recipe.query.Query;
import dev.weir.stage.admit.Defaults;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** Runs the engine's own stages on one page with no broker, and explains what the query missed. */
public final class Try {
  /**
   * What to try.
   *
   * @param page a URL, or the name of a saved page
   * @param tableWidth set to show results with several fields as a table of this width, unless
   *     {@code output} says otherwise
   */
  public record Settings(
      String page,
      QuerySettings query,
      ScrapeSettings scrape,
      OutputSettings output,
      OptionalInt tableWidth) {}

  /** The counts, and lines that say what the query missed and which links it would follow. */
  public record Outcome(Tally tally, List<String> hints) {}

  private Try() {}

  /** Returns once the page is answered, with its results and failures written out. */
  public static Outcome page(Settings settings, Console console) throws IOException {
    int pages = Objects.requireNonNullElse(settings.query().maxPages(), 1);
    ScrapeSettings scrape = settings.scrape().forTry(pages);
    Setup setup = Setup.of(scrape).fit(0, console.err());
    if (settings.output().database() != null) {
      throw new InputException("try writes to no database; use weir run for that");
    }
    String url = DryRunStart.url(settings.page());
    try (Closer parts = new Closer()) {
      DryRunStart start = new DryRunStart(setup, parts);
      Defaults defaults = setup.defaults(settings.query().withMaxPages(pages));
      Query query = defaults.query();
      if (query == null) {
        throw new InputException("say what to take with " + Flag.ANY_QUERY);
      }
      setup.checkFiles(query);

      Outputs outputs =
          parts.add(
              new Outputs(outputs(settings, query, defaults), console.out(), console.err(), null));
      TryHints hints =
          new TryHints(scrape.limits().extractTimeout(), settings.query().maxPages() == null);
      Consumer<OutgoingRecord> listener =
          record -> {
            outputs.accept(record.channel(), record.value());
            hints.sent(record);
          };
      DryRun run = start.run(defaults, hints, listener);
      run.send(Json.bytes(Json.object().put("url", url)));
      run.finish();
      outputs.finish();
      return new Outcome(outputs.tally(), hints.lines());
    }
  }

  private static Outputs.Options outputs(Settings settings, Query query, Defaults defaults) {
    OutputSettings output = settings.output();
    Columns typed = Columns.of(List.of(query), List.of());
    Columns columns = defaults.options().has("steps") ? typed.withoutTypes() : typed;
    boolean several =
        query.givesRows() || (columns.fields() != null && columns.fields().size() > 1);
    Destination destination =
        settings.tableWidth().isPresent() && several && !output.isChosen()
            ? new Destination.Screen(settings.tableWidth().getAsInt())
            : output.forResults(null, null);
    return new Outputs.Options(destination, columns, output.failureFile());
  }
}
