package dev.weir.page.cache;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where the cache's files lie. Each response is one file, named by its key, so the names are the
 * index and take no memory. A file is written under another name and then renamed, so several
 * processes can share the folder without a lock, and may be killed at any moment. Thread-safe.
 */
public final class CacheFolder {
  /** Each format has a folder of its own, so a release never reads what it does not know. */
  static final String FORMAT = "1";

  private static final String LAST_GOOD = ".good.warc";

  private static final Logger LOG = LoggerFactory.getLogger(CacheFolder.class);
  private static final long BETWEEN_WARNINGS = TimeUnit.MINUTES.toNanos(1);

  private final Path root;
  private final SizeLimit limit;
  private final AtomicLong warnAt = new AtomicLong(System.nanoTime());

  CacheFolder(CacheSettings settings) {
    root = settings.folder().resolve("v" + FORMAT);
    limit = new SizeLimit(root, settings.maxBytes());
  }

  /** Throws unless the folder can be used. Unless Weir is offline, it makes and indexes it. */
  public static void prepare(CacheSettings settings) throws IOException {
    CacheFolder folder = new CacheFolder(settings);
    if (settings.offline()) {
      if (!Files.readAttributes(settings.folder(), BasicFileAttributes.class).isDirectory()) {
        throw new NotDirectoryException(settings.folder().toString());
      }
      return;
    }
    Files.createDirectories(settings.folder());
    // The pages behind a login are for the user's eyes alone.
    boolean posix = folder.root.getFileSystem().supportedFileAttributeViews().contains("posix");
    Files.createDirectories(
        folder.root,
        posix
            ? new FileAttribute<?>[] {
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"))
            }
            : new FileAttribute<?>[0]);
    if (!Files.isWritable(folder.root)) {
      throw new AccessDeniedException(folder.root.toString());
    }
    folder.index();
  }

  /** Gives each WARC file that lies at the top of the format's folder its place. */
  private void index() throws IOException {
    try (DirectoryStream<Path> loose = Files.newDirectoryStream(root, "*.warc")) {
      for (Path path : loose) {
        try (FileChannel file = FileChannel.open(path)) {
          String hash = WarcEntry.read(file).all(WarcEntry.KEY).get(0);
          if (WarcEntry.holdsSeveral(path)) {
            throw new IOException(
                "it holds several responses, and the cache needs a file for each");
          } else if (hash.matches("[0-9a-f]{64}")) {
            put(path, path.toString().endsWith(LAST_GOOD) ? lastGood(hash) : path(hash));
          }
        } catch (IOException | RuntimeException e) {
          trouble(path, e);
        }
      }
    }
  }

  Path path(String hash) {
    return root.resolve(hash.substring(0, 2)).resolve(hash + ".warc");
  }

  /** Where a response's {@link LastGoodCopy} lies, if it has one. */
  Path lastGood(String hash) {
    return path(hash).resolveSibling(hash + LAST_GOOD);
  }

  /** The copy counts as used whenever its page is, so that it does not make room before that. */
  void touchLastGood(String hash) {
    // Most pages have none, and this call then only returns false.
    boolean unused = lastGood(hash).toFile().setLastModified(System.currentTimeMillis());
  }

  /** A name for a file that is being written. */
  Path newPartial() throws IOException {
    return Files.createDirectories(root.resolve(SizeLimit.PARTIAL))
        .resolve(UUID.randomUUID() + ".part");
  }

  /** One response may take half of the cache. */
  long largestEntry() {
    return limit.bytes() / 2;
  }

  void put(Path whole, Path path) throws IOException {
    long size = Files.size(whole);
    Files.createDirectories(path.getParent());
    Files.move(whole, path, StandardCopyOption.ATOMIC_MOVE);
    limit.added(size);
  }

  void delete(Path path) {
    try {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      trouble(path, e);
    }
  }

  /** No fault of the cache fails a page, so it is only logged, once a minute at most. */
  void trouble(Path path, Exception cause) {
    long now = System.nanoTime();
    long due = warnAt.get();
    if (!(cause instanceof NoSuchFileException)
        && now - due >= 0
        && warnAt.compareAndSet(due, now + BETWEEN_WARNINGS)) {
      LOG.warn("The cache does without {}: {}", path, cause.toString());
    }
  }
}
