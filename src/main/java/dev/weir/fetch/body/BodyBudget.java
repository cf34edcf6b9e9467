package dev.weir.fetch.body;

import dev.weir.event.Flag;
import dev.weir.event.Reason;
import dev.weir.fetch.ExhaustedResource;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.FetchFailures;
import io.netty.util.internal.PlatformDependent;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The memory that all bodies of a fetcher share, and the folder for the rest. Thread-safe. */
public final class BodyBudget {
  private final long budget;
  private final Path scratch;

  private final Semaphore files;

  /** Kept for good, since getting memory from the system costs more than filling it. */
  private final Deque<ByteBuffer> spare = new ConcurrentLinkedDeque<>();

  private final AtomicLong used = new AtomicLong();

  /** {@code files} is how many bodies may have an open file at once. */
  public BodyBudget(long budget, int files, Path scratch) {
    this.files = new Semaphore(files);
    this.budget = budget;
    this.scratch = scratch;
  }

  /** Null if the budget is used up. */
  @Nullable ByteBuffer takeBlock() {
    // The sockets' buffers count against the same limit of Java's.
    long last = Math.min(budget, PlatformDependent.maxDirectMemory() / 4) - BodyMemory.BLOCK;
    if (used.getAndUpdate(now -> now > last ? now : now + BodyMemory.BLOCK) > last) {
      return null;
    }
    ByteBuffer block = spare.poll();
    try {
      return block != null ? block : ByteBuffer.allocateDirect(BodyMemory.BLOCK);
    } catch (OutOfMemoryError e) {
      used.addAndGet(-BodyMemory.BLOCK);
      throw e;
    }
  }

  void giveBack(List<ByteBuffer> blocks) {
    blocks.forEach(spare::push);
    used.addAndGet(-(long) blocks.size() * BodyMemory.BLOCK);
  }

  public long used() {
    return used.get();
  }

  /** On Unix the JDK unlinks such a file as it opens it, so not even kill -9 leaves it behind. */
  FileChannel newFile() throws IOException {
    Files.createDirectories(scratch);
    Path path = Files.createTempFile(scratch, "body", null);
    try {
      return open(
          path,
          StandardOpenOption.READ,
          StandardOpenOption.WRITE,
          StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      Files.deleteIfExists(path);
      throw e;
    }
  }

  /**
   * Opens a file within the bodies' share of the handles, so that they never take those that the
   * broker and the stores need. Give it back to {@link #close}.
   */
  public FileChannel open(Path path, OpenOption... options) throws IOException {
    if (!files.tryAcquire()) {
      throw new FileSystemException(path.toString(), null, "Too many open files");
    }
    try {
      return FileChannel.open(path, options);
    } catch (IOException | RuntimeException | Error e) {
      files.release();
      throw e;
    }
  }

  public void close(FileChannel file) {
    try {
      file.close();
    } catch (IOException e) {
      // Nothing in the file is wanted any more.
    } finally {
      files.release();
    }
  }

  /**
   * Says why a body could not be written to the scratch folder, which is never the page's fault.
   */
  FetchFailure unwritable(IOException error) {
    return unwritable(scratch, error);
  }

  public static FetchFailure unwritable(Path scratch, IOException error) {
    ExhaustedResource shortage = ExhaustedResource.of(error);
    if (shortage != null) {
      return shortage.failure();
    }
    // Without the file's own name, so that the warnings of one outage all read the same.
    String why =
        error instanceof AccessDeniedException
            ? "permission denied"
            : error instanceof FileSystemException system
                ? Objects.requireNonNullElse(system.getReason(), "it is not a usable folder")
                : FetchFailures.rootMessage(error);
    return FetchFailures.local(
        Reason.TOO_LARGE,
        "a body cannot be stored in %s: %s; make room there, check its permissions, or lower %s or %s"
            .formatted(scratch, why, Flag.CONCURRENCY, Flag.MAX_BODY));
  }
}
