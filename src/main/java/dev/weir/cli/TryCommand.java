package dev.weir.cli;

import dev.weir.cli.options.BaseUrlOption;
import dev.weir.cli.options.OutputOptions;
import dev.weir.cli.options.QueryOptions;
import dev.weir.cli.options.WorkOptions;
import dev.weir.cli.process.TemporaryFolders;
import dev.weir.cli.run.NamedHosts;
import dev.weir.event.Json;
import dev.weir.fetch.http.Fetcher;
import dev.weir.fetch.net.DnsResolver;
import dev.weir.input.InputException;
import dev.weir.output.Destination;
import dev.weir.output.Outputs;
import dev.weir.output.format.Columns;
import dev.weir.output.terminal.Terminal;
import dev.weir.recipe.query.Query;
import dev.weir.stage.admit.Admission;
import dev.weir.stage.admit.Defaults;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.stage.store.MemoryTable;
import dev.weir.url.Url;
import dev.weir.work.DryRun;
import dev.weir.work.Workers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Runs the engine's own stages on one page with no broker, and explains what the query missed. */
@Command(
    name = "try",
    description = "Runs one query on one page, at once: for writing selectors.",
    footer = {
      "%nExamples:",
      "  weir try https://example.org/ --css h1",
      "  weir try saved.html --recipe product.yaml",
      "  weir try https://example.org/authors --recipe authors.yaml --max-pages 5"
    })
final class TryCommand implements Callable<Integer> {
  private static final int USUAL_RESULT = 1024 * 1024;
  private static final int USUAL_WIDTH = 80;

  @Parameters(paramLabel = "URL_OR_FILE", description = "The page.")
  String page = "";

  @Mixin QueryOptions query;
  @Mixin BaseUrlOption base;
  @Mixin OutputOptions output;
  @Mixin WorkOptions work;

  @Override
  public Integer call() throws IOException {
    if (query.maxPages == null || query.maxPages == 1) {
      work.delay = Duration.ZERO;
    }
    work.check();
    work.fit(0);
    if (output.database() != null) {
      throw new InputException("try writes to no database; use weir run for that");
    }
    String url = url();
    work.baseUrl = base.url();
    Path folder = TemporaryFolders.create();
    try {
      CompletableFuture<Fetcher> fetcher =
          CompletableFuture.supplyAsync(() -> new Fetcher(work.fetch(folder), DnsResolver::system));
      boolean onePage = query.maxPages == null;
      query.maxPages = Objects.requireNonNullElse(query.maxPages, 1);
      Defaults defaults = query.defaults(work.recipes(), work.steps());
      Query chosen = defaults.query();
      if (chosen == null) {
        throw new InputException("say what to take with --xpath, --css or --recipe");
      }
      work.checkFiles(chosen);
      work.outageWait = Objects.requireNonNullElse(work.outageWait, Duration.ZERO);

      try (Fetcher started = fetcher.join();
          Outputs outputs = new Outputs(options(chosen), Terminal.STDERR, null)) {
        TryHints hints = new TryHints(work.extractTimeout, onePage);
        run(url, defaults, started, folder, outputs, hints);
        outputs.finish();
        hints.lines().forEach(Terminal.STDERR::line);
        return outputs.tally().exitCode();
      }
    } finally {
      TemporaryFolders.delete(folder);
    }
  }

  /**
   * Several fields are shown as a table, if the launcher found standard output to be a terminal.
   */
  private Outputs.Options options(Query chosen) {
    Columns columns = OutputOptions.columns(List.of(chosen), List.of());
    Integer width = Integer.getInteger("weir.stdout.columns");
    boolean several =
        chosen.givesRows() || (columns.fields() != null && columns.fields().size() > 1);
    Destination destination =
        width != null && several && !output.isChosen()
            ? new Destination.Screen(width > 0 ? width : USUAL_WIDTH)
            : output.text();
    return new Outputs.Options(destination, columns, output.failures());
  }

  private void run(
      String url, Defaults defaults, Fetcher fetcher, Path folder, Outputs outputs, TryHints hints)
      throws IOException {
    NamedHosts hosts = new NamedHosts();
    hosts.add(defaults);
    hosts.add(work.baseUrl);
    work.sites().get().logins().forEach(login -> hosts.add(login.url()));
    RecordLimits limits =
        new RecordLimits(Objects.requireNonNullElse(work.maxResult(), USUAL_RESULT), USUAL_RESULT);
    Consumer<OutgoingRecord> listener =
        record -> {
          OutputOptions.writer(outputs).accept(record.channel(), record.value());
          hints.sent(record);
        };
    try (Workers workers =
            new Workers(work.work(folder, defaults.plugins(), hosts), fetcher, limits, hints);
        DryRun run =
            new DryRun(
                new Admission(defaults, limits),
                workers,
                new MemoryTable(),
                new MemoryTable(),
                listener)) {
      run.send(Json.bytes(Json.object().put("url", url)));
      run.finish();
    }
  }

  private String url() {
    if (Url.parse(page) != null) {
      return page;
    }
    if (!Files.isRegularFile(Path.of(page))) {
      throw new InputException(
          page + " is neither a file nor a whole URL, such as https://example.org/page");
    }
    return Url.of(Path.of(page)).toString();
  }
}
