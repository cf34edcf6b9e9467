package dev.weir.kafka.engine;

import dev.weir.event.Flag;
import dev.weir.kafka.cluster.SetupException;
import dev.weir.kafka.topics.Topics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.rocksdb.NativeLibraryLoader;

/** An instance's local files, locked while it runs. All but the broker's can be rebuilt. */
public final class DataFolder implements AutoCloseable {
  private static final String LOCK = "lock";

  private final Path root;
  private final FileChannel lock;

  /** Takes the folder. A new one is for its owner alone, since stores hold request headers. */
  public DataFolder(Path folder) {
    root = folder.toAbsolutePath();
    try {
      if (!Files.isDirectory(root)) {
        Files.createDirectories(root);
        Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwx------"));
      }
      lock =
          FileChannel.open(root.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (!tryLock(lock)) {
        lock.close();
        throw new SetupException(
            "another Weir is using " + folder + "; give each its own " + Flag.DATA);
      }
    } catch (IOException e) {
      throw new SetupException("cannot write to " + folder + "; choose another " + Flag.DATA, e);
    }
  }

  /** Whether the folder was an instance's whose process has gone. */
  public static boolean isAbandoned(Path folder) {
    try (FileChannel channel = FileChannel.open(folder.resolve(LOCK), StandardOpenOption.WRITE)) {
      return tryLock(channel);
    } catch (IOException e) {
      return false;
    }
  }

  /** Locks the file until the channel closes. False if any process holds it, this one included. */
  public static boolean tryLock(FileChannel channel) throws IOException {
    try {
      return channel.tryLock() != null;
    } catch (OverlappingFileLockException e) {
      return false;
    }
  }

  public Path root() {
    return root;
  }

  public Path broker() {
    return root.resolve("broker");
  }

  /** Loads RocksDB's native library from here, where a kill -9 leaves no new copy each time. */
  public void loadRocksDb() throws IOException {
    NativeLibraryLoader.getInstance().loadLibrary(root.toString());
  }

  /** A name that lasts as long as the folder, so that a restart takes its old place at once. */
  String instanceId() throws IOException {
    Path file = root.resolve("instance-id");
    if (!Files.exists(file) || Files.size(file) == 0) {
      Files.writeString(file, UUID.randomUUID().toString());
    }
    return Files.readString(file).strip();
  }

  /**
   * The folder for the stores of these very topics. A store last flushed so long ago that its
   * changelog may have forgotten deletions would bring finished work back, so it is deleted here,
   * and Streams restores it in full.
   */
  Path stores(String identity) throws IOException {
    Path stores = Files.createDirectories(root.resolve("stores").resolve(identity));
    Instant limit = Instant.now().minus(Topics.TOMBSTONES.dividedBy(2));
    for (Path application : folders(stores)) {
      for (Path task : folders(application)) {
        if (lastFlush(task).filter(time -> time.isBefore(limit)).isPresent()) {
          PathUtils.deleteDirectory(task);
        }
      }
    }
    return stores;
  }

  private static List<Path> folders(Path parent) throws IOException {
    try (Stream<Path> entries = Files.list(parent)) {
      return entries.filter(Files::isDirectory).toList();
    }
  }

  private static Optional<Instant> lastFlush(Path task) throws IOException {
    try (Stream<Path> files = Files.walk(task)) {
      return files
          .filter(file -> file.toString().endsWith(".sst"))
          .map(file -> Instant.ofEpochMilli(file.toFile().lastModified()))
          .max(Comparator.naturalOrder());
    }
  }

  @Override
  public void close() {
    try {
      lock.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
