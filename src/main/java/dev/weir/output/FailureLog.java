package dev.weir.output;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.answer.Failure;
import dev.weir.input.InputException;
import dev.weir.output.file.FileSwap;
import dev.weir.output.file.OutputFile;
import dev.weir.output.terminal.Terminal;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Shows the first failures on the terminal, and writes all of them to --failures, if given. */
final class FailureLog implements AutoCloseable {
  private static final int SHOWN = 20;

  private final @Nullable Path path;
  private final OutputFile file;
  private final Terminal terminal;
  private long seen;

  /** Opens the file, and changes nothing in it yet. */
  FailureLog(@Nullable Path path, Terminal terminal) {
    this.path = path;
    this.terminal = terminal;
    file =
        path == null
            ? new OutputFile(OutputStream.nullOutputStream(), "", false, false, terminal)
            : OutputFile.open(path, terminal);
  }

  /**
   * Puts a copy in the file's place, so that emptying it cannot cut short a program that is still
   * reading it, as in {@code cat failed | weir run - --failures failed}.
   */
  static void spareReaders(@Nullable Path path) {
    if (path != null && OutputFile.isFile(path) && path.toFile().length() > 0) {
      Path folder = path.toAbsolutePath().resolveSibling(".");
      if (Files.isWritable(folder)) {
        FileSwap.replace(
            path, folder, draft -> Files.copy(path, draft, REPLACE_EXISTING, COPY_ATTRIBUTES));
      }
    }
  }

  /** The file's full name, or "" without one. */
  static String name(@Nullable Path path) {
    return path == null ? "" : path.toAbsolutePath().normalize().toString();
  }

  void refuseSameFile(@Nullable Path output) {
    if (path == null || output == null || !OutputFile.isFile(output) || !Files.exists(output)) {
      return;
    }
    try {
      if (Files.isSameFile(output, path)) {
        throw new InputException(
            "--output and --failures both name " + output + "; give each its own file");
      }
    } catch (IOException e) {
      throw InputException.of(output.toString(), e);
    }
  }

  /** Cuts the file back to a checkpoint. An empty checkpoint empties it. */
  void restore(JsonNode saved) {
    file.truncate(saved.path("failureBytes").asLong());
  }

  /**
   * As {@link #restore}, for a tail that goes on. That lives for months, so its file may have been
   * rotated or changed for another, and is then added to.
   */
  void restoreOrAppend(JsonNode saved) {
    if (path != null) {
      long length = path.toFile().length();
      boolean same = saved.path("failureFile").asText().equals(name(path));
      file.truncate(same ? Math.min(length, saved.path("failureBytes").asLong()) : length);
    }
  }

  /** Makes the file durable, and adds to a checkpoint what {@link #restore} needs. */
  void remember(ObjectNode saved) {
    sync();
    saved.put("failureFile", name(path)).put("failureBytes", file.length());
  }

  void add(byte[] json, JsonNode failure) {
    if (path != null) {
      file.line(json);
    }
    if (++seen <= SHOWN) {
      terminal.line(Failure.line(failure));
    } else if (seen == SHOWN + 1) {
      terminal.line(
          "Further failures are only counted; "
              + (path == null
                  ? "--failures FILE, on run or tail, keeps them all."
                  : path + " has them all."));
    }
  }

  void flush() {
    file.flush();
  }

  void sync() {
    file.sync();
  }

  @Override
  public void close() {
    file.close();
  }
}
