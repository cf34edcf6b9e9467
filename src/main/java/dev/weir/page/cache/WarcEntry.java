package dev.weir.page.cache;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.stage.store.JobKeys;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.netpreserve.jwarc.MessageVersion;
import org.netpreserve.jwarc.WarcDigest;
import org.netpreserve.jwarc.WarcReader;
import org.netpreserve.jwarc.WarcRecord;
import org.netpreserve.jwarc.WarcResponse;
import org.netpreserve.jwarc.WarcRevisit;
import org.netpreserve.jwarc.WarcWriter;

/**
 * One file of the cache, as it has been read. It holds a response record, which {@link WarcCapture}
 * has written, and perhaps a revisit record for the latest 304.
 *
 * @param start where the record's block begins in the file
 * @param confirmed when the server last sent the response, or said that it still holds
 */
record WarcEntry(WarcResponse record, StoredHead head, long start, long length, Instant confirmed) {
  static final String FORMAT = "Weir-Format";
  static final String KEY = "Weir-Key";
  static final String HEAD_LENGTH = "Weir-Head-Length";
  static final String CODING = "Weir-Coding";
  static final String STAND_IN = "Weir-Stand-In";
  static final String REFERRER = "Weir-Referrer";
  static final String OFFLINE_ONLY = "Weir-Offline-Only";
  static final String UNGUARDED = "Weir-Unguarded";
  static final String ALLOWED = "Weir-Allowed-Network";

  /** For a rendered page, the digests of the fields that its query has filled. */
  static final String FILLED = "Weir-Filled";

  /** Says that the key tells by which redirect the page was reached, if by any. 0.2.0's do not. */
  static final String KEYED_BY_ROUTE = "Weir-Keyed-By-Route";

  /** The two line breaks that end a record. */
  private static final int TRAILER = 4;

  private static final int LONGEST_HEAD = 1 << 20;

  /** Reads all but the body. Throws if the file is damaged, or of another format. */
  static WarcEntry read(FileChannel file) throws IOException {
    // Closing the reader would close the file, which is the caller's.
    WarcReader reader = new WarcReader(file);
    if (!(reader.next().orElse(null) instanceof WarcResponse record)
        || !record.headers().all(FORMAT).equals(List.of(CacheFolder.FORMAT))) {
      throw new IOException("it is no response of this cache's format");
    }
    int headLength = Integer.parseInt(record.headers().sole(HEAD_LENGTH).orElseThrow());
    byte[] head = record.body().stream().readNBytes(Math.min(headLength, LONGEST_HEAD));
    return new WarcEntry(
        record,
        StoredHead.parse(new String(head, ISO_8859_1)),
        record.serializeHeader().length,
        record.body().size(),
        confirmed(reader, record));
  }

  private static Instant confirmed(WarcReader reader, WarcResponse record) {
    try {
      return reader
          .next()
          .filter(WarcRevisit.class::isInstance)
          .map(WarcRecord::date)
          .orElse(record.date());
    } catch (IOException | RuntimeException torn) {
      return record.date();
    }
  }

  /** Whether the file goes on with further responses, as an archive that was put together does. */
  static boolean holdsSeveral(Path path) throws IOException {
    try (WarcReader reader = new WarcReader(path)) {
      return reader.records().filter(WarcResponse.class::isInstance).limit(2).count() > 1;
    }
  }

  List<String> all(String field) {
    return record.headers().all(field);
  }

  boolean has(String field) {
    return !all(field).isEmpty();
  }

  long headLength() {
    return Long.parseLong(all(HEAD_LENGTH).get(0));
  }

  /** Reads the whole block, and throws unless it is as it was written. */
  void verify(FileChannel file) throws IOException {
    MessageDigest digest = JobKeys.sha256();
    IOUtils.copyLarge(
        new DigestInputStream(Channels.newInputStream(file.position(start)), digest),
        OutputStream.nullOutputStream(),
        0,
        length);
    if (!MessageDigest.isEqual(
        digest.digest(), record.blockDigest().map(WarcDigest::bytes).orElseThrow())) {
      throw new IOException("its checksum is wrong");
    }
  }

  /** Notes a 304. Each revisit record has the length of the last, and takes its place. */
  void confirm(FileChannel file) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (WarcWriter writer = new WarcWriter(bytes)) {
      writer.write(
          new WarcRevisit.Builder(record.target(), WarcRevisit.SERVER_NOT_MODIFIED_1_1)
              .version(MessageVersion.WARC_1_1)
              .date(Instant.now().truncatedTo(ChronoUnit.SECONDS))
              .refersTo(record.id(), record.target(), record.date())
              .build());
    }
    file.write(ByteBuffer.wrap(bytes.toByteArray()), start + length + TRAILER);
  }
}
