package dev.weir.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.app.jobs.JobCounts;
import dev.weir.fetch.RawServer;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.pipeline.MemberSite;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One service for several sites and teams, as its users drive it. */
class SharedServiceTest {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  @TempDir Path folder;
  private Shell shell;
  private int port;
  private int metricsPort;

  @BeforeEach
  void open() throws IOException {
    shell = new Shell(folder);
    port = Shell.freePort();
    metricsPort = Shell.freePort();
  }

  @AfterEach
  void close() {
    shell.close();
  }

  private Shell.Job serve(String options) throws IOException {
    Shell.Job job =
        shell.start(
            "exec weir serve --xpath //title --allow-network 127.0.0.0/8 --ignore-robots --verbose --partitions 2 --port %d --http-port %d %s"
                .formatted(port, metricsPort, options));
    await().atMost(PATIENCE).until(() -> job.err().contains("is ready"));
    return job;
  }

  private String client(int exit, String command) throws Exception {
    return shell.run(exit, "weir " + command + " --bootstrap 127.0.0.1:" + port).out();
  }

  private Cluster cluster() {
    return new Cluster("127.0.0.1:" + port, Map.of());
  }

  private JobCounts progress(String id) {
    return JobCounts.read(cluster(), "weir", id);
  }

  private String metrics() throws IOException {
    try (InputStream in =
        URI.create("http://127.0.0.1:" + metricsPort + "/metrics").toURL().openStream()) {
      return new String(in.readAllBytes(), ISO_8859_1);
    }
  }

  @Test
  void secretsAreReloadedAndRestNowhereThroughAKill() throws Exception {
    MemberSite members = new MemberSite();
    Set<String> keys = ConcurrentHashMap.newKeySet();
    try (RawServer site =
            new RawServer(
                peer -> {
                  keys.add(peer.request().header("X-Api-Key"));
                  members.handle(peer);
                });
        RawServer other =
            new RawServer("127.0.0.2", null, peer -> peer.respond(200, "<title>other</title>"))) {
      members.special.put("/p20", peer -> peer.respond(302, "", "Location: " + other.url("/")));
      members.special.put("/p21", peer -> peer.respond(410, ""));
      Files.writeString(folder.resolve("password"), MemberSite.PASSWORD + "\n");
      Files.writeString(folder.resolve("key"), "s3cret-one\n");
      String entry =
          "127.0.0.1: {allowHttp: true, delay: %s, headers: {X-Api-Key: '${file:key}'}, "
              + MemberSite.login(site.url("/login")).replace("PASSWORD", "file:password")
              + "}";
      Path sites = Files.writeString(folder.resolve("sites.yaml"), entry.formatted("400ms"));
      Files.writeString(folder.resolve("all.yaml"), "{css: a, each: true, follow: //title}");
      Shell.Job first = serve("--sites sites.yaml");
      client(0, "send --recipe all.yaml --batch shop " + site.url("/list"));
      await().atMost(PATIENCE).until(() -> members.served.get() >= 3);
      first.process().destroyForcibly().waitFor();

      Files.writeString(sites, entry.formatted("1500ms"));
      Shell.Job second = serve("--sites sites.yaml");
      Files.writeString(folder.resolve("key"), "s3cret-two\n");
      await().atMost(PATIENCE).until(() -> keys.contains("s3cret-two"));
      Files.writeString(sites, "127.0.0.1: {dealy: 1s}");
      await().atMost(PATIENCE).until(() -> second.err().contains("The old settings stay in use"));
      assertThat(metrics()).contains("weir_sites_sound 0");
      Files.writeString(sites, entry.formatted("0"));
      await().atMost(PATIENCE).until(() -> progress("shop").pagesWaiting() == 0);

      assertThat(progress("shop")).isEqualTo(new JobCounts(1, 0, 29, 1));
      assertThat(members.tries).hasValue(2);
      assertThat(metrics()).contains("weir_sites_sound 1", "weir_logins_total 1");
      assertThat(other.requests())
          .isNotEmpty()
          .noneMatch(request -> request.head().matches("(?is).*(s3cret|cookie).*"));
      List<String> everything = NoSecretRestsTest.records(cluster());
      everything.addAll(List.of(metrics(), first.err(), second.err()));
      second.process().destroyForcibly().waitFor();
      try (Stream<Path> files = Files.walk(folder.resolve("weir-data"))) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          everything.add(Files.readString(file, ISO_8859_1));
        }
      }
      assertThat(everything.stream().filter(text -> text.contains("/p29")).count())
          .as("the search sees the work")
          .isGreaterThan(1);
      assertThat(
              everything.stream()
                  .filter(text -> text.contains("s3cret") || text.contains("member-session"))
                  .count())
          .isZero();
    }
  }

  /** Every record of every topic, aborted ones too. On the disk they are compressed. */
  @Test
  void aBatchCanBeFollowedByItsIdAndAnUrgentEventPassesIt() throws Exception {
    Semaphore gate = new Semaphore(0);
    try (RawServer site =
        new RawServer(
            peer -> {
              gate.acquire();
              peer.respond(peer.request().target().equals("/1") ? 404 : 200, "<title>t</title>");
            })) {
      serve("--per-host 1 --delay 0");
      client(0, "send --batch monday --for n=1..200 '" + site.url("/{n}") + "'");
      client(0, "send --batch now --priority high " + site.url("/urgent"));
      await().atMost(PATIENCE).until(() -> metrics().contains("weir_queued 201"));
      assertThat(client(0, "status monday --json"))
          .startsWith("{\"id\":\"monday\",\"state\":\"running\"")
          .contains("\"events\":200,\"pagesWaiting\":200,\"results\":0,", "\"failures\":0,");

      gate.release(201);
      await().atMost(PATIENCE).until(() -> progress("monday").pagesWaiting() == 0);

      assertThat(site.requests().get(1).target()).isEqualTo("/urgent");
      assertThat(progress("monday")).isEqualTo(new JobCounts(200, 0, 199, 1));
      assertThat(client(0, "tail --id now --no-follow")).hasLineCount(1).contains("/urgent");
      assertThat(client(1, "status tuesday")).isEmpty();
    }
  }

  @Test
  void whatCannotWorkStopsTheStart() throws Exception {
    Files.writeString(
        folder.resolve("sites.yaml"), "a.test: {headers: {K: '${NO_SUCH_VARIABLE}'}}");
    assertThat(shell.run(2, "weir serve --sites sites.yaml").err())
        .contains("sites.yaml: a.test.headers.K: the variable NO_SUCH_VARIABLE is not set");
    assertThat(shell.run(2, "weir serve -H 'X-Access: hunter2'").err())
        .contains("--sites")
        .doesNotContain("hunter2");
    assertThat(shell.run(2, "weir send a.csv --batch b --id sku").err())
        .contains("--batch and --id conflict");
  }
}
