package dev.weir.input.source;

import static java.util.Objects.requireNonNull;

import dev.weir.input.Entry;
import dev.weir.input.EntryReader;
import dev.weir.input.InputException;
import dev.weir.stage.store.JobKeys;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/**
 * An input file that has been read to its end once, with a checksum of each block. Reading it again
 * gives those very bytes or an error: no byte reaches the parser before its block has been
 * compared. Content alone counts, so a file that was only touched, or replaced by a copy, is still
 * the same.
 */
final class CheckedFile implements InputSource {
  private final FileSource file;
  private final Path path;
  private final long[] checksums;

  /** The file's identity, size and time at the first reading. */
  private final List<Object> stamp;

  private CheckedFile(FileSource file, long[] checksums, List<Object> stamp) {
    this.file = file;
    this.path = requireNonNull(file.path());
    this.checksums = checksums;
    this.stamp = stamp;
  }

  /** Shows the visitor every entry of a regular file, and the digest every byte. */
  static CheckedFile read(FileSource file, Consumer<Entry> visitor, MessageDigest whole) {
    List<Object> stamp = stamp(requireNonNull(file.path()));
    LongStream.Builder checksums = LongStream.builder();
    BlockInputStream.Inspector note =
        (number, block) -> {
          checksums.add(checksum(block));
          whole.update(block);
        };
    try (EntryReader reader = file.read(new BlockInputStream(file.bytes(), note))) {
      for (Entry entry = reader.next(); entry != null; entry = reader.next()) {
        visitor.accept(entry);
      }
    }
    return new CheckedFile(file, checksums.build().toArray(), stamp);
  }

  String name() {
    return file.name();
  }

  @Override
  public EntryReader open() {
    // Opening a pipe that has taken the file's place would block.
    if (!Files.isRegularFile(path)) {
      throw changed();
    }
    return file.read(
        new BlockInputStream(
            file.bytes(),
            (number, block) -> {
              // An open file outlives its name, so at its end the name is checked as well.
              if (!matches(number, block) || (number == checksums.length - 1 && hasChanged())) {
                throw changed();
              }
            }));
  }

  /** Whether the name now stands for other content. It is read only if its stamp has changed. */
  boolean hasChanged() {
    if (!stamp.isEmpty() && stamp.equals(stamp(path))) {
      return false;
    } else if (!Files.isRegularFile(path)) {
      return true;
    }
    try (InputStream in = Files.newInputStream(path)) {
      for (int number = 0; number < checksums.length; number++) {
        if (!matches(number, in.readNBytes(BlockInputStream.SIZE))) {
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      throw InputException.of(name(), e);
    }
  }

  private boolean matches(int number, byte[] block) {
    return number < checksums.length && checksums[number] == checksum(block);
  }

  private InputException changed() {
    return new InputException(
        "%s%s since Weir checked it, so not all of it was used; leave an input as it is until the command ends, or give Weir a copy"
            .formatted(name(), Files.exists(path) ? " has changed" : " was deleted or moved"));
  }

  private static long checksum(byte[] block) {
    return ByteBuffer.wrap(JobKeys.sha256().digest(block)).getLong();
  }

  /** Empty if the file cannot be reached. */
  private static List<Object> stamp(Path path) {
    try {
      BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
      return Arrays.asList(now.fileKey(), now.size(), now.lastModifiedTime());
    } catch (IOException e) {
      return List.of();
    }
  }
}
