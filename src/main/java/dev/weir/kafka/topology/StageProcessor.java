package dev.weir.kafka.topology;

import dev.weir.stage.job.outgoing.OutgoingRecord;
import java.util.Objects;
import java.util.function.Function;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * Gives a stage new state each time Streams starts its task. Streams may close a processor and
 * start the same object again after it has rolled its stores back, and nothing in memory may
 * outlast that.
 */
final class StageProcessor implements Processor<byte[], byte[], byte[], OutgoingRecord> {
  private final Function<ProcessorContext<byte[], OutgoingRecord>, Stage> stages;
  private @Nullable Stage stage;

  StageProcessor(Function<ProcessorContext<byte[], OutgoingRecord>, Stage> stages) {
    this.stages = stages;
  }

  @Override
  public void init(ProcessorContext<byte[], OutgoingRecord> context) {
    close();
    Stage.atomically(() -> stage = stages.apply(context));
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    Stage.atomically(
        () -> Objects.requireNonNull(stage, "a record came before init").process(record));
  }

  @Override
  public void close() {
    if (stage != null) {
      stage.close();
      stage = null;
    }
  }
}
