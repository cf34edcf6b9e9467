package dev.weir.kafka.topology;

import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;

/** Gives each stream thread its main consumer and its producer. */
final class StreamsClients extends DefaultKafkaClientSupplier {
  private final Function<Map<String, Object>, ThreadState> threads;

  /** {@code threads} makes a thread's state from the settings of its consumer. */
  StreamsClients(Function<Map<String, Object>, ThreadState> threads) {
    this.threads = threads;
  }

  @Override
  public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
    return threads.apply(config).consumer;
  }

  /**
   * Kafka checks that a thread is still in the group only when its transaction commits offsets.
   * Streams commits none while a thread only works off its stores, so one that woke from a long
   * pause could answer pages that the next owner has answered. Every transaction therefore gets
   * one.
   *
   * <p>That call is also the last of each transaction, and so the moment to add the batches' news.
   */
  @Override
  public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer()) {
      @Override
      public void sendOffsetsToTransaction(
          Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group) {
        ThreadState thread = ThreadState.current();
        thread.sendNews(this);
        String input = thread.names.urls();
        Map<TopicPartition, OffsetAndMetadata> some =
            offsets.isEmpty() ? thread.consumer.oneOffset(input) : offsets;
        boolean ofInput = some.keySet().stream().anyMatch(read -> read.topic().equals(input));
        giveUpIf(ofInput && thread.consumer.inputIsGone(false));
        try {
          super.sendOffsetsToTransaction(some, group);
        } catch (TimeoutException e) {
          giveUpIf(ofInput && thread.consumer.inputIsGone(true));
          throw e;
        }
      }

      /**
       * A producer names a topic by the id that it knows, and would repeat the commit for ever. So
       * the transaction is left to be aborted, and the pipeline starts again with new producers.
       */
      private void giveUpIf(boolean inputIsGone) {
        if (inputIsGone) {
          close(Duration.ZERO);
          throw new IllegalStateException("the input topic was deleted");
        }
      }
    };
  }
}
