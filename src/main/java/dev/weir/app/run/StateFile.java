package dev.weir.app.run;

import dev.weir.input.InputException;
import dev.weir.kafka.client.WatchTopics;
import dev.weir.kafka.engine.DataFolder;
import dev.weir.output.database.dialect.SqliteFile;
import dev.weir.output.file.OutputException;
import dev.weir.output.file.RunState;
import dev.weir.stage.job.WatchCommand;
import dev.weir.stage.store.Table;
import dev.weir.stage.watch.WatchKeys;
import dev.weir.stage.watch.compare.RememberedRecord;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What watches remember from one {@code weir run} to the next: a SQLite file in the --state folder,
 * with the crawl stage's own entries. A run's broker starts empty, so the memory is sent to it
 * before the first event, and is saved from it once every change has been written out. The folder
 * is locked while this is open. For one thread at a time.
 */
public final class StateFile implements AutoCloseable {
  private static final int VERSION = 1;

  private final Path dir;
  private final FileChannel lock;
  private final Connection connection;

  private StateFile(Path dir, FileChannel lock) throws SQLException {
    this.dir = dir;
    this.lock = lock;
    connection = new SqliteFile(file(dir)).connect();
  }

  private static Path file(Path dir) {
    return dir.resolve("watches.db");
  }

