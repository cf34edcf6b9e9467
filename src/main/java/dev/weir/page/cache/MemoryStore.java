package dev.weir.page.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.body.BodyBudget;
import dev.weir.fetch.body.BodyBuffer;
import dev.weir.fetch.body.ResponseBody;
import dev.weir.fetch.http.Cookies;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import dev.weir.limit.MemoryBudget;
import dev.weir.page.site.Site;
import dev.weir.page.site.secret.Secret;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpHeaders;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import okhttp3.CacheControl;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the scripts and styles of rendered pages in memory, when there is no cache on disk. Many
 * jobs share them, so it takes only what the site lets a shared cache have, for as long as the site
 * says.
 */
public final class MemoryStore implements ResponseStore {
  /** A site may replace a file that it has said would last a year. */
  private static final Duration LONGEST = Duration.ofHours(1);

  private static final Pattern HARMLESS_VARY =
      Pattern.compile("(?i)(accept-encoding|accept-language|accept|origin|user-agent|[ ,])*+");

  private final CookieStandIns standIns = new CookieStandIns(new Fingerprints());
  private final BodyBudget bodies;
  private final long maxBody;
  private final Cache<String, Stored> entries =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MemoryBudget.SCRIPTS.bytes())
          .weigher((String hash, Stored stored) -> 2048 + stored.body().length)
          .build();

  /**
   * A response as it was sent.
   *
   * @param cookies those that it was asked for with; null if it is the same whatever they are
   */
  private record Stored(
      StoredHead head,
      byte[] body,
      List<String> codings,
      @Nullable String cookies,
      Instant confirmed,
      boolean unguarded) {}

  /** A large body is given out through a file in {@code scratch}. */
  public MemoryStore(long maxBody, Path scratch) {
    this.maxBody = maxBody;
    bodies = new BodyBudget(MemoryBudget.SCRIPTS.bytes(), Integer.MAX_VALUE, scratch);
  }

  @Override
  public CacheKey key(FetchRequest request, Site site, boolean robots) {
    FetchRequest bare = request.with(request.url(), request.request(), Cookies.NONE);
    CacheKey key = CacheKey.of(bare, site, robots, standIns);
    return new CacheKey(
        key.hash(), key.target(), request.cookies().header(request.url().http(), null));
  }

  @Override
  public @Nullable CacheHit find(CacheKey key) {
    Stored stored = entries.getIfPresent(key.hash());
    if (stored == null || (stored.cookies() != null && !stored.cookies().equals(key.variant()))) {
      return null;
    }
    Duration lifetime =
        Collections.min(List.of(LONGEST, CacheRules.lifetime(stored.head().headers())));
    return new CacheHit(
        key,
        stored,
        stored.confirmed(),
        lifetime,
        CacheRules.conditions(stored.head()),
        !stored.unguarded(),
        false);
  }

  @Override
  public @Nullable Replay open(
      CacheHit hit, FetchRequest request, @Nullable HttpHeaders notModified) {
    Stored stored = (Stored) hit.id();
    BodyBuffer buffer = new BodyBuffer(bodies, stored.body().length);
    try {
      buffer.append(Unpooled.wrappedBuffer(stored.body()));
      buffer.end();
    } catch (FetchException noRoom) {
      buffer.close();
      return null;
    }
    StoredHead head = notModified == null ? stored.head() : stored.head().updatedBy(notModified);
    ResponseBody body = DiskStore.body(buffer, stored.codings(), true, request, maxBody);
    Response response =
        new Response(request, request.target(), head.status(), head.headers().copy(), body);
    return new Replay(response, notModified != null);
  }

  @Override
  public PendingEntry capture(
      CacheKey key, Response response, Site site, List<Secret> secrets, boolean hidCookies) {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    return new PendingEntry() {
      @Override
      public void copyBody() {
        response.body().copyNow(body::write);
      }

      @Override
      public void keep(boolean offlineOnly) {
        put(key, response, body.toByteArray());
      }

      @Override
      public void close() {}
    };
  }

  private void put(CacheKey key, Response response, byte[] body) {
    HttpHeaders headers = response.headers();
    CacheControl control = CacheRules.control(headers);
    // Many sites forget to say that a script depends on the session, so it must look like a file.
    boolean isStatic =
        control.isPublic()
            || control.immutable()
            || control.maxAgeSeconds() >= TimeUnit.DAYS.toSeconds(1);
    forget(key);
    if (response.status() == 200
        && CacheRules.mayStore(response)
        && !control.isPrivate()
        && HARMLESS_VARY.matcher(String.join(",", headers.getAll("Vary"))).matches()
        && (isStatic || !headers.contains("Set-Cookie"))) {
      // A cookie belongs to the one job that was given it.
      StoredHead head = new StoredHead(200, headers.copy().remove("Set-Cookie"));
      entries.put(
          key.hash(),
          new Stored(
              head,
              body,
              response.body().codings(),
              isStatic ? null : key.variant(),
              Instant.now(),
              response.request().trusted()));
    }
  }

  @Override
  public void forget(CacheKey key) {
    entries.invalidate(key.hash());
  }
}
