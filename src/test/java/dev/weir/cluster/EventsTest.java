package dev.weir.cluster;

import static dev.weir.cluster.Deployment.event;
import static dev.weir.cluster.Deployment.eventually;
import static dev.weir.cluster.Deployment.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.kafka.topology.TopicNames;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.Test;

class EventsTest extends Service {
  @Test
  void idComesFromTheEventThenTheKeyThenThePlace() {
    byte[] key = "key".getBytes(UTF_8);
    weir.send(weir.record(0, key, event("own", site.url(0, "/page/a"), "'//title'").toString()));
    weir.send(weir.record(1, key, Json.object().put("url", site.url(1, "/page/b")).toString()));
    weir.send(weir.record(0, new byte[] {0, (byte) 0xFF}, site.url(2, "/page/c")));
    long offset = weir.send(weir.record(1, null, site.url(3, "/page/d") + "\n")).offset();

    Answers answers = weir.finish();
    assertThat(Stream.of("own", "key", "00ff", "1-" + offset))
        .allSatisfy(id -> assertThat(answers.of(id).get(0).key()).isEqualTo(id))
        .map(id -> answers.value(id).asText())
        .containsExactly("a", "b", "c", "d");
  }

  @Test
  void keepAndKafkaHeadersReachEveryOutput() {
    Header[] headers = {
      new RecordHeader("trace", new byte[] {1, -1}),
      new RecordHeader("trace", new byte[0]),
      new RecordHeader("flag", (byte[]) null)
    };
    JsonNode keep = json("{'batch': 7, 'tags': ['é']}");
    List<ObjectNode> events =
        List.of(
            event("found", site.url(0, "/page/a"), "'//title'"),
            event("missing", site.url(0, "/missing"), "'//title'"),
            event("refused", site.url(0, "/page/a"), "'//['"),
            event("nested", site.url(0, "/tree/t/2/2"), Site.TREE),
            event("branches", site.url(0, "/tree/t/2/2"), Site.BRANCHES),
            event("file", site.url(0, "/items/f/3"), Site.ITEMS));
    events.forEach(event -> weir.send(event.set("keep", keep), headers));

    Answers answers = weir.finish();
    assertThat(answers.value("found").asText()).isEqualTo("a");
    assertThat(answers.failure("missing").reason()).isEqualTo("http_status");
    assertThat(answers.failure("refused").reason()).isEqualTo("invalid_event");
    assertThat(answers.value("nested")).isEqualTo(Site.tree("t", 2));
    answers.assertEach("branches", Site.tree("t", 2));
    answers.assertEach("file", Site.items("f", 3));
    assertThat(events.stream().flatMap(event -> answers.of(event.get("id").asText()).stream()))
        .allSatisfy(answer -> assertThat(answer.headers()).containsExactly(headers))
        .filteredOn(answer -> answer.kind() != Answer.Kind.DONE)
        .allSatisfy(answer -> assertThat(answer.body().get("keep")).isEqualTo(keep));
  }

  @Test
  void twoEventsWithOneIdAreTwoJobs() {
    for (int i = 0; i < 2; i++) {
      weir.send(event("twin", site.url(0, "/tree/t/3/2"), Site.BRANCHES));
      weir.send(event("pair", site.url(0, "/page/p"), "'//title'"));
    }

    Answers answers = weir.finish();
    assertThat(answers.values("pair")).containsExactly(json("'p'"), json("'p'"));
    assertThat(answers.values("twin"))
        .containsExactlyInAnyOrderElementsOf(Site.tree("t", 3).addAll(Site.tree("t", 3)));
    assertThat(answers.of("twin", Answer.Kind.DONE))
        .map(done -> done.body().get("pages").asInt())
        .containsExactly(13, 13);
  }

  @Test
  void finishedJobsLeaveNothingBehind() {
    weir.sendPages(site, "tidy", 20);
    weir.send(event("tree", site.url(0, "/tree/t/5/2"), Site.TREE));
    weir.send(site.join("join", 3000));
    ObjectNode broken = site.join("broken", 3000);
    broken.withObject("/join/parts").put("url", site.url(1, "/missing"));
    weir.send(broken);

    Answers answers = weir.finish();
    answers.assertEach("join", Site.joined("join", 3000));
    assertThat(answers.done("broken").get("results").asInt()).isZero();
    // What has failed, here or in another test, is kept for a retry until its job is cancelled.
    answers.ids().stream()
        .filter(id -> !answers.of(id, Answer.Kind.FAILURES).isEmpty())
        .forEach(id -> weir.send(Json.object().put("cancel", id)));
    eventually()
        .pollInterval(Duration.ofMillis(500))
        .untilAsserted(
            () -> {
              assertThat(weir.keys(TopicNames.Store.QUEUES)).isZero();
              assertThat(weir.keys(TopicNames.Store.JOBS)).isZero();
              assertThat(weir.records(weir.name + ".frontier")).isZero();
              assertThat(weir.records(weir.name + ".crawl")).isZero();
            });
  }
}
