package dev.weir.cluster;

import static dev.weir.cluster.Deployment.event;
import static dev.weir.cluster.Deployment.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.step.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Real {@code weir serve} processes that are killed, stopped, or brought down by their work. */
class CrashTest {
  /** So long that no test could wait for a dead instance to be missed. */
  private static final Duration SESSION = Duration.ofMinutes(9);

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @AutoClose final Site site = new Site(4);
  @AutoClose final Deployment weir = new Deployment();

  @Test
  void killChangesNothingInTheOutputUnlessAFileHasChanged() throws IOException {
    Site.Gate files = site.hold("/items/(stream|changed|join-parts)/.*");
    Site.Gate leaves = site.hold("/tree/\\w+\\.5\\.5/.*");
    try (Jvm serve = serve("a", List.of(), "--per-host", "8")) {
      serve.start().awaitReady();
      weir.send(event("stream", site.url(1, "/items/stream/6000"), Site.ITEMS));
      weir.send(event("changed", site.url(2, "/items/changed/6000"), Site.ITEMS));
      weir.send(site.join("join", 6000));
      weir.send(event("tree", site.url(0, "/tree/tree/12/2"), Site.TREE));
      weir.send(event("each", site.url(0, "/tree/each/12/2"), Site.BRANCHES));
      files.awaitArrivals(3);
      leaves.awaitArrivals(2);
      weir.await(answers -> answers.ids().containsAll(List.of("stream", "changed", "each")));
      weir.sendPages(site, "page", 500);
      weir.await(answers -> answers.ids().size() > 3);

      serve.kill();
      site.change("changed");
      files.open();
      leaves.open();
      serve.start();

      Answers answers = weir.finish();
      weir.assertPages("page", 500);
      assertThat(answers.value("tree")).isEqualTo(Site.tree("tree", 12));
      answers.assertEach("each", Site.tree("each", 12));
      answers.assertEach("stream", Site.items("stream", 6000));
      answers.assertEach("join", Site.joined("join", 6000));
      assertThat(site.requests("/items/stream/6000")).isEqualTo(2);
      int delivered = answers.done("changed").get("results").asInt();
      assertThat(Set.copyOf(answers.values("changed")))
          .isEqualTo(Set.copyOf(Site.items("changed", delivered)));
      assertThat(answers.of("changed", Answer.Kind.FAILURES))
          .singleElement()
          .satisfies(failure -> assertThat(failure.message()).contains("the file has changed"));
    }
  }

  @Test
  void sigtermHandsTheWorkOverAtOnce() throws IOException {
    Site.Gate gate = site.hold("/page/.*");
    try (Jvm first = serve("a", List.of())) {
      first.start().awaitReady();
      weir.sendPages(site, "page", 200);
      gate.awaitArrivals(4 * Instance.PER_HOST);
      try (Instance second = new Instance(weir, folder.resolve("b"))) {
        assertThat(first.terminate()).isZero();
        assertThat(first.output().lines())
            .satisfiesExactly(
                line -> assertThat(line).contains("only one replica of Weir's topics"),
                line -> assertThat(line).startsWith("Weir is ready"),
                line -> assertThat(line).isEqualTo("Weir has stopped."));
        assertThat(weir.members()).isEqualTo(1);
        eventually().until(() -> second.summary().waiting() == 200);
        gate.open();
        weir.finish();
        weir.assertPages("page", 200);
      }
    }
  }

  @Test
  void anInstanceThatWakesFromSigstopStartsNothingForHostsThatItHasLost() throws IOException {
    Site.Gate first = site.hold("/page/held[0-3]");
    Site.Gate rest = site.hold("/page/held([4-9]|..)");
    try (Jvm frozen = Jvm.serve(weir, folder.resolve("a"), Duration.ofSeconds(3), List.of())) {
      frozen.start().awaitReady();
      // A JVM that has loaded pages before starts the next ones soon enough to be caught.
      weir.sendPages(site, "warm", 50);
      weir.finish();
      weir.send(
          IntStream.range(0, 40)
              .mapToObj(
                  i -> weir.record(0, ("held" + i).getBytes(UTF_8), site.url(0, "/page/held" + i)))
              .toList());
      first.awaitArrivals(Instance.PER_HOST);
      frozen.signal("STOP");
      // The frozen instance will wake to four responses, and so to four free slots.
      first.open();
      try (Instance unused = new Instance(weir, folder.resolve("b"))) {
        rest.awaitArrivals(Instance.PER_HOST);
        frozen.signal("CONT");
        eventually().until(() -> weir.members() == 2);
        assertThat(site.peak()).isEqualTo(Instance.PER_HOST);
        rest.open();
        weir.finish();
        weir.assertPages("held", 40);
      }
    }
  }

