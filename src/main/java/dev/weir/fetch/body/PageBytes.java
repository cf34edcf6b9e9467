package dev.weir.fetch.body;

import java.io.IOException;
import java.io.InputStream;

/** The bytes that a query reads: the body of a response, or a file within it. */
public interface PageBytes {
  /** Whether all have arrived. If not, a read may block. */
  boolean complete();

  /** Up to the first kilobyte, which is not consumed. */
  byte[] head() throws IOException;

  /** All, within {@code --max-body}. */
  byte[] bytes() throws IOException;

  /** All, at any size. */
  InputStream stream() throws IOException;
}
