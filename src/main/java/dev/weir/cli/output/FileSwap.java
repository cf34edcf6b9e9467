package dev.weir.cli.output;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.IOConsumer;

/** Gives a file new content in one step, so that a crash or a full disk leaves the old content. */
final class FileSwap {
  private static final String IDENTITY = "unix:uid,gid,nlink";

  private FileSwap() {}

  /** {@code writer} fills an empty draft in {@code folder}. The file keeps its permissions. */
  static void replace(Path file, Path folder, IOConsumer<Path> writer) {
    Path draft = folder.resolve(file.getFileName() + ".weir-new");
    try {
      Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND).close();
      Path real = file.toRealPath();
      Files.copy(
          real, draft, StandardCopyOption.COPY_ATTRIBUTES, StandardCopyOption.REPLACE_EXISTING);
      Files.write(draft, new byte[0]);
      writer.accept(draft);
      sync(draft);
      if (rename(draft, real)) {
        sync(real.resolveSibling("."));
      } else {
        try (OutputStream out = Files.newOutputStream(real)) {
          Files.copy(draft, out);
        }
        sync(real);
      }
    } catch (IOException e) {
      throw new OutputException(file.toString(), e);
    } catch (UncheckedIOException e) {
      throw new OutputException(file.toString(), e.getCause());
    } finally {
      FileUtils.deleteQuietly(draft.toFile());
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

  private static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }
}