  @Test
  void anInstanceThatWakesFromSigstopCommitsNothingThoughItHasReadNoRecord() throws IOException {
    Site.Gate warm = site.hold("/page/warm.*");
    Site.Gate held = site.hold("/page/held.*");
    try (Jvm frozen = Jvm.serve(weir, folder.resolve("a"), Duration.ofSeconds(3), List.of())) {
      frozen.start().awaitReady();
      weir.sendPages(site, "warm", 8);
      weir.sendPages(site, "held", 8);
      warm.awaitArrivals(8);
      held.awaitArrivals(8);
      frozen.terminate();
      // From here on, all its work comes from its stores. And it will be slow to reach its group
      // again.
      Files.writeString(
          folder.resolve("a/kafka.properties"),
          "consumer.reconnect.backoff.ms=3000\n",
          StandardOpenOption.APPEND);
      frozen.start().awaitReady();
      held.awaitArrivals(16);
      warm.open();
      weir.await(answers -> answers.count() == 8);
      frozen.signal("STOP");
      held.open();
      try (Instance unused = new Instance(weir, folder.resolve("b"))) {
        weir.finish();
        frozen.signal("CONT");
        eventually().until(() -> weir.members() == 2);
        weir.sendPages(site, "later", 8);
        assertThat(weir.finish().count()).isEqualTo(24);
        weir.assertPages("held", 8);
      }
    }
  }

  @Test
  void pageThatEndsTheJvmFailsAfterTwoTries() throws IOException {
    try (Jvm serve =
        serve("a", List.of("-Xmx80m", "-XX:+ExitOnOutOfMemoryError"), "--max-body", "1GB")) {
      Answer failure = outlast(serve, event("fatal", site.url(0, "/large/80000"), "'//title'"), 2);
      assertThat(failure.reason()).isEqualTo("extract_error");
      assertThat(failure.message()).contains("died 2 times");
    }
  }

  @Test
  void stepThatEndsTheJvmFailsAfterThreeTries() throws IOException {
    Path plugins = Files.createDirectories(folder.resolve("plugins"));
    try (var jar = new JarOutputStream(Files.newOutputStream(plugins.resolve("halt.jar")))) {
      jar.putNextEntry(new JarEntry("META-INF/services/" + Step.class.getName()));
      jar.write(Halt.class.getName().getBytes(UTF_8));
    }
    try (Jvm serve = serve("a", List.of(), "--plugins", plugins.toString(), "--step", "Halt")) {
      Answer failure = outlast(serve, event("fatal", site.url(0, "/page/a"), "'//title'"), 3);
      assertThat(failure.reason()).isEqualTo("step_error");
      assertThat(failure.message()).contains("died 3 times");
    }
  }

  /** Ends the process for one id. */
  public static final class Halt implements Step {
    @Override
    public JsonNode apply(String id, JsonNode value) {
      if (id.equals("fatal")) {
        Runtime.getRuntime().halt(1);
      }
      return value;
    }
  }

  /** Starts the process again after each death, as a supervisor would, among innocent events. */
  private Answer outlast(Jvm serve, JsonNode fatal, int deaths) throws IOException {
    serve.start().awaitReady();
    weir.sendPages(site, "page", 20);
    weir.send(fatal);
    for (int i = 0; i < deaths; i++) {
      assertThat(serve.exitCode()).isPositive();
      serve.start();
    }
    Answers answers = weir.finish();
    weir.assertPages("page", 20);
    return answers.failure("fatal");
  }

  private Jvm serve(String name, List<String> flags, String... options) throws IOException {
    return Jvm.serve(weir, folder.resolve(name), SESSION, flags, options);
  }
}
