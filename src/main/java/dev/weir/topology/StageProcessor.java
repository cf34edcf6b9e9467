package dev.weir.topology;

import java.util.function.Function;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * Gives a stage new state for each life of its task. Streams may close a processor and start the
 * same object again after it has rolled its stores back, and nothing in memory may outlast that.
 */
final class StageProcessor implements Processor<byte[], byte[], byte[], byte[]> {
  /** A stage's logic for one life of one task. */
  interface Handler {
    void process(Record<byte[], byte[]> record);

    default void close() {}
  }

  private final Function<ProcessorContext<byte[], byte[]>, Stage> stages;
  private final Function<Stage, Handler> handlers;
  private @Nullable Stage stage;
  private @Nullable Handler handler;

  StageProcessor(
      Function<ProcessorContext<byte[], byte[]>, Stage> stages, Function<Stage, Handler> handlers) {
    this.stages = stages;
    this.handlers = handlers;
  }

  @Override
  public void init(ProcessorContext<byte[], byte[]> context) {
    close();
    stage = stages.apply(context);
    handler = handlers.apply(stage);
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    Stage.whole(() -> handle(record));
  }

  private void handle(Record<byte[], byte[]> record) {
    if (stage == null || handler == null) {
      throw new IllegalStateException("a record came before init");
    }
    handler.process(record);
    stage.processed();
  }

  @Override
  public void close() {
    if (stage != null) {
      stage.close();
    }
    if (handler != null) {
      handler.close();
    }
    stage = null;
    handler = null;
  }
}
