package dev.weir.output.file;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.input.InputException;
import dev.weir.kafka.engine.DataFolder;
import dev.weir.output.database.TableTarget;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/**
 * The folder of a run with an --output, such as FILE.weir beside FILE. It exists until the run is
 * complete. It holds the last checkpoint and whatever the caller keeps there, and is locked while
 * open.
 */
public final class RunState implements AutoCloseable {
  private static final int VERSION = 1;
  private static final String LOCK = "run.lock";
  private static final String CHECKPOINT = "checkpoint.json";

  /** Neither flag, {@code --resume}, or {@code --restart}. */
  public enum Mode {
    NEW,
    RESUME,
    RESTART
  }

  private final Path dir;
  private final String fingerprint;
  private final Mode mode;
  private final FileChannel lock;
  private JsonNode checkpoint = Json.object();
  private boolean resumed;

  private RunState(Path dir, String fingerprint, Mode mode, FileChannel lock) {
    this.mode = mode;
    this.dir = dir;
    this.fingerprint = fingerprint;
    this.lock = lock;
  }

  /**
   * Takes the folder, emptied unless a run is resumed. Null if the output is no regular file.
   *
   * @throws InputException if another run holds it, or the mode does not fit what is there
   */
  public static @Nullable RunState open(Path output, Mode mode, String fingerprint) {
    if (!OutputFile.isFile(output)) {
      if (mode == Mode.RESUME) {
        throw new InputException(
            "--resume needs --output to be a regular file, and " + output + " is not");
      }
      return null;
    }
    Path dir = folderOf(output);
    if (mode == Mode.RESUME
        && output.toFile().length() > 0
        && !Files.exists(dir.resolve(CHECKPOINT))) {
      throw new InputException(
          "nothing to resume: %s exists, and no interrupted run belongs to it; leave out --resume for a new run"
              .formatted(output));
    }
    return open(dir, output.toString(), mode, fingerprint);
  }

  /** As {@link #open(Path, Mode, String)}, for a run into a database. */
  public static RunState open(TableTarget target, Mode mode, String fingerprint) {
    Path dir = target.database().stateFolder(target.table()).toAbsolutePath();
    return open(dir, target.name(), mode, fingerprint);
  }

  /**
   * Takes the folder of a regular file as scratch space, for a command that saves no checkpoint.
   * Closing deletes it.
   */
  public static RunState borrow(Path output) {
    if (Files.exists(folderOf(output).resolve(CHECKPOINT))) {
      throw new InputException(
          "an unfinished run is writing " + output + "; finish it, or choose another --output");
    }
    return open(folderOf(output), output.toString(), Mode.NEW, "");
  }

  private static Path folderOf(Path output) {
    return output.resolveSibling(output.getFileName() + ".weir").toAbsolutePath();
  }

  private static RunState open(Path dir, String output, Mode mode, String fingerprint) {
    try {
      RunState state = new RunState(dir, fingerprint, mode, createLock(dir));
      try {
        state.begin(output);
        return state;
      } catch (IOException | RuntimeException e) {
        state.lock.close();
        throw e;
      }
    } catch (IOException e) {
      throw OutputException.onOpening(output, e);
    }
  }

  private static FileChannel createLock(Path dir) throws IOException {
    try {
      Files.createDirectory(dir);
    } catch (FileAlreadyExistsException e) {
      if (!Files.isDirectory(dir)
          || !(Files.exists(dir.resolve(LOCK)) || PathUtils.isEmptyDirectory(dir))) {
        throw new InputException(
            dir + " is in the way, and is not Weir's; move it, or choose another --output");
      }
    }
    // The broker's data holds request headers and cookies. The folder is still empty of them.
    closeToOthers(dir);
    return FileChannel.open(dir.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
  }

  static void closeToOthers(Path folder) throws IOException {
    if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
    }
  }

