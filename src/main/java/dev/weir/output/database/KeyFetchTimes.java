package dev.weir.output.database;

import dev.weir.output.database.dialect.SqlDatabase;
import dev.weir.output.database.dialect.SqliteFile;
import dev.weir.stage.store.JobKeys;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table's rows in {@code weir_keys}, which say when the page behind each key's row was fetched.
 * Kafka keeps no order between partitions, so a tail with a backlog can read Monday's price after
 * Tuesday's. These times keep the older one from replacing the newer.
 */
record KeyFetchTimes(TableConnection sql) {
  private static final int KEYS_A_QUERY = 500;

  /** PostgreSQL's index takes 2,700 bytes. */
  private static final int LONGEST_KEY = 500;

  /** A key and a time. The times are in UTC and of one length, so they sort as text. */
  private record Stamp(String key, String fetched) {}

  /** Comes first. A {@code newTable} forgets the times of an earlier one with its name. */
  void prepare(SchemaChanges schema, boolean newTable) {
    String columns = "name %1$s, key %1$s, fetched %1$s NOT NULL, PRIMARY KEY (name, key)";
    String definition =
        sql.database instanceof SqliteFile
            ? "(" + columns.formatted("text") + ") WITHOUT ROWID"
            : "(" + columns.formatted("text COLLATE \"C\"") + ")";
    if (!schema.createOwn("weir_keys", definition) && newTable) {
      sql.update("DELETE FROM weir_keys WHERE name = ?", List.of(table()));
    }
  }

  /** The rows without those that are older than their key's. */
  List<SqlRow> newest(List<SqlRow> rows, List<SqlColumn> keyColumns) {
    List<@Nullable Stamp> stamps = new ArrayList<>();
    rows.forEach(row -> stamps.add(stamp(row, keyColumns)));
    Map<String, String> latest = new TreeMap<>();
    for (Stamp stamp : stamps) {
      if (stamp != null) {
        latest.merge(stamp.key(), stamp.fetched(), BinaryOperator.maxBy(String::compareTo));
      }
    }
    List<Stamp> offered =
        latest.entrySet().stream().map(time -> new Stamp(time.getKey(), time.getValue())).toList();
    Set<Stamp> taken = new HashSet<>();
    for (int from = 0; from < offered.size(); from += KEYS_A_QUERY) {
      store(offered.subList(from, Math.min(offered.size(), from + KEYS_A_QUERY)), taken);
    }
    return IntStream.range(0, rows.size())
        .filter(i -> stamps.get(i) == null || taken.contains(stamps.get(i)))
        .mapToObj(rows::get)
        .toList();
  }

  /** No two results have one resultId, so that key needs no times. */
  private static @Nullable Stamp stamp(SqlRow row, List<SqlColumn> keyColumns) {
    Object identity = null;
    for (SqlColumn key : keyColumns) {
      if (row.cells.containsKey(key.name()) && !key.field().equals(ResultField.RESULT_ID)) {
        identity = RowStore.identity(row.cells.get(key.name()));
      }
    }
    String fetched = row.result.path("fetchedAt").asText("");
    if (identity == null || fetched.isEmpty()) {
      return null;
    }
    // Keys that come in order stay together in the index, which a digest would spread them over.
    String text = identity.toString();
    boolean fits = text.length() <= LONGEST_KEY && SqlDatabase.isUnicode(text);
    return new Stamp(fits ? text : "#" + HexFormat.of().formatHex(JobKeys.digest(text)), fetched);
  }

  /** Stores each time unless its key has a later one, and adds those stored to {@code taken}. */
  private void store(List<Stamp> stamps, Set<Stamp> taken) {
    List<String> parameters = new ArrayList<>(List.of(table()));
    stamps.forEach(stamp -> parameters.addAll(List.of(stamp.key(), stamp.fetched())));
    sql.query(
        """
            INSERT INTO weir_keys (name, key, fetched)
            SELECT ?, column1, column2 FROM (VALUES %s) AS offered WHERE true
            ON CONFLICT (name, key) DO UPDATE SET fetched = excluded.fetched
            WHERE excluded.fetched >= weir_keys.fetched RETURNING key, fetched
            """
            .formatted(String.join(",", Collections.nCopies(stamps.size(), "(?,?)"))),
        parameters,
        row -> taken.add(new Stamp(row.getString(1), row.getString(2))));
  }

  private String table() {
    return sql.database.canonical(sql.target.table());
  }
}
