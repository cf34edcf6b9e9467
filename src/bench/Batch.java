import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Produces a file's URLs to a service, and times them from the first event to the last committed
 * answer. Arguments: the broker, the URLs, and the files for the answers and for the seconds.
 */
final class Batch {
  private Batch() {}

  public static void main(String[] args) throws IOException {
    Map<String, Object> reading =
        Map.of("bootstrap.servers", args[0], "isolation.level", "read_committed");
    Map<String, Object> writing = Map.of("bootstrap.servers", args[0], "batch.size", 1 << 18);
    List<String> urls = Files.readAllLines(Path.of(args[1]));
    ByteArrayDeserializer from = new ByteArrayDeserializer();
    ByteArraySerializer to = new ByteArraySerializer();
    try (var consumer = new KafkaConsumer<>(reading, from, from);
        var producer = new KafkaProducer<>(writing, to, to);
        OutputStream out = new BufferedOutputStream(Files.newOutputStream(Path.of(args[2])))) {
      List<TopicPartition> answers =
          Stream.of("weir.results", "weir.failures")
              .flatMap(topic -> consumer.partitionsFor(topic).stream())
              .map(part -> new TopicPartition(part.topic(), part.partition()))
              .toList();
      consumer.assign(answers);
      consumer.endOffsets(answers).forEach(consumer::seek);
      producer.partitionsFor("weir.urls");
      long start = System.nanoTime();
      urls.forEach(url -> producer.send(new ProducerRecord<>("weir.urls", url.getBytes(UTF_8))));
      for (int left = urls.size(); left > 0; ) {
        for (ConsumerRecord<byte[], byte[]> answer : consumer.poll(Duration.ofSeconds(1))) {
          out.write(answer.value());
          out.write('\n');
          left--;
        }
      }
      Files.writeString(Path.of(args[3]), Double.toString((System.nanoTime() - start) / 1e9));
    }
  }
}
