package dev.weir.page.cache;

import dev.weir.event.Flag;
import dev.weir.stage.store.JobKeys;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import org.apache.commons.io.output.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;
import org.netpreserve.jwarc.MediaType;
import org.netpreserve.jwarc.WarcDigest;
import org.netpreserve.jwarc.WarcResponse;

/**
 * Collects a record's block, whose length and checksum must be known before the record is written.
 * A large block goes to a file that not even kill -9 leaves behind. A fault shows only in {@link
 * #into}, so that it never reaches the reader of the page. Thread-safe.
 */
final class Spool implements AutoCloseable {
  private static final int IN_MEMORY = 256 * 1024;

  private final CacheFolder folder;
  private final MessageDigest digest = JobKeys.sha256();
  private final ByteArrayOutputStream memory = new ByteArrayOutputStream();
  private @Nullable FileChannel file;
  private @Nullable IOException fault;
  private long size;

  Spool(CacheFolder folder) {
    this.folder = folder;
  }

  synchronized void add(byte[] bytes, int offset, int count) {
    if (fault != null) {
      return;
    }
    try {
      size += count;
      if (size > folder.largestEntry()) {
        throw new IOException("the response is larger than half of " + Flag.CACHE_SIZE);
      }
      digest.update(bytes, offset, count);
      if (file == null && size > IN_MEMORY) {
        file =
            FileChannel.open(
                folder.newPartial(),
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        memory.writeTo(Channels.newOutputStream(file));
      }
      if (file == null) {
        memory.write(bytes, offset, count);
      } else {
        for (ByteBuffer rest = ByteBuffer.wrap(bytes, offset, count); rest.hasRemaining(); ) {
          file.write(rest);
        }
      }
    } catch (IOException e) {
      close();
      fault = e;
    }
  }

  /** Makes the bytes the block of this record, which must be written before the spool is closed. */
  synchronized WarcResponse into(WarcResponse.Builder record) throws IOException {
    if (fault != null) {
      throw fault;
    }
    ReadableByteChannel block =
        file != null ? file.position(0) : Channels.newChannel(memory.toInputStream());
    return record
        .blockDigest(new WarcDigest(digest))
        .body(MediaType.HTTP_RESPONSE, block, size)
        .build();
  }

  @Override
  public synchronized void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      // Nothing in the file is wanted any more.
    }
  }
}
