package dev.weir.page.read;

import dev.weir.fetch.FetchException;
import dev.weir.fetch.body.BodyBudget;
import dev.weir.recipe.extract.FileCopier;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;

/** The copies on disk that one page needs while it is read. For one thread. */
final class ScratchCopies implements FileCopier, AutoCloseable {
  private final Path folder;
  private final List<Path> copies = new ArrayList<>(0);

  ScratchCopies(Path folder) {
    this.folder = folder;
  }

  /** Deletes what a process that was killed has left. */
  static void clear(Path folder) {
    FileUtils.deleteQuietly(folder.toFile());
  }

  @Override
  public Path copy(InputStream in) throws IOException {
    try {
      Path copy = Files.createTempFile(Files.createDirectories(folder), "page", null);
      copies.add(copy);
      try (OutputStream out = Files.newOutputStream(copy)) {
        IOUtils.copy(in, out, 1 << 16);
      }
      return copy;
    } catch (FetchException e) {
      throw e;
    } catch (IOException e) {
      throw new FetchException(BodyBudget.unwritable(folder, e));
    }
  }

  @Override
  public void close() {
    copies.forEach(copy -> FileUtils.deleteQuietly(copy.toFile()));
  }
}
