package dev.weir.output.database.dialect;

import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * A column as the database describes it now.
 *
 * @param sqlType as it was declared, such as {@code character varying(20)} or a domain's name
 * @param baseType the same with a domain resolved, and {@code enum} for any enumeration
 * @param sentAs the type that values are cast to. It has no size, since a cast cuts text to its
 *     size
 * @param hasDefault whether a row that leaves it out gets a value
 * @param numbered whether that value is the next of a series
 * @param computed whether only the database may fill it
 * @param unique whether no two rows may have the same value in it
 * @param indexed whether an index finds rows by it
 * @param deniedSequence the sequence that numbers it, if this role may not use that; else ""
 */
public record PresentColumn(
    String name,
    String sqlType,
    String baseType,
    String sentAs,
    boolean notNull,
    boolean hasDefault,
    boolean numbered,
    boolean computed,
    boolean unique,
    boolean indexed,
    String deniedSequence) {

  /** Reads a row of {@link SqlDatabase#columnsQuery}. */
  public static PresentColumn of(ResultSet row) throws SQLException {
    return new PresentColumn(
        row.getString(1),
        row.getString(2),
        row.getString(3),
        row.getString(4),
        row.getBoolean(5),
        row.getBoolean(6),
        row.getBoolean(7),
        row.getBoolean(8),
        row.getBoolean(9),
        row.getBoolean(10),
        row.getString(11));
  }

  public String quoted() {
    return SqlDatabase.quote(name);
  }
}
