package dev.weir.document.zip;

import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.Units;
import dev.weir.event.UserObject;
import dev.weir.url.Wildcard;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.archivers.zip.ZipMethod;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.channels.FilterSeekableByteChannel;

/** A ZIP file. What is wrong with it is a {@link Fault}. For one thread. */
public final class Archive implements AutoCloseable {
  /** All that is read of it may be so many times its own size, and so much more. */
  private static final int MOST_EXPANSION = 200;

  private static final long GRACE = 64L << 20;

  /** The list of entries is held in memory, at ten times this size. */
  private static final int LARGEST_DIRECTORY = 4 << 20;

  private static final int NAMES_SHOWN = 10;
  private static final Set<Integer> METHODS =
      Stream.of(ZipMethod.STORED, ZipMethod.DEFLATED, ZipMethod.ENHANCED_DEFLATED, ZipMethod.BZIP2)
          .map(ZipMethod::getCode)
          .collect(Collectors.toSet());

  private final ZipFile zip;
  private final long allowed;
  private long unpacked;
  private boolean listed;

  private Archive(SeekableByteChannel file) {
    try {
      allowed = GRACE + MOST_EXPANSION * file.size();
      zip =
          ZipFile.builder()
              .setSeekableByteChannel(new DirectoryLimit(file))
              .setIgnoreLocalFileHeader(true)
              .get();
      listed = true;
    } catch (IOException | RuntimeException e) {
      IOUtils.closeQuietly(file);
      throw e instanceof Fault fault ? fault : broken();
    }
  }

  public static Archive of(byte[] bytes) {
    return new Archive(new SeekableInMemoryByteChannel(bytes));
  }

  public static Archive of(Path file) throws IOException {
    return new Archive(Files.newByteChannel(file));
  }

  /** Its files, without the copies of their attributes that macOS adds. */
  public List<String> names() {
    return Collections.list(zip.getEntries()).stream()
        .filter(entry -> !entry.isDirectory() && !entry.getName().startsWith("__MACOSX/"))
        .map(ZipArchiveEntry::getName)
        .toList();
  }

  /**
   * The one entry that has this path or, failing that, whose path or name fits the pattern in any
   * case.
   */
  public String find(String pattern) {
    List<String> names = names();
    String wanted = pattern.toLowerCase(Locale.ROOT);
    Predicate<String> fits =
        names.contains(pattern)
            ? pattern::equals
            : name -> {
              String path = name.toLowerCase(Locale.ROOT);
              return Wildcard.matches(wanted, path)
                  || Wildcard.matches(wanted, path.substring(path.lastIndexOf('/') + 1));
            };
    List<String> found = names.stream().filter(fits).toList();
    if (found.size() != 1) {
      throw new Fault(
          Reason.BAD_DOCUMENT,
          found.isEmpty()
              ? "no entry of the ZIP file fits '%s'; it has %s"
                  .formatted(UserObject.shorten(pattern), list(names))
              : "several entries of the ZIP file fit '%s'; choose one of %s"
                  .formatted(UserObject.shorten(pattern), list(found)));
    }
    return found.get(0);
  }

  /** Some names, for a message. */
  public static String list(List<String> names) {
    return names.isEmpty()
        ? "none"
        : names.stream()
                .limit(NAMES_SHOWN)
                .map(name -> "'" + UserObject.shorten(name) + "'")
                .collect(Collectors.joining(", "))
            + (names.size() > NAMES_SHOWN ? " and " + (names.size() - NAMES_SHOWN) + " more" : "");
  }

  /** Unpacks an entry once, to see that it is whole and within the limit. Returns its size. */
  public long verify(String name) {
    return verify(name, OutputStream.nullOutputStream());
  }

  /** Verifies an entry, and writes what it unpacks to {@code copy}. */
  public long verify(String name, OutputStream copy) {
    ZipArchiveEntry entry = zip.getEntry(name);
    if (entry.getGeneralPurposeBit().usesEncryption()) {
      throw new Fault(
          Reason.BAD_DOCUMENT, "the ZIP file is encrypted, and Weir takes no password for it");
    } else if (entry.getSize() > allowed - unpacked) {
      throw new Fault(
          Reason.TOO_LARGE,
          "the file unpacks to more than the limit of %s plus %d times its size"
              .formatted(Units.showSize(GRACE), MOST_EXPANSION));
    }
    CRC32 checksum = new CRC32();
    byte[] buffer = new byte[1 << 16];
    long size = 0;
    try (InputStream in = open(name)) {
      for (int count; size <= entry.getSize() && (count = in.read(buffer)) >= 0; size += count) {
        checksum.update(buffer, 0, count);
        copy.write(buffer, 0, count);
      }
    } catch (IOException | RuntimeException e) {
      throw e instanceof Fault fault ? fault : broken();
    }
    if (size != entry.getSize() || checksum.getValue() != entry.getCrc()) {
      throw broken();
    }
    unpacked += size;
    return size;
  }

  /** The bytes of an entry, which are to be trusted only after {@link #verify}. */
  public InputStream open(String name) throws IOException {
    ZipArchiveEntry entry = zip.getEntry(name);
    if (!METHODS.contains(entry.getMethod())) {
      throw new Fault(
          Reason.BAD_DOCUMENT,
          "the ZIP file is packed by method %d, and Weir unpacks only Deflate, Deflate64 and bzip2"
              .formatted(entry.getMethod()));
    }
    return zip.getInputStream(entry);
  }

  private static Fault broken() {
    return new Fault(Reason.BAD_DOCUMENT, "the ZIP file or workbook is damaged or cut short");
  }

  @Override
  public void close() {
    ZipFile.closeQuietly(zip);
  }

  /** Counts what the library reads while it lists the entries. */
  private final class DirectoryLimit extends FilterSeekableByteChannel<SeekableByteChannel> {
    private long read;

    DirectoryLimit(SeekableByteChannel file) {
      super(file);
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
      read += into.remaining();
      if (!listed && read > LARGEST_DIRECTORY) {
        throw new Fault(
            Reason.TOO_LARGE,
            "the ZIP file's list of entries is larger than the limit of "
                + Units.showSize(LARGEST_DIRECTORY));
      }
      return super.read(into);
    }
  }
}
