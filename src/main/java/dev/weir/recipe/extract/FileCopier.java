package dev.weir.recipe.extract;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** Puts a file on disk, for a format that cannot be read from its start to its end. */
@FunctionalInterface
public interface FileCopier {
  /** Reads the stream to its end. Whoever gives the copier deletes the copy. */
  Path copy(InputStream in) throws IOException;
}
