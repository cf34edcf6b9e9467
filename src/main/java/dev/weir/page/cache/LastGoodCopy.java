package dev.weir.page.cache;

import dev.weir.fetch.body.ResponseBody;
import dev.weir.fetch.http.FetchRequest;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Set;

/**
 * Keeps the last copy of a page on which its query worked, which {@code weir repair} compares the
 * redesigned page with.
 *
 * <p>A stored response that is about to be replaced gets a second name instead, if the query finds
 * a field in it that the new response lacks. So a broken copy never follows a good one, and the
 * cache holds nothing that it did not hold before. The query runs on the old copies themselves, so
 * it does not matter which recipe or which release has stored them. All methods block, and none
 * throws.
 */
record LastGoodCopy(DiskStore cache, CacheKey key, FetchRequest request) {

  /** A page may lose its fields one after the other, and the fullest copy then stays. */
  void keepIfBetterThan(PageReading now) {
    Set<String> replaced = filledIn(current(), now);
    if (!now.filled().containsAll(replaced) && replaced.size() >= filledIn(kept(), now).size()) {
      keep();
    }
  }

  /** For where no query can tell which copy is better, as for a page that now redirects. */
  void keepIfFirst() {
    if (!Files.exists(kept())) {
      keep();
    }
  }

  /** Keeps the stored response, if it is a page. */
  void keep() {
    try {
      if (read(current()).head().status() / 100 == 2) {
        Files.move(current(), kept(), StandardCopyOption.ATOMIC_MOVE);
        cache.folder.touchLastGood(key.hash());
      }
    } catch (IOException | RuntimeException e) {
      cache.folder.trouble(current(), e);
    }
  }

  private Set<String> filledIn(Path copy, PageReading now) {
    try {
      WarcEntry entry = read(copy);
      if (now.rendered() && entry.has(WarcEntry.FILLED)) {
        return Set.copyOf(List.of(entry.all(WarcEntry.FILLED).get(0).split(" ")));
      }
      try (ResponseBody body = cache.bodyOf(copy, request)) {
        return now.again().filledIn(entry.head().headers().get("Content-Type"), body.bytes());
      }
    } catch (IOException | RuntimeException missingOrUnreadable) {
      return Set.of();
    }
  }

  private static WarcEntry read(Path path) throws IOException {
    try (FileChannel file = FileChannel.open(path)) {
      return WarcEntry.read(file);
    }
  }

  private Path current() {
    return cache.folder.path(key.hash());
  }

  private Path kept() {
    return cache.folder.lastGood(key.hash());
  }
}
