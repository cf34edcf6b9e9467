package dev.weir.topology;

import dev.weir.crawl.Crawl;
import dev.weir.job.Limits;
import dev.weir.job.Report;
import java.time.Duration;
import org.apache.kafka.streams.processor.api.Record;

/** Hands each report to the crawl stage, and gives its chores a bounded time on every tick. */
final class CrawlHandler implements StageProcessor.Handler {
  private static final long TICK_NANOS = Duration.ofMillis(100).toNanos();

  private final Crawl crawl;

  CrawlHandler(Stage stage, Limits limits) {
    crawl =
        new Crawl(
            new StoreTable(stage.context(), Names.Store.JOBS),
            limits,
            stage::send,
            stage::answered);
    stage.onTick(
        () -> {
          long start = System.nanoTime();
          while (crawl.hasChores() && System.nanoTime() - start < TICK_NANOS) {
            crawl.doChore();
            stage.changed();
          }
          return crawl.hasChores();
        });
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    crawl.accept(Report.of(record.value()));
  }
}
