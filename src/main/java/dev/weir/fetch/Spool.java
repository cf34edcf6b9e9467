package dev.weir.fetch;

import dev.weir.event.Reason;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a body as they came, in memory or in a file. An event loop appends, one other thread
 * reads, and any thread may close. While it streams, the loop stops reading the socket once the
 * spool is full, and the reader empties it and asks for more, so one buffer serves a file of any
 * size.
 */
final class Spool {
  /** The size from which a body may be streamed. */
  static final int LARGE = 1 << 20;

  /** Leaves room for what is still on its way when the loop stops reading. */
  private static final int MAX_IN_MEMORY = LARGE + (LARGE >> 2);

  /** Up to this length, a body that announces it gets one exact array. */
  private static final int MAX_ANNOUNCED = 2 * LARGE;

  /** The JDK reads a file through a direct buffer of the read's size, which each thread keeps. */
  private static final int MAX_READ = 64 * 1024;

  private static final byte[] EMPTY = new byte[0];

  private final SpoolRoom room;
  private final long announced;
  private byte[] memory = EMPTY;
  private @Nullable FileChannel file;
  private long size;
  private long position;
  private boolean ended;
  private volatile boolean closed;
  private Outcome.@Nullable Failed failure;
  private @Nullable Runnable resume;
  private @Nullable Runnable abort;

  /** {@code announced} is the length that the server gave, or -1. */
  Spool(SpoolRoom room, long announced) {
    this.room = room;
    this.announced = announced;
  }

  /** The first {@code size} bytes of a file that the room has opened. The spool closes it. */
  static Spool of(SpoolRoom room, FileChannel file, long size) {
    Spool spool = new Spool(room, size);
    spool.file = file;
    spool.size = size;
    spool.ended = true;
    return spool;
  }

  /** Turns to streaming. The reader's thread will ask for more bytes, or for none. */
  synchronized void stream(Runnable more, Runnable none) {
    resume = more;
    abort = none;
  }

  /** Returns whether the spool now holds more than {@link #LARGE} bytes. */
  synchronized boolean append(ByteBuf bytes) throws BodyException {
    checkOpen();
    int count = bytes.readableBytes();
    try {
      if (file == null && size + count > memory.length && !grow(size + count)) {
        file = room.newFile();
        write(file, ByteBuffer.wrap(memory, 0, (int) size), 0);
        dropMemory();
      }
      if (file == null) {
        bytes.readBytes(memory, (int) size, count);
      } else {
        write(file, bytes.nioBuffer(), size);
      }
    } catch (IOException e) {
      throw new BodyException(room.unwritable(e));
    }
    size += count;
    if (resume != null) {
      notifyAll();
    }
    return size > LARGE;
  }

  private boolean grow(long needed) {
    long doubled = Math.max(needed, Math.max(8192, 2L * memory.length));
    boolean exact = announced >= needed && announced <= MAX_ANNOUNCED;
    int capacity = (int) (exact ? announced : doubled > LARGE ? MAX_IN_MEMORY : doubled);
    if (needed > capacity || !room.reserve(capacity - memory.length)) {
      return false;
    }
    try {
      memory = Arrays.copyOf(memory, capacity);
    } catch (OutOfMemoryError e) {
      room.release(capacity - memory.length);
      throw e;
    }
    return true;
  }

  private static void write(FileChannel file, ByteBuffer bytes, long start) throws IOException {
    for (long at = start; bytes.hasRemaining(); ) {
      at += file.write(bytes, at);
    }
  }

  private void dropMemory() {
    room.release(memory.length);
    memory = EMPTY;
  }

  synchronized void end() {
    ended = true;
    notifyAll();
  }

  /** The reader meets this failure after the bytes that did arrive. */
  synchronized void fail(Outcome.Failed cause) {
    failure = cause;
    notifyAll();
  }

  /** The length of the whole body, or -1 if that is not known yet. */
  synchronized long length() {
    return ended && resume == null ? size : announced;
  }

  /** The whole body, mostly without a copy, if it lies in memory; else null. */
  synchronized byte @Nullable [] inMemory() throws BodyException {
    checkOpen();
    if (!ended || resume != null || file != null) {
      return null;
    }
    return memory.length == size ? memory : Arrays.copyOf(memory, (int) size);
  }

  /** Goes back to the first byte, unless that has been streamed away. */
  synchronized boolean rewind() {
    if (resume == null) {
      position = 0;
    }
    return resume == null;
  }

  /** Blocks for at least one byte. Returns -1 only at the end of a whole body. */
  synchronized int read(byte[] into, int offset, int length, Patience patience)
      throws BodyException {
    checkOpen();
    while (position == size) {
      if (failure != null) {
        throw new BodyException(failure);
      }
      if (ended) {
        return -1;
      }
      waitForBytes(patience);
    }
    patience.heard();
    int count = (int) Math.min(Math.min(length, MAX_READ), size - position);
    if (file == null) {
      System.arraycopy(memory, (int) position, into, offset, count);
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
  private void waitForBytes(Patience patience) throws BodyException {
    long before = System.nanoTime();
    try {
      TimeUnit.NANOSECONDS.timedWait(this, patience.left());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BodyException(Failures.stopped());
    }
    patience.waited(System.nanoTime() - before);
    checkOpen();
  }

  private int readFile(FileChannel from, ByteBuffer into) throws BodyException {
    String fault;
    try {
      int count = from.read(into, position);
      if (count >= 0) {
        return count;
      }
      fault = "it shrank while it was read";
    } catch (ClosedChannelException e) {
      throw new BodyException(Failures.stopped());
    } catch (IOException e) {
      fault = Failures.words(e);
    }
    throw new BodyException(
        Failures.passing(Reason.BAD_RESPONSE, "the file cannot be read: " + fault));
  }

  void checkOpen() throws BodyException {
    if (closed) {
      throw new BodyException(Failures.stopped());
    }
  }

  synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    dropMemory();
    if (abort != null && !ended) {
      abort.run();
    }
    notifyAll();
    if (file != null) {
      room.close(file);
    }
  }
}
