package dev.weir.input.format;

import dev.weir.input.Entry;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The entries of one file, in one format. Whoever opened the file closes it. */
public interface EntryParser {
  @Nullable Entry next() throws IOException;
}
