package dev.weir.kafka.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.cluster.Offsets;
import dev.weir.kafka.topology.TopicId;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads the committed records of the output topics, outside any group. For one thread. */
public final class Receiver implements AutoCloseable {
  private final Admin admin;
  private final Offsets offsets;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Map<String, Channel> channels = new LinkedHashMap<>();
  private final List<TopicPartition> partitions;

  private @Nullable ObjectNode topicIds;
  private byte @Nullable [] wanted;
  private @Nullable String wantedRecipe;
  private final Set<String> recipes = new TreeSet<>();

  /** Starts at the oldest results, failures and closing records. */
  public Receiver(Cluster cluster, TopicNames names) {
    this(cluster, names, List.of(Channel.RESULTS, Channel.FAILURES, Channel.DONE));
  }

  /** Starts at the oldest records of these topics. */
  public Receiver(Cluster cluster, TopicNames names, List<Channel> topics) {
    for (Channel channel : topics) {
      channels.put(names.topic(channel), channel);
    }
    admin = cluster.admin();
    offsets = new Offsets(admin);
    partitions = offsets.existing(channels.keySet());
    consumer = cluster.consumer();
    consumer.assign(partitions);
  }

  /** From now on, hands over only the records with this id. */
  public void only(String id) {
    wanted = id.getBytes(StandardCharsets.UTF_8);
  }

  /** From now on, hands over only the records of events that name this recipe. */
  public void onlyRecipe(String name) {
    wantedRecipe = name;
  }

  public void skipToEnd() {
    consumer.endOffsets(partitions).forEach(consumer::seek);
  }

  /** Hands over the records that come within the wait, and says whether there were any. */
  public boolean poll(Duration wait, BiConsumer<Channel, byte[]> reader) {
    return pollAnswers(wait, answer -> reader.accept(answer.channel(), answer.json()));
  }

  /** As {@link #poll}, for a reader that needs more than the value. */
  public boolean pollAnswers(Duration wait, Consumer<Answer> reader) {
    ConsumerRecords<byte[], byte[]> records = consumer.poll(wait);
    for (ConsumerRecord<byte[], byte[]> record : records) {
      Channel channel = channels.get(record.topic());
      if (channel != null
          && record.value() != null
          && (wanted == null || Arrays.equals(wanted, id(channel, record)))
          && (wantedRecipe == null || hasWantedRecipe(record.value()))) {
        reader.accept(new Answer(channel, record));
      }
    }
    return !records.isEmpty();
  }

  private boolean hasWantedRecipe(byte[] record) {
    String recipe = Json.read(record).path("recipe").textValue();
    boolean isWanted = Objects.equals(wantedRecipe, recipe);
    if (recipe != null && (isWanted || recipes.size() < 20)) {
      recipes.add(recipe);
    }
    return isWanted;
  }

  /** Some of the recipes that records have named, if none has named that of {@link #onlyRecipe}. */
  public Set<String> recipesInstead() {
    return wantedRecipe == null || recipes.contains(wantedRecipe) ? Set.of() : recipes;
  }

  /** A change is keyed by its record, and every other output by its event's id. */
  private static byte[] id(Channel channel, ConsumerRecord<byte[], byte[]> record) {
    return channel == Channel.CHANGES
        ? Json.read(record.value()).path("id").asText().getBytes(StandardCharsets.UTF_8)
        : record.key();
  }

  /** Hands over all that has been written so far, waiting for open transactions to end. */
  public void drain(BiConsumer<Channel, byte[]> reader) {
    drain(reader, () -> {});
  }

  /** Also runs {@code afterPoll} at each point where {@link #position} covers all handed over. */
  public void drain(BiConsumer<Channel, byte[]> reader, Runnable afterPoll) {
    drainAnswers(answer -> reader.accept(answer.channel(), answer.json()), afterPoll);
  }

  /** As {@link #drain}, for a reader that needs more than the value. */
  public void drainAnswers(Consumer<Answer> reader, Runnable afterPoll) {
    Map<TopicPartition, Long> ends = offsets.ends(partitions);
    while (ends.entrySet().stream().anyMatch(e -> consumer.position(e.getKey()) < e.getValue())) {
      pollAnswers(Duration.ofMillis(5), reader);
      afterPoll.run();
    }
  }

  /** How far the records have been handed over, by partition. */
  public ObjectNode position() {
    ObjectNode position = Json.object();
    partitions.forEach(p -> position.put(p.toString(), consumer.position(p)));
    return position;
  }

