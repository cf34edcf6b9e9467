package dev.weir.cluster;

import static dev.weir.cluster.Deployment.event;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.Test;

/** Each bad record gets one failure that names the cause, and the event behind it is answered. */
class BadInputTest extends Service {
  private static final String SMALL = "16384";

  @Override
  void prepare() {
    Map<String, String> lax =
        Map.of(
            "message.timestamp.after.max.ms", "" + Long.MAX_VALUE, "max.message.bytes", "4000000");
    List<NewTopic> topics = new ArrayList<>(List.of(topic("urls", lax)));
    for (String output : List.of("results", "failures", "done")) {
      topics.add(topic(output, Map.of("max.message.bytes", SMALL)));
    }
    Deployment.get(weir.admin.createTopics(topics).all());
  }

  @Test
  void unreadableEvents() {
    byte[] junk = new byte[5000];
    new Random(1).nextBytes(junk);
    String url = site.url(0, "/page/a");
    Map<String, String> causes = new HashMap<>();
    causes.put(send("broken", "{\"url\": "), "JSON");
    causes.put(send("deep", "{\"keep\":" + "[".repeat(100_000)), "JSON");
    causes.put(send("empty", ""), "no value");
    causes.put(send("null", null, null), "no value");
    causes.put(send("junk", junk, null), "UTF-8");
    causes.put(send("key", Json.object().put("url", url).put("xpth", "//a").toString()), "xpth");
    causes.put(send("url", "http://"), "url");
    causes.put(send("file", "{\"url\": \"ftp://127.0.0.1/a\"}"), "url");
    causes.put(send("xpath", event("xpath", url, "'//a['").toString()), "extract");
    causes.put(send("cancel", "{\"cancel\": []}"), "cancel");

    Answers answers = goesOn("unreadable");
    assertThat(causes)
        .allSatisfy(
            (id, cause) -> {
              assertThat(answers.failure(id).reason()).isEqualTo("invalid_event");
              assertThat(answers.failure(id).message()).contains(cause);
            });
  }

  @Test
  void oversizedEventsAndResults() {
    String url = site.url(0, "/page/a");
    ObjectNode large = event("event", url, "'//title'");
    large.putObject("keep").put("text", "x".repeat(3_000_000));
    weir.send(large);
    weir.send(event("headers", url, "'//title'"), new RecordHeader("h", new byte[3_000_000]));
    weir.send(event("carried", url, "'//title'"), new RecordHeader("h", new byte[100_000]));
    weir.send(event("result", site.url(0, "/large/20"), "'//title'"));
    weir.send(event("nested", site.url(0, "/tree/" + "n".repeat(500) + "/6/2"), Site.TREE));
    RecordMetadata place = weir.send(weir.record(0, new byte[3_000_000], url));

    Answers answers = goesOn("oversized");
    assertThat(List.of("event", "headers", "carried", "result", "nested", "0-" + place.offset()))
        .allSatisfy(id -> assertThat(answers.failure(id).reason()).isEqualTo("too_large"));
    assertThat(answers.failure("result").message()).contains("16", "--max-result");
  }

  @Test
  void oddTimestampsAreNoFaultOfTheEvent() {
    List<Long> times = List.of(-1L, 0L, Long.MAX_VALUE);
    for (long time : times) {
      send("at" + time, site.url(0, "/page/a").getBytes(UTF_8), time);
      send("bad" + time, "{".getBytes(UTF_8), time);
    }

    Answers answers = goesOn("times");
    for (long time : times) {
      assertThat(answers.value("at" + time).asText()).isEqualTo("a");
      assertThat(answers.failure("bad" + time).reason()).isEqualTo("invalid_event");
    }
  }

  private Answers goesOn(String prefix) {
    weir.sendPages(site, prefix, 1);
    Answers answers = weir.finish();
    weir.assertPages(prefix, 1);
    return answers;
  }

  private String send(String id, String value) {
    return send(id, value.getBytes(UTF_8), null);
  }

  private String send(String id, byte[] value, Long time) {
    weir.send(
        new ProducerRecord<>(weir.names.urls(), id.getBytes(UTF_8), value) {
          // The constructor refuses the -1 that other producers send.
          @Override
          public Long timestamp() {
            return time;
          }
        });
    return id;
  }

  private NewTopic topic(String suffix, Map<String, String> config) {
    return new NewTopic(weir.name + "." + suffix, 1, (short) 1).configs(config);
  }
}
