package dev.weir.page.cache;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Keeps the folder within its size, by deleting the files that were used longest ago. It measures
 * the folder itself, at its first write and then after each tenth of the limit at most, so it also
 * sees what other processes have written. Thread-safe.
 */
final class SizeLimit {
  static final String PARTIAL = "partial";

  /** A file takes whole blocks of the disk. */
  private static final long BLOCK = 4096;

  /** The ages of this many files stand for all, so that memory does not grow with the cache. */
  private static final int SAMPLE = 4096;

  /** A partial file that has not grown for this long is that of a killed process. */
  private static final Duration ABANDONED = Duration.ofHours(1);

  private final Path root;
  private final long bytes;
  private final ReentrantLock sweeping = new ReentrantLock();

  /** What may still be written before the folder is measured again. */
  private final AtomicLong room = new AtomicLong();

  private record Use(Instant time, long size) {}

  SizeLimit(Path root, long bytes) {
    this.root = root;
    this.bytes = bytes;
  }

  long bytes() {
    return bytes;
  }

  /** Blocks while it makes room, unless another thread is doing so. */
  void added(long size) throws IOException {
    room.addAndGet(-onDisk(size));
    while (room.get() < 0 && sweeping.tryLock()) {
      try {
        room.set(0);
        room.addAndGet(Math.max(0, Math.min(bytes / 10, bytes - shrink())));
      } finally {
        sweeping.unlock();
      }
    }
  }

  /** Leaves a tenth of the limit free, and returns the folder's size. */
  private long shrink() throws IOException {
    long target = bytes - bytes / 10;
    Sweep sweep = sweep(Instant.MIN);
    for (long before = Long.MAX_VALUE; sweep.total > target && sweep.total < before; ) {
      before = sweep.total;
      sweep = sweep(sweep.endOfOldest(1 - (double) target / sweep.total));
    }
    return sweep.total;
  }

  private Sweep sweep(Instant until) throws IOException {
    Sweep sweep = new Sweep(until);
    Files.walkFileTree(root, sweep);
    return sweep;
  }

  private static long onDisk(long size) {
    return (size + BLOCK - 1) / BLOCK * BLOCK;
  }

  /** One walk, which deletes the files last used up to a time, and measures the others. */
  private static final class Sweep extends SimpleFileVisitor<Path> {
    private final Instant until;
    private final Instant abandoned = Instant.now().minus(ABANDONED);
    private final List<Use> sample = new ArrayList<>();
    private long count;
    private long total;

    Sweep(Instant until) {
      this.until = until;
    }

    @Override
    public FileVisitResult visitFile(Path path, BasicFileAttributes file) throws IOException {
      Use use = new Use(file.lastModifiedTime().toInstant(), onDisk(file.size()));
      String name = path.toString();
      boolean entry = name.endsWith(".warc");
      if (entry
          ? !use.time().isAfter(until)
          : name.endsWith(".part") && use.time().isBefore(abandoned)) {
        Files.deleteIfExists(path);
      } else if (entry) {
        total += use.size();
        long place = ThreadLocalRandom.current().nextLong(++count);
        if (sample.size() < SAMPLE) {
          sample.add(use);
        } else if (place < SAMPLE) {
          sample.set((int) place, use);
        }
      }
      return FileVisitResult.CONTINUE;
    }

    /** Another process may have deleted the file just now. */
    @Override
    public FileVisitResult visitFileFailed(Path path, IOException cause) {
      return FileVisitResult.CONTINUE;
    }

    /** The time up to which this share of all bytes was last used. */
    Instant endOfOldest(double share) {
      sample.sort(Comparator.comparing(Use::time));
      double left = share * sample.stream().mapToLong(Use::size).sum();
      Instant end = Instant.MIN;
      for (int i = 0; i < sample.size() && left > 0; i++) {
        left -= (double) sample.get(i).size();
        end = sample.get(i).time();
      }
      return end;
    }
  }
}
