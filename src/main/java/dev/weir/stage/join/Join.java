package dev.weir.stage.join;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.answer.Problem;
import dev.weir.event.answer.Result;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.Note;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.stage.store.Counter;
import dev.weir.stage.store.JobKeys;
import dev.weir.stage.store.JobKeys.Kind;
import dev.weir.stage.store.StoredFormat;
import dev.weir.stage.store.Table;
import dev.weir.stage.store.Version1;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One job's join, in its table. Main items are stored in file order, and the other files' rows by
 * key, file and order, so that one scan finds all of an item's matches. Memory holds one result.
 * Call {@link #save} after a change.
 */
public final class Join {
  /** The bytes of a stored row that are not its value. */
  private static final int ROW_ENVELOPE = 16;

  private static final StoredFormat<Progress> PROGRESS =
      new StoredFormat<>(Progress.class, Version1::joinProgress);

  private record Progress(byte[] cursor, long[] left) {}

  private final Table table;
  private final JobKeys jobKeys;
  private final List<Job.JoinFile> files;
  private final RecordLimits limits;

  /** For the main file, the rows that are not yet sent; for the others, not yet matched. */
  private final long[] left;

  private byte[] cursor;

  /** Bytes of rows that this {@link #emit} has read, which bound its time and its output. */
  private long matchesRead;

  public Join(Table table, JobKeys jobKeys, List<Job.JoinFile> files, RecordLimits limits) {
    this.table = table;
    this.jobKeys = jobKeys;
    this.files = files;
    this.limits = limits;
    Progress stored = table.get(jobKeys.key(Kind.TALLY), PROGRESS);
    cursor = stored == null ? jobKeys.key(Kind.MAIN_ROW) : stored.cursor();
    left = stored == null ? new long[files.size()] : stored.left();
  }

  public void save() {
    table.put(jobKeys.key(Kind.TALLY), PROGRESS.write(new Progress(cursor, left)));
  }

  /** Stores a row of a file. Rows may come in any order; {@code order} is their place in it. */
  public void add(int file, long order, Note.JoinRow row) {
    left[file]++;
    if (file == 0) {
      table.put(jobKeys.key(Kind.MAIN_ROW, order), row.stored());
    } else if (row.key() != null) {
      table.put(jobKeys.key(Kind.ROW, row.key(), order), row.stored());
    }
  }

  /** Whether main items are still to be sent. */
  public boolean hasMore() {
    return left[0] > 0;
  }

  /** Hands over some more main items with their matches, or with the fault that prevents that. */
  public void emit(BiConsumer<Result, @Nullable Fault> out) {
    List<Map.Entry<byte[], byte[]>> items =
        table.batch(cursor, jobKeys.key(Kind.MAIN_ROW), 100, limits.result());
    matchesRead = 0;
    for (Map.Entry<byte[], byte[]> item : items) {
      if (matchesRead >= limits.result()) {
        return;
      }
      cursor = Table.after(item.getKey());
      left[0]--;
      Result main = JoinRows.MAIN.read(item.getValue());
      Result joined;
      try {
        joined = withMatches(main);
      } catch (Fault fault) {
        out.accept(main, fault);
        continue;
      }
      out.accept(joined, null);
    }
  }

  /** For each joined file, the rows that no main item has taken. */
  public Map<String, Long> unmatched() {
    Map<String, Long> unmatched = new LinkedHashMap<>();
    for (int i = 1; i < files.size(); i++) {
      unmatched.put(files.get(i).name(), left[i]);
    }
    return unmatched;
  }

  private Result withMatches(Result main) {
    if (!(main.value() instanceof ObjectNode value)) {
      throw new Fault(
          Reason.EXTRACT_ERROR, "a join needs items that are objects; give the query fields");
    }
    byte[] key = JoinRows.key(files.get(0), value);
    List<ArrayNode> lists = files.stream().skip(1).map(f -> value.putArray(f.name())).toList();
    List<Problem> problems = new ArrayList<>(main.problems());
    if (key != null) {
      collect(key, lists, problems);
    }
    return main.with(value, problems);
  }

  /**
   * The first main item with a key stores the size of its matches in front of them. Later items
   * with that key then neither count those rows as matched again, nor read them if they are too
   * large.
   */
  private void collect(byte[] key, List<ArrayNode> lists, List<Problem> problems) {
    byte[] mark = jobKeys.key(Kind.ROW, key);
    long[] marked = {0};
    long[] bytes = {0};
    table.scan(
        mark,
        Table.end(mark),
        (rowKey, row) -> {
          if (rowKey.length == mark.length) {
            marked[0] = Counter.read(row);
            return marked[0] <= limits.draft();
          }
          JoinRows.Joined joined = JoinRows.JOINED.read(row);
          int file = joined.file();
          left[file] -= marked[0] == 0 ? 1 : 0;
          bytes[0] += Math.max(1, row.length - ROW_ENVELOPE);
          if (bytes[0] <= limits.draft()) {
            ArrayNode list = lists.get(file - 1);
            String path = files.get(file).name() + "[" + list.size() + "]";
            list.add(joined.value());
            joined.problems().forEach(problem -> problems.add(problem.under(path)));
          }
          return true;
        });
    matchesRead += bytes[0];
    if (marked[0] == 0 && bytes[0] > 0) {
      table.put(mark, Counter.write(bytes[0]));
    }
    long size = Math.max(marked[0], bytes[0]);
    if (size > limits.draft()) {
      throw limits.tooLarge(size);
    }
  }
}
