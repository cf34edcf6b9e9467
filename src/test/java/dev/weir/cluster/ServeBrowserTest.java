package dev.weir.cluster;

import static dev.weir.cluster.Deployment.event;
import static dev.weir.cluster.Deployment.eventually;
import static dev.weir.cluster.Deployment.json;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Rendering and the cache in a real {@code weir serve} process, with a broker and Chromium. */
class ServeBrowserTest {
  private static final String RENDERED = "{'render': true, 'css': '.item', 'all': true}";
  private static final Duration SESSION = Duration.ofMinutes(9);

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @AutoClose final ScriptedShop shop = new ScriptedShop();
  @AutoClose final Deployment weir = new Deployment();

  @Test
  void pagesThatAreOpenWhenTheServiceIsKilledAreAnsweredOnce() throws IOException {
    List<String> shelves = List.of("a", "b", "c", "d", "e", "f");
    // The host has room for a plain page beside the requests that are held.
    try (Jvm serve = serve("--per-host", "8").start().awaitReady()) {
      render("before", "before");
      weir.finish();
      shop.holdData();
      shelves.forEach(shelf -> render(shelf, shelf));
      eventually().until(() -> shop.held() > 0);

      weir.send(event("plain", shop.url("/shelf/plain"), "'//title'"));
      weir.await(answers -> answers.ids().contains("plain"));
      List<ProcessHandle> browser = serve.descendants();
      assertThat(browser).isNotEmpty();
      serve.kill();
      awaitEnd(browser);
      shop.releaseData();
      serve.start();

      assertThat(weir.finish().value("plain")).isEqualTo(json("'plain'"));
      assertItems("before", "before 1");
      shelves.forEach(shelf -> assertItems(shelf, shelf + " 1"));
    }
  }

  @Test
  void aKilledBrowserIsReplacedAndSigtermHandsAnOpenPageOn() throws IOException {
    try (Jvm serve = serve("--retries", "0").start().awaitReady()) {
      shop.holdData();
      render("open", "a");
      eventually().until(() -> shop.held() == 1);
      serve.descendants().forEach(ProcessHandle::destroyForcibly);
      eventually().until(() -> shop.held() == 2);

      List<ProcessHandle> browser = serve.descendants();
      assertThat(serve.terminate()).isZero();
      awaitEnd(browser);
      assertThat(weir.read()).isEmpty();
      shop.releaseData();
      serve.start();

      weir.finish();
      assertItems("open", "a 1");
    }
  }

  @Test
  void aPausedHostGetsNoRequestFromAnotherHostsPage() throws IOException {
    try (Jvm unused = serve().start().awaitReady()) {
      weir.send(json("{'pause': {'host': '127.0.0.1'}}"));
      weir.finish();
      weir.send(event("abroad", shop.url("/abroad").replace("127.0.0.1", "localhost"), RENDERED));

      assertThat(weir.finish().of("abroad").toString()).contains("its host is paused");
      assertThat(shop.takeLog()).containsExactly("200 /abroad");
    }
  }

  @Test
  void theCacheOutlivesAKillAndAsksOnlyWhatHasChanged() throws IOException {
    try (Jvm serve = cachingServe().start().awaitReady()) {
      loadBoth("first", "a 1");
      assertThat(shop.takeLog())
          .containsExactlyInAnyOrder(
              "200 /shelf/plain", "200 /shelf/a", "200 /shop.js", "200 /data/a");

      serve.kill();
      serve.start();
      loadBoth("unchanged", "a 1");
      assertThat(shop.takeLog())
          .containsExactlyInAnyOrder(
              "304 /shelf/plain", "304 /shelf/a", "304 /shop.js", "304 /data/a");

      shop.changeData();
      loadBoth("changed", "a 2");
      assertThat(shop.takeLog())
          .contains("304 /shelf/plain", "304 /shelf/a", "200 /data/a")
          .doesNotContain("200 /shop.js");
    }
  }

  @Test
  void anOfflineServiceRendersFromTheCacheAndFailsWhatThatLacks() throws IOException {
    try (Jvm serve = cachingServe().start().awaitReady()) {
      loadBoth("online", "a 1");
      assertThat(serve.terminate()).isZero();
    }
    shop.takeLog();
    shop.changeData();
    try (Jvm serve = cachingServe("--offline")) {
      serve.start().awaitReady();
      loadBoth("offline", "a 1");
      render("unknown", "b");
      render("no data", "plain");

      Answers answers = weir.finish();
      assertThat(answers.failure("unknown").reason()).isEqualTo("not_cached");
      assertThat(answers.failure("no data").reason()).isEqualTo("not_cached");
      assertThat(shop.takeLog()).isEmpty();
    }
  }

  /** Loads one page without the browser and one with it. */
  private void loadBoth(String id, String item) {
    weir.send(event(id + " plain", shop.url("/shelf/plain"), "'//title'"));
    render(id, "a");
    assertThat(weir.finish().value(id + " plain")).isEqualTo(json("'plain'"));
    assertItems(id, item);
  }

  private void render(String id, String shelf) {
    weir.send(event(id, shop.url("/shelf/" + shelf), RENDERED));
  }

  private void assertItems(String id, String item) {
    assertThat(weir.answers.value(id)).isEqualTo(json("['" + item + "']"));
    assertThat(weir.answers.of(id).get(0).body().get("problems")).isNull();
  }

  /** A process that has ended has no command, even while it waits to be reaped. */
  private static void awaitEnd(List<ProcessHandle> processes) {
    eventually().until(() -> processes.stream().allMatch(p -> p.info().command().isEmpty()));
  }

  private Jvm cachingServe(String... options) throws IOException {
    Stream<String> cache =
        Stream.of(
            "--cache", "" + folder.resolve("cache"), "--cache-key", "" + folder.resolve("key"));
    return serve(Stream.concat(cache, Stream.of(options)).toArray(String[]::new));
  }

  private Jvm serve(String... options) throws IOException {
    return Jvm.serve(weir, folder.resolve("serve"), SESSION, List.of(), options);
  }
}
