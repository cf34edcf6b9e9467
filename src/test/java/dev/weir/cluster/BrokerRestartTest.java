package dev.weir.cluster;

import static dev.weir.cluster.Deployment.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.kafka.broker.EmbeddedBroker;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BrokerRestartTest {
  @Test
  void commitThatACrashInterruptedReachesItsPartition(@TempDir Path folder) throws IOException {
    try (EmbeddedBroker broker = new EmbeddedBroker(folder, 0, Map.of());
        Deployment weir = new Deployment(broker.cluster().bootstrap());
        var producer = weir.producer(Map.of("transactional.id", "writer"))) {
      Deployment.get(weir.admin.createTopics(List.of(new NewTopic("out", 1, (short) 1))).all());
      producer.initTransactions();
      producer.beginTransaction();
      Deployment.get(producer.send(new ProducerRecord<>("out", new byte[1])));
      producer.commitTransaction();
      eventually().until(() -> state(weir).equals("CompleteCommit"));
    }
    // What a kill leaves once the commit is decided: no marker, and no note that it was written.
    dropLastBatch(folder.resolve("out-0"));
    dropLastBatch(folder.resolve("__transaction_state-0"));
    forgetCleanStop(folder);

    try (EmbeddedBroker broker = new EmbeddedBroker(folder, 0, Map.of());
        Deployment weir = new Deployment(broker.cluster().bootstrap())) {
      assertThat(weir.records("out")).isEqualTo(1);
    }
  }

  private static String state(Deployment weir) {
    var described = weir.admin.describeTransactions(List.of("writer")).description("writer");
    return Deployment.get(described).state().toString();
  }

  static void forgetCleanStop(Path folder) throws IOException {
    for (String file :
        List.of(
            ".kafka_cleanshutdown",
            "recovery-point-offset-checkpoint",
            "replication-offset-checkpoint")) {
      Files.deleteIfExists(folder.resolve(file));
    }
  }

  static void dropLastBatch(Path partition) throws IOException {
    Path log = partition.resolve("0".repeat(20) + ".log");
    byte[] bytes = Files.readAllBytes(log);
    int last = 0;
    // A batch starts with its offset, in eight bytes, and the length of the rest, in four.
    for (int at = 0; at < bytes.length; at += 12 + ByteBuffer.wrap(bytes).getInt(at + 8)) {
      last = at;
    }
    Files.write(log, Arrays.copyOf(bytes, last));
    try (var derived = Files.newDirectoryStream(partition, "*.{index,timeindex,snapshot}")) {
      for (Path file : derived) {
        Files.delete(file);
      }
    }
  }
}
