package dev.weir.app.run;

import dev.weir.input.InputException;
import dev.weir.kafka.engine.DataFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.file.PathUtils;

/** Temporary folders under TMPDIR. One that a kill -9 has left is deleted by the next run. */
public final class TemporaryFolders {
  private static final String PREFIX = "weir-run-";

  /** A look at the lock of one of this process's own folders would release that lock. */
  private static final Set<Path> OWN = ConcurrentHashMap.newKeySet();

  private TemporaryFolders() {}

  public static Path create() {
    Path parent =
        Path.of(
            Objects.requireNonNullElse(
                System.getenv("TMPDIR"), System.getProperty("java.io.tmpdir")));
    try (DirectoryStream<Path> earlier = Files.newDirectoryStream(parent, PREFIX + "*")) {
      for (Path folder : earlier) {
        if (!OWN.contains(folder)
            && Files.isDirectory(folder.resolve("broker"))
            && DataFolder.isAbandoned(folder)) {
          delete(folder);
        }
      }
      Path created = Files.createTempDirectory(parent, PREFIX);
      OWN.add(created);
      return created;
    } catch (IOException e) {
      throw InputException.of("the temporary folder " + parent, e);
    }
  }

  /** A broker that still runs may add a file meanwhile, so this tries more than once. */
  public static void delete(Path folder) {
    for (int tries = 0; tries < 20 && Files.exists(folder); tries++) {
      try {
        PathUtils.delete(folder);
      } catch (IOException | UncheckedIOException e) {
        // The next try, or the next run, deletes the rest.
      }
    }
    OWN.remove(folder);
  }
}
