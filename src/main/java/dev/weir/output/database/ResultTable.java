package dev.weir.output.database;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.input.InputException;
import dev.weir.output.database.TableMetadata.Maker;
import dev.weir.recipe.type.ResultType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An open table of results, for one thread. All calls of {@link #write} up to a {@link #commit} are
 * one transaction: after a crash the table has either the rows and the checkpoint that covers them,
 * or neither. After an exception it can only be closed, or {@link #reopen reopened}.
 */
public final class ResultTable implements AutoCloseable {
  private final TableTarget target;
  private final Map<ResultField, String> named;
  private final ResultType type;
  private final TableConnection sql;
  private final SchemaChanges schema;
  private final TableRegistry registry;
  private final Writer writer;
  private TableMetadata metadata;

  /** Turns results into rows, within the open transaction. */
  sealed interface Writer permits WeirTable, UserTable {
    /** Refuses a table that cannot take the expected results, and names the way out. */
    void check(TableMetadata metadata);

    /** Writes the results, adds to the report, and gives the metadata to commit with them. */
    TableMetadata write(TableMetadata metadata, List<JsonNode> results, Report report);
  }

  /** What the user should hear about a {@link #write}. Each number counts rows. */
  public static final class Report {
    /** With data that had no column. */
    public long misfits;

    /** With a value that its column could not hold. */
    public long unfit;

    /** Refused by a user's table, and kept in {@code weir_problems}. */
    public long setAside;

    /** Without the key, in a table that has one. */
    public long keyless;

    /** In the place of one with the same key. */
    public long replacing;

    /** A line for each thing that the user may not expect. */
    public final List<String> notices = new ArrayList<>();

    void add(List<SqlRow> rows, RowStore.Counts counts) {
      misfits += rows.stream().filter(SqlRow::lacksColumn).count();
      unfit += rows.stream().filter(SqlRow::isUnfit).count();
      keyless += counts.keyless();
      replacing += counts.replacing();
    }
  }

  /**
   * Connects, and takes the table over. A refused claim changes no table of results.
   *
   * @param named the columns that are known before the first result, with their names in a CSV
   * @throws InputException if the table does not fit, or belongs to another command
   * @throws DatabaseException if the database cannot be used now
   */
  public static ResultTable open(
      TableTarget target, TableClaim claim, Map<ResultField, String> named, ResultType type) {
    return connect(
        target, sql -> new ResultTable(sql, new TableRegistry(sql), claim, named, type).start());
  }

  /** The {@link #checkpoint} that {@link #open} would find. The table's writer goes on. */
  public static JsonNode peek(TableTarget target, TableClaim claim) {
    try (TableConnection sql = new TableConnection(target)) {
      return new ResultTable(sql, new TableRegistry(sql), claim, Map.of(), ResultType.ANY)
          .checkpoint();
    }
  }

  /**
   * Closes this one, and gives the same table on a new connection. Its {@link #checkpoint} says
   * what was committed, which may include a commit that seemed to fail. It may be called until it
   * works.
   */
  public ResultTable reopen() {
    close();
    TableClaim claim = new TableClaim(metadata.owner(), TableClaim.Start.NEW);
    return connect(
        target,
        other -> {
          ResultTable again = new ResultTable(other, registry.on(other), claim, named, type);
          if (again.checkpoint().isEmpty()) {
            throw new DatabaseException(target, "the table, or its row of weir_tables, is gone");
          }
          return again.start();
        });
  }

  private static ResultTable connect(
      TableTarget target, Function<TableConnection, ResultTable> opener) {
    TableConnection sql = new TableConnection(target);
    try {
      return opener.apply(sql);
    } catch (RuntimeException e) {
      sql.close();
      throw e;
    }
  }

  private ResultTable(
      TableConnection sql,
      TableRegistry registry,
      TableClaim claim,
      Map<ResultField, String> named,
      ResultType type) {
    this.sql = sql;
    this.registry = registry;
    this.named = named;
    this.type = type;
    target = sql.target;
    schema = new SchemaChanges(sql);
    TableMetadata found = registry.takeOver(schema);
    Maker noted = found == null ? null : found.maker();
    Maker maker = schema.maker(noted);
    if (found != null && maker != noted) {
      // A table in the place of Weir's may be a copy of it, whose rows must not come again.
      boolean goesOn = maker != null && (noted == null || !new RowStore(sql, List.of()).isEmpty());
      found = goesOn ? found.withMaker(Maker.USER) : null;
    }
    metadata = claim.grant(found, maker, target);
    writer = maker == Maker.USER ? new UserTable(sql, type) : new WeirTable(sql, named, type);
  }

  private ResultTable start() {
    writer.check(metadata);
    registry.commit(metadata);
    return this;
  }

  /** What this table's owner last gave to {@link #commit}; empty if it has given nothing. */
  public JsonNode checkpoint() {
    return metadata.checkpoint();
  }

  /** Whether the table still has an earlier run's rows, which the first rows written replace. */
  public boolean isStale() {
    return metadata.stale();
  }

  /** Counts the rows, in the transaction that the next {@link #commit} ends. */
  public long rows() {
    registry.begin();
    return new RowStore(sql, metadata.columns()).count();
  }

  /**
   * Lets a stale table's rows stay, from the next {@link #commit} on. It gives all of them to
   * {@code reader}, and then deletes those that are {@code outdated}.
   */
  public void keepRows(
      Consumer<Map<ResultField, JsonNode>> reader, Predicate<Map<ResultField, JsonNode>> outdated) {
    registry.begin();
    metadata = metadata.withColumns(metadata.columns(), metadata.keyField());
    String address = target.database().rowAddress(schema.check(metadata.columns()));
    RowStore rows = new RowStore(sql, metadata.columns());
    rows.each(address, (place, row) -> reader.accept(row));
    List<String> places = new ArrayList<>();
    rows.each(
        address,
        (place, row) -> {
          if (outdated.test(row)) {
            places.add(place);
          }
        });
    rows.delete(address, places);
  }

  /** The field that --key has come to mean, or null until a result has shown that. */
  public @Nullable ResultField keyField() {
    return metadata.keyField();
  }

  /** Writes these results, in the transaction that the next {@link #commit} ends. */
  public Report write(List<JsonNode> results) {
    registry.begin();
    Report report = new Report();
    boolean create =
        metadata.maker() == null && writer instanceof WeirTable own && own.knowsColumns();
    if (!results.isEmpty() || create) {
      metadata = writer.write(metadata, results, report);
    }
    report.keyless = target.key() == null ? 0 : report.keyless;
    return report;
  }

  /** Ends the transaction, with the checkpoint from which a later process would go on. */
  public void commit(JsonNode checkpoint) {
    metadata = metadata.withCheckpoint(checkpoint);
    registry.commit(metadata);
  }

  /** Creates the table if no result has come to do so, so that a query finds it empty. */
  public void createIfAbsent() {
    if (metadata.maker() == null) {
      registry.begin();
      metadata = writer.write(metadata, List.of(), new Report());
      registry.commit(metadata);
    }
  }

  /** Closes the connection, which undoes whatever was not committed. */
  @Override
  public void close() {
    sql.close();
  }
}
