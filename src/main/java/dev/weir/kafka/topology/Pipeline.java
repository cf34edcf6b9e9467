package dev.weir.kafka.topology;

import static dev.weir.stage.job.outgoing.OutgoingRecord.Channel.CRAWL;
import static dev.weir.stage.job.outgoing.OutgoingRecord.Channel.DONE;
import static dev.weir.stage.job.outgoing.OutgoingRecord.Channel.FAILURES;
import static dev.weir.stage.job.outgoing.OutgoingRecord.Channel.FRONTIER;
import static dev.weir.stage.job.outgoing.OutgoingRecord.Channel.RESULTS;

import dev.weir.kafka.topology.TopicNames.Store;
import dev.weir.page.runtime.Meters;
import dev.weir.stage.admit.Admission;
import dev.weir.stage.frontier.queue.FetchStages;
import dev.weir.stage.job.BatchCommand;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.stage.store.Table;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StoreQueryParameters;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.QueryableStoreTypes;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;
import org.jspecify.annotations.Nullable;

/**
 * The topology.
 *
 * <pre>
 * urls ─ admit ─▶ frontier ─▶ fetch, extract ─▶ results, failures
 *                    ▲              │
 *                    └─── crawl ◀───┘  crawl ─▶ results, failures, done, changes
 *                                          and also urls, status, jobs and crawl
 * </pre>
 *
 * <p>Both stages that send results also send their rows, to the recipes' own topics.
 */
public final class Pipeline {
  private final Topology topology = new Topology();
  private final TopicNames names;

  private Pipeline(TopicNames names) {
    this.names = names;
  }

  /**
   * The application, not yet started.
   *
   * @param internalIds by topic name; it reads no record once one of these has changed
   * @param rowTopics told of the topic of each row before it is sent
   */
  public static KafkaStreams create(
      StreamsConfig config,
      TopicNames names,
      Map<String, String> internalIds,
      Admin admin,
      Admission admission,
      FetchStages fetchStages,
      RecordLimits limits,
      Meters meters,
      Consumer<String> rowTopics) {
    return new KafkaStreams(
        new Pipeline(names).build(admission, fetchStages, limits),
        config,
        new StreamsClients(
            consumer ->
                new ThreadState(consumer, names, internalIds, admin, limits, meters, rowTopics)));
  }

  /** Shows a local store's entries under a prefix, as {@code Table.end} bounds it. */
  public static void scan(
      KafkaStreams streams, Store store, byte[] prefix, BiConsumer<byte[], byte[]> reader) {
    ReadOnlyKeyValueStore<Bytes, byte[]> table =
        streams.store(
            StoreQueryParameters.fromNameAndType(store.id(), QueryableStoreTypes.keyValueStore()));
    try (KeyValueIterator<Bytes, byte[]> entries =
        table.range(Bytes.wrap(prefix), Bytes.wrap(Table.end(prefix)))) {
      entries.forEachRemaining(entry -> reader.accept(entry.key.get(), entry.value));
    }
  }

  /** The order of the stages numbers their tasks, and so names their state folders: keep it. */
  private Topology build(Admission admission, FetchStages fetchStages, RecordLimits limits) {
    return this.stage(
            "admit", names.urls(), Store.ADMITTED, stage -> new AdmitHandler(stage, admission))
        .sends("admit", FRONTIER, CRAWL, FAILURES, Channel.COPIES)
        .stage(
            "fetch",
            names.topic(FRONTIER),
            Store.FETCHED,
            stage -> new FetchHandler(stage, fetchStages))
        .keeps("fetch", store(onDisk(Store.QUEUES)))
        .sends("fetch", RESULTS, Channel.ROWS, FAILURES, CRAWL, FRONTIER, Channel.COPIES)
        .stage("crawl", names.topic(CRAWL), Store.CRAWLED, stage -> new CrawlHandler(stage, limits))
        .keeps("crawl", store(onDisk(Store.JOBS)))
        .sends("crawl", RESULTS, Channel.ROWS, FAILURES, DONE, FRONTIER, Channel.COPIES)
        .sends("crawl", Channel.CHANGES, Channel.URLS, Channel.STATUS, Channel.JOBS, CRAWL)
        .topology;
  }

  private Pipeline stage(
      String name, String topic, Store counts, Function<Stage, Stage.Handler> handlers) {
    ByteArrayDeserializer bytes = new ByteArrayDeserializer();
    topology.addSource(
        (AutoOffsetReset) null, name + "-source", Pipeline::timestamp, bytes, bytes, topic);
    topology.addProcessor(
        name,
        () ->
            new StageProcessor(
                c -> new Stage(c, ThreadState.current(), name, topic, counts, handlers)),
        name + "-source");
    return keeps(name, store(Stores.inMemoryKeyValueStore(counts.id())))
        .keeps(name, CommitHook.builder(name));
  }

  private Pipeline keeps(String stage, StoreBuilder<?> store) {
    topology.addStateStore(store, stage);
    return this;
  }

  private static StoreBuilder<?> store(KeyValueBytesStoreSupplier supplier) {
    return Stores.keyValueStoreBuilder(supplier, Serdes.Bytes(), Serdes.ByteArray());
  }

  private static KeyValueBytesStoreSupplier onDisk(Store store) {
    return Stores.persistentKeyValueStore(store.id());
  }

  @SuppressWarnings("removal") // A partitioner has no other abstract method yet.
  private Pipeline sends(String stage, Channel... channels) {
    ByteArraySerializer keys = new ByteArraySerializer();
    Serializer<OutgoingRecord> values = Pipeline::value;
    for (Channel channel : channels) {
      String sink = Stage.sink(stage, channel);
      if (channel == Channel.ROWS) {
        topology.addSink(
            sink, (key, row, context) -> row.topic(), keys, values, Pipeline::route, stage);
      } else {
        topology.addSink(sink, names.topic(channel), keys, values, Pipeline::route, stage);
      }
    }
    return this;
  }

  private static byte @Nullable [] value(String topic, OutgoingRecord record) {
    return record.value().length == 0 ? null : record.value();
  }

  /** By key, as Kafka's Java producer does it; with no key, to every partition. */
  private static Optional<Set<Integer>> route(
      String topic, byte @Nullable [] key, OutgoingRecord value, int partitions) {
    return Optional.of(
        key == null
            ? IntStream.range(0, partitions).boxed().collect(Collectors.toSet())
            : Set.of(
                partitionOf(
                    value.channel() == Channel.JOBS
                        ? Arrays.copyOf(key, BatchCommand.KEY_BYTES)
                        : key,
                    partitions)));
  }

  /** The partition that Weir gives a record with this key. */
  public static int partitionOf(byte[] key, int partitions) {
    return Utils.toPositive(Utils.murmur2(key)) % partitions;
  }

  /** Streams dies of a negative time, and a broker refuses one from the future in a changelog. */
  private static long timestamp(ConsumerRecord<Object, Object> record, long partitionTime) {
    long now = System.currentTimeMillis();
    return record.timestamp() < 0 ? now : Math.min(now, record.timestamp());
  }
}
