package dev.weir.output.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.input.InputException;
import dev.weir.output.database.dialect.SqliteFile;
import dev.weir.output.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * One output file or stream. It passes on whole records only, so nothing printed on the same
 * terminal lands inside one. It uses streams, as an interrupt would close a channel.
 */
public final class OutputFile implements AutoCloseable {
  /** The most bytes of results that wait in memory for a first one with a value. */
  public static final int MOST_WAITING = 16 << 20;

  private static final int BATCH = 64 << 10;
  private static final Pattern DESCRIPTOR = Pattern.compile("/dev/(stdout|stderr|fd/.*)|/proc/.*");

  private final ByteArrayOutputStream batch = new ByteArrayOutputStream(2 * BATCH);
  private final OutputStream out;
  private final String name;
  private final boolean file;
  private final boolean onTerminal;
  private final Terminal terminal;
  private long length;

  /** The file still holds an earlier run's results, so all that is written waits in the batch. */
  private boolean held;

  public OutputFile(
      OutputStream out, String name, boolean file, boolean onTerminal, Terminal terminal) {
    this.onTerminal = onTerminal;
    this.out = out;
    this.name = name;
    this.file = file;
    this.terminal = terminal;
  }

  /** True for a regular file, or a name that does not exist yet. Never for /dev/stdout. */
  public static boolean isFile(Path path) {
    return !DESCRIPTOR.matcher(path.toAbsolutePath().normalize().toString()).matches()
        && (Files.isRegularFile(path) || !Files.exists(path));
  }

  /** Opens the path and changes nothing in it yet. */
  public static OutputFile open(Path path, Terminal terminal) {
    if (isFile(path) && SqliteFile.isDatabase(path)) {
      throw new InputException(
          path + " is a SQLite database, which text would overwrite; choose another name");
    }
    try {
      return new OutputFile(
          new FileOutputStream(path.toFile(), true),
          path.toString(),
          isFile(path),
          Terminal.isAt(path),
          terminal);
    } catch (IOException e) {
      throw OutputException.onOpening(path.toString(), e);
    }
  }

  /** Cuts a file to its length at the last checkpoint, which is 0 for a new run. */
  public void truncate(long keep) {
    if (!file) {
      return;
    }
    try (RandomAccessFile content = new RandomAccessFile(name, "rw")) {
      if (content.length() < keep) {
        throw new InputException(
            name + " is shorter than the interrupted run left it; put it back, or use --restart");
      }
      content.setLength(keep);
      length = keep;
    } catch (IOException e) {
      throw OutputException.onOpening(name, e);
    }
  }

  /**
   * In place of {@code truncate(0)}: leaves what the file holds, if anything, until {@link
   * #release}.
   */
  public void hold() {
    held = file && new File(name).length() > 0;
  }

  public boolean isHeld() {
    return held;
  }

  public void release() {
    if (held) {
      long waiting = length;
      truncate(0);
      length = waiting;
      held = false;
    }
  }

  public Terminal terminal() {
    return terminal;
  }

  public boolean isFile() {
    return file;
  }

  /** On a terminal, {@link #line} escapes a page's control characters as JSON does. */
  public boolean isTerminal() {
    return onTerminal;
  }

  /** Bytes so far, buffered ones included. */
  public long length() {
    return length;
  }

  public void line(byte[] record) {
    batch.writeBytes(
        onTerminal ? Terminal.plainJson(new String(record, UTF_8)).getBytes(UTF_8) : record);
    batch.write('\n');
    length += record.length + 1;
    if (batch.size() > MOST_WAITING) {
      release();
    }
    if (batch.size() >= BATCH) {
      flush();
    }
  }

  public void line(String record) {
    line(record.getBytes(UTF_8));
  }

  public void flush() {
    if (batch.size() == 0 || held) {
      return;
    }
    try {
      if (file) {
        batch.writeTo(out);
      } else {
        synchronized (terminal) {
          terminal.wipe();
          batch.writeTo(out);
          out.flush();
        }
      }
    } catch (IOException e) {
      throw new OutputException(name, e);
    } finally {
      batch.reset(); // Part of it may be out already, so it is never written again.
    }
  }

  public void sync() {
    flush();
    try {
      if (file && out instanceof FileOutputStream stream) {
        stream.getFD().sync();
      }
    } catch (IOException e) {
      throw new OutputException(name, e);
    }
  }

  @Override
  public void close() {
    try (out) {
      flush();
    } catch (IOException e) {
      throw new OutputException(name, e);
    }
  }
}
