package dev.weir.page;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.fetch.http.Cookies;
import dev.weir.limit.MemoryBudget;
import dev.weir.page.browser.devtools.Network.Ask;
import dev.weir.page.browser.devtools.Network.Purpose;
import dev.weir.page.browser.devtools.Network.Reply;
import dev.weir.url.Url;
import io.netty.handler.codec.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import okhttp3.CacheControl;
import okhttp3.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Keeps scripts and styles in memory between rendered pages, by the rules of HTTP for a cache that
 * several users share (RFC 9111). Thread-safe.
 */
final class ScriptCache {
  /** A site may replace a file that it has said would last a year. */
  private static final Duration LONGEST = Duration.ofHours(1);

  private final Cache<Key, Entry> entries =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MemoryBudget.SCRIPTS.bytes())
          .weigher((Key key, Entry entry) -> 2048 + entry.reply().body().length)
          .build();

  /**
   * The identity stands for all that Weir adds to the request.
   *
   * @param cookies null for a file that is the same whatever they are
   */
  private record Key(
      Url url, @Nullable String origin, List<Object> identity, @Nullable Cookies cookies) {
    Key forAll() {
      return new Key(url, origin, identity, null);
    }
  }

  private record Entry(Reply reply, Instant freshUntil) {}

  static boolean suits(Ask ask) {
    return (ask.purpose() == Purpose.SCRIPT || ask.purpose() == Purpose.STYLE)
        && ask.request().method().equals("GET");
  }

  /** Cancelling the result cancels the request that {@code send} has begun. */
  @SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to the result.
  CompletableFuture<Reply> load(
      Ask ask, List<Object> identity, Function<Ask, CompletableFuture<Reply>> send) {
    Key key = new Key(ask.url(), ask.request().headers().get("Origin"), identity, ask.cookies());
    Entry common = entries.getIfPresent(key.forAll());
    Entry known = common != null ? common : entries.getIfPresent(key);
    if (known != null && Instant.now().isBefore(known.freshUntil())) {
      return CompletableFuture.completedFuture(known.reply());
    }
    CompletableFuture<Reply> sent =
        send.apply(known == null ? ask : conditional(ask, known.reply().headers()));
    CompletableFuture<Reply> result = sent.thenApply(reply -> keep(key, known, reply));
    result.whenComplete((reply, thrown) -> sent.cancel(false));
    return result;
  }

  private static Ask conditional(Ask ask, HttpHeaders stored) {
    Map<String, String> headers = new HashMap<>(ask.request().headers());
    if (stored.contains("ETag")) {
      headers.put("If-None-Match", stored.get("ETag"));
    } else if (stored.contains("Last-Modified")) {
      headers.put("If-Modified-Since", stored.get("Last-Modified"));
    }
    return new Ask(
        ask.purpose(), ask.url(), ask.request().withHeaders(headers), ask.cookies(), ask.from());
  }

  private Reply keep(Key key, @Nullable Entry known, Reply answer) {
    Reply reply = known != null && answer.status() == 304 ? known.reply() : answer;
    HttpHeaders headers = reply.headers();
    CacheControl control =
        CacheControl.parse(
            new Headers.Builder()
                .addUnsafeNonAscii(
                    "Cache-Control", String.join(",", headers.getAll("Cache-Control")))
                .build());
    boolean shared =
        reply.status() == 200
            && reply.failure() == null
            && !control.noStore()
            && !control.isPrivate()
            && String.join(",", headers.getAll("Vary"))
                .matches("(?i)(accept-encoding|accept-language|accept|origin|user-agent|[ ,])*+");
    Duration lifetime = lifetime(headers, control);
    // Many sites forget to say that a script depends on the session, so it must look like a file.
    boolean isStatic =
        control.isPublic()
            || control.immutable()
            || control.maxAgeSeconds() >= TimeUnit.DAYS.toSeconds(1);
    entries.invalidateAll(List.of(key, key.forAll()));
    if (shared && (isStatic || !headers.contains("Set-Cookie"))) {
      // A cookie belongs to the one job that was given it.
      Reply stored = Reply.of(200, headers.copy().remove("Set-Cookie"), reply.body());
      entries.put(
          isStatic ? key.forAll() : key,
          new Entry(stored, Instant.now().plus(Collections.min(List.of(LONGEST, lifetime)))));
    }
    return reply;
  }

  /** With no word from the site, a tenth of the file's age, as in a browser. */
  private static Duration lifetime(HttpHeaders headers, CacheControl control) {
    long date = headers.getTimeMillis("Date", System.currentTimeMillis());
    if (control.noCache()) {
      return Duration.ZERO;
    } else if (control.maxAgeSeconds() >= 0) {
      return Duration.ofSeconds((long) control.maxAgeSeconds() - headers.getInt("Age", 0));
    }
    return Duration.ofMillis(
        headers.contains("Expires")
            ? headers.getTimeMillis("Expires", 0) - date
            : (date - headers.getTimeMillis("Last-Modified", date)) / 10);
  }
}
