package dev.weir.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.fetch.FetchFailure.Blame;
import dev.weir.fetch.body.ResponseBody;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Fetcher;
import dev.weir.fetch.http.Response;
import dev.weir.fetch.net.Resolver;
import dev.weir.fetch.net.StubResolver;
import io.netty.channel.ChannelException;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.net.SocketException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Faults on Weir's side: each ends in one outcome, which blames Weir only where that is sure. */
class OwnTroubleTest extends Rig {
  private final List<EventLoop> loops = new CopyOnWriteArrayList<>();

  private volatile Runnable atLookup = () -> {};

  @Override
  public Resolver resolver(EventLoop loop) {
    loops.add(loop);
    return new StubResolver(
        host -> {
          atLookup.run();
          return List.of();
        });
  }

  private static void assertBlame(Object outcome, Blame blame, String words) {
    assertThat(outcome)
        .isInstanceOfSatisfying(
            FetchFailure.class,
            failure -> {
              assertThat(failure.message()).contains(words);
              assertThat(failure.blame()).as(failure.message()).isEqualTo(blame);
            });
  }

  @ParameterizedTest
  @CsvSource({
    "Too many open files, ulimit -n",
    "Too many open files in system, fs.file-max",
    "No buffer space available, memory",
    "Cannot assign requested address, ip_local_port_range"
  })
  void aShortageIsWeirsAndLeavesAPostRepeatable(String symptom, String remedy) {
    atLookup =
        () -> {
          throw new ChannelException("Failed to open a socket.", new SocketException(symptom));
        };
    FetchFailure failure = fetch(FetchFailure.class, "http://a.test/", request("{'body': 'a'}"));
    assertBlame(failure, Blame.WEIR, remedy);
    assertThat(failure.repeatable()).isTrue();
  }

  @Test
  void aNameOrAValueCannotImitateAShortage() {
    assertThat(
            ExhaustedResource.of(
                new FileSystemException("Too many open files", null, "Is a directory")))
        .isNull();
    assertThat(ExhaustedResource.of(new NumberFormatException("Too many open files"))).isNull();
  }

  @Test
  void aScratchFolderThatTakesNoFileIsWeirs() throws IOException {
    bodyBudget = 0;
    Files.createFile(folder.resolve("scratch"));
    assertBlame(failure(serve(peer -> peer.respond(200, "a")).url("/")), Blame.WEIR, "make room");
  }

  @Test
  void bodiesKeepToTheirShareOfTheHandles() throws IOException {
    bodyFiles = 1;
    bodyBudget = 0;
    trusted = true;
    String file = Files.writeString(folder.resolve("a.html"), "saved").toUri().toString();
    String page = serve(peer -> peer.respond(200, "sent")).url("/");
    ResponseBody held = body(file);
    assertBlame(failure(file), Blame.WEIR, "limit of open files");
    assertBlame(failure(page), Blame.WEIR, "limit of open files");
    held.close();
    assertThat(List.of(text(file), text(page), text(file)))
        .containsExactly("saved", "sent", "saved");
  }

  @Test
  void aProxyThatIsDownIsWeirs() throws IOException {
    RawServer gone = serve(RawServer.Peer::hang);
    gone.close();
    proxy = gone.url("");
    trusted = true;
    assertBlame(failure("http://a.test/"), Blame.WEIR, "check --proxy");
  }

  @Test
  void aProxyWithoutAnAddressIsWeirs() {
    proxy = "proxy.test:3128";
    trusted = true;
    assertBlame(failure("http://a.test/"), Blame.WEIR, "proxy.test is not known");
  }

  @Test
  void aServerThatIsSilentBehindAProxyIsNot() throws IOException {
    timeout = Duration.ofMillis(100);
    proxy = serve(RawServer.Peer::hang).url("");
    trusted = true;
    assertBlame(failure("http://a.test/"), Blame.SERVER, "--timeout");
  }

  @Test
  void aBugFailsItsPageAndNoOther() throws IOException {
    atLookup =
        () -> {
          throw new StackOverflowError();
        };
    assertFailure(failure("http://a.test/"), Reason.BAD_RESPONSE, false, "StackOverflowError");
    assertThat(text(serve(peer -> peer.respond(200, "fine")).url("/"))).isEqualTo("fine");
    assertThat(fetcher().failure()).isNotDone();
  }

  @Test
  void anErrorFromTheCallerStillLeavesOneOutcome() throws IOException {
    RawServer server = serve(RawServer.Peer::hang);
    List<Object> outcomes = new CopyOnWriteArrayList<>();
    CompletableFuture<Response> result = new CompletableFuture<>();
    CompletableFuture<Void> unused =
        outcome(result)
            .thenAccept(
                outcome -> {
                  outcomes.add(outcome);
                  throw new AssertionError();
                });
    fetcher()
        .start(
            plan(server.url("/"), Request.GET),
            () -> {
              throw new OutOfMemoryError();
            },
            result);
    eventually(() -> !outcomes.isEmpty());
    fetcher().close();
    loops.forEach(loop -> loop.terminationFuture().awaitUninterruptibly());
    assertThat(outcomes).hasSize(1);
    assertBlame(outcomes.get(0), Blame.SERVER, "out of memory");
    assertThat(fetcher().failure()).isNotDone();
  }

  @Test
  @SuppressWarnings("FutureReturnValueIgnored") // The outcomes show that the loops have ended.
  void aLoopThatEndsByItselfEndsItsCallsAndIsReported() throws IOException {
    delivery = FetchRequest.Delivery.STREAM_IF_LARGE;
    ResponseBody arriving =
        body(
            serve(
                    peer -> {
                      peer.write("HTTP/1.1 200 OK\r\nContent-Length: 9999999\r\n\r\n");
                      peer.write(new byte[2 << 20]);
                    })
                .url("/"));
    RawServer silent = serve(RawServer.Peer::hang);
    CompletableFuture<Object> open = start(silent.url("/"), Request.GET);
    eventually(() -> silent.requests().size() == 1);
    loops.forEach(loop -> loop.shutdownGracefully(0, 0, TimeUnit.SECONDS));
    assertThat(fetcher().failure()).succeedsWithin(timeout);
    assertBlame(open.join(), Blame.WEIR, "restart Weir");
    assertBlame(thrownBy(arriving::bytes), Blame.WEIR, "restart Weir");
    assertBlame(failure(silent.url("/")), Blame.WEIR, "restart Weir");
  }

  @Test
  void loopsThatCannotStartAreReported() {
    Error cause = new UnsatisfiedLinkError();
    Fetcher broken =
        own(
            new Fetcher(
                settings(),
                loop -> {
                  throw cause;
                }));
    assertBlame(
        outcome(start(broken, plan("http://a.test/", Request.GET))).join(),
        Blame.WEIR,
        "restart Weir");
    assertThat(broken.failure()).isCompletedWithValue(cause);
  }
}
