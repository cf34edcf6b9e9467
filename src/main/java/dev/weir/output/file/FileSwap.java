package dev.weir.output.file;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.IOConsumer;

/**
 * Gives a file new content. A full disk leaves the old content, and so does a crash, unless the
 * file cannot be renamed over and has to be overwritten.
 */
public final class FileSwap {
  private static final String IDENTITY = "unix:uid,gid,nlink";

  private FileSwap() {}

  /** {@code writer} fills an empty draft in {@code folder}. The file keeps its permissions. */
  public static void replace(Path file, Path folder, IOConsumer<Path> writer) {
    swap(file, folder, writer, false);
  }

  /**
   * As {@link #replace}, for a format of which a part is of no use. A lack of room is an error, and
   * no reason to overwrite the file.
   */
  public static void replaceWhole(Path file, Path folder, IOConsumer<Path> writer) {
    swap(file, folder, writer, true);
  }

  private static void swap(Path file, Path folder, IOConsumer<Path> writer, boolean whole) {
    Path draft = folder.resolve(file.getFileName() + ".weir-new");
    try {
      if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
        update(file, draft, writer, whole);
      } else {
        create(file, draft, writer);
      }
    } catch (IOException e) {
      throw new OutputException(file.toString(), e);
    } catch (UncheckedIOException e) {
      throw new OutputException(file.toString(), requireNonNull(e.getCause()));
    } finally {
      FileUtils.deleteQuietly(draft.toFile());
    }
  }

  /** The name appears only with the whole content. */
  private static void create(Path file, Path draft, IOConsumer<Path> writer) throws IOException {
    // A file takes its group and its access control list from the folder in which it is made.
    Path beside = file.resolveSibling(draft.getFileName());
    Files.deleteIfExists(beside);
    Files.move(Files.createFile(beside), draft, StandardCopyOption.REPLACE_EXISTING);
    writer.accept(draft);
    sync(draft);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    sync(file.resolveSibling("."));
  }

  private static void update(Path file, Path draft, IOConsumer<Path> writer, boolean whole)
      throws IOException {
    // This also makes the file that a link names.
    Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND).close();
    Path real = file.toRealPath();
    // Only a copy has all of a file's permissions, its access control list included.
    boolean room =
        whole || Files.size(real) < draft.resolveSibling(".").toFile().getUsableSpace() / 2;
    if (room) {
      Files.copy(
          real, draft, StandardCopyOption.COPY_ATTRIBUTES, StandardCopyOption.REPLACE_EXISTING);
    }
    Files.write(draft, new byte[0]);
    writer.accept(draft);
    sync(draft);
    if (room && rename(draft, real)) {
      sync(real.resolveSibling("."));
    } else {
      overwrite(real, draft);
    }
  }

  /** False if the file has another owner or a second name, or is on another disk or mounted. */
  private static boolean rename(Path draft, Path file) throws IOException {
    try {
      if (Files.readAttributes(draft, IDENTITY).equals(Files.readAttributes(file, IDENTITY))) {
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        return true;
      }
      return false;
    } catch (FileSystemException | UnsupportedOperationException e) {
      return false;
    }
  }

  /** The file grows first, so that a full disk stops this before any old byte has changed. */
  private static void overwrite(Path file, Path draft) throws IOException {
    try (FileChannel out = FileChannel.open(file, StandardOpenOption.WRITE)) {
      long old = out.size();
      long size = Files.size(draft);
      try {
        copy(draft, out, old, size);
      } catch (IOException e) {
        out.truncate(old);
        throw e;
      }
      copy(draft, out, 0, Math.min(old, size));
      out.truncate(size).force(true);
    }
  }

  private static void copy(Path draft, FileChannel out, long start, long end) throws IOException {
    try (FileChannel in = FileChannel.open(draft)) {
      for (long at = start; at < end; ) {
        at += in.transferTo(at, end - at, out.position(at));
      }
    }
  }

  private static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }
}
