package dev.weir.output.database.dialect;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.input.InputException;
import dev.weir.output.database.dialect.SqlFault.Kind;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/** A SQLite database. */
public final class SqliteFile extends SqlDatabase {
  private static final Pattern EXTENSION = Pattern.compile("(?is).*\\.(db|sqlite3?)");
  private static final byte[] HEADER = "SQLite format 3\0".getBytes(US_ASCII);
  private static final String UNPACK_FOLDER = "org.sqlite.tmpdir";

  private static final int LEAST_SPACE = 64 << 10;

  private final Path file;

  public SqliteFile(Path file) {
    this.file = file;
  }

  public static boolean hasExtension(String name) {
    return EXTENSION.matcher(name).matches();
  }

  /** Whether this regular file starts as a SQLite database does. */
  public static boolean isDatabase(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return Arrays.equals(in.readNBytes(HEADER.length), HEADER);
    } catch (IOException e) {
      return false;
    }
  }

  public Path file() {
    return file;
  }

  @Override
  public String name() {
    return file.toString();
  }

  @Override
  public Path stateFolder(String table) {
    return file.resolveSibling(file.getFileName() + "." + canonical(table) + ".weir");
  }

  @Override
  public Connection connect() throws SQLException {
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout((int) LOCK_WAIT.toMillis());
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    config.setGetGeneratedKeys(false);
    if (!Files.exists(file)) {
      // This lets others read while Weir writes. The mode is stored, so a user's file keeps its
      // own.
      config.setJournalMode(SQLiteConfig.JournalMode.WAL);
    }
    // In a plain path, the driver would take what follows a question mark for settings.
    String url = "jdbc:sqlite:" + file.toUri();
    if (System.getProperty(UNPACK_FOLDER) != null) {
      return config.createConnection(url);
    }
    // The driver unpacks its native library at the first connection, and each kill -9 would leave
    // a copy behind. A library that is loaded no longer needs its file.
    try {
      Path unpacked = Files.createTempDirectory("weir-sqlite");
      System.setProperty(UNPACK_FOLDER, unpacked.toString());
      try {
        return config.createConnection(url);
      } finally {
        FileUtils.deleteQuietly(unpacked.toFile());
      }
    } catch (IOException e) {
      throw InputException.of("the temporary folder", e);
    }
  }

  /** SQLite ignores the case of ASCII letters, and of no others. */
  @Override
  public String canonical(String table) {
    return Pattern.compile("[A-Z]+")
        .matcher(table)
        .replaceAll(letters -> letters.group().toLowerCase(Locale.ROOT));
  }

  @Override
  public String columnsQuery() {
    return SqliteColumns.QUERY;
  }

  @Override
  public String tableQuery() {
    return "SELECT instr(sql, 'CONSTRAINT %s ') > 0 FROM sqlite_master WHERE type = 'table' AND name = ? COLLATE NOCASE"
        .formatted(MARK);
  }

  /** SQLite lists no dependencies, but it refuses to drop a column that has any. */
  @Override
  public boolean isPinned(Connection connection, String table, String column) throws SQLException {
    Savepoint before = connection.setSavepoint();
    try (Statement statement = connection.createStatement()) {
      statement.execute("ALTER TABLE " + quote(table) + " DROP COLUMN " + quote(column));
      return false;
    } catch (SQLException fault) {
      if (code(fault) != SQLiteErrorCode.SQLITE_ERROR) {
        throw fault;
      }
      return true;
    } finally {
      connection.rollback(before);
    }
  }

  @Override
  public List<String> retype(String quotedColumn, String sqlType) {
    return List.of("DROP COLUMN " + quotedColumn, "ADD COLUMN " + quotedColumn + " " + sqlType);
  }

  @Override
  public String sqlType(ColumnType type) {
    return SqliteColumns.sqlType(type);
  }

  /** A column without a type takes any value as it is, so its first value needs no new column. */
  @Override
  public String guessedType(ColumnType type) {
    return "";
  }

  @Override
  public @Nullable Capacity capacity(String baseType) {
    return SqliteColumns.capacity(baseType);
  }

  /** A table may say ON CONFLICT REPLACE or IGNORE, which would delete or drop a row unseen. */
  @Override
  public String onConflict() {
    return " OR ABORT";
  }

  /** A column with one of these names hides it under that name. With all three, no row is found. */
  @Override
  public String rowAddress(Set<String> columns) {
    return Stream.of("rowid", "_rowid_", "oid")
        .filter(name -> columns.stream().noneMatch(name::equalsIgnoreCase))
        .findFirst()
        .orElse("NULL");
  }

  @Override
  public boolean holds(JsonNode value) {
    return everyLeaf(value, leaf -> !leaf.isTextual() || isUnicode(leaf.asText()));
  }

  @Override
  public Object parameter(ColumnType type, String sqlType, JsonNode value) {
    return SqliteColumns.parameter(type, sqlType, value);
  }

  @Override
  public SqlFault explain(SQLException fault) {
    String message = String.valueOf(fault.getMessage());
    return switch (code(fault)) {
      case SQLITE_BUSY, SQLITE_LOCKED ->
          new SqlFault(Kind.PASSING, "another program has locked the database");
      case SQLITE_FULL -> new SqlFault(Kind.PASSING, "the disk is full");
      case SQLITE_CONSTRAINT, SQLITE_MISMATCH, SQLITE_TOOBIG -> new SqlFault(Kind.ROW, message);
      case SQLITE_NOTADB ->
          new SqlFault(Kind.LASTING, "the file is not a SQLite database; choose another --output");
      case SQLITE_READONLY -> new SqlFault(Kind.LASTING, "the database is read-only");
      case SQLITE_CANTOPEN ->
          new SqlFault(
              Kind.LASTING, "the file cannot be opened; check its folder and its permissions");
      default -> new SqlFault(Kind.LASTING, message);
    };
  }

  /** Whether the file's content is at fault, and not its disk, its permissions or a lock. */
  public boolean isDamaged(SQLException fault) {
    return code(fault) == SQLiteErrorCode.SQLITE_NOTADB
        || code(fault) == SQLiteErrorCode.SQLITE_CORRUPT;
  }

  /** SQLite reports a full disk as any I/O error, if it meets it in a file beside the database. */
  private SQLiteErrorCode code(SQLException fault) {
    SQLiteErrorCode code = SQLiteErrorCode.getErrorCode(fault.getErrorCode() & 0xff);
    File folder = file.toAbsolutePath().resolveSibling(".").toFile();
    boolean full = folder.exists() && folder.getUsableSpace() < LEAST_SPACE;
    return full && (code == SQLiteErrorCode.SQLITE_IOERR || code == SQLiteErrorCode.SQLITE_CANTOPEN)
        ? SQLiteErrorCode.SQLITE_FULL
        : code;
  }
}
