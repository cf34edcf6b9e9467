package dev.weir.output.database.dialect;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.input.InputException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/**
 * A SQLite database. Its columns are declared without a type, because SQLite converts values to a
 * declared type: it would turn the text 00123 into 123, or round a long number.
 */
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
    return "SELECT name, type FROM pragma_table_xinfo(?)";
  }

  @Override
  public String sqlType(ColumnType type) {
    return "";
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
  boolean holds(JsonNode value) {
    return everyLeaf(value, leaf -> !leaf.isTextual() || isUnicode(leaf.asText()));
  }

  @Override
  public Object parameter(ColumnType type, JsonNode value) {
    return switch (type) {
      case NUMBER -> number(value);
      case BOOLEAN -> value.asBoolean() ? 1 : 0;
      case TEXT, JSON, ESCAPED -> type.text(value);
    };
  }

  /** SQLite's numbers have 64 bits. One that would lose a digit there is stored as its digits. */
  private static Object number(JsonNode value) {
    if (value.isIntegralNumber() && value.canConvertToLong()) {
      return value.longValue();
    }
    BigDecimal exact = value.decimalValue();
    double near = exact.doubleValue();
    boolean same = Double.isFinite(near) && BigDecimal.valueOf(near).compareTo(exact) == 0;
    return same ? (Object) near : exact.toString();
  }

  @Override
  public String explain(SQLException fault) {
    return switch (code(fault)) {
      case SQLITE_BUSY, SQLITE_LOCKED -> "another program has locked the database";
      case SQLITE_NOTADB -> "the file is not a SQLite database; choose another --output";
      case SQLITE_FULL -> "the disk is full";
      case SQLITE_READONLY -> "the database is read-only";
      case SQLITE_CANTOPEN -> "the file cannot be opened; check its folder and its permissions";
      default -> String.valueOf(fault.getMessage());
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