  /**
   * Opens the folder's file, and creates both if they are missing.
   *
   * @throws InputException if another command has it, or it is not one that this version reads
   */
  public static StateFile open(Path dir) {
    try {
      Files.createDirectories(dir);
      FileChannel lock =
          FileChannel.open(
              dir.resolve("watches.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      StateFile state = null;
      try {
        if (!DataFolder.tryLock(lock)) {
          throw new InputException("another run is using --state " + dir + "; wait for it");
        }
        state = new StateFile(dir, lock);
        state.prepare();
        return state;
      } catch (SQLException | RuntimeException e) {
        if (state != null) {
          state.close();
        }
        lock.close();
        throw e;
      }
    } catch (IOException e) {
      throw OutputException.onOpening("--state " + dir, e);
    } catch (SQLException e) {
      if (new SqliteFile(file(dir)).isDamaged(e)) {
        throw new InputException(
            file(dir)
                + " is damaged; put a backup in its place, or move it away, which forgets all that its watches have seen");
      }
      throw failed(dir, e);
    }
  }

  private void prepare() throws SQLException {
    try (Statement sql = connection.createStatement()) {
      sql.execute("PRAGMA cache_size = -32768");
      connection.setAutoCommit(false);
      if (first("SELECT count(*) FROM sqlite_schema").equals("0")) {
        sql.execute("CREATE TABLE memory (key BLOB PRIMARY KEY, value BLOB) WITHOUT ROWID");
        sql.execute("CREATE TABLE owner AS SELECT '' AS run");
        sql.execute("PRAGMA user_version = " + VERSION);
      } else if (!first("PRAGMA user_version").equals("" + VERSION)) {
        throw new InputException(file(dir) + " is not a file that this version of Weir reads");
      }
      connection.commit();
    }
  }

  /** Ties the run to the memory, so that resuming it cannot undo what a later run remembered. */
  void claimFor(@Nullable RunState state) throws IOException {
    if (state == null) {
      claim();
      return;
    }
    Path token = state.dir().resolve("watch-token");
    if (!state.resumed()) {
      Files.writeString(
          token,
          claim(),
          StandardOpenOption.CREATE,
          StandardOpenOption.WRITE,
          StandardOpenOption.SYNC);
    } else if (!Files.exists(token) || !Files.readString(token).equals(owner())) {
      throw new InputException(
          "the interrupted run had another --state, or another command has used it since; use --restart");
    }
  }

  /** The token of the last command that began to use the memory. */
  private String owner() {
    try {
      return first("SELECT run FROM owner");
    } catch (SQLException e) {
      throw failed(dir, e);
    }
  }

  /** Takes the memory over, so that no earlier run can be resumed. Returns the new token. */
  private String claim() {
    String token = UUID.randomUUID().toString();
    try (PreparedStatement sql = connection.prepareStatement("UPDATE owner SET run = ?")) {
      sql.setString(1, token);
      sql.executeUpdate();
      connection.commit();
      return token;
    } catch (SQLException e) {
      throw failed(dir, e);
    }
  }

  /** Deletes what the watches of this name remember. Returns false if that was nothing. */
  public static boolean forget(Path dir, String name) {
    InputException.require(Files.exists(file(dir)), "--state " + dir + " holds no watches");
    byte[] prefix = WatchKeys.memories(name);
    try (StateFile memory = open(dir);
        PreparedStatement sql =
            memory.connection.prepareStatement("DELETE FROM memory WHERE key BETWEEN ? AND ?")) {
      sql.setBytes(1, prefix);
      sql.setBytes(2, Table.end(prefix));
      boolean any = sql.executeUpdate() > 0;
      if (any) {
        memory.claim();
      }
      return any;
    } catch (SQLException e) {
      throw failed(dir, e);
    }
  }

  /** Shows each record that the folder's watches remember, in no useful order. */
  public static void readRecords(Path dir, Consumer<RememberedRecord> reader) {
    InputException.require(Files.exists(file(dir)), dir + " is a folder that holds no watches");
    // It takes no lock, so that it keeps no round from starting.
    try (Connection connection = new SqliteFile(file(dir)).connect();
        Statement sql = connection.createStatement();
        ResultSet rows =
            sql.executeQuery("SELECT key, value, user_version FROM memory, pragma_user_version")) {
      while (rows.next()) {
        InputException.require(
            rows.getInt(3) == VERSION,
            file(dir) + " is not a file that this version of Weir reads");
        Optional.ofNullable(WatchKeys.record(rows.getBytes(1), rows.getBytes(2))).ifPresent(reader);
      }
    } catch (SQLException e) {
      throw failed(dir, e);
    }
  }

  /** Sends the whole memory to the run's crawl stage. */
  void sendTo(WatchTopics topics) {
    try (Statement sql = connection.createStatement();
        ResultSet rows = sql.executeQuery("SELECT key, value FROM memory")) {
      topics.restore(
          Stream.iterate(next(rows), Objects::nonNull, last -> next(rows)).iterator(),
          WatchCommand.Restore::new);
    } catch (SQLException e) {
      throw failed(dir, e);
    }
  }

  /** Replaces the memory with the crawl stage's, in one transaction. */
  void replaceFrom(WatchTopics topics) {
    try (Statement clear = connection.createStatement();
        PreparedStatement put = connection.prepareStatement("REPLACE INTO memory VALUES (?, ?)");
        PreparedStatement delete =
            connection.prepareStatement("DELETE FROM memory WHERE key = ?")) {
      do {
        clear.execute("DELETE FROM memory");
      } while (!topics.replay((key, value) -> write(value == null ? delete : put, key, value)));
      connection.commit();
    } catch (SQLException e) {
      throw failed(dir, e);
    }
  }

  private void write(PreparedStatement sql, byte[] key, byte @Nullable [] value) {
    try {
      sql.setBytes(1, key);
      if (value != null) {
        sql.setBytes(2, value);
      }
      sql.executeUpdate();
    } catch (SQLException e) {
      throw failed(dir, e);
    }
  }

  private WatchCommand.@Nullable Saved next(ResultSet rows) {
    try {
      return rows.next() ? new WatchCommand.Saved(rows.getBytes(1), rows.getBytes(2)) : null;
    } catch (SQLException e) {
      throw failed(dir, e);
    }
  }

  private String first(String query) throws SQLException {
    try (Statement sql = connection.createStatement();
        ResultSet row = sql.executeQuery(query)) {
      return row.next() ? row.getString(1) : "";
    }
  }

  private static OutputException failed(Path dir, Exception e) {
    String cause =
        e instanceof SQLException sql
            ? new SqliteFile(file(dir)).explain(sql).reason()
            : e.getMessage();
    return new OutputException(file(dir).toString(), new IOException(cause, e));
  }

  /** Undoes whatever was not committed, and releases the folder. */
  @Override
  public void close() {
    try (lock) {
      connection.close();
    } catch (IOException | SQLException e) {
      throw failed(dir, e);
    }
  }
}
