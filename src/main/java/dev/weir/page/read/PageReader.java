package dev.weir.page.read;

import dev.weir.page.browser.Rendering;
import dev.weir.page.call.Turns;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.outgoing.TaskRecords;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Runs a page's query on its response, with or without the browser. */
@FunctionalInterface
public interface PageReader {
  /** Gives the page's last records. */
  CompletableFuture<TaskRecords> read(LoadedPage page);

  /** Takes a step of a login through the browser, and closes its response. */
  default CompletableFuture<Rendering> renderLogin(LoadedPage step) {
    throw new UnsupportedOperationException("this reader has no browser");
  }

  /**
   * Makes an attempt at a page once there is room for its response, and hands it the reader to use.
   */
  default CompletableFuture<TaskRecords> inTurn(
      PageTask task, Turns turns, Function<PageReader, CompletableFuture<TaskRecords>> attempt) {
    return attempt.apply(this);
  }
}
