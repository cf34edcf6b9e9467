package dev.weir.kafka.topology;

import dev.weir.page.runtime.Meters;
import dev.weir.stage.batch.BatchNews;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.outgoing.RecordLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What the stages of the one stream thread share. Streams also gets its main consumer and its
 * producer from here.
 */
final class ThreadState extends DefaultKafkaClientSupplier {
  final CommitPolicy commits = new CommitPolicy(System::nanoTime);
  final IdlePolling idlePolling = new IdlePolling();
  final TopicNames names;
  final Admin admin;
  final RecordLimits limits;
  final Meters meters;

  /** Told of the topic of each row before it is sent. */
  final java.util.function.Consumer<String> rowTopics;

  /** That of each open stage. A stage that is rolled back takes its own away. */
  final List<BatchNews> news = new ArrayList<>();

  private final Map<String, String> internalIds;
  private volatile @Nullable MainConsumer consumer;

  ThreadState(
      TopicNames names,
      Map<String, String> internalIds,
      Admin admin,
      RecordLimits limits,
      Meters meters,
      java.util.function.Consumer<String> rowTopics) {
    this.rowTopics = rowTopics;
    this.names = names;
    this.internalIds = internalIds;
    this.admin = admin;
    this.limits = limits;
    this.meters = meters;
  }

  @Override
  public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
    MainConsumer made =
        new MainConsumer(config, new TopicIds(admin, names.urls(), internalIds), idlePolling);
    consumer = made;
    return made;
  }

  /**
   * Kafka checks that an instance is still in the group only when its transaction commits offsets.
   * Streams commits none while an instance only works off its stores, so one that woke from a long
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
        sendNews(this);
        super.sendOffsetsToTransaction(
            offsets.isEmpty() ? consumer().oneOffset(names.urls()) : offsets, group);
      }
    };
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A record that fails makes the commit fail.
  private void sendNews(Producer<byte[], byte[]> producer) {
    String topic = names.topic(OutgoingRecord.Channel.CRAWL);
    for (BatchNews ofStage : news) {
      if (!ofStage.isEmpty()) {
        int partitions = producer.partitionsFor(topic).size();
        ofStage.take(
            key -> Pipeline.partitionOf(key, partitions),
            (value, partition) ->
                producer.send(new ProducerRecord<>(topic, partition, BatchNews.KEY, value)));
      }
    }
  }

  MainConsumer consumer() {
    return Objects.requireNonNull(consumer);
  }
}
