package dev.weir.cli.output.database;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.job.JobKeys;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A table's rows in {@code weir_keys}, which say when the page behind each key's row was fetched.
 * Kafka keeps no order between partitions, so a tail with a backlog can read Monday's price after
 * Tuesday's. These times keep the older one from replacing the newer.
 */
record KeyTimes(Connection connection, TableTarget target) {
  private static final int KEYS_A_QUERY = 500;

  /** Comes first. A {@code newTable} forgets the times of an earlier one with its name. */
  void prepare(SchemaChanges schema, boolean newTable) throws SQLException {
    if (schema.present("weir_keys").isEmpty()) {
      schema.execute(
          "CREATE TABLE IF NOT EXISTS weir_keys"
              + " (name text, digest text, fetched text NOT NULL, PRIMARY KEY (name, digest))");
    } else if (newTable) {
      try (PreparedStatement delete = prepared("DELETE FROM weir_keys WHERE name = ?")) {
        delete.executeUpdate();
      }
    }
  }

  /** The rows, one for each of these results, without those that are older than their key's. */
  List<SqlRow> newest(List<SqlRow> rows, List<JsonNode> results, ResultField key)
      throws SQLException {
    List<@Nullable String> digests = new ArrayList<>();
    results.forEach(result -> digests.add(digest(ResultField.of(result).get(key))));
    Map<String, String> stored = read(digests.stream().filter(Objects::nonNull).toList());
    Map<String, String> changed = new TreeMap<>();
    List<SqlRow> newest = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      String digest = digests.get(i);
      // These times are in UTC and of one length, so they sort as text.
      String fetched = results.get(i).path("fetchedAt").asText("");
      if (digest == null || fetched.isEmpty()) {
        newest.add(rows.get(i));
      } else if (fetched.compareTo(stored.getOrDefault(digest, "")) >= 0) {
        newest.add(rows.get(i));
        stored.put(digest, fetched);
        changed.put(digest, fetched);
      }
    }
    write(changed);
    return newest;
  }

  private static @Nullable String digest(@Nullable JsonNode key) {
    Object identity = RowWriter.identity(key);
    return identity == null
        ? null
        : Base64.getEncoder().encodeToString(JobKeys.digest(identity.toString()));
  }

  private Map<String, String> read(List<String> digests) throws SQLException {
    Map<String, String> times = new HashMap<>();
    for (int from = 0; from < digests.size(); from += KEYS_A_QUERY) {
      List<String> some = digests.subList(from, Math.min(digests.size(), from + KEYS_A_QUERY));
      try (PreparedStatement query =
          prepared(
              "SELECT digest, fetched FROM weir_keys WHERE name = ? AND digest IN (%s)"
                  .formatted(String.join(",", Collections.nCopies(some.size(), "?"))))) {
        for (int i = 0; i < some.size(); i++) {
          query.setString(i + 2, some.get(i));
        }
        try (ResultSet found = query.executeQuery()) {
          while (found.next()) {
            times.put(found.getString(1), found.getString(2));
          }
        }
      }
    }
    return times;
  }

  private void write(Map<String, String> times) throws SQLException {
    try (PreparedStatement upsert =
        prepared(
            "INSERT INTO weir_keys (name, digest, fetched) VALUES (?, ?, ?)"
                + " ON CONFLICT (name, digest) DO UPDATE SET fetched = excluded.fetched")) {
      for (Map.Entry<String, String> time : times.entrySet()) {
        upsert.setString(2, time.getKey());
        upsert.setString(3, time.getValue());
        upsert.addBatch();
      }
      upsert.executeBatch();
    }
  }

  /** A statement whose first parameter is the table's name. */
  private PreparedStatement prepared(String sql) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    statement.setString(1, target.database().canonical(target.table()));
    return statement;
  }
}
