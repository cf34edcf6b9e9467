package dev.weir.output;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.output.database.ResultField;
import dev.weir.output.database.ResultTable;
import dev.weir.output.database.TableClaim;
import dev.weir.output.database.TableClaim.Owner;
import dev.weir.output.database.TableClaim.Start;
import dev.weir.output.database.TableTarget;
import dev.weir.output.file.HeldRecords;
import dev.weir.output.file.RunState;
import dev.weir.output.format.Columns;
import dev.weir.output.report.Tally;
import dev.weir.output.rerun.RetriedFailures;
import dev.weir.output.rerun.RetryMerge;
import dev.weir.output.terminal.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes results to a table. They wait in memory until the next checkpoint, and are committed with
 * it. The checkpoint is stored in the database alone, so there is no second copy that a crash could
 * leave behind or ahead. A run's folder holds only an id, which ties it to that checkpoint.
 */
final class DatabaseSink implements ResultSink, EarlierOutput {
  private static final int BATCH_BYTES = 1 << 20;

  private final TableTarget target;
  private final SharedKeyCheck sharedKeys = new SharedKeyCheck();
  private final Tally tally;
  private final Terminal terminal;
  private final @Nullable RunState state;
  private final String source;
  private final List<byte[]> batch = new ArrayList<>();
  private ResultTable table;
  private Checkpoint restored;
  private long batchBytes;

  /** A run must have a {@code state}, and a tail has none. */
  DatabaseSink(
      Destination.Database destination,
      Columns columns,
      Tally tally,
      Terminal terminal,
      @Nullable RunState state) {
    this.tally = tally;
    this.terminal = terminal;
    this.state = state;
    target = destination.target();
    Start start = Start.NEW;
    if (state == null) {
      source = requireNonNull(destination.tailOf());
    } else if (state.resumed()) {
      source = state.outputs().path("run").asText();
      start = Start.RESUMED;
    } else {
      source = UUID.randomUUID().toString();
      start = state.mode() == RunState.Mode.RESUME ? Start.ONLY_IF_ABSENT : Start.NEW;
    }
    TableClaim claim = new TableClaim(new Owner(state == null, source), start);
    table = ResultTable.open(target, claim, columns.byField(), columns.type());
    restored = stored(table);
  }

  private static Checkpoint stored(ResultTable table) {
    return Checkpoint.of(table.checkpoint().path("outputs"), table.checkpoint().path("position"));
  }

  /** Drops the results that wait, connects again, and takes up what the database has committed. */
  void reconnect() {
    batch.clear();
    batchBytes = 0;
    table = table.reopen();
    restored = stored(table);
  }

  static JsonNode storedPosition(Destination.Database destination) {
    Owner tail = new Owner(true, requireNonNull(destination.tailOf()));
    return ResultTable.peek(destination.target(), new TableClaim(tail, Start.NEW)).path("position");
  }

  @Override
  public Checkpoint restored() {
    return restored;
  }

  @Override
  public void result(byte[] json, boolean matched) {
    batch.add(json);
    batchBytes += json.length;
  }

  @Override
  public void done(JsonNode done) {
    sharedKeys.done(done);
  }

  /** Whether the table holds an earlier run's rows that the first result written would replace. */
  boolean isStale() {
    return table.isStale();
  }

  @Override
  public boolean isFull() {
    return batchBytes > BATCH_BYTES;
  }

  private void write() {
    List<JsonNode> results = batch.stream().map(DatabaseSink::withId).toList();
    ResultTable.Report written = table.write(results);
    ResultField key = table.keyField();
    if (key != null) {
      sharedKeys.check(key, results, target);
    }
    tally.add(Tally.MISFITS, written.misfits);
    tally.add(Tally.UNFIT, written.unfit);
    tally.add(Tally.SET_ASIDE, written.setAside);
    tally.add(Tally.KEYLESS, written.keyless);
    tally.add(Tally.REPLACING, written.replacing);
    batch.clear();
    batchBytes = 0;
    written.notices.forEach(notice -> terminal.line("weir: " + notice));
  }

  /** A change has no resultId, nor has a result that a release before 0.3.0 put on its topic. */
  private static JsonNode withId(byte[] record) {
    ObjectNode result = (ObjectNode) Json.read(record);
    return result.hasNonNull("resultId")
        ? result
        : result.put("resultId", UUID.randomUUID().toString());
  }

  @Override
  public void save(Supplier<Checkpoint> progress) {
    write();
    Checkpoint checkpoint = progress.get();
    table.commit(
        Json.object()
            .setAll(Map.of("outputs", checkpoint.outputs(), "position", checkpoint.position())));
    if (state != null && !state.outputs().has("run")) {
      ObjectNode link = Json.object().put("run", source);
      state.save(link.set("shape", checkpoint.outputs().path("shape")), Json.object());
    }
  }

  /** Results since the last checkpoint are not written, as there is no position to go with them. */
  @Override
  public void finish() {
    table.createIfAbsent();
  }

  @Override
  public long rows() {
    return table.rows();
  }

  @Override
  public void replace(HeldRecords records) {
    commit(records, json -> true);
  }

  @Override
  public void add(HeldRecords records, RetriedFailures retried) {
    RetryMerge merge = new RetryMerge(retried);
    records.eachResult(json -> merge.noteFresh(RetryMerge.row(Json.read(json))));
    table.keepRows(merge::noteEarlier, merge::isOutdated);
    commit(records, json -> !merge.isInBoth(RetryMerge.row(Json.read(json))));
  }

  /** One transaction. It ends the table's being stale, so a resumed run does not repeat it. */
  private void commit(HeldRecords records, Predicate<byte[]> wanted) {
    records.eachResult(
        json -> {
          if (wanted.test(json)) {
            result(json, true);
          }
          if (isFull()) {
            write();
          }
        });
    write();
    table.commit(table.checkpoint());
  }

  @Override
  public void close() {
    table.close();
  }
}
