package dev.weir.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.app.jobs.JobCounts;
import dev.weir.event.Json;
import dev.weir.fetch.RawServer;
import dev.weir.kafka.cluster.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A watched crawl of an {@link EchoingSite}, through kill -9 and with a cache. */
class NoSecretRestsTest {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  @TempDir Path folder;

  @Test
  void noTopicStoreCacheOrLogHoldsASecretAndTheCrawlStillWorks() throws Exception {
    EchoingSite echoes = new EchoingSite();
    int port = Shell.freePort();
    Cluster cluster = new Cluster("127.0.0.1:" + port, Map.of());
    try (Shell shell = new Shell(folder);
        RawServer site = new RawServer(echoes)) {
      Files.writeString(folder.resolve("key"), EchoingSite.KEY);
      Files.writeString(
          folder.resolve("sites.yaml"),
          """
          127.0.0.1:
            allowHttp: true
            perHost: 20
            headers: {Zugang: "${file:key}"}
            login: {url: "%s", submit: {name: ann, kennwort: '%s'}, loggedIn: {css: .account}}
          """
              .formatted(site.url("/login"), EchoingSite.PASSWORD));
      Files.writeString(
          folder.resolve("event.yaml"),
          "{id: shop, url: '%s', watch: {name: shop}, extract: {css: title, each: true, next: {css: a, all: true}}}"
              .formatted(site.url("/start")));
      Shell.Job first = serve(shell, port);
      shell.run(0, "weir send event.yaml --bootstrap 127.0.0.1:" + port);
      await().atMost(PATIENCE).until(() -> progress(cluster).results() > EchoingSite.PAGES / 2);
      List<String> everything = records(cluster);
      first.process().destroyForcibly().waitFor();
      everything.addAll(files("data"));

      echoes.stalling = false;
      Shell.Job second = serve(shell, port);
      await().atMost(PATIENCE).until(() -> progress(cluster).pagesWaiting() == 0);

      assertThat(progress(cluster)).isEqualTo(new JobCounts(1, 0, EchoingSite.PAGES + 1, 1));
      assertThat(echoes.logins).hasValue(2);
      assertThat(shell.run(1, "weir tail --no-follow --bootstrap 127.0.0.1:" + port).out().lines())
          .map(line -> Json.read(line).get("finalUrl").asText())
          .contains(site.url("/list"), site.url("/page11?state=REDACTED"));
      everything.addAll(records(cluster));
      second.process().destroyForcibly().waitFor();
      everything.addAll(files("data"));
      everything.addAll(List.of(first.err(), second.err()));
      assertThat(files("cache")).anyMatch(text -> text.contains("<title>page0"));
      everything.addAll(files("cache"));

      assertThat(everything)
          .as("the search sees the work")
          .anyMatch(text -> text.contains("/go11"));
      assertThat(EchoingSite.TRACES)
          .noneMatch(trace -> everything.stream().anyMatch(text -> text.contains(trace)));
    }
  }

  private static Shell.Job serve(Shell shell, int port) throws IOException {
    Shell.Job job =
        shell.start(
            "exec weir serve --sites sites.yaml --data data --cache cache --cache-key cache.key --allow-network 127.0.0.1 --ignore-robots --delay 0 --verbose --partitions 1 --port "
                + port);
    await().atMost(PATIENCE).until(() -> job.err().contains("is ready"));
    return job;
  }

  private static JobCounts progress(Cluster cluster) {
    return JobCounts.read(cluster, "weir", "shop");
  }

  private List<String> files(String name) throws IOException {
    List<String> texts = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder.resolve(name))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        texts.add(Files.readString(file, ISO_8859_1));
      }
    }
    return texts;
  }

  /** The keys and values of all topics, which the broker's files hold only compressed. */
  static List<String> records(Cluster cluster) {
    List<String> texts = new ArrayList<>();
    ByteArrayDeserializer bytes = new ByteArrayDeserializer();
    try (KafkaConsumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(cluster.with(Map.of("auto.offset.reset", "earliest")), bytes, bytes)) {
      consumer.assign(
          consumer.listTopics().values().stream()
              .flatMap(List::stream)
              .map(p -> new TopicPartition(p.topic(), p.partition()))
              .toList());
      Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
      while (ends.entrySet().stream()
          .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
        consumer
            .poll(Duration.ofMillis(100))
            .forEach(
                record ->
                    Stream.of(record.key(), record.value())
                        .filter(Objects::nonNull)
                        .forEach(part -> texts.add(new String(part, ISO_8859_1))));
      }
    }
    return texts;
  }
}
