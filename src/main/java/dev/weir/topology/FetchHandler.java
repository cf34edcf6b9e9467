package dev.weir.topology;

import dev.weir.work.Partition;
import dev.weir.work.Work;
import org.apache.kafka.streams.processor.api.Record;

/** Stores each task, and on every tick sends what the fetcher and the extractors have finished. */
final class FetchHandler implements Stage.Handler {
  private final Stage stage;
  private final Partition partition;

  FetchHandler(Stage stage, Work work) {
    this.stage = stage;
    partition =
        work.open(stage.partition(), stage.table(Names.Store.QUEUES), stage::send, stage::answered);
  }

  @Override
  public boolean process(Record<byte[], byte[]> record, long offset) {
    if (record.value() == null || !partition.accept(record.value())) {
      stage.stray(offset);
    }
    return false;
  }

  @Override
  public boolean tick() {
    if (partition.tick()) {
      stage.stir();
    }
    return partition.hasWork();
  }

  @Override
  public void tidy() {
    partition.tidy();
  }

  @Override
  public void close() {
    partition.close();
  }
}
