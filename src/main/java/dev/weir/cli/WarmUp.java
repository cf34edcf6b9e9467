package dev.weir.cli;

import dev.weir.extract.Query;
import dev.weir.fetch.FetchSettings;
import dev.weir.fetch.Fetcher;
import dev.weir.service.DataFolder;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/** Loads the large libraries on a second core while the broker starts, which mostly waits. */
final class WarmUp {
  private WarmUp() {}

  static CompletableFuture<Fetcher> start(DataFolder data, FetchSettings settings) {
    CompletableFuture<Fetcher> fetcher = new CompletableFuture<>();
    Thread thread =
        new Thread(
            () -> {
              try {
                data.loadRocksDb();
                fetcher.complete(new Fetcher(settings));
                Query.warmUp();
              } catch (IOException | RuntimeException | LinkageError e) {
                fetcher.completeExceptionally(e);
              }
            },
            "weir-warm-up");
    thread.setDaemon(true);
    thread.start();
    return fetcher;
  }
}
