package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.fetch.RawServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Names under .invalid are unknown to Weir without a query, and the proxy here knows them all. */
class TrustProxyTest {
  @TempDir Path folder;

  private static void answer(RawServer.Peer peer) throws IOException {
    if (peer.request().target().contains("shop.invalid")) {
      peer.respond(302, "", "Location: http://wiki.invalid/");
    } else {
      peer.respond(200, "<title>Payroll</title>");
    }
  }

  @Test
  void serveRefusesANameThatOnlyTheProxyKnows() throws Exception {
    try (RawServer proxy = new RawServer(TrustProxyTest::answer);
        Shell shell = new Shell(folder)) {
      int port = Shell.freePort();
      Shell.Job serve = shell.start("exec weir serve --port " + port + " -x " + proxy.url(""));
      await().atMost(Duration.ofMinutes(2)).until(() -> serve.err().contains("ready"));
      String at = " --bootstrap 127.0.0.1:" + port;

      shell.run(0, "weir send http://wiki.invalid/ --css title" + at);

      Shell.Job tail = shell.start("exec weir tail" + at);
      await().atMost(Duration.ofMinutes(2)).until(() -> (tail.out() + tail.err()).contains("wiki"));
      assertThat(tail.out() + tail.err()).contains("blocked_address", "--trust-proxy");
      assertThat(proxy.requests()).isEmpty();
    }
  }

  @Test
  void aRunFollowsLinksOnTheHostThatItsInputNames() throws Exception {
    try (RawServer proxy = new RawServer(peer -> peer.respond(200, "<h1>Tea</h1><a href=/tea>"));
        Shell shell = new Shell(folder)) {
      Files.writeString(folder.resolve("r.yaml"), "{css: a, follow: //h1}");

      Shell.Job run =
          shell.run(0, "weir run http://shop.invalid/ --recipe r.yaml -x " + proxy.url(""));

      assertThat(run.out()).contains("Tea");
      assertThat(proxy.requests())
          .extracting(request -> request.target())
          .contains("http://shop.invalid/robots.txt", "http://shop.invalid/tea");
    }
  }

  @Test
  void aRedirectFromANamedHostNeedsTheOptionToo() throws Exception {
    try (RawServer proxy = new RawServer(TrustProxyTest::answer);
        Shell shell = new Shell(folder)) {
      String command =
          "weir try http://shop.invalid/ --css title --ignore-robots -x " + proxy.url("");

      Shell.Job refused = shell.run(1, command);

      assertThat(refused.out() + refused.err()).contains("--trust-proxy");
      assertThat(proxy.requests()).hasSize(1);
      assertThat(shell.run(0, command + " --trust-proxy").out()).contains("Payroll");
    }
  }
}
