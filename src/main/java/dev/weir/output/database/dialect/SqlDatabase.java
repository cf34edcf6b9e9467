package dev.weir.output.database.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A database that the user has named, and all that differs between SQLite and PostgreSQL. A method
 * with a body gives the plain behaviour, which one of the two departs from.
 */
public abstract sealed class SqlDatabase permits SqliteFile, PostgresUrl {
  /** How long Weir waits for another program's lock before it gives up. */
  static final Duration LOCK_WAIT = Duration.ofSeconds(10);

  /** What messages call the database. It holds no secret. */
  public abstract String name();

  /** The folder in which an unfinished run into this table keeps its state. */
  public abstract Path stateFolder(String table);

  public abstract Connection connect() throws SQLException;

  /** Comes first in each transaction. */
  public void begin(Connection connection) throws SQLException {}

  /** Comes before a transaction updates or deletes rows of this table. */
  public void allowChanges(Connection connection, String table) throws SQLException {}

  /** One spelling for all the names that mean this table. */
  public String canonical(String table) {
    return table;
  }

  /** SQL that takes a table's name and gives the name and the type of each of its columns. */
  public abstract String columnsQuery();

  /** The same for the columns whose type something of the user's relies on; null if none can. */
  public @Nullable String pinnedColumnsQuery() {
    return null;
  }

  /** The type of a column, as {@link #columnsQuery} spells it. */
  public abstract String sqlType(ColumnType type);

  /** The nearest name that a column can have. */
  public String columnName(String wanted) {
    return wanted;
  }

  /** The hidden column that tells a row from all others, in a table with these columns. */
  public abstract String rowAddress(Set<String> columns);

  /** What follows the table's name in CREATE INDEX, for finding rows by this quoted column. */
  public String indexOn(String column) {
    return "(" + column + ")";
  }

  /** Whether the database would give this value back unchanged. */
  abstract boolean holds(JsonNode value);

  /** What stands for a value of this type in a statement. */
  public String placeholder(ColumnType type) {
    return "?";
  }

  /** What JDBC is given for a value in a column of this type. */
  public Object parameter(ColumnType type, JsonNode value) {
    return type.text(value);
  }

  /** The cause of a fault, for the user. */
  public abstract String explain(SQLException fault);

  /** Names come from pages, so none reaches a statement without passing through here. */
  public static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** False if the text has half of a surrogate pair, which JSON can spell and UTF-8 cannot. */
  public static boolean isUnicode(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))
          && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
        return false;
      }
    }
    return true;
  }

  /** Whether the test passes for every name and every plain value in this one. */
  static boolean everyLeaf(JsonNode value, Predicate<JsonNode> test) {
    if (!value.isContainerNode()) {
      return test.test(value);
    }
    return value.propertyStream().allMatch(entry -> test.test(TextNode.valueOf(entry.getKey())))
        && value.valueStream().allMatch(member -> everyLeaf(member, test));
  }
}
