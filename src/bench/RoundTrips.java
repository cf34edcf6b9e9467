import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Sends one event at a time, and writes the milliseconds until its result is committed. Arguments:
 * the broker, a URL, the seconds to go on for, and the file to write. Sends at least two events.
 */
final class RoundTrips {
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private RoundTrips() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Map<String, Object> reading =
        Map.of("bootstrap.servers", args[0], "isolation.level", "read_committed");
    Map<String, Object> writing = Map.of("bootstrap.servers", args[0], "linger.ms", 0);
    StringSerializer text = new StringSerializer();
    List<String> times = new ArrayList<>();
    try (var consumer =
            new KafkaConsumer<>(reading, new StringDeserializer(), new StringDeserializer());
        var producer = new KafkaProducer<>(writing, text, text)) {
      TopicPartition results = new TopicPartition("weir.results", 0);
      consumer.assign(List.of(results));
      consumer.seek(results, consumer.endOffsets(List.of(results)).get(results));
      producer.partitionsFor("weir.urls");
      Random pauses = new Random(1);
      long end = System.nanoTime() + (long) (Double.parseDouble(args[2]) * 1e9);
      while (times.size() < 2 || System.nanoTime() < end) {
        String id = "probe-" + times.size();
        long start = System.nanoTime();
        producer.send(new ProducerRecord<>("weir.urls", id, args[1]));
        await(consumer, id);
        times.add(Double.toString((System.nanoTime() - start) / 1e6));
        // Uneven, so that events do not fall in step with the commit timer, and longer than
        // the default --delay.
        TimeUnit.MILLISECONDS.sleep(250 + pauses.nextInt(100));
      }
    }
    Files.write(Path.of(args[3]), times);
  }

  private static void await(KafkaConsumer<String, String> consumer, String id) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (System.nanoTime() < deadline) {
      for (ConsumerRecord<String, String> result : consumer.poll(Duration.ofSeconds(1))) {
        if (id.equals(result.key())) {
          return;
        }
      }
    }
    throw new IllegalStateException(id + " had no result within " + PATIENCE);
  }
}
