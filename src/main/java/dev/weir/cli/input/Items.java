package dev.weir.cli.input;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The entries of one file, in one format. Whoever opened the file closes it. */
interface Items {
  @Nullable Entry next() throws IOException;
}
