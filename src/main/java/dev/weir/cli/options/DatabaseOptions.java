package dev.weir.cli.options;

import static java.util.Objects.requireNonNullElse;

import dev.weir.event.UserObject;
import dev.weir.input.InputException;
import dev.weir.output.Destination;
import dev.weir.output.database.ResultField;
import dev.weir.output.database.SharedKeys;
import dev.weir.output.database.TableTarget;
import dev.weir.output.database.dialect.SqlDatabase;
import dev.weir.output.format.Columns;
import dev.weir.output.format.OutputFormat;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.query.QueryNode;
import dev.weir.recipe.query.Take;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The table that results go to, for the commands whose --output may be a database. */
public final class DatabaseOptions {
  @Option(
      names = "--table",
      paramLabel = "NAME",
      description = "The table, if --output is a database. Default: results, or changes.")
  @Nullable String table;

  /** Where changes go. A table of them only grows. {@code tailOf} is as for results. */
  public Destination changes(OutputOptions output, @Nullable String tailOf) {
    SqlDatabase database = output.database();
    if (output.format == OutputFormat.MAP) {
      throw new InputException("--format map cannot hold changes; use jsonl or csv");
    }
    return database == null
        ? destination(output, null, tailOf)
        : new Destination.Database(
            new TableTarget(database, requireNonNullElse(table, "changes"), null, true), tailOf);
  }

  /** {@code tailOf} says what a tail reads, and is null for a run. */
  public Destination destination(
      OutputOptions output, @Nullable String key, @Nullable String tailOf) {
    SqlDatabase database = output.database();
    if (database != null) {
      return new Destination.Database(
          new TableTarget(database, requireNonNullElse(table, "results"), key), tailOf);
    } else if (table != null || key != null) {
      throw new InputException(
          (table != null ? "--table" : "--key")
              + " needs a database as --output, such as shop.db, and no --format");
    }
    return output.text();
  }

  /** Refuses a --key that is none of these columns. For a caller that knows all the fields. */
  public void checkKey(Destination destination, Columns columns) {
    Map<ResultField, String> known = columns.byField();
    if (destination instanceof Destination.Database database
        && database.target().key() != null
        && database.target().keyFields().stream().noneMatch(known::containsKey)) {
      String key = database.target().key();
      throw new InputException(
          "--key: the results have no field '%s'; %s"
              .formatted(
                  UserObject.shorten(key), UserObject.remedy(key, List.copyOf(known.values()))));
    }
  }

  /**
   * Refuses a --key that all the items of one of these queries would share. Where only the pages
   * can tell the fields, the table finds that out from the results.
   */
  public void checkKeyTellsItemsApart(
      Destination destination, Columns columns, Collection<Query> queries) {
    if (!(destination instanceof Destination.Database database)) {
      return;
    }
    Map<ResultField, String> known = columns.byField();
    ResultField key =
        database.target().keyFields().stream().filter(known::containsKey).findFirst().orElse(null);
    for (Query query : queries) {
      if (key != null && query.each() && isShared(key, query)) {
        throw SharedKeys.refusal(String.valueOf(database.target().key()), "");
      }
    }
  }

  private static boolean isShared(ResultField key, Query query) {
    List<QueryNode> last = lastNodes(query.root()).toList();
    if (!last.stream().allMatch(DatabaseOptions::namesItsFields)) {
      return false;
    }
    return key.equals(ResultField.ID)
        || (key.part() == ResultField.Part.KEEP && !query.keepNames().contains(key.name()))
        || (key.equals(ResultField.URL)
            && last.stream().anyMatch(node -> node.count() == QueryNode.Count.EACH));
  }

  /** The nodes whose values are the results'. Each page that is followed has a URL of its own. */
  private static Stream<QueryNode> lastNodes(QueryNode query) {
    return query.alternatives().stream()
        .flatMap(
            node ->
                node.take() instanceof Take.Follow follow && node.count() != QueryNode.Count.ALL
                    ? lastNodes(follow.part())
                    : Stream.of(node));
  }

  /** False if the value may be an object from the page, such as a table's row or its JSON. */
  private static boolean namesItsFields(QueryNode node) {
    return !(node.take() instanceof Take.Value value)
        || (!node.selection().isSelf()
            && node.selection().jsonpath() == null
            && node.selection().finder() == null
            && value.as() != Take.As.JSON
            && value.as() != Take.As.FILE);
  }
}
