package dev.weir.app.run;

import dev.weir.app.Closer;
import dev.weir.app.engine.DryRun;
import dev.weir.app.engine.Setup;
import dev.weir.app.engine.Wiring;
import dev.weir.fetch.http.Fetcher;
import dev.weir.input.InputException;
import dev.weir.page.runtime.Meters;
import dev.weir.stage.admit.Defaults;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.stage.store.MemoryTable;
import dev.weir.url.Url;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Starts the engine without a broker, for the uses that load a few pages and answer at once. */
public final class DryRunStart {
  private static final int USUAL_RESULT = 1024 * 1024;

  private final Setup setup;
  private final Closer parts;
  private final Path folder;
  private final CompletableFuture<Fetcher> fetcher;

  /**
   * Has another core make the fetcher, while the caller compiles its query.
   *
   * @param parts takes all that is opened here
   */
  public DryRunStart(Setup setup, Closer parts) {
    this.setup = setup;
    this.parts = parts;
    Path temporary = TemporaryFolders.create();
    folder = temporary;
    parts.add(() -> TemporaryFolders.delete(temporary));
    CompletableFuture<Fetcher> started =
        CompletableFuture.supplyAsync(() -> setup.fetcher(temporary));
    fetcher = started;
    parts.add(() -> started.join().close());
  }

  /** The listener sees every record, the internal ones too. */
  public DryRun run(Defaults defaults, Meters meters, Consumer<OutgoingRecord> listener)
      throws IOException {
    RecordLimits limits =
        new RecordLimits(Objects.requireNonNullElse(setup.maxResult(), USUAL_RESULT), USUAL_RESULT);
    return new Wiring(setup, defaults, NamedHosts.of(setup, defaults), meters, parts)
        .dryRun(folder, fetcher.join(), limits, new MemoryTable(), new MemoryTable(), listener);
  }

  /** The URL of a page that is named by its URL, or as a saved file. */
  public static String url(String page) {
    if (Url.parse(page) != null) {
      return page;
    }
    if (!new File(page).isFile()) {
      throw new InputException(
          page + " is neither a file nor a whole URL, such as https://example.org/page");
    }
    return Url.of(Path.of(page)).toString();
  }
}
