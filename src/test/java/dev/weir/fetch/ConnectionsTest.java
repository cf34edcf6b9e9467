package dev.weir.fetch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Fetcher;
import dev.weir.fetch.http.Response;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.NetworkInterface;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionsTest extends Rig {
  private static final Request POST = request("{'body': 'x'}");

  @Test
  void oneConnectionServesPagesErrorsAndRedirects() throws IOException {
    RawServer server =
        serve(
            peer ->
                peer.respond(
                    Integer.parseInt(peer.request().target().substring(1)),
                    "text",
                    "Location: /200"));
    failure(server.url("/404"));
    fetch(Response.Redirect.class, server.url("/302"), Request.GET);
    assertThat(text(server.url("/200"))).isEqualTo("text");
    assertThat(server.connections()).isOne();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "1\r\nx\r\n"})
  void anErrorBodyThatNeverEndsHoldsNothingUp(String chunk) throws IOException {
    timeout = Duration.ofHours(1);
    RawServer server =
        serve(
            peer -> {
              peer.write("HTTP/1.1 503 X\r\nTransfer-Encoding: chunked\r\n\r\n");
              while (!chunk.isEmpty()) {
                peer.write(chunk.repeat(1000));
              }
            });
    assertFailure(failure(server.url("/")), Reason.HTTP_STATUS, true, "503 Service Unavailable");
    eventually(() -> server.openConnections() == 0);
  }

  @Test
  void aStaleConnectionIsReplacedUnseenButOnlyOnce() throws IOException {
    Set<Integer> used = ConcurrentHashMap.newKeySet();
    RawServer server =
        serve(
            peer -> {
              if (used.add(peer.request().connection())
                  && !peer.request().target().equals("/never")) {
                peer.respond(200, peer.request().target());
              } else {
                peer.close();
              }
            });
    assertThat(text(server.url("/1"))).isEqualTo("/1");
    assertThat(text(server.url("/2"))).isEqualTo("/2");
    assertThat(text(server.url("/post"), POST)).isEqualTo("/post");
    assertFailure(
        failure(server.url("/never")), Reason.BAD_RESPONSE, true, "before the server had answered");
    assertThat(server.requests())
        .extracting(RawServer.Received::target)
        .containsExactly("/1", "/2", "/2", "/post", "/never", "/never");
  }

  @Test
  void aPostIsRetriedOnlyIfItCannotHaveArrived() throws IOException {
    RawServer server = serve(RawServer.Peer::close);
    assertFailure(
        fetch(FetchFailure.class, server.url("/"), POST), Reason.BAD_RESPONSE, false, "ended");
    assertThat(server.requests()).hasSize(1);
    server.close();
    FetchFailure refused = fetch(FetchFailure.class, server.url("/"), POST);
    assertFailure(refused, Reason.CONNECT, true, "cannot connect");
    assertThat(refused.message())
        .isEqualTo("cannot connect to 127.0.0.1:" + server.port() + ": Connection refused");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nwrong", "HTTP/1.1 200 OK\r\nX: "})
  void bytesThatNobodyAskedForAnswerNoLaterRequest(String extra) throws IOException {
    RawServer server =
        serve(
            peer ->
                peer.write(
                    "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n"
                        + peer.request().target()
                        + extra));
    assertThat(text(server.url("/1"))).isEqualTo("/1");
    assertThat(text(server.url("/2"))).isEqualTo("/2");
    assertThat(server.connections()).isEqualTo(2);
  }

  @Test
  void idleConnectionsAreBoundedAndTheOldestGo() throws IOException {
    RawServer server = serve(peer -> peer.respond(200, ""));
    int hosts = 400;
    for (int i = 0; i < hosts; i++) {
      name("h" + i + ".test", "127.0.0.1");
      text("http://h" + i + ".test:" + server.port());
    }
    eventually(() -> server.openConnections() <= 256);
    text("http://h399.test:" + server.port());
    assertThat(server.connections()).isEqualTo(hosts);
  }

  @Test
  void hostsThatTakeTurnsKeepTheirConnections() throws IOException {
    RawServer server = serve(peer -> peer.respond(200, ""));
    int hosts = 300;
    for (int turn = 0; turn < 5 * hosts; turn++) {
      name("h" + turn % hosts + ".test", "127.0.0.1");
      text("http://h" + turn % hosts + ".test:" + server.port());
    }

    assertThat(server.connections()).isLessThanOrEqualTo(2 * hosts);
  }

  @Test
  void theNextAddressIsTriedAndTheNameIsRemembered() throws IOException {
    RawServer server =
        serve(peer -> peer.respond(200, peer.request().header("Host"), "Connection: close"));
    name("two.test", "127.0.0.2", "127.0.0.1");
    String host = "two.test:" + server.port();
    assertThat(List.of(text("http://" + host), text("http://" + host))).containsOnly(host);
    assertThat(lookups).containsExactly("two.test");
  }

  @Test
  void anUnknownNameIsAskedForAgain() {
    assertFailure(failure("http://nowhere.test/"), Reason.DNS, false, "nowhere.test is not known");
    failure("http://nowhere.test/");
    assertThat(lookups).hasSize(2);
  }

  @Test
  void speaksIpv6() throws IOException {
    assumeTrue(NetworkInterface.getByInetAddress(NetUtil.LOCALHOST6) != null, "no IPv6 loopback");
    RawServer server =
        own(new RawServer("::1", null, peer -> peer.respond(200, peer.request().header("Host"))));
    assertThat(text(server.url("/"))).isEqualTo("[::1]:" + server.port());
  }

  @Test
  void cancellingHangsUpFreesTheMemoryAndGivesNoOutcome() throws IOException {
    RawServer server =
        serve(peer -> peer.write("HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\npart"));
    CompletableFuture<Response> call = start(fetcher(), plan(server.url("/"), Request.GET));
    eventually(() -> fetcher().bodyBytes() > 0);
    call.cancel(false);
    eventually(() -> fetcher().bodyBytes() == 0 && server.openConnections() == 0);
    assertThat(call).isCancelled();
  }

  @Test
  void aCallDoesNotWaitForTheLoopsToLoad() throws IOException {
    CompletableFuture<Void> loaded = new CompletableFuture<>();
    Fetcher slow =
        own(new Fetcher(settings(), loop -> loaded.thenApply(none -> resolver(loop)).join()));
    FetchRequest fetch = plan(serve(peer -> peer.respond(404, "")).url("/"), Request.GET);
    CompletableFuture<Response> dropped = start(slow, fetch);
    dropped.cancel(false);
    CompletableFuture<Object> kept = outcome(start(slow, fetch));
    loaded.complete(null);
    assertFailure((FetchFailure) kept.join(), Reason.HTTP_STATUS, false, "404");
    assertThat(dropped).isCancelled();
  }

  @Test
  void closingEndsOpenAndLaterCalls() throws IOException {
    RawServer server = serve(RawServer.Peer::hang);
    CompletableFuture<Object> open = start(server.url("/"), Request.GET);
    eventually(() -> server.requests().size() == 1);
    fetcher().close();
    assertFailure((FetchFailure) open.join(), Reason.CANCELLED, true, "stopped");
    assertFailure(failure(server.url("/")), Reason.CANCELLED, true, "stopped");
    eventually(() -> server.openConnections() == 0);
  }

  @Test
  void everyCallGetsItsOwnAnswerOnceAmongFaults() throws IOException {
    RawServer server =
        serve(
            peer -> {
              String target = peer.request().target();
              switch (target.charAt(target.length() - 1)) {
                case '1' -> peer.reset();
                case '2' ->
                    peer.write("HTTP/1.1 103 X\r\n\r\nHTTP/1.1 500 X\r\nContent-Length: 0\r\n\r\n");
                case '3' -> {
                  peer.respond(200, target);
                  peer.close();
                }
                default -> peer.respond(200, target);
              }
            });
    for (int round = 0; round < 20; round++) {
      List<CompletableFuture<Object>> outcomes =
          IntStream.range(0, 30).mapToObj(i -> start(server.url("/" + i), Request.GET)).toList();
      for (int i = 0; i < outcomes.size(); i++) {
        Object outcome = outcomes.get(i).join();
        assertThat(outcome)
            .isInstanceOf(i % 10 == 1 || i % 10 == 2 ? FetchFailure.class : Response.class);
        if (outcome instanceof Response response) {
          assertThat(response.body().bytes()).asString(UTF_8).isEqualTo("/" + i);
          response.body().close();
        }
      }
    }
    assertThat(fetcher().bodyBytes()).isZero();
  }
}
