package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.fetch.RawServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Real processes that meet trouble on their own machine. */
class LocalTroubleTest {
  @TempDir Path folder;
  private Shell shell;
  private final List<RawServer> sites = new ArrayList<>();

  @BeforeEach
  void start() throws IOException {
    shell = new Shell(folder);
  }

  @AfterEach
  void stop() throws IOException {
    shell.close();
    for (RawServer site : sites) {
      site.close();
    }
  }

  private RawServer site(String address) throws IOException {
    RawServer site = new RawServer(address, null, peer -> peer.respond(200, "<title>a</title>"));
    sites.add(site);
    return site;
  }

  @Test
  @EnabledOnOs(OS.LINUX) // Elsewhere, loopback has only one address.
  void aLowLimitOfOpenFilesIsRefusedOrFittedAndFailsNoPage() throws Exception {
    List<String> urls = new ArrayList<>();
    for (int n = 0; n < 300; n++) {
      urls.add(site("127.0." + (1 + n / 200) + "." + (1 + n % 200)).url("/"));
    }
    Files.write(folder.resolve("urls.txt"), urls);
    String run = "weir run urls.txt --css title --retries 0";
    Matcher needed =
        Pattern.compile("limit of open files is 256, and this command needs at least (\\d+)")
            .matcher(shell.run(2, "ulimit -n 256; " + run).err());
    assertThat(needed.find()).isTrue();
    int limit = Integer.parseInt(needed.group(1)) + 40;
    Shell.Job job = shell.run(0, "ulimit -n " + limit + "; " + run);
    assertThat(job.out()).hasLineCount(300);
    assertThat(job.err()).containsOnlyOnce("open files").contains("lowers --concurrency from 256");
  }

  @Test
  void serveAndTryAlsoFitThemselvesToTheLimit() throws Exception {
    assertThat(shell.run(2, "ulimit -n 400; weir serve --port 0 --partitions 8").err())
        .contains("needs at least", "ulimit -n");
    assertThat(
            shell.run(0, "ulimit -n 256; weir try --css title " + site("127.0.0.1").url("/")).err())
        .contains("lowers --concurrency");
  }

  @Test
  void aMistypedProxyEndsARunAtOnce() throws Exception {
    RawServer gone = site("127.0.0.1");
    gone.close();
    assertThat(shell.run(2, "weir run %s --css a -x %<s".formatted(gone.url(""))).err())
        .contains("cannot connect to the proxy", "check --proxy");
  }

  @Test
  void anInputThatIsRewrittenAfterItWasCountedEndsTheRun() throws Exception {
    String line = site("127.0.0.1").url("/") + "\n";
    Files.writeString(folder.resolve("urls.txt"), line.repeat(400));
    // The run reads standard input first, so it opens the file again only after the rewrite.
    Shell.Job job = shell.start("exec weir run - urls.txt --css title --output out.jsonl");
    await().atMost(Duration.ofMinutes(2)).until(() -> Files.exists(folder.resolve("out.jsonl")));
    Files.writeString(folder.resolve("urls.txt"), line);
    job.process().getOutputStream().close();
    assertThat(job.exit()).isEqualTo(2);
    assertThat(job.err()).contains("urls.txt has changed since Weir checked it");
    assertThat(sites.get(0).requests()).isEmpty();
  }

  @Test
  void anErrorWhileTheInputIsReadEndsTheRun() throws Exception {
    Shell.Job job =
        shell.run(
            3,
            "CLASSPATH=$(echo \"$CLASSPATH\" | tr : '\\n' | grep -v commons-csv | tr '\\n' :);"
                + " printf 'url,n\\n' | weir run - --css title");
    assertThat(job.err()).contains("stopped by java.lang.NoClassDefFoundError");
  }
}
