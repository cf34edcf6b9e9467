package dev.weir.kafka.topology;

import dev.weir.stage.frontier.queue.FetchStage;
import dev.weir.stage.frontier.queue.FetchStages;
import org.apache.kafka.streams.processor.api.Record;

/** Stores each task, and on every tick sends what the fetcher and the extractors have finished. */
final class FetchHandler implements Stage.Handler {
  private final Stage stage;
  private final FetchStage fetch;

  FetchHandler(Stage stage, FetchStages fetchStages) {
    this.stage = stage;
    fetch =
        fetchStages.open(
            stage.partition(),
            stage.table(TopicNames.Store.QUEUES),
            stage::send,
            stage::answered,
            stage.news::ended);
  }

  @Override
  public boolean process(Record<byte[], byte[]> record, long offset) {
    if (record.value() == null || !fetch.accept(record.value())) {
      stage.reportForeignRecord(offset);
    }
    return false;
  }

  @Override
  public boolean tick() {
    if (fetch.tick()) {
      stage.markActive();
    }
    if (fetch.isSaturated()) {
      stage.saturated();
    }
    return fetch.hasWork();
  }

  @Override
  public void tidy() {
    fetch.tidy();
  }

  @Override
  public void close() {
    fetch.close();
  }
}
