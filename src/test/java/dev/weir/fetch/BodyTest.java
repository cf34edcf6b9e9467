package dev.weir.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.fetch.body.ResponseBody;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BodyTest extends Rig {
  private static final String ENDLESS = "HTTP/1.1 200 OK\r\n\r\n";
  private static final byte[] LARGE = noise(5_000_000);

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 1023, 70_000, 1 << 20, (1 << 20) + 1, 2 << 20, 3_000_000})
  void everySizeComesWholeByEveryWay(int size) throws IOException {
    byte[] page = noise(size);
    RawServer server =
        serve(
            peer -> {
              switch (peer.request().target()) {
                case "/length" -> peer.respond(200, page);
                case "/gzip" -> peer.respond(200, gzip(page), "Content-Encoding: gzip");
                default -> {
                  peer.write(ENDLESS);
                  peer.write(page);
                  peer.close();
                }
              }
            });
    for (FetchRequest.Delivery way : FetchRequest.Delivery.values()) {
      delivery = way;
      for (String path : List.of("/length", "/gzip", "/close")) {
        try (ResponseBody whole = body(server.url(path));
            ResponseBody streamed = body(server.url(path))) {
          assertThat(whole.head()).isEqualTo(Arrays.copyOf(page, Math.min(size, 1024)));
          assertThat(Arrays.mismatch(whole.bytes(), page)).isEqualTo(-1);
          assertThat(Arrays.mismatch(streamed.stream().readAllBytes(), page)).isEqualTo(-1);
        }
      }
    }
    assertThat(fetcher().bodyBytes()).isZero();
  }

  @Test
  void beyondTheBudgetBodiesGoToFilesThatHaveNoName() throws IOException {
    bodyBudget = 100_000;
    byte[] page = noise(65_536);
    String url = serve(peer -> peer.respond(200, page)).url("/");
    List<ResponseBody> bodies = List.of(body(url), body(url), body(url));
    assertThat(fetcher().bodyBytes()).isEqualTo(65_536);
    assertThat(folder.resolve("scratch")).isEmptyDirectory();
    for (ResponseBody body : bodies) {
      assertThat(body.bytes()).isEqualTo(page);
    }
  }

  @Test
  void aScratchFolderThatCannotBeWrittenIsNamed() throws IOException {
    Files.createFile(folder.resolve("scratch"));
    assertFailure(
        failure(serve(peer -> peer.respond(200, LARGE)).url("/")),
        Reason.TOO_LARGE,
        true,
        "cannot be stored in " + folder);
  }

  @Test
  void maxBodyIsExact() throws IOException {
    maxBody = 4;
    RawServer server = serve(peer -> peer.respond(200, peer.request().target()));
    assertThat(text(server.url("/abc"))).isEqualTo("/abc");
    ResponseBody over = body(server.url("/abcd"));
    assertFailure(thrownBy(over::bytes), Reason.TOO_LARGE, false, "4 bytes; raise --max-body");
    assertThat(over.stream()).hasContent("/abcd");
  }

  @Test
  void anEndlessOrAnnouncedExcessIsRefused() throws IOException {
    maxBody = 2 << 20;
    String endless =
        serve(
                peer -> {
                  peer.write(ENDLESS);
                  while (true) {
                    peer.write(LARGE);
                  }
                })
            .url("/");
    assertFailure(failure(endless), Reason.TOO_LARGE, false, "--max-body");
    assertFailure(
        failure(sending("HTTP/1.1 200 OK\r\nContent-Length: 9999999999\r\n\r\n")),
        Reason.TOO_LARGE,
        false,
        "2MB");
    assertThat(fetcher().bodyBytes()).isZero();
    delivery = FetchRequest.Delivery.STREAM_IF_LARGE;
    assertFailure(thrownBy(body(endless)::bytes), Reason.TOO_LARGE, false, "--max-body");
  }

  @Test
  void drippingMeetsTheDeadlineUnlessTheBodyIsStreamed() throws IOException {
    timeout = Duration.ofMillis(700);
    String url =
        serve(
                peer -> {
                  peer.write(ENDLESS);
                  peer.write(LARGE);
                  for (int i = 0; i < 20; i++) {
                    Thread.sleep(50);
                    peer.write("x");
                  }
                  peer.close();
                })
            .url("/");
    assertFailure(failure(url), Reason.TIMEOUT, true, "did not arrive in full within 700ms");
    delivery = FetchRequest.Delivery.STREAM_IF_LARGE;
    assertFailure(
        thrownBy(body(url)::bytes), Reason.TIMEOUT, true, "did not arrive in full within 700ms");
    assertThat(body(url).stream().readAllBytes().length).isEqualTo(LARGE.length + 20);
  }

  @Test
  void aStreamHoldsTheServerBackAndThatIsNotSilence() throws IOException {
    timeout = Duration.ofMillis(700);
    maxBody = 1;
    delivery = FetchRequest.Delivery.STREAM_IF_LARGE;
    AtomicInteger sent = new AtomicInteger();
    RawServer server =
        serve(
            peer -> {
              peer.write("HTTP/1.1 200 OK\r\nContent-Length: " + 20L * LARGE.length + "\r\n\r\n");
              for (int i = 0; i < 20; i++) {
                peer.write(LARGE);
                sent.incrementAndGet();
              }
            });
    ResponseBody body = body(server.url("/"));
    assertThat(body.complete()).isFalse();
    InputStream in = body.stream();
    await()
        .during(Duration.ofMillis(900))
        .until(() -> sent.get() < 10 && fetcher().bodyBytes() < 2 << 20);
    assertThat(in.transferTo(OutputStream.nullOutputStream())).isEqualTo(20L * LARGE.length);
  }

  @ParameterizedTest
  @CsvSource({
    "close, BAD_RESPONSE, after 5000000 of 5000001 bytes",
    "hang, TIMEOUT, sent nothing more within 700ms"
  })
  void aStreamThatStopsShortThrowsAtEveryRead(String ending, Reason reason, String words)
      throws IOException {
    timeout = Duration.ofMillis(700);
    delivery = FetchRequest.Delivery.STREAM_IF_LARGE;
    RawServer server =
        serve(
            peer -> {
              peer.write("HTTP/1.1 200 OK\r\nContent-Length: 5000001\r\n\r\n");
              peer.write(LARGE);
              if (ending.equals("close")) {
                peer.close();
              }
            });
    InputStream in = body(server.url("/")).stream();
    assertFailure(thrownBy(in::readAllBytes), reason, true, words);
    assertFailure(thrownBy(in::read), reason, true, words);
  }

  @Test
  void closingWakesTheReaderAndHangsUp() throws IOException {
    delivery = FetchRequest.Delivery.STREAM_IF_LARGE;
    RawServer server =
        serve(
            peer -> {
              peer.write(ENDLESS);
              peer.write(gzip(LARGE));
            });
    Response response = fetch(Response.class, server.url("/"), Request.GET);
    ResponseBody body = response.body();
    Thread reader = Thread.currentThread();
    InputStream in = body.stream();
    RawServer.spawn(
        () -> {
          eventually(() -> reader.getState() == Thread.State.TIMED_WAITING);
          response.close();
        });
    assertFailure(thrownBy(in::readAllBytes), Reason.CANCELLED, true, "stopped");
    eventually(() -> server.openConnections() == 0 && fetcher().bodyBytes() == 0);
  }

  @Test
  void aTrustedFileIsServedWithItsVersion() throws IOException {
    Path file = Files.write(folder.resolve("my feed.xml.gz"), gzip(LARGE));
    assertFailure(failure("file:" + file), Reason.BLOCKED_ADDRESS, false, "weir run");
    trusted = true;
    delivery = FetchRequest.Delivery.STREAM_IF_LARGE;
    Response large = fetch(Response.class, "file:" + file, Request.GET);
    assertThat(large.contentType()).isEqualTo("application/xml");
    assertThat(large.body().complete()).isFalse();
    assertThat(Arrays.mismatch(own(large.body()).stream().readAllBytes(), LARGE)).isEqualTo(-1);

    ResponseBody shrinking = body("file:" + file);
    Files.writeString(file, "<a/>");
    assertFailure(thrownBy(shrinking::bytes), Reason.BAD_RESPONSE, true, "shrank");
    Response small = fetch(Response.class, "file:" + file, Request.GET);
    assertThat(own(small.body()).complete()).isTrue();
    assertThat(small.version()).isNotEqualTo(large.version());

    assertFailure(failure("file:" + file + "x"), Reason.CONNECT, false, "there is no file " + file);
    assertFailure(failure("file:" + folder), Reason.CONNECT, false, "is a folder");
  }
}