  /**
   * Goes on from a {@link #position}.
   *
   * @return false if the topics no longer reach from there to where they did
   */
  public boolean seek(JsonNode position) {
    parse(position).forEach(consumer::seek);
    return lossSince(bookmark().set("offsets", position)) == null;
  }

  /** The {@link #position} with the ids of the topics, for a reader that may outlive them. */
  public ObjectNode bookmark() {
    if (topicIds == null) {
      topicIds = currentTopicIds();
    }
    return Json.object().setAll(Map.of("topics", topicIds, "offsets", position()));
  }

  /** Says why the records after a {@link #bookmark} cannot all be read, or gives null. */
  public @Nullable String lossSince(JsonNode bookmark) {
    ObjectNode ids = currentTopicIds();
    Map<TopicPartition, Long> places = parse(bookmark.path("offsets"));
    Map<TopicPartition, Long> starts = consumer.beginningOffsets(partitions);
    Map<TopicPartition, Long> ends = offsets.ends(partitions);
    for (TopicPartition partition : partitions) {
      String topic = partition.topic();
      long place = places.getOrDefault(partition, 0L);
      if (!isSame(topic, ids, bookmark)) {
        return "the topic " + topic + " was made anew, or is on another cluster";
      } else if (place < starts.getOrDefault(partition, 0L)) {
        return "records of " + topic + " expired before they were read";
      } else if (place > ends.getOrDefault(partition, 0L)) {
        return "the topic " + topic + " has lost its newest records";
      }
    }
    return null;
  }

  /**
   * Goes on from a {@link #bookmark}, or from the nearest record that is still there. A topic that
   * was made anew is read from its start.
   */
  public void resume(JsonNode bookmark) {
    ObjectNode ids = currentTopicIds();
    Map<TopicPartition, Long> starts = consumer.beginningOffsets(partitions);
    Map<TopicPartition, Long> ends = offsets.ends(partitions);
    parse(bookmark.path("offsets"))
        .forEach(
            (partition, place) -> {
              String topic = partition.topic();
              boolean same = isSame(topic, ids, bookmark);
              long next = same ? Math.min(place, ends.getOrDefault(partition, 0L)) : 0;
              consumer.seek(partition, Math.max(next, starts.getOrDefault(partition, 0L)));
            });
  }

  private static boolean isSame(String topic, ObjectNode ids, JsonNode bookmark) {
    return !TopicId.differ(ids.path(topic).asText(), bookmark.path("topics").path(topic).asText());
  }

  private ObjectNode currentTopicIds() {
    ObjectNode ids = Json.object();
    Cluster.await(admin.describeTopics(channels.keySet()).allTopicNames())
        .forEach((name, topic) -> ids.put(name, topic.topicId().toString()));
    return ids;
  }

  /** The {@link #bookmark} that a consumer group keeps; empty if it has none. */
  public ObjectNode bookmarkOf(String group) {
    ObjectNode bookmark = Json.object();
    offsets
        .committed(group, partitions)
        .forEach(
            (partition, place) -> {
              bookmark.withObjectProperty("topics").put(partition.topic(), place.metadata());
              bookmark.withObjectProperty("offsets").put(partition.toString(), place.offset());
            });
    return bookmark;
  }

  /** Keeps a {@link #bookmark} as the offsets of a consumer group that has no members. */
  public void keep(String group, JsonNode bookmark) {
    Map<TopicPartition, OffsetAndMetadata> places = new HashMap<>();
    parse(bookmark.path("offsets"))
        .forEach(
            (partition, offset) ->
                places.put(
                    partition,
                    new OffsetAndMetadata(
                        offset, bookmark.path("topics").path(partition.topic()).asText())));
    Cluster.await(admin.alterConsumerGroupOffsets(group, places).all());
  }

  /**
   * Deletes the records before a {@link #position}, where nobody else reads them. The failures
   * stay, as a retry needs them.
   */
  public void deleteBefore(JsonNode position) {
    Map<TopicPartition, Long> before = parse(position);
    before.keySet().removeIf(partition -> channels.get(partition.topic()) == Channel.FAILURES);
    offsets.deleteBefore(before);
  }

  private Map<TopicPartition, Long> parse(JsonNode position) {
    Map<TopicPartition, Long> parsed = new HashMap<>();
    partitions.forEach(p -> parsed.put(p, position.path(p.toString()).asLong()));
    return parsed;
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
    admin.close(Duration.ZERO);
  }
}
