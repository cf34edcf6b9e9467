package dev.weir.cli.output;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiConsumer;

/** Results or changes, one JSON object a line. */
record JsonLinesFile(Path path) implements ResultFile {
  @Override
  public long rows() throws IOException {
    return read(path, (line, record) -> {});
  }

  @Override
  public void merge(Path added, Retried retried, OutputFile out) throws IOException {
    KnownRows known = new KnownRows();
    read(
        path,
        (line, record) -> {
          known.add(record);
          out.line(line);
        });
    read(
        added,
        (line, record) -> {
          if (!known.has(record)) {
            out.line(line);
          }
        });
  }

  private static long read(Path file, BiConsumer<String, JsonNode> reader) throws IOException {
    long count = 0;
    try (BufferedReader lines = Files.newBufferedReader(file)) {
      for (String line; (line = lines.readLine()) != null; ) {
        if (!line.isBlank()) {
          JsonNode record = Json.OWN.readTree(line);
          if (!record.isObject()) {
            throw new IOException("a line is no record");
          }
          reader.accept(line, record.has("change") ? Json.read(ChangeRows.row(record)) : record);
          count++;
        }
      }
    }
    return count;
  }
}
