package dev.weir.app.jobs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.output.file.OutputFile;
import dev.weir.output.format.Columns;
import dev.weir.output.format.CsvLayout;
import dev.weir.output.format.OutputFormat;
import dev.weir.output.report.Tally;
import dev.weir.output.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All of a job's answers as one file, a piece at a time. For one thread at a time. */
public final class Download {
  private static final int AT_ONCE = 5000;

  /** Beyond this many, further fields go to the column of problems. */
  private static final int MOST_COLUMNS = 2000;

  private static final List<String> FAILURE_FIELDS =
      List.of("reason", "status", "message", "attempts");

  private final JobAnswers answers;
  private final ByteArrayOutputStream piece = new ByteArrayOutputStream();
  private final OutputFile file;
  private final OutputFormat format;
  private final Set<String> fields = new LinkedHashSet<>();
  private final Set<String> keep = new LinkedHashSet<>();
  private @Nullable CsvLayout csv;
  private @Nullable String after;
  private boolean ended;

  public Download(JobAnswers answers, OutputFormat format) {
    this.answers = answers;
    this.format = format;
    Terminal none = new Terminal(new PrintStream(OutputStream.nullOutputStream()), false, 0);
    file = new OutputFile(piece, "the download", true, false, none);
  }

  /**
   * Reads some of the answers ahead, to find the columns and to be sure that none is gone. Call it
   * until it returns true, and only then {@link #next}.
   */
  public boolean prepare() {
    List<byte[]> some = read();
    if (format.isCsv()) {
      some.forEach(this::noteColumns);
    }
    if (!ended) {
      return false;
    }
    after = null;
    ended = false;
    List<String> named =
        answers.areFailures() ? FAILURE_FIELDS : fields.isEmpty() ? null : List.copyOf(fields);
    Columns columns = new Columns(named, List.copyOf(keep));
    csv =
        format.isCsv()
            ? new CsvLayout(file, format, columns, false, Json.object(), new Tally())
            : null;
    return true;
  }

  /** The next bytes of the file, or null after the last. */
  public byte @Nullable [] next() {
    if (ended) {
      return null;
    }
    for (byte[] answer : read()) {
      if (csv == null) {
        file.line(answer);
      } else {
        csv.result(answers.areFailures() ? asResult(answer) : answer);
      }
    }
    file.flush();
    byte[] bytes = piece.toByteArray();
    piece.reset();
    return bytes;
  }

  private List<byte[]> read() {
    JobAnswers.AnswerPage page = answers.page(after, AT_ONCE);
    after = page.next();
    ended = !page.hasMore();
    return page.items();
  }

  private void noteColumns(byte[] answer) {
    JsonNode json = Json.read(answer);
    json.path("value").fieldNames().forEachRemaining(name -> note(fields, name));
    json.path("keep").fieldNames().forEachRemaining(name -> note(keep, name));
  }

  private void note(Set<String> columns, String name) {
    if (fields.size() + keep.size() < MOST_COLUMNS) {
      columns.add(name);
    }
  }

  private static byte[] asResult(byte[] failure) {
    ObjectNode json = (ObjectNode) Json.read(failure);
    return Json.bytes(json.set("value", json.deepCopy().retain(FAILURE_FIELDS)));
  }
}
