package dev.weir.app.engine;

import dev.weir.fetch.http.Fetcher;
import dev.weir.kafka.broker.EmbeddedBroker;
import dev.weir.kafka.engine.DataFolder;
import dev.weir.recipe.extract.Extractor;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/** Loads the large libraries on a second core, as each step of a start keeps only one busy. */
public final class WarmUp {
  private WarmUp() {}

  /** For the time in which the query and the input are checked. */
  public static void broker() {
    background(EmbeddedBroker::warmUp);
  }

  /** For the time in which the broker starts. */
  static CompletableFuture<Fetcher> engine(DataFolder data, Setup setup) {
    CompletableFuture<Fetcher> fetcher = new CompletableFuture<>();
    background(
        () -> {
          try {
            data.loadRocksDb();
            fetcher.complete(setup.fetcher(data.root()));
            Extractor.warmUp();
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
