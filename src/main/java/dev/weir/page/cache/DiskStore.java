package dev.weir.page.cache;

import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.fetch.body.BodyBudget;
import dev.weir.fetch.body.BodyBuffer;
import dev.weir.fetch.body.ReadDeadline;
import dev.weir.fetch.body.ResponseBody;
import dev.weir.fetch.http.Cookies;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import dev.weir.page.site.Site;
import dev.weir.page.site.secret.Secret;
import dev.weir.url.Url;
import io.netty.handler.codec.http.HttpHeaders;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.netpreserve.jwarc.WarcTruncationReason;

/**
 * Keeps responses in a folder, as WARC files. A file that is missing, damaged or unreadable counts
 * as no response.
 */
public final class DiskStore implements ResponseStore {
  /** Stored responses take no slot, so this is what keeps them from piling up before the parser. */
  private static final int MOST_OPEN = 32;

  /** The open responses, and the files that are being looked up or written. */
  public static final int HANDLES = MOST_OPEN + 32;

  final CacheFolder folder;
  final CookieStandIns standIns;
  final List<String> allowed;
  final CacheSettings settings;
  private final long maxBody;
  private final BodyBudget files;
  private final Semaphore open = new Semaphore(MOST_OPEN);

  /** The address guard lets the {@code allowed} networks pass. */
  public DiskStore(CacheSettings settings, long maxBody, List<String> allowed) {
    this.allowed = allowed;
    this.settings = settings;
    this.maxBody = maxBody;
    folder = new CacheFolder(settings);
    standIns = new CookieStandIns(new Fingerprints(settings.keyFile()));
    files = new BodyBudget(0, Integer.MAX_VALUE, settings.folder());
  }

  @Override
  public CacheKey key(FetchRequest request, Site site, boolean robots) {
    return CacheKey.of(request, site, robots, standIns);
  }

  @Override
  public @Nullable CacheHit find(CacheKey key) {
    Path path = pathToRead(key);
    if (!settings.offline()) {
      folder.touchLastGood(key.hash());
    }
    try (FileChannel file = FileChannel.open(path)) {
      WarcEntry entry = WarcEntry.read(file);
      boolean fits =
          entry.all(WarcEntry.KEY).equals(List.of(key.hash()))
              && entry.all(WarcEntry.REFERRER).stream().allMatch(key.variant()::equals)
              && (settings.offline() || !entry.has(WarcEntry.OFFLINE_ONLY));
      return fits ? hit(key, entry) : null;
    } catch (IOException | RuntimeException e) {
      folder.trouble(path, e);
      return null;
    }
  }

  private Path pathToRead(CacheKey key) {
    boolean earlier =
        settings.lastGood() == CacheSettings.LastGood.READ
            && Files.exists(folder.lastGood(key.hash()));
    return earlier ? folder.lastGood(key.hash()) : folder.path(key.hash());
  }

  private CacheHit hit(CacheKey key, WarcEntry entry) {
    return new CacheHit(
        key,
        entry.record().id(),
        entry.confirmed(),
        settings.freshFor(),
        CacheRules.conditions(entry.head()),
        !entry.has(WarcEntry.UNGUARDED) && allowed.containsAll(entry.all(WarcEntry.ALLOWED)),
        !entry.has(WarcEntry.KEYED_BY_ROUTE));
  }

  /** It waits while too many responses are open. */
  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Releasing a permit cannot fail.
  public @Nullable Replay open(
      CacheHit hit, FetchRequest request, @Nullable HttpHeaders notModified) {
    try {
      open.acquire();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
    Replay replay = null;
    try {
      replay = read(hit, request, notModified);
      return replay;
    } finally {
      if (replay == null) {
        open.release();
      } else {
        replay.response().body().closed().thenRun(open::release);
      }
    }
  }

  private @Nullable Replay read(
      CacheHit hit, FetchRequest request, @Nullable HttpHeaders notModified) {
    Path path = pathToRead(hit.key());
    FileChannel file = null;
    try {
      file = files.open(path);
      WarcEntry entry = WarcEntry.read(file);
      entry.verify(file);
      Url url = request.target();
      Cookies jar = request.cookies().with(url.http(), entry.all(WarcEntry.STAND_IN));
      Response response =
          new Response(
              request.with(request.url(), request.request(), jar),
              url,
              entry.head().status(),
              (notModified == null ? entry.head() : entry.head().updatedBy(notModified)).headers(),
              body(entry, file, request));
      boolean lacksBody =
          entry.record().truncated() != WarcTruncationReason.NOT_TRUNCATED
              && CacheRules.needsBody(response);
      if (entry.record().id().equals(hit.id()) && !lacksBody) {
        // Until the new headers are stored, the file must not pass for fresh.
        boolean changed = notModified != null && entry.head().isChangedBy(notModified);
        noteUse(path, hit, notModified != null && !changed);
        return new Replay(response, changed);
      }
    } catch (IOException | RuntimeException e) {
      folder.trouble(path, e);
    }
    if (file != null) {
      files.close(file);
    }
    return null;
  }

  /** A file's time says when it was last used, which decides when it makes room for others. */
  private void noteUse(Path path, CacheHit hit, boolean confirmed) {
    try {
      if (confirmed) {
        try (FileChannel file =
            FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
          WarcEntry entry = WarcEntry.read(file);
          if (entry.record().id().equals(hit.id())) {
            entry.confirm(file);
          }
        }
      } else if (!settings.offline()) {
        Files.setLastModifiedTime(path, FileTime.from(Instant.now()));
      }
    } catch (IOException | RuntimeException e) {
      folder.trouble(path, e);
    }
  }

  /** The body in one of the cache's files. Its checksum is not checked. */
  ResponseBody bodyOf(Path path, FetchRequest request) throws IOException {
    FileChannel file = files.open(path);
    try {
      return body(WarcEntry.read(file), file, request);
    } catch (IOException | RuntimeException e) {
      files.close(file);
      throw e;
    }
  }

  private ResponseBody body(WarcEntry entry, FileChannel file, FetchRequest request) {
    long size = entry.length() - entry.headLength();
    BodyBuffer buffer = BodyBuffer.of(files, file, entry.start() + entry.headLength(), size);
    boolean complete =
        size <= BodyBuffer.LARGE || request.delivery() == FetchRequest.Delivery.WHOLE;
    return body(buffer, entry.all(WarcEntry.CODING), complete, request, maxBody);
  }

  /** A stored body, which is decoded as one from the network is. */
  static ResponseBody body(
      BodyBuffer buffer,
      List<String> codings,
      boolean complete,
      FetchRequest request,
      long maxBody) {
    return new ResponseBody(
        buffer,
        codings,
        request.delivery() != FetchRequest.Delivery.DOWNLOAD,
        complete,
        maxBody,
        new ReadDeadline(Duration.ZERO, 0), // It is never waited for.
        failure -> failure);
  }

  @Override
  public PendingEntry capture(
      CacheKey key, Response response, Site site, List<Secret> secrets, boolean hidCookies) {
    return new WarcCapture(this, key, response, site, secrets, hidCookies);
  }

  @Override
  public void forget(CacheKey key) {
    folder.delete(folder.path(key.hash()));
  }

  /** A stored response's header. One that the cache has left out fails, and is not just missing. */
  public static List<String> header(Response stored, String name) {
    if (stored.headers().contains(StoredHead.LEFT_OUT, name, true)) {
      throw new Fault(
          Reason.NOT_CACHED,
          "the cache does not keep the header " + name + ", as it may be a secret");
    }
    return stored.headers().getAll(name);
  }
}