  private void begin(String output) throws IOException {
    if (!DataFolder.tryLock(lock)) {
      throw new InputException(
          "another run is writing " + output + "; wait for it, or choose another --output");
    }
    if (mode == Mode.RESTART || !Files.exists(dir.resolve(CHECKPOINT))) {
      empty();
      return;
    }
    if (mode == Mode.NEW) {
      throw new InputException(
          "an interrupted run was writing %s; add --resume to go on, or --restart to start over"
              .formatted(output));
    }
    try {
      checkpoint = Json.MAPPER.readTree(Files.readAllBytes(dir.resolve(CHECKPOINT)));
    } catch (JsonProcessingException e) {
      throw new InputException("the checkpoint in " + dir + " is damaged; use --restart");
    }
    if (checkpoint.path("version").asInt() != VERSION) {
      throw new InputException(
          "the checkpoint in %s is not one that this version of Weir reads; use --restart"
              .formatted(dir));
    } else if (!checkpoint.path("fingerprint").asText().equals(fingerprint)) {
      throw new InputException(
          "the input or the query has changed since the run that was writing %s, or came from a pipe; give the same as before, or use --restart"
              .formatted(output));
    }
    new UnsyncedData(data()).check(); // Before any output is cut back.
    resumed = true;
  }

  /** The folder. Callers keep their own data in subfolders of it. */
  public Path dir() {
    return dir;
  }

  /** The subfolder for the data of the run's broker and engine. */
  public Path data() {
    return dir.resolve("data");
  }

  /** True if this goes on from an interrupted run, whose data is still in the folder. */
  public boolean resumed() {
    return resumed;
  }

  /** Where the records of a run stay that did too badly to replace its output. */
  public HeldRecords partial() {
    return new HeldRecords(sibling("-partial"));
  }

  /** A path beside the folder, for what outlives the run. */
  public Path sibling(String suffix) {
    return dir.resolveSibling(dir.getFileName() + suffix);
  }

  public Mode mode() {
    return mode;
  }

  /** What was last saved; empty before that, and for a database, which keeps its own position. */
  public ObjectNode position() {
    return checkpoint.get("position") instanceof ObjectNode position
        ? position.deepCopy()
        : Json.object();
  }

  public JsonNode outputs() {
    return checkpoint.path("outputs");
  }

  public void save(ObjectNode outputs, ObjectNode position) {
    ObjectNode next = Json.object().put("version", VERSION).put("fingerprint", fingerprint);
    next.set("outputs", outputs);
    next.set("position", position.deepCopy());
    Path draft = dir.resolve(CHECKPOINT + ".new");
    // If a power cut undoes the rename, the checkpoint before it is as good a place to go on from.
    try {
      try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
        out.write(Json.bytes(next));
        out.getFD().sync();
      }
      Files.move(draft, dir.resolve(CHECKPOINT), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new OutputException(dir.toString(), e);
    }
    checkpoint = next;
  }

  /** Deletes the folder. Call it once nothing else uses the folder. */
  public void complete() {
    try (lock) {
      empty();
      Files.delete(dir.resolve(LOCK));
      Files.delete(dir);
    } catch (IOException e) {
      throw new OutputException(dir.toString(), e);
    }
  }

  /** Ends the run for good, for a caller that then deletes the folder while it is still in use. */
  public void forget() {
    try {
      Files.deleteIfExists(dir.resolve(CHECKPOINT));
    } catch (IOException e) {
      throw new OutputException(dir.toString(), e);
    }
  }

  /** The checkpoint goes first, so that a crash in here leaves nothing that looks resumable. */
  private void empty() throws IOException {
    Files.deleteIfExists(dir.resolve(CHECKPOINT));
    try (Stream<Path> tree = Files.list(dir)) {
      for (Path entry : tree.filter(path -> !path.endsWith(LOCK)).toList()) {
        PathUtils.delete(entry);
      }
    }
  }

  /** Releases the lock. The folder stays for a later run, unless no output was ever opened. */
  @Override
  public void close() {
    if (lock.isOpen() && checkpoint.isEmpty()) {
      complete();
    }
    try {
      lock.close();
    } catch (IOException e) {
      throw new OutputException(dir.toString(), e);
    }
  }
}
