package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds examples/steps as docs/scraping.md says, and runs it with a driver only in --plugins. */
class ExampleStepsTest {
  @Test
  void cleansThenStoresAndIsSafeToRepeat(@TempDir Path folder) throws Exception {
    Path driver =
        Path.of(org.sqlite.JDBC.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Files.copy(driver, Files.createDirectory(folder.resolve("plugins")).resolve("sqlite.jar"));
    Files.writeString(folder.resolve("page.html"), "<title>Emma'); -- | The Weir Library</title>");
    try (Shell shell = new Shell(folder)) {
      shell.run(
          0,
          "javac -proc:none -d classes '%1$s'/example/*.java && jar cf plugins/steps.jar -C classes . -C '%1$s' META-INF"
              .formatted(Path.of("examples/steps").toAbsolutePath()));
      String command =
          "CLASSPATH=$(echo \"$CLASSPATH\" | tr : '\\n' | grep -v sqlite | tr '\\n' :) "
              + "weir try page.html --css title --plugins plugins --step clean --step store";
      for (int i = 0; i < 2; i++) {
        assertThat(shell.run(0, command).out()).contains("\"value\":\"Emma'); --\"");
      }
    }
    try (Connection database =
            DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("results.db"));
        ResultSet rows =
            database.createStatement().executeQuery("SELECT count(*), value FROM results")) {
      assertThat(rows.next()).isTrue();
      assertThat(rows.getInt(1) + " " + rows.getString(2)).isEqualTo("1 Emma'); --");
    }
  }
}
