package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.page.runtime.Meters;
import dev.weir.page.site.secret.SecretSearch;
import dev.weir.recipe.value.Page;
import dev.weir.stage.frontier.pace.Dispatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever one event does to Weir, that event fails and the next is answered. */
class PoisonTest extends Scraping {
  private static final String DEEP = "[".repeat(500) + "]".repeat(500);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{css: a, all: true, follow: {fields: {x: {jsonpath: $}}}}",
        "{css: a, each: true, follow: {fields: {x: {jsonpath: $}}}}",
        "{css: a, follow: {fields: {x: {jsonpath: $}}}}"
      })
  void aValueThatNestsTooDeeplyFailsItsJob(String query) {
    page("/", "<title>t</title><a href=/deep>a</a>");
    route("/deep", peer -> peer.respond(200, DEEP, "Content-Type: application/json"));
    crawl("/", query).send(site.url("/")).finish();
    assertThat(weir.reasons()).containsExactly("too_large");
    assertThat(weir.failures.get(0).get("message").asText()).contains("500 levels");
    assertThat(weir.values()).containsExactly("'t'");
  }

  @Test
  void aValueAtTheLimitPassesThroughEveryStage() {
    weir.checkSchemas = false;
    page("/", "<a href=/deep>a</a>");
    route("/deep", peer -> peer.respond(200, DEEP, "Content-Type: application/json"));
    assertThat(crawl("/", "{css: a, follow: {jsonpath: $}}").values()).containsExactly(DEEP);
  }

  @ParameterizedTest
  @ValueSource(strings = {"fetched", "extracted"})
  void anErrorOnAWorkerThreadFailsItsPage(String where) {
    AtomicBoolean thrown = new AtomicBoolean();
    weir.meters =
        new Meters() {
          @Override
          public void fetched(long nanos) {
            throwOnce("fetched");
          }

          @Override
          public void extracted(Page page, byte[] body, SecretSearch secrets, long nanos) {
            throwOnce("extracted");
          }

          private void throwOnce(String here) {
            if (here.equals(where) && !thrown.getAndSet(true)) {
              throw new NoClassDefFoundError("gone");
            }
          }
        };
    page("/", "<title>t</title>");
    weir.send(site.url("/")).finish().send(site.url("/")).finish();
    assertThat(weir.failures).singleElement().asString().contains("NoClassDefFoundError");
    assertThat(weir.values()).containsExactly("'t'");
  }

  @Test
  void anErrorThatStopsTheDispatcherIsReported() {
    List<Throwable> reported = new ArrayList<>();
    Dispatcher dispatcher =
        new Dispatcher(
            weir.politeness,
            () -> 1,
            (job, wait) -> {},
            () -> {
              throw new NoClassDefFoundError("gone");
            },
            reported::add);
    dispatcher.startReady();
    assertThat(reported).singleElement().isInstanceOf(NoClassDefFoundError.class);
  }
}
