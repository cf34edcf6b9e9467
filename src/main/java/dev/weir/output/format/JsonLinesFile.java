package dev.weir.output.format;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import dev.weir.output.database.ResultField;
import dev.weir.output.file.OutputFile;
import dev.weir.output.rerun.RetriedFailures;
import dev.weir.output.rerun.RetryMerge;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.BiConsumer;

/** Results or changes, one JSON object a line. */
public record JsonLinesFile(Path path) implements ResultFile {
  @Override
  public long rows() throws IOException {
    return read(path, (line, row) -> {});
  }

  @Override
  public void merge(Path added, RetriedFailures retried, OutputFile out) throws IOException {
    RetryMerge merge = new RetryMerge(retried);
    read(path, (line, row) -> merge.noteEarlier(row));
    read(added, (line, row) -> merge.noteFresh(row));
    read(
        path,
        (line, row) -> {
          if (!merge.isOutdated(row)) {
            out.line(line);
          }
        });
    read(
        added,
        (line, row) -> {
          if (!merge.isInBoth(row)) {
            out.line(line);
          }
        });
  }

  private static long read(Path file, BiConsumer<String, Map<ResultField, JsonNode>> reader)
      throws IOException {
    long count = 0;
    try (BufferedReader lines = ResultFile.open(file)) {
      for (String line; (line = lines.readLine()) != null; ) {
        if (!line.isBlank()) {
          JsonNode record = Json.OWN.readTree(line);
          if (!record.isObject()) {
            throw new IOException("a line is no record");
          }
          reader.accept(
              line,
              RetryMerge.row(record.has("change") ? Json.read(ChangeRows.row(record)) : record));
          count++;
        }
      }
    }
    return count;
  }
}
