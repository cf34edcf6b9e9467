package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SchemaCommandTest {
  @Test
  void printsTheSchemaAndEndsWith1IfItLacksAField(@TempDir Path folder) throws Exception {
    Files.writeString(folder.resolve("api.yaml"), "fields: {größe: {jsonpath: $.size}}");
    try (Shell shell = new Shell(folder)) {
      assertThat(
              Json.read(shell.run(0, "weir schema api.yaml").out()).get("properties").has("größe"))
          .isTrue();
      assertThat(
              Json.read(shell.run(0, "weir schema api.yaml --format avro").out())
                  .get("type")
                  .asText())
          .isEqualTo("record");

      Shell.Job connect = shell.run(1, "weir schema api.yaml --format connect");
      assertThat(Json.read(connect.out()).get("type").asText()).isEqualTo("struct");
      assertThat(connect.err()).startsWith("weir: 'größe' is left out").hasLineCount(1);

      assertThat(shell.run(2, "weir schema api.yaml --format conect").err())
          .contains("--format", "connect");
    }
  }
}
