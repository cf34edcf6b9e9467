package dev.weir.output.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.function.Consumer;
import org.apache.commons.io.file.PathUtils;

/** A folder with a run's results and failures, as JSON Lines, that are not in its output yet. */
public record HeldRecords(Path folder) {
  public Path results() {
    return folder.resolve("results.jsonl");
  }

  public Path failures() {
    return folder.resolve("failures.jsonl");
  }

  public boolean exists() {
    return Files.exists(results()) && Files.exists(failures());
  }

  public void eachResult(Consumer<byte[]> reader) {
    read(results(), reader);
  }

  public void eachFailure(Consumer<byte[]> reader) {
    read(failures(), reader);
  }

  private static void read(Path file, Consumer<byte[]> reader) {
    try (BufferedReader lines = Files.newBufferedReader(file)) {
      for (String line; (line = lines.readLine()) != null; ) {
        reader.accept(line.getBytes(UTF_8));
      }
    } catch (IOException e) {
      throw new OutputException(file.toString(), e);
    }
  }

  /** Only the owner may read it, as the output that the records are meant for may be private. */
  public void create() {
    try {
      RunState.closeToOthers(Files.createDirectories(folder));
    } catch (IOException e) {
      throw new OutputException(folder.toString(), e);
    }
  }

  /** Takes the place of the other folder's records. */
  public void moveTo(HeldRecords other) {
    other.create();
    try {
      Files.move(results(), other.results(), StandardCopyOption.ATOMIC_MOVE);
      Files.move(failures(), other.failures(), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new OutputException(other.folder.toString(), e);
    }
  }

  /** Leaves whatever else the user has put into the folder. */
  public void delete() {
    try {
      if (exists()) {
        Files.delete(results());
        Files.delete(failures());
        if (PathUtils.isEmptyDirectory(folder)) {
          Files.delete(folder);
        }
      }
    } catch (IOException e) {
      throw new OutputException(folder.toString(), e);
    }
  }
}
