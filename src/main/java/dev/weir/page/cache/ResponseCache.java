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
 * Finds stored responses and opens them; a {@link Capture} stores one. A file that is missing,
 * damaged or unreadable counts as no response. Thread-safe, and its methods block.
 */
public final class ResponseCache {
  /** Stored responses take no slot, so this is what keeps them from piling up before the parser. */
  private static final int MOST_OPEN = 32;

  /** The open responses, and the files that are being looked up or written. */
  public static final int HANDLES = MOST_OPEN + 32;

  final CacheFolder folder;
  final CookieStandIns standIns;
  final List<String> allowed;
  private final CacheSettings settings;
  private final long maxBody;
  private final BodyBudget files;
  private final Semaphore open = new Semaphore(MOST_OPEN);

  /** The address guard lets the {@code allowed} networks pass. */
  public ResponseCache(CacheSettings settings, long maxBody, List<String> allowed) {
    this.allowed = allowed;
    this.settings = settings;
    this.maxBody = maxBody;
    folder = new CacheFolder(settings);
    standIns = new CookieStandIns(new Fingerprints(settings.keyFile()));
    files = new BodyBudget(0, Integer.MAX_VALUE, settings.folder());
  }

  public CacheSettings settings() {
    return settings;
  }

  /** Answers for robots.txt have keys of their own, since a 404 is a good one only there. */
  public CacheKey key(FetchRequest request, Site site, boolean robots) {
    return CacheKey.of(request, site, robots, standIns);
  }

  /** Whether the address guard would surely let this instance load it, as it stands now. */
  public boolean passesGuard(CacheHit hit) {
    return !hit.unguarded() && allowed.containsAll(hit.allowed());
  }

  public @Nullable CacheHit find(CacheKey key) {
    Path path = folder.path(key.hash());
    try (FileChannel file = FileChannel.open(path)) {
      WarcEntry entry = WarcEntry.read(file);
      boolean fits =
          entry.all(WarcEntry.KEY).equals(List.of(key.hash()))
              && entry.all(WarcEntry.REFERRER).stream().allMatch(key.referrer()::equals)
              && (settings.offline() || !entry.has(WarcEntry.OFFLINE_ONLY));
      return fits ? CacheHit.of(key, entry) : null;
    } catch (IOException | RuntimeException e) {
      folder.trouble(path, e);
      return null;
    }
  }

  /**
   * A stored response that is open.
   *
   * @param changed a 304 has given it headers that its file lacks
   */
  public record Replay(Response response, boolean changed) {}

  /**
   * The stored response, as the answer to this request; null if it is gone, is damaged or cannot
   * answer it. It waits while too many are open.
   *
   * @param notModified the headers of the 304 that the server has just answered with, if it has
   */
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
    Path path = folder.path(hit.key().hash());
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
          entry.record().truncated() != WarcTruncationReason.NOT_TRUNCATED && needsBody(response);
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

  /** The body in a file that this process has just written. */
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
    return new ResponseBody(
        BodyBuffer.of(files, file, entry.start() + entry.headLength(), size),
        entry.all(WarcEntry.CODING),
        request.delivery() != FetchRequest.Delivery.DOWNLOAD,
        size <= BodyBuffer.LARGE || request.delivery() == FetchRequest.Delivery.WHOLE,
        maxBody,
        new ReadDeadline(Duration.ZERO, 0), // A file is never waited for.
        failure -> failure);
  }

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

  /** Whether the response or its request says no-store, or it may vary by anything at all. */
  static boolean forbidsStoring(Response response) {
    StoredHead head = new StoredHead(response.status(), response.headers());
    return head.lists("Cache-Control", "no-store")
        || head.lists("Vary", "*")
        || response.request().request().headers().entrySet().stream()
            .anyMatch(
                h ->
                    h.getKey().equalsIgnoreCase("Cache-Control")
                        && h.getValue().matches("(?i).*no-store.*"));
  }

  /**
   * Weir reads no body of a redirect, of an image that a crawl skips, or of a missing robots.txt.
   */
  static boolean needsBody(Response response) {
    return response.redirect() == null && !response.isSkipped() && response.failure() == null;
  }
}
