package dev.weir.app.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.input.InputException;
import dev.weir.output.file.OutputException;
import dev.weir.stage.store.DamagedValueException;
import dev.weir.stage.store.StoredFormat;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * What a finished run leaves for {@code --retry}: its failures, and the entries of the crawl stage
 * that hold their requests and the pages that their crawls have seen. Each part is a length and a
 * stored value. The first part is the {@link Head}, and the last is an empty one.
 */
record RetryFile(Path path) {
  private static final StoredFormat<Head> HEAD = new StoredFormat<>(Head.class);
  private static final StoredFormat<Part> PART = new StoredFormat<>(Part.class);

  /**
   * The run that has failed.
   *
   * @param nextPosition beyond that of all its jobs
   * @param hadOutput its output was a file that was not empty
   * @param hadSites it had a sites file, without whose logins a page may be a refusal
   * @param tally its counts, and those of the runs that it has retried
   */
  record Head(
      String fingerprint, long nextPosition, boolean hadOutput, boolean hadSites, JsonNode tally) {}

  /**
   * An entry of the table or, without a key, a failure record.
   *
   * @param retryable a retry takes the failure up
   */
  record Part(byte @Nullable [] key, byte[] value, boolean retryable) {}

  /** {@code parts} hands each part to its argument. Only the owner may read the file. */
  void write(Head head, Consumer<Consumer<Part>> parts) {
    try (FileOutputStream file = new FileOutputStream(path.toFile())) {
      if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-------"));
      }
      DataOutputStream out = new DataOutputStream(new BufferedOutputStream(file, 1 << 16));
      write(out, HEAD.write(head));
      parts.accept(part -> write(out, PART.write(part)));
      write(out, new byte[0]);
      out.flush();
      file.getFD().sync();
    } catch (IOException e) {
      throw new OutputException(path.toString(), e);
    }
  }

  private void write(DataOutputStream out, byte[] value) {
    try {
      out.writeInt(value.length);
      out.write(value);
    } catch (IOException e) {
      throw new OutputException(path.toString(), e);
    }
  }

  Head head() {
    try (DataInputStream in = open()) {
      return HEAD.read(next(in));
    } catch (IOException | DamagedValueException e) {
      throw unreadable(e);
    }
  }

  /** Lets the reader go through the parts. */
  void read(Consumer<Stream<Part>> reader) {
    try (DataInputStream in = open()) {
      next(in);
      reader.accept(
          Stream.generate(() -> Uncheck.get(() -> next(in)))
              .takeWhile(part -> part.length > 0)
              .map(PART::read));
    } catch (IOException | UncheckedIOException | DamagedValueException e) {
      throw unreadable(e);
    }
  }

  private DataInputStream open() throws IOException {
    return new DataInputStream(new BufferedInputStream(Files.newInputStream(path), 1 << 16));
  }

  private static byte[] next(DataInputStream in) throws IOException {
    int length = in.readInt();
    byte[] value = in.readNBytes(Math.max(0, length));
    if (value.length != length) {
      throw new EOFException();
    }
    return value;
  }

  private InputException unreadable(Exception e) {
    return e instanceof FileSystemException refusal
        ? InputException.of(path.toString(), refusal)
        : new InputException(path + " is damaged; leave out --retry for a new run");
  }
}
