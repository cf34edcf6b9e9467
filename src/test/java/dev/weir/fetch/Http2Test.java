package dev.weir.fetch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import io.netty.handler.codec.http2.Http2Error;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("FutureReturnValueIgnored") // The client sees what has failed.
class Http2Test extends Rig {
  private static final Request POST = request("{'body': 'q=1'}");

  private Http2Server start(Http2Server.Script script) throws IOException {
    cacert = Authority.pem(folder);
    name("a.test", "127.0.0.1");
    name("b.test", "127.0.0.1");
    return own(new Http2Server(script));
  }

  /** The first request gets the script, and the others a page. */
  private Http2Server once(Http2Server.Script script) throws IOException {
    AtomicBoolean used = new AtomicBoolean();
    return start(
        stream -> {
          if (used.getAndSet(true)) {
            stream.head(200).end("new");
          } else {
            script.answer(stream);
          }
        });
  }

  @Test
  void aRequestKeepsItsHeadersAndBodyAndLosesThoseOfTheConnection() throws IOException {
    Http2Server server =
        start(
            stream ->
                stream
                    .head(103)
                    .head(200, "content-encoding", "gzip")
                    .data(gzip("new".getBytes(UTF_8)), true));
    String large = "a".repeat(200_000);

    assertThat(
            text(
                server.url("/a?b=1"),
                request(
                    "{'body': '%s', 'headers': {'X-Key': 'é', 'Connection': 'close'}}"
                        .formatted(large))))
        .isEqualTo("new");

    Http2Server.Stream asked = server.streams.get(0);
    assertThat(asked.body().toString()).isEqualTo(large);
    assertThat(
            asked.headers().scheme() + "://" + asked.headers().authority() + asked.headers().path())
        .isEqualTo(server.url("/a?b=1"));
    assertThat(asked.headers().get("x-key")).hasToString("Ã©");
    assertThat(asked.headers().names()).map(String::valueOf).doesNotContain("connection", "host");
  }

  @Test
  void requestsShareAConnectionUpToTheServersLimitButNeverWithAnotherName() throws IOException {
    Http2Server server =
        start(
            stream -> {
              if (stream.headers().path().length() == 1) {
                stream.head(200).end("new");
              }
            });
    server.mostStreams = 3;
    text(server.url("/"));

    List<CompletableFuture<Object>> held = new ArrayList<>();
    for (int i = 1; i <= 4; i++) {
      held.add(start(server.url("/held"), Request.GET));
      eventually(() -> server.streams.size() == 1 + held.size());
      assertThat(server.connections).hasValue(i <= 3 ? 1 : 2);
    }
    text(server.url("/").replace("a.test", "b.test"));
    server.streams.subList(1, 5).forEach(stream -> stream.head(200).end(""));

    assertThat(server.connections).hasValue(3);
    assertThat(held).allMatch(outcome -> outcome.join() instanceof Response);
  }

  @Test
  void theSwitchKeepsToHttp1() throws IOException {
    Http2Server server = start(stream -> stream.head(200).end("new"));

    try (Response response =
        start(fetcher(), plan(server.url("/"), Request.GET).withoutHttp2()).join()) {
      assertThat(response.body().bytes()).asString(UTF_8).isEqualTo("old");
    }
  }

  @Test
  void aRefusedStreamOrAGoAwayIsSentAgainEvenIfItPosts() throws IOException {
    assertThat(text(once(stream -> stream.reset(Http2Error.REFUSED_STREAM)).url("/"), POST))
        .isEqualTo("new");
    assertThat(text(once(Http2Server.Stream::goAway).url("/"), POST)).isEqualTo("new");
  }

  @ParameterizedTest
  @EnumSource(names = {"REFUSED_STREAM", "PROTOCOL_ERROR", "INTERNAL_ERROR", "HTTP_1_1_REQUIRED"})
  void aHostThatBreaksFallsBackAndStaysThere(Http2Error error) throws IOException {
    Http2Server server = start(stream -> stream.reset(error));

    assertThat(text(server.url("/"))).isEqualTo("old");
    int streams = server.streams.size();
    assertThat(text(server.url("/"))).isEqualTo("old");

    assertThat(server.streams).hasSize(streams);
  }

  @Test
  void soDoesOneThatSendsNonsense() throws IOException {
    assertThat(text(start(stream -> stream.raw("000001" + "0600" + "00000000" + "00")).url("/")))
        .isEqualTo("old");
  }

  @Test
  void soDoesOneWhoseHeaderHasALineBreak() throws IOException {
    assertThat(text(start(stream -> stream.head(200, "x", "a\r\nb").end("new")).url("/")))
        .isEqualTo("old");
  }

  @Test
  void soDoesOneThatStaysMute() throws IOException {
    timeout = Duration.ofSeconds(2);
    Http2Server server = start(stream -> {});
    server.mute = true;

    assertFailure(failure(server.url("/")), Reason.TIMEOUT, true, "did not answer");

    assertThat(text(server.url("/"))).isEqualTo("old");
  }

  @Test
  void aPostThatMayHaveArrivedIsNotSentAgain() throws IOException {
    Http2Server server = start(stream -> stream.reset(Http2Error.INTERNAL_ERROR));

    assertFailure(
        fetch(FetchFailure.class, server.url("/"), POST),
        Reason.BAD_RESPONSE,
        false,
        "reset (INTERNAL_ERROR)");

    assertThat(server.streams).hasSize(1);
    assertThat(server.http1Requests).hasValue(0);
  }

