package dev.weir.fetch;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicLong;

/** The memory that all bodies of a fetcher share, and the folder for the rest. Thread-safe. */
final class SpoolRoom {
  private final long budget;
  private final Path scratch;
  private final AtomicLong used = new AtomicLong();

  SpoolRoom(long budget, Path scratch) {
    this.budget = budget;
    this.scratch = scratch;
  }

  boolean reserve(int bytes) {
    if (used.addAndGet(bytes) <= budget) {
      return true;
    }
    release(bytes);
    return false;
  }

  void release(int bytes) {
    used.addAndGet(-bytes);
  }

  long used() {
    return used.get();
  }

  Path scratch() {
    return scratch;
  }

  /** On Unix the JDK unlinks such a file as it opens it, so not even kill -9 leaves it behind. */
  FileChannel newFile() throws IOException {
    Files.createDirectories(scratch);
    return FileChannel.open(
        Files.createTempFile(scratch, "body", null),
        StandardOpenOption.READ,
        StandardOpenOption.WRITE,
        StandardOpenOption.DELETE_ON_CLOSE);
  }
}
