package dev.weir.kafka.topology;

import dev.weir.stage.crawl.CrawlStage;
import dev.weir.stage.job.outgoing.RecordLimits;
import java.time.Duration;
import org.apache.kafka.streams.processor.api.Record;

/** Hands each report to the crawl stage, and gives its chores a bounded time on every tick. */
final class CrawlHandler implements Stage.Handler {
  private static final long TICK_NANOS = Duration.ofMillis(100).toNanos();

  private final Stage stage;
  private final CrawlStage crawl;

  CrawlHandler(Stage stage, RecordLimits limits) {
    this.stage = stage;
    crawl =
        new CrawlStage(
            stage.table(TopicNames.Store.JOBS),
            limits,
            stage::send,
            stage::answered,
            System::currentTimeMillis);
  }

  @Override
  public boolean process(Record<byte[], byte[]> record, long offset) {
    if (record.value() == null || !crawl.accept(record.value(), offset)) {
      stage.reportForeignRecord(offset);
    }
    return false;
  }

  @Override
  public boolean tick() {
    long start = System.nanoTime();
    while (crawl.hasChores() && System.nanoTime() - start < TICK_NANOS) {
      crawl.doChore();
      stage.changed();
    }
    return crawl.hasChores();
  }

  @Override
  public void tidy() {
    crawl.tidy();
  }
}
