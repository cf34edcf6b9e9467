package dev.weir.output.file;

import dev.weir.kafka.cluster.SetupException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.stream.Stream;

/**
 * Guards the data of a broker that, for speed, leaves syncing to the operating system. That
 * survives a kill, but in a power cut each topic loses a different stretch of its end, so that a
 * result can be gone while its page counts as done. Nothing in the topics shows that. A file in the
 * folder therefore names the machine's present boot for as long as some data may be only in memory.
 */
public record UnsyncedData(Path folder) {
  private static final Path BOOT_ID = Path.of("/proc/sys/kernel/random/boot_id");

  /** Throws a {@link SetupException} if the machine has gone down with unsynced data here. */
  void check() throws IOException {
    if (Files.exists(mark()) && !isOfThisBoot()) {
      throw new SetupException(
          "this run was killed, and the machine has restarted since or is another one. After a power cut or a crash of the system,"
              + " going on would lose or repeat results, so use --restart. Otherwise delete "
              + mark()
              + " and use --resume");
    }
  }

  /** Checks the folder, and marks it. Call it before the broker starts. */
  public void begin() throws IOException {
    check();
    if (!Files.exists(mark())) {
      Path draft = Files.writeString(folder.resolve("unsynced.new"), boot());
      force(draft);
      Files.move(draft, mark());
      force(folder);
    }
  }

  /** Call it once nothing writes to the broker any more. If it fails, the data stays guarded. */
  public void sync() {
    try {
      if (isOfThisBoot()) {
        try (Stream<Path> entries = Files.walk(folder)) {
          for (Path entry : entries.toList()) {
            force(entry);
          }
        }
        Files.delete(mark());
        force(folder);
      }
    } catch (IOException | UncheckedIOException e) {
      // The run has an error of its own to report, and can be resumed until the next boot.
    }
  }

  private Path mark() {
    return folder.resolve("unsynced");
  }

  private boolean isOfThisBoot() throws IOException {
    return Files.readString(mark()).equals(boot());
  }

  /** Outside Linux, the start of the first process stands in for the kernel's id of the boot. */
  private static String boot() throws IOException {
    return Files.isReadable(BOOT_ID)
        ? Files.readString(BOOT_ID)
        : ProcessHandle.of(1)
            .flatMap(first -> first.info().startInstant())
            .orElse(Instant.EPOCH)
            .toString();
  }

  private static void force(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
      channel.force(true);
    } catch (NoSuchFileException e) {
      // The broker has just deleted an old segment.
    } catch (IOException e) {
      // Some file systems cannot sync a folder.
      if (!Files.isDirectory(path)) {
        throw e;
      }
    }
  }
}
