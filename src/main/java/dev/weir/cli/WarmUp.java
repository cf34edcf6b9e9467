package dev.weir.cli;

import dev.weir.extract.Query;
import dev.weir.fetch.FetchSettings;
import dev.weir.fetch.Fetcher;
import dev.weir.service.DataFolder;
import dev.weir.service.EmbeddedBroker;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/** Loads the large libraries on a second core, as each step of a start keeps only one busy. */
final class WarmUp {
  private WarmUp() {}

  /** For the time in which the query and the input are checked. */
  static void broker() {
    background(EmbeddedBroker::warmUp);
  }

  /** For the time in which the broker starts. */
  static CompletableFuture<Fetcher> engine(DataFolder data, FetchSettings settings) {
    CompletableFuture<Fetcher> fetcher = new CompletableFuture<>();
    background(
        () -> {
          try {
            data.loadRocksDb();
            fetcher.complete(new Fetcher(settings));
            Query.warmUp();
          } catch (IOException | RuntimeException | LinkageError e) {
            fetcher.completeExceptionally(e);
          }
        });
    return fetcher;
  }

  private static void background(Runnable work) {
    Thread thread = new Thread(work, "weir-warm-up");
    thread.setDaemon(true);
    thread.start();
  }
}
