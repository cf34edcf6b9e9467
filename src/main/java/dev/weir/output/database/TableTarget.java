package dev.weir.output.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.input.InputException;
import dev.weir.output.database.ResultField.Part;
import dev.weir.output.database.dialect.SqlDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The table that results go to.
 *
 * @param key the field by which a later result replaces a row, or null if each result adds one
 * @param appends a new run keeps the rows of earlier ones, although there is no key
 */
public record TableTarget(
    SqlDatabase database, String table, @Nullable String key, boolean appends) {
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_ -]*");
  private static final Pattern RESERVED = Pattern.compile("(?i)(weir|sqlite|pg)_.*");

  public TableTarget {
    if (!NAME.matcher(table).matches() || table.getBytes(UTF_8).length > 63) {
      throw new InputException(
          "--table takes up to 63 bytes of letters, digits, spaces, dashes and _; a PostgreSQL"
              + " schema goes into the URL, as currentSchema=NAME");
    } else if (RESERVED.matcher(table).matches()) {
      throw new InputException("--table must not start with weir_, sqlite_ or pg_");
    } else if (key != null && key.isEmpty()) {
      throw new InputException("--key needs the name of a field");
    }
  }

  /** A table of results. */
  public TableTarget(SqlDatabase database, String table, @Nullable String key) {
    this(database, table, key, false);
  }

  /** What messages call the table. */
  public String name() {
    return "table " + table + " of " + database.name();
  }

  /**
   * The fields that the key may mean, the likeliest first: {@code id} is the query's field of that
   * name, else the kept one, else the result's own.
   */
  public List<ResultField> keyFields() {
    if (key == null) {
      return List.of();
    }
    List<ResultField> fields = new ArrayList<>();
    for (Part part : List.of(Part.VALUE, Part.KEEP, Part.RESULT)) {
      fields.add(new ResultField(part, key));
      if (key.startsWith(part.prefix())) {
        fields.add(new ResultField(part, key.substring(part.prefix().length())));
      }
    }
    return fields;
  }

  String quoted() {
    return SqlDatabase.quote(table);
  }
}