  @Test
  void aHostThatRefusesHttp1IsNotLeftThereByOneFault() throws IOException {
    Http2Server server = once(stream -> stream.reset(Http2Error.INTERNAL_ERROR));
    server.http1Status = 403;

    assertFailure(failure(server.url("/")), Reason.BAD_RESPONSE, true, "reset (INTERNAL_ERROR)");

    assertThat(text(server.url("/"))).isEqualTo("new");
  }

  @ParameterizedTest
  @EnumSource(names = {"NO_ERROR", "CANCEL", "INTERNAL_ERROR"})
  void aResetWithinTheBodyIsNoResult(Http2Error error) throws IOException {
    Http2Server server =
        start(
            stream ->
                stream.head(200).data(noise(10), false).addListener(sent -> stream.reset(error)));

    assertFailure(failure(server.url("/")), Reason.BAD_RESPONSE, true, "after 10 bytes");
  }

  @Test
  void norIsAConnectionThatEndsThere() throws IOException {
    Http2Server server =
        start(
            stream ->
                stream
                    .head(200)
                    .data(noise(10), false)
                    .addListener(
                        sent -> stream.channel().parent().pipeline().firstContext().close()));

    assertFailure(failure(server.url("/")), Reason.BAD_RESPONSE, true, "after 10 bytes");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "short"})
  void norIsABodyShorterThanItsLength(String body) throws IOException {
    Http2Server server = start(stream -> stream.head(200, "content-length", "9").end(body));
    server.http1Status = 403;

    assertFailure(failure(server.url("/")), Reason.BAD_RESPONSE, true, "rules of HTTP/2");
  }

  @Test
  void aHeadMayAnnounceALength() throws IOException {
    Http2Server server = start(stream -> stream.head(200, "content-length", "9").end(""));

    assertThat(text(server.url("/"), request("{'method': 'HEAD'}"))).isEmpty();
    assertThat(server.http1Requests).hasValue(0);
  }

  @Test
  void aLargeBodyWaitsForItsReaderAndHoldsUpNoOtherStream() throws IOException {
    byte[] file = noise(12 << 20);
    CompletableFuture<Void> sent = new CompletableFuture<>();
    Http2Server server =
        once(stream -> stream.head(200).data(file, true).addListener(done -> sent.complete(null)));
    delivery = FetchRequest.Delivery.STREAM_IF_LARGE;
    bodyFiles = 0;

    try (InputStream body = body(server.url("/")).stream()) {
      for (int i = 0; i < 20; i++) {
        assertThat(text(server.url("/"))).isEqualTo("new");
      }
      assertThat(sent).isNotDone();
      assertThat(body.readAllBytes()).isEqualTo(file);
    }
    assertThat(server.connections).hasValue(1);
  }

  @Test
  void aBodyPastTheLimitEndsOnlyItsOwnStream() throws IOException {
    maxBody = 1000;
    Http2Server server = once(stream -> stream.head(200).data(noise(8 << 20), true));

    assertFailure(failure(server.url("/")), Reason.TOO_LARGE, false, "larger than");

    assertThat(server.streams.get(0).reset().join()).isEqualTo(Http2Error.CANCEL.code());
    assertThat(text(server.url("/"))).isEqualTo("new");
    assertThat(server.connections).hasValue(1);
  }

  @Test
  void aConnectionOnWhichNothingComesIsNotUsedAgain() throws IOException {
    timeout = Duration.ofSeconds(2);
    Http2Server server =
        start(
            stream -> {
              if (stream.headers().path().length() == 1) {
                stream.head(200).end("new");
              }
            });
    text(server.url("/"));

    assertFailure(failure(server.url("/never")), Reason.TIMEOUT, true, "did not answer");

    assertThat(text(server.url("/"))).isEqualTo("new");
    assertThat(server.connections).hasValue(2);
  }

  @Test
  void theGuardHolds() throws IOException {
    allowed = List.of();
    Http2Server server = start(stream -> stream.head(200).end("new"));
    trusted = true;
    text(server.url("/"));
    trusted = false;

    assertThat(failure(server.url("/")).reason()).isEqualTo(Reason.BLOCKED_ADDRESS);
  }

  @Test
  void aHostThatHangsUpOnHttp1IsNotLeftThereEither() throws IOException {
    Http2Server server = once(stream -> stream.reset(Http2Error.INTERNAL_ERROR));
    server.onlyHttp2 = true;
    fetch(FetchFailure.class, server.url("/"), POST);

    assertThat(failure(server.url("/")).retry()).isTrue();

    assertThat(text(server.url("/"))).isEqualTo("new");
  }

  @Test
  void aHostThatHangsUpOnHttp2FallsBack() throws IOException {
    assertThat(
            text(
                start(stream -> stream.channel().parent().pipeline().firstContext().close())
                    .url("/")))
        .isEqualTo("old");
  }

  @Test
  void framesThatFollowAResetDoNotEndTheConnection() throws IOException {
    maxBody = 1000;
    Http2Server server = start(stream -> stream.head(200).data(noise(2 << 20), true));

    for (int i = 0; i < 40; i++) {
      assertThat(failure(server.url("/")).reason()).isEqualTo(Reason.TOO_LARGE);
    }

    assertThat(server.connections).hasValue(1);
  }

  @Test
  void aVeryLongHeaderGoesOverHttp1() throws IOException {
    Http2Server server = start(stream -> stream.head(200).end("new"));

    assertThat(
            text(server.url("/"), request("{'headers': {'X': '%s'}}".formatted("a".repeat(8001)))))
        .isEqualTo("old");

    assertThat(text(server.url("/"))).isEqualTo("new");
  }
}
