package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.cli.demo.DemoSite;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Mistakes, hints and help, none of which starts a broker. */
class UsageTest {
  @TempDir Path folder;
  private Shell shell;

  @BeforeEach
  void start() throws IOException {
    shell = new Shell(folder);
    Files.writeString(folder.resolve("page.html"), "<h1>Shop</h1><li><b>1</b><li><b>2</b>");
    Files.writeString(folder.resolve("bad.yaml"), "fields: {price: {cs: .price}}");
  }

  @AfterEach
  void stop() {
    shell.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          weir rnu                                          | unknown command 'rnu'; use one of run
          weir run http://127.0.0.1/ --per-hots 2           | did you mean "--per-host"?
          weir run http://127.0.0.1/                        | --xpath, --css or --recipe
          weir run http://127.0.0.1/ --xpath '//['          | --xpath:
          weir run http://127.0.0.1/ --css a --xpath //a    | --xpath and --css conflict
          weir run http://127.0.0.1/ --recipe bad.yaml      | bad.yaml: fields.price.cs: unknown key
          weir run missing.txt --css a                      | missing.txt
          weir run http://127.0.0.1/ --css a --delay soon   | 'soon' is not a duration
          WEIR_PER_HOST=0 weir run http://127.0.0.1/ --css a | --per-host must be
          weir try page.html --css a -H nocolon             | --header needs a name and a value
          WEIR_RETRIES=lots weir try page.html --css a      | WEIR_RETRIES: 'lots' is not a whole number
          WEIR_VERBOSE=maybe weir try page.html --css a     | WEIR_VERBOSE must be true or false
          weir status --bootstrap 127.0.0.1                 | --bootstrap needs HOST:PORT
          weir serve --step none                            | no step is named 'none'
          weir try page.html --css a -A one -A two          | --user-agent is given more than once
          weir run page.html --xpath //a --xpath //b        | --xpath is given more than once
          weir run page.html --css a --min-fill value=0.9   | as in price=90%
          weir try page.html --css a --base-url shop        | --base-url must be a whole URL
          """)
  void aMistakeGetsAPlainMessageAndExitCodeTwo(String command, String message) throws Exception {
    Shell.Job job = shell.run(2, command);
    assertThat(job.err()).contains(message);
    assertThat(job.out()).isEmpty();
  }

  @Test
  void theCommandLineWinsOverTheEnvironment() throws Exception {
    assertThat(shell.run(0, "WEIR_XPATH=//b WEIR_FORMAT=map weir try page.html --css h1").out())
        .contains("page.html\": \"Shop\"");
  }

  @Test
  void tryExplainsWhatAQueryMisses() throws Exception {
    Files.writeString(
        folder.resolve("r.yaml"), "{css: li, each: true, fields: {n: //b, price: {css: .price}}}");
    assertThat(shell.run(0, "weir try page.html --recipe r.yaml").err())
        .contains("fields.n", "ignores its item", "fields.price", "matched nothing");
  }

  @Test
  void aSavedPageHasTheLinksOfItsBaseUrl() throws Exception {
    Files.writeString(folder.resolve("saved.html"), "<a href=books/emma>Emma</a>");
    Files.writeString(folder.resolve("r.yaml"), "{css: a, follow: //h1}");
    String command = "weir try saved.html --recipe r.yaml --max-pages 2 --delay 1s --delay 0";
    assertThat(shell.run(1, command).err()).contains("--base-url");
    try (DemoSite site = new DemoSite(0)) {
      assertThat(shell.run(0, command + " --base-url " + site.url()).out())
          .contains("\"value\":\"Emma\"");
    }
  }

  @Test
  void trySaysWhenItStopsAtThePageLimit() throws Exception {
    Files.writeString(folder.resolve("r.yaml"), "{css: '#authors a', each: true, follow: //h1}");
    try (DemoSite site = new DemoSite(0)) {
      String command = "weir try " + site.url() + "/authors --recipe r.yaml --max-pages 2";
      assertThat(shell.run(1, command).err()).contains("--max-pages raises it");
    }
  }

  @Test
  void aServiceThatStillWaitsForItsClusterStopsInOrder() throws Exception {
    Files.writeString(folder.resolve("k.properties"), "request.timeout.ms=200");
    try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      Shell.Job job =
          shell.start(
              "exec weir serve --kafka-config k.properties --bootstrap 127.0.0.1:"
                  + silent.getLocalPort());
      await().atMost(Duration.ofMinutes(2)).until(() -> job.err().contains("Waiting for"));
      job.process().destroy();
      assertThat(job.exit()).isZero();
      assertThat(job.err()).contains("Weir has stopped.");
    }
  }

  @Test
  void anAbsentBrokerIsExplained() throws Exception {
    String cluster;
    try (ServerSocket closed = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      cluster = "127.0.0.1:" + closed.getLocalPort();
    }
    Files.writeString(folder.resolve("k.properties"), "request.timeout.ms=200");
    assertThat(shell.run(3, "weir status --kafka-config k.properties --bootstrap " + cluster).err())
        .contains("start it or weir serve");
  }

  @Test
  void helpHasExamplesAndCompletionKnowsTheOptions() throws Exception {
    assertThat(shell.run(0, "weir completion").out()).contains("--per-host", "cancel");
    assertThat(shell.run(0, "weir help run").out()).contains("Usage: weir run");
    for (String command :
        List.of("run", "try", "serve", "send", "tail", "status", "cancel", "demo")) {
      assertThat(Main.commandLine(command).getSubcommands().get(command).getUsageMessage())
          .contains("Example", "weir " + command);
    }
  }
}
