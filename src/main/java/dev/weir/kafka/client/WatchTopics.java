package dev.weir.kafka.client;

import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.kafka.topology.TopicNames.Store;
import dev.weir.stage.job.CrawlRecord;
import dev.weir.stage.job.WatchCommand;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import dev.weir.stage.watch.WatchKeys;
import dev.weir.stage.watch.WatchStatus;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads the state of watches from a deployment's topics, and puts a saved memory back. */
public record WatchTopics(Cluster cluster, TopicNames names) {
  private static final int BATCH_BYTES = 256 * 1024;

  /** Every watch that has a memory or a schedule, by name and URL. */
  public List<WatchStatus> list() {
    try (TopicScan scan = new TopicScan(cluster)) {
      return list(scan, names);
    }
  }

  public static List<WatchStatus> list(TopicScan scan, TopicNames names) {
    return scan
        .latest(names.status(), key -> key.startsWith(WatchStatus.KEY_PREFIX))
        .values()
        .stream()
        .map(WatchStatus.FORMAT::read)
        .sorted(Comparator.comparing(WatchStatus::name).thenComparing(WatchStatus::source))
        .toList();
  }

  /**
   * Hands over each committed write to the watches' memories, in order. Null is a deletion.
   *
   * @return false if the changelog was cut short meanwhile, so that writes may have been missed
   */
  public boolean replay(BiConsumer<byte[], byte @Nullable []> reader) {
    try (TopicScan scan = new TopicScan(cluster)) {
      List<TopicPartition> partitions = scan.offsets.existing(List.of(names.changelog(Store.JOBS)));
      Map<TopicPartition, Long> starts = scan.offsets.starts(partitions);
      scan.readAll(
          scan.whole(names.changelog(Store.JOBS)),
          record -> {
            if (WatchKeys.isMemory(record.key())) {
              reader.accept(record.key(), record.value());
            }
          });
      return starts.equals(scan.offsets.starts(partitions));
    }
  }

  /**
   * Sends saved entries to a crawl stage of one partition, and returns once the topic has them all.
   *
   * @param command makes the record for some of them
   */
  public void restore(
      Iterator<WatchCommand.Saved> entries,
      Function<List<WatchCommand.Saved>, CrawlRecord> command) {
    // One entry may be as large as the largest result, twice over.
    Map<String, Object> large = Map.of("max.request.size", 80 << 20, "buffer.memory", 80 << 20);
    try (KafkaProducer<byte[], byte[]> producer = cluster.producer(large)) {
      do {
        List<WatchCommand.Saved> batch = new ArrayList<>();
        for (long bytes = 0; bytes < BATCH_BYTES && entries.hasNext(); ) {
          WatchCommand.Saved entry = entries.next();
          batch.add(entry);
          bytes += entry.key().length + entry.value().length;
        }
        byte[] record = CrawlRecord.FORMAT.write(command.apply(batch));
        Future<RecordMetadata> sent =
            producer.send(new ProducerRecord<>(names.topic(Channel.CRAWL), 0, null, record));
        producer.flush();
        Cluster.await(sent);
      } while (entries.hasNext());
    }
  }
}
