package dev.weir.fetch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.fetch.body.ResponseBody;
import dev.weir.fetch.http.Cookies;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.FetchSettings;
import dev.weir.fetch.http.Fetcher;
import dev.weir.fetch.http.FileHandleLimits;
import dev.weir.fetch.http.Response;
import dev.weir.fetch.net.Proxies;
import dev.weir.fetch.net.Proxy;
import dev.weir.fetch.net.Resolver;
import dev.weir.fetch.net.StubResolver;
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
import java.util.Objects;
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
public abstract class Rig {
  @TempDir Path folder;
  public Duration timeout = Duration.ofSeconds(10);
  long maxBody = 16 << 20;
  long bodyBudget = 32 << 20;
  int bodyFiles = Integer.MAX_VALUE;
  public List<String> allowed = List.of("127.0.0.0/8", "::1");
  public String proxy;
  boolean trustProxy;
  Map<String, String> environment = Map.of();
  Path cacert;
  public boolean trusted;
  boolean documentsOnly;
  FetchRequest.Delivery delivery = FetchRequest.Delivery.WHOLE;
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

  public <T extends AutoCloseable> T own(T resource) {
    resources.add(resource);
    return resource;
  }

  public RawServer serve(RawServer.Handler handler) throws IOException {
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

  public void name(String host, String... addresses) {
    names.put(
        host, Stream.of(addresses).map(NetUtil::createInetAddressFromIpAddressString).toList());
  }

  public Resolver resolver(EventLoop loop) {
    return new StubResolver(
        host -> {
          lookups.add(host);
          return names.getOrDefault(host, List.of());
        });
  }

  public FetchSettings settings() {
    return new FetchSettings(
        timeout,
        maxBody,
        new FileHandleLimits(8, 4096, bodyFiles, bodyBudget),
        Fetcher.USER_AGENT,
        allowed,
        trustProxy,
        cacert,
        folder.resolve("scratch"));
  }

  Fetcher fetcher() {
    if (fetcher == null) {
      fetcher = own(new Fetcher(settings(), this::resolver));
    }
    return fetcher;
  }

  /** Reads a request from JSON that is written with single quotes. */
  public static Request request(String json) {
    return Request.parse(Json.read(json.replace('\'', '"')), "request");
  }

  FetchRequest plan(String url, Request request) {
    List<Proxy> pool =
        Proxies.of(proxy == null ? List.of() : List.of(proxy), environment).of(Url.parse(url));
    return FetchRequest.of(
            Url.parse(url), request, cookies, delivery, documentsOnly, FetchRequest.Statuses.USUAL)
        .via(pool.isEmpty() ? null : pool.get(0), trusted);
  }

  /** Stands for a response that is no document, where only documents were wanted. */
  record Skipped() {}

  public CompletableFuture<Object> start(String url, Request request) {
    return outcome(start(fetcher(), plan(url, request)));
  }

  static CompletableFuture<Response> start(Fetcher fetcher, FetchRequest request) {
    CompletableFuture<Response> result = new CompletableFuture<>();
    fetcher.start(request, () -> {}, result);
    return result;
  }

  /** What a page would make of the result: a failure, a redirect, a skip or a response to read. */
  static CompletableFuture<Object> outcome(CompletableFuture<Response> result) {
    return result
        .<Object>handle(
            (response, thrown) -> {
              if (response == null) {
                return FetchException.failureOf(thrown);
              }
              Object outcome =
                  Stream.of(
                          response.failure(),
                          response.redirect(),
                          response.isSkipped() ? new Skipped() : null)
                      .filter(Objects::nonNull)
                      .findFirst()
                      .orElse(null);
              if (outcome == null) {
                return response;
              }
              response.close();
              return outcome;
            })
        .orTimeout(20, TimeUnit.SECONDS);
  }

  public <T> T fetch(Class<T> kind, String url, Request request) {
    Object outcome = start(url, request).join();
    assertThat(outcome).isInstanceOf(kind);
    return kind.cast(outcome);
  }

  ResponseBody body(String url) {
    return own(fetch(Response.class, url, Request.GET).body());
  }

  public String text(String url) throws IOException {
    return text(url, Request.GET);
  }

  public String text(String url, Request request) throws IOException {
    try (ResponseBody body = fetch(Response.class, url, request).body()) {
      return new String(body.bytes(), UTF_8);
    }
  }

  public FetchFailure failure(String url) {
    return fetch(FetchFailure.class, url, Request.GET);
  }

  static FetchFailure thrownBy(ThrowingCallable reading) {
    FetchException thrown = catchThrowableOfType(FetchException.class, reading);
    assertThat(thrown).as("the reading fails").isNotNull();
    return thrown.failure();
  }

  public static void assertFailure(
      FetchFailure failure, Reason reason, boolean retry, String words) {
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
