package dev.weir.output.database.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A database that the user has named, and all that differs between SQLite and PostgreSQL. A method
 * with a body gives the plain behaviour, which one of the two departs from.
 */
public abstract sealed class SqlDatabase permits SqliteFile, PostgresUrl {
  /** How long Weir waits for another program's lock before it gives up. */
  static final Duration LOCK_WAIT = Duration.ofSeconds(10);

  /**
   * The name of a constraint that checks nothing. Weir gives it to the tables that it makes, to
   * tell them from a table that the user has made in their place. It survives a dump and a restore.
   */
  public static final String MARK = "made_by_weir";

  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cs}]");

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

  /** SQL that takes a table's name and gives a {@link PresentColumn} for each of its columns. */
  public abstract String columnsQuery();

  /**
   * SQL that takes a name and gives a row if a table has it, and not a view or the like. The row
   * says whether the table has the constraint {@link #MARK}.
   */
  public abstract String tableQuery();

  /** Whether something of the user's, such as a view, relies on this column's type. */
  public abstract boolean isPinned(Connection connection, String table, String column)
      throws SQLException;

  /** The changes, each to follow ALTER TABLE, that give a column of nulls another type. */
  public abstract List<String> retype(String quotedColumn, String sqlType);

  /** The type of a column for a recipe's values, as {@link #columnsQuery} spells it. */
  public abstract String sqlType(ColumnType type);

  /** The same where a first value has set the type. */
  public String guessedType(ColumnType type) {
    return sqlType(type);
  }

  /** What a column of this base type holds, or null if Weir cannot tell. */
  public abstract @Nullable Capacity capacity(String baseType);

  /** What follows INSERT and UPDATE, so that a conflict is an error whatever the table says. */
  public String onConflict() {
    return "";
  }

  /** Makes the transaction check each constraint at once, where the row at fault is known. */
  public void checkAtOnce(Connection connection) throws SQLException {}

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
  public abstract boolean holds(JsonNode value);

  /** What stands in a statement for a value in a column of this type. */
  public String placeholder(String sqlType) {
    return "?";
  }

  /** What JDBC is given for a value in a column of this type. */
  public Object parameter(ColumnType type, String sqlType, JsonNode value) {
    return type.text(value);
  }

  public abstract SqlFault explain(SQLException fault);

  /** A name without the characters that a database or a terminal would stumble over. */
  public static String printable(String name) {
    return UNPRINTABLE.matcher(name).replaceAll("\uFFFD");
  }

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
