package dev.weir.topology;

import dev.weir.work.Partition;
import dev.weir.work.Work;
import org.apache.kafka.streams.processor.api.Record;

/** Stores each task, and on every tick sends what the fetcher and the extractors have finished. */
final class FetchHandler implements StageProcessor.Handler {
  private final Partition partition;

  FetchHandler(Stage stage, Work work) {
    partition =
        work.open(
            stage.context().taskId().partition(),
            new StoreTable(stage.context(), Names.Store.QUEUES),
            stage::send,
            stage::answered);
    stage.onTick(
        () -> {
          if (partition.tick()) {
            stage.stir();
          }
          return partition.hasWork();
        });
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    partition.accept(record.value());
  }

  @Override
  public void close() {
    partition.close();
  }
}
