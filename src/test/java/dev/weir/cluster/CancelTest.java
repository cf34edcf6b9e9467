package dev.weir.cluster;

import static dev.weir.cluster.Deployment.event;
import static dev.weir.cluster.Deployment.eventually;
import static dev.weir.cluster.Deployment.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import dev.weir.kafka.topology.TopicNames;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CancelTest extends Service {
  @Test
  void stopsPagesThatWaitAndPagesInFlight() {
    Site.Gate gate = site.hold("/page/slow");
    String event = event("slow", site.url(0, "/page/slow"), "'//title'").toString();
    weir.send(IntStream.range(0, 200).mapToObj(i -> weir.record(i % 2, null, event)).toList());
    weir.send(event("other", site.url(0, "/page/other"), "'//title'"));
    gate.awaitArrivals(Instance.PER_HOST);

    Answers answers = cancel("slow");
    assertThat(answers.of("slow")).hasSize(200).allMatch(a -> a.reason().equals("cancelled"));
    assertThat(answers.value("other").asText()).isEqualTo("other");
  }

  @Test
  void nestedJobEndsWithOneFailure() {
    Site.Gate gate = site.hold("/tree/n.1..*");
    weir.send(event("nested", site.url(0, "/tree/n/3/2"), Site.TREE));
    gate.awaitArrivals(1);

    assertThat(cancel("nested").failure("nested").reason()).isEqualTo("cancelled");
  }

  @Test
  void eachJobKeepsItsResultsAndEndsWithDone() {
    site.hold("/tree/e\\.1\\.1/.*");
    weir.send(event("each", site.url(0, "/tree/e/3/2"), Site.BRANCHES));
    weir.await(answers -> answers.of("each").size() == 2);

    Answers answers = cancel("each");
    assertThat(answers.done("each").path("cancelled").asBoolean()).isTrue();
    answers.assertEach("each", List.of(Site.tree("e", 3).get(0), Site.tree("e", 3).get(2)));
  }

  @Test
  void streamStopsInTheMiddleOfItsFile() {
    site.hold("/items/stream/.*");
    weir.send(event("stream", site.url(0, "/items/stream/6000"), Site.ITEMS));
    weir.await(answers -> !answers.of("stream").isEmpty());

    Answers answers = cancel("stream");
    JsonNode done = answers.done("stream");
    assertThat(done.path("cancelled").asBoolean()).isTrue();
    answers.assertEach("stream", Site.items("stream", done.get("results").asInt()));
  }

  @Test
  void joinGivesNoResults() {
    Site.Gate gate = site.hold("/items/join-parts/.*");
    weir.send(site.join("join", 100));
    gate.awaitArrivals(1);

    JsonNode done = cancel("join").done("join");
    assertThat(done.path("cancelled").asBoolean()).isTrue();
    assertThat(done.get("results").asInt()).isZero();
  }

  @Test
  void laterEventWithTheSameIdIsAnswered() {
    Site.Gate gate = site.hold("/page/first");
    weir.send(event("again", site.url(0, "/page/first"), "'//title'"));
    gate.awaitArrivals(1);
    weir.send(json("{'cancel': 'again'}"));
    weir.send(event("again", site.url(0, "/tree/a/2/2"), Site.TREE));

    Answers answers = weir.finish();
    assertThat(answers.values("again")).containsExactly(Site.tree("a", 2));
    assertThat(answers.of("again", Answer.Kind.FAILURES))
        .map(Answer::reason)
        .containsExactly("cancelled");
  }

  private Answers cancel(String id) {
    weir.send(Json.object().put("cancel", id));
    Answers answers = weir.finish();
    eventually().until(() -> weir.keys(TopicNames.Store.JOBS) == 0);
    return answers;
  }
}
