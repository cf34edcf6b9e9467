package dev.weir.fetch.body;

import dev.weir.event.Reason;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.FetchFailures;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a body as they came, in memory or in a file. An event loop appends, one other thread
 * reads, and any thread may close. While it streams, the loop stops reading the socket once the
 * buffer is full, and the reader empties it and asks for more, so one buffer serves a file of any
 * size.
 */
public final class BodyBuffer {
  /** The size from which a body may be streamed. */
  public static final int LARGE = 1 << 20;

  /** Leaves room for what is still on its way when the loop stops reading. */
  private static final int MAX_IN_MEMORY = 2 * LARGE;

  /** The JDK reads a file through a direct buffer of the read's size, which each thread keeps. */
  private static final int MAX_READ = 64 * 1024;

  private final BodyBudget budget;
  private final long announced;
  private final BodyMemory memory;
  private @Nullable FileChannel file;
  private long fileStart;
  private long size;
  private long position;
  private boolean ended;
  private volatile boolean closed;
  private @Nullable FetchFailure failure;
  private @Nullable Runnable resume;
  private @Nullable Runnable abort;
  private volatile ResponseBody.@Nullable Sink copy;
  private volatile boolean copied;

  /** {@code announced} is the length that the server gave, or -1. */
  public BodyBuffer(BodyBudget budget, long announced) {
    this.budget = budget;
    this.announced = announced;
    this.memory = new BodyMemory(budget);
  }

  /**
   * So many bytes, from {@code start} on, of a file that the budget has opened. The buffer closes
   * it.
   */
  public static BodyBuffer of(BodyBudget budget, FileChannel file, long start, long size) {
    BodyBuffer buffer = new BodyBuffer(budget, size);
    buffer.file = file;
    buffer.fileStart = start;
    buffer.size = size;
    buffer.ended = true;
    return buffer;
  }

  /**
   * Starts streaming. The reader runs {@code more} to resume the download, or {@code none} to end
   * it.
   */
  public synchronized void stream(Runnable more, Runnable none) {
    resume = more;
    abort = none;
  }

  /** Returns whether the buffer now holds more than {@link #LARGE} bytes. */
  public synchronized boolean append(ByteBuf bytes) throws FetchException {
    checkOpen();
    int count = bytes.readableBytes();
    try {
      if (file == null && !(size + count <= MAX_IN_MEMORY && memory.reserve(size + count))) {
        file = budget.newFile();
        for (int at = 0; at < size; at += BodyMemory.BLOCK) {
          write(file, memory.part(at, (int) size - at), at);
        }
        memory.release();
      }
      if (file == null) {
        memory.write((int) size, bytes);
      } else {
        write(file, bytes.nioBuffer(), size);
      }
    } catch (IOException e) {
      throw new FetchException(budget.unwritable(e));
    }
    size += count;
    if (resume != null) {
      notifyAll();
    }
    return size > LARGE;
  }

  private static void write(FileChannel file, ByteBuffer bytes, long start) throws IOException {
    for (long at = start; bytes.hasRemaining(); ) {
      at += file.write(bytes, at);
    }
  }

  public synchronized void end() {
    ended = true;
    notifyAll();
  }

  /** The reader meets this failure after the bytes that did arrive. */
  public synchronized void fail(FetchFailure cause) {
    failure = cause;
    notifyAll();
  }

  /** The length of the whole body, or -1 if that is not known yet. */
  synchronized long length() {
    return ended && resume == null ? size : announced;
  }

  /** A copy of the whole body, if it lies in memory; else null. */
  synchronized byte @Nullable [] inMemory() throws FetchException {
    checkOpen();
    if (!ended || resume != null || file != null) {
      return null;
    }
    byte[] all = new byte[(int) size];
    memory.read(0, all, 0, all.length);
    return all;
  }

  /** Goes back to the first byte, unless that has been streamed away. */
  synchronized boolean rewind() {
    if (resume == null) {
      position = 0;
    }
    return resume == null;
  }

  void copyAsRead(ResponseBody.Sink sink) {
    copy = sink;
  }

  /** Copies a body that has arrived, and leaves its reader's place as it is. */
  void copyNow(ResponseBody.Sink sink, ReadDeadline deadline) {
    long place = seek(0);
    try {
      byte[] chunk = new byte[(int) Math.max(1, Math.min(length(), MAX_READ))];
      for (int count; (count = take(chunk, 0, chunk.length, deadline)) >= 0; ) {
        sink.accept(chunk, 0, count);
      }
      copied = true;
    } catch (FetchException e) {
      // The reader will meet the same failure.
    } finally {
      seek(place);
    }
  }

  private synchronized long seek(long place) {
    long before = position;
    position = place;
    return before;
  }

  boolean wasCopied() {
    return copied;
  }

  /** Blocks for at least one byte. Returns -1 only at the end of a whole body. */
  int read(byte[] into, int offset, int length, ReadDeadline deadline) throws FetchException {
    int count = take(into, offset, length, deadline);
    // The copy may block, so it is made outside the lock that the event loop needs.
    ResponseBody.Sink sink = copy;
    if (sink != null && count < 0) {
      copied = true;
    } else if (sink != null) {
      sink.accept(into, offset, count);
    }
    return count;
  }

  private synchronized int take(byte[] into, int offset, int length, ReadDeadline deadline)
      throws FetchException {
    checkOpen();
    while (position == size) {
      if (failure != null) {
        throw new FetchException(failure);
      }
      if (ended) {
        return -1;
      }
      waitForBytes(deadline);
    }
    deadline.heard();
    int count = (int) Math.min(Math.min(length, MAX_READ), size - position);
    if (file == null) {
      memory.read((int) position, into, offset, count);
    } else {
      count = readFile(file, ByteBuffer.wrap(into, offset, count));
    }
    position += count;
    if (position == size && resume != null) {
      boolean paused = size > LARGE;
      position = 0;
      size = 0;
      if (paused) {
        resume.run();
      }
    }
    return count;
  }

  @SuppressWarnings("WaitNotInLoop") // The loop is in the caller.
  private void waitForBytes(ReadDeadline deadline) throws FetchException {
    long before = System.nanoTime();
    try {
      TimeUnit.NANOSECONDS.timedWait(this, deadline.left());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new FetchException(FetchFailures.stopped());
    }
    deadline.waited(System.nanoTime() - before);
    checkOpen();
  }

  private int readFile(FileChannel from, ByteBuffer into) throws FetchException {
    String fault;
    try {
      int count = from.read(into, fileStart + position);
      if (count >= 0) {
        return count;
      }
      fault = "it shrank while it was read";
    } catch (ClosedChannelException e) {
      throw new FetchException(FetchFailures.stopped());
    } catch (IOException e) {
      fault = FetchFailures.rootMessage(e);
    }
    throw new FetchException(
        FetchFailures.temporary(Reason.BAD_RESPONSE, "the file cannot be read: " + fault));
  }

  void checkOpen() throws FetchException {
    if (closed) {
      throw new FetchException(FetchFailures.stopped());
    }
  }

  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    memory.release();
    if (abort != null && !ended) {
      abort.run();
    }
    notifyAll();
    if (file != null) {
      budget.close(file);
    }
  }
}
