package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.step.Step;
import dev.weir.step.Steps;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class StepTest extends Scraping {
  private record Named(String name, Step step) implements Step {
    @Override
    public JsonNode apply(String id, JsonNode value) throws Exception {
      return step.apply(id, value);
    }
  }

  private static final Step TAG =
      new Named("tag", (id, v) -> TextNode.valueOf(id + ":" + v.asText()));
  private static final Step PICKY =
      new Named(
          "picky",
          (id, value) -> {
            if (value.asText().endsWith("b")) {
              throw new NoClassDefFoundError("no b");
            }
            return TextNode.valueOf(value.asText() + "!");
          });

  @Test
  void runInOrderOnEveryResultAndAThrowFailsOnlyItsOwn() {
    weir.steps = new Steps(List.of(TAG, PICKY));
    page("/", "<title>t</title><li>a<li>b");
    String event = "{id: e, url: '%s', steps: [tag, picky], extract: %s}";
    weir.send(event.formatted(site.url("/"), "//title"));
    weir.send(event.formatted(site.url("/"), "{css: li, each: true}"));
    weir.send(event.formatted(site.url("/"), "{css: title, url: /, follow: //li}")).finish();
    assertThat(weir.values()).containsExactlyInAnyOrder("'e:t!'", "'e:a!'", "'e:a!'");
    assertThat(weir.reasons()).containsExactly("step_error");
    assertThat(weir.failures.get(0).get("message").asText()).contains("picky", "no b");
    assertThat(weir.closing()).contains("'results':1,'failures':1");
  }

  @Test
  void stepsThatHangFailAtTheTimeLimitAndGiveUpTheirThreads() {
    Semaphore never = new Semaphore(0);
    Step deaf =
        (id, value) -> {
          if (id.equals("hangs")) {
            never.acquireUninterruptibly();
          }
          return value;
        };
    weir.steps = new Steps(List.of(new Named("deaf", deaf)));
    weir.stepTimeout = Duration.ofMillis(700);
    page("/", "<title>t</title>");
    String event = "{id: %s, url: '%s', steps: [deaf]}";
    for (int i = 0; i < 20; i++) {
      weir.send(event.formatted("hangs", site.url("/")));
    }
    weir.finish();
    assertThat(weir.reasons()).hasSize(20).containsOnly("step_error");
    assertThat(weir.failures.get(0).get("message").asText()).contains("700ms", "--step-timeout");
    // Their late results count for nothing.
    never.release(20);
    weir.send(event.formatted("fine", site.url("/"))).finish();
    assertThat(weir.results).map(r -> r.get("id").asText()).containsExactly("fine");
  }

  @Test
  void aBlockedStepHoldsBackNoOtherEvent() {
    CountDownLatch open = new CountDownLatch(1);
    Step gate =
        (id, value) -> {
          open.await();
          return value;
        };
    weir.steps = new Steps(List.of(new Named("gate", gate)));
    page("/", "<title>t</title>");
    for (int i = 0; i < 100; i++) {
      weir.send("{url: '%s', steps: [gate]}".formatted(site.url("/")));
    }
    weir.send(site.url("/")).until(() -> weir.results.size() == 1);
    open.countDown();
    assertThat(weir.finish().results).hasSize(101);
  }
}
