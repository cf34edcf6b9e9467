package dev.weir.fetch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.url.Url;
import io.netty.channel.EventLoop;
import io.netty.util.NetUtil;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A fetcher with stub names, and the servers of one test. Settings are read at the first fetch. */
abstract class Rig {
  @TempDir Path folder;
  Duration timeout = Duration.ofSeconds(10);
  long maxBody = 16 << 20;
  long bodyBudget = 32 << 20;
  List<String> allowed = List.of("127.0.0.0/8", "::1");
  String proxy;
  Path cacert;
  boolean trusted;
  boolean documentsOnly;
  Fetch.Delivery delivery = Fetch.Delivery.WHOLE;
  Cookies cookies = Cookies.NONE;

  /** Names that are not here do not resolve. */
  final Map<String, List<InetAddress>> names = new ConcurrentHashMap<>();

  final List<String> lookups = new CopyOnWriteArrayList<>();
  final List<AutoCloseable> resources = new ArrayList<>();
  private Fetcher fetcher;

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable resource : resources) {
      resource.close();
    }
  }

  <T extends AutoCloseable> T own(T resource) {
    resources.add(resource);
    return resource;
  }

  RawServer serve(RawServer.Handler handler) throws IOException {
    return own(new RawServer(handler));
  }

  /** The URL of a server that sends this text and hangs up. */
  String sending(String raw) throws IOException {
    return serve(
            peer -> {
              peer.write(raw);
              peer.close();
            })
        .url("/");
  }

  void name(String host, String... addresses) {
    names.put(
        host, Stream.of(addresses).map(NetUtil::createInetAddressFromIpAddressString).toList());
  }

  Names resolver(EventLoop loop) {
    return Names.stub(
        host -> {
          lookups.add(host);
          return names.getOrDefault(host, List.of());
        });
  }

  FetchSettings settings() {
    return new FetchSettings(
        timeout, maxBody, 8, Fetcher.USER_AGENT, allowed, proxy, cacert, folder.resolve("scratch"));
  }

  Fetcher fetcher() {
    if (fetcher == null) {
      fetcher = own(new Fetcher(settings(), bodyBudget, this::resolver));
    }
    return fetcher;
  }

  /** Reads a request from JSON that is written with single quotes. */
  static Request request(String json) {
    return Request.parse(Json.read(json.replace('\'', '"')), "request");
  }

  Fetch plan(String url, Request request) {
    return new Fetch(Url.parse(url), request, cookies, trusted, delivery, documentsOnly);
  }

  CompletableFuture<Outcome> start(String url, Request request) {
    CompletableFuture<Outcome> outcome = new CompletableFuture<>();
    fetcher().start(plan(url, request), outcome::complete);
    return outcome.orTimeout(20, TimeUnit.SECONDS);
  }

  <T extends Outcome> T fetch(Class<T> kind, String url, Request request) {
    Outcome outcome = start(url, request).join();
    assertThat(outcome).isInstanceOf(kind);
    return kind.cast(outcome);
  }

  Body body(String url) {
    return own(fetch(Outcome.Response.class, url, Request.GET).body());
  }

  String text(String url) throws IOException {
    return text(url, Request.GET);
  }

  String text(String url, Request request) throws IOException {
    try (Body body = fetch(Outcome.Response.class, url, request).body()) {
      return new String(body.bytes(), UTF_8);
    }
  }

  Outcome.Failed failure(String url) {
    return fetch(Outcome.Failed.class, url, Request.GET);
  }

  static Outcome.Failed thrownBy(ThrowingCallable reading) {
    BodyException thrown = catchThrowableOfType(BodyException.class, reading);
    assertThat(thrown).as("the reading fails").isNotNull();
    return thrown.failure();
  }

  static void assertFailure(Outcome.Failed failure, Reason reason, boolean retry, String words) {
    assertThat(failure.message()).contains(words);
    assertThat(failure.reason()).as(failure.message()).isEqualTo(reason);
    assertThat(failure.retry()).as("retry after: " + failure.message()).isEqualTo(retry);
  }

  static void eventually(Callable<Boolean> condition) {
    await().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(5)).until(condition);
  }

  static byte[] noise(int size) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    return bytes;
  }

  static byte[] gzip(byte[] plain) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(plain);
    }
    return packed.toByteArray();
  }
}
