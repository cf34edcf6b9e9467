package dev.weir.kafka.topology;

import dev.weir.page.runtime.Meters;
import dev.weir.stage.batch.BatchNews;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.outgoing.RecordLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** What the stages on one stream thread share. For that thread alone. */
final class ThreadState {
  private static final ThreadLocal<ThreadState> CURRENT = new ThreadLocal<>();

  final CommitPolicy commits = new CommitPolicy(System::nanoTime);
  final IdlePolling idlePolling = new IdlePolling();
  final MainConsumer consumer;
  final TopicNames names;
  final Admin admin;
  final RecordLimits limits;
  final Meters meters;

  /** Told of the topic of each row before it is sent. */
  final Consumer<String> rowTopics;

  /** That of each open stage. A stage that is rolled back takes its own away. */
  final List<BatchNews> news = new ArrayList<>();

  /** It belongs to the thread that polls its consumer. */
  ThreadState(
      Map<String, Object> consumerConfig,
      TopicNames names,
      Map<String, String> internalIds,
      Admin admin,
      RecordLimits limits,
      Meters meters,
      Consumer<String> rowTopics) {
    this.rowTopics = rowTopics;
    this.names = names;
    this.admin = admin;
    this.limits = limits;
    this.meters = meters;
    TopicIds ids = new TopicIds(admin, names.urls(), internalIds);
    consumer = new MainConsumer(consumerConfig, ids, idlePolling, () -> CURRENT.set(this));
  }

  /** That of the calling stream thread. */
  static ThreadState current() {
    return Objects.requireNonNull(CURRENT.get(), "not a stream thread");
  }

  /** Adds to the open transaction what the stages have done to batches in it. */
  @SuppressWarnings("FutureReturnValueIgnored") // A record that fails makes the commit fail.
  void sendNews(Producer<byte[], byte[]> producer) {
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
}
