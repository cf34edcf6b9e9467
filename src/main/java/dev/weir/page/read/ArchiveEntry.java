package dev.weir.page.read;

import dev.weir.document.text.PageFormat;
import dev.weir.document.zip.Archive;
import dev.weir.event.Fault;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailures;
import dev.weir.fetch.body.PageBytes;
import dev.weir.limit.HeavyTurn;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.IOUtils;

/** The entry of a ZIP file that a query names. It is known to be whole. For one thread. */
final class ArchiveEntry implements PageBytes, AutoCloseable {
  private final Archive archive;
  private final String name;
  private final long size;
  private final long maxBody;

  /** It takes over the archive. */
  ArchiveEntry(Archive archive, String pattern, long maxBody) {
    this.archive = archive;
    this.maxBody = maxBody;
    try {
      name = archive.find(pattern);
      size = archive.verify(name);
    } catch (Fault fault) {
      archive.close();
      throw fault;
    }
  }

  @Override
  public boolean complete() {
    return true;
  }

  @Override
  public byte[] head() throws IOException {
    try (InputStream in = stream()) {
      return in.readNBytes(PageFormat.HEAD);
    }
  }

  @Override
  public byte[] bytes() throws IOException {
    if (size > Math.min(maxBody, Integer.MAX_VALUE - 16)) {
      throw new FetchException(FetchFailures.tooLarge(maxBody));
    }
    HeavyTurn.before(size);
    try (InputStream in = stream()) {
      return IOUtils.toByteArray(in, (int) size);
    }
  }

  @Override
  public InputStream stream() throws IOException {
    return archive.open(name);
  }

  @Override
  public void close() {
    archive.close();
  }
}
