package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The choice of output, as a user makes it on the command line. */
class OutputCommandsTest {
  private static final String INPUT = " items.xml --recipe items.yaml";
  @TempDir Path folder;

  @BeforeEach
  void write() throws IOException {
    Files.writeString(
        folder.resolve("items.xml"), "<r><i k='a'>1</i><i k='b'>2</i><i k='a'>3</i></r>");
    Files.writeString(
        folder.resolve("items.yaml"),
        "{xpath: //i, each: true, fields: {k: '@k', n: {xpath: ., as: number}}}");
  }

  @Test
  void aRunFillsATableAndLeavesNoState() throws Exception {
    try (Shell shell = new Shell(folder)) {
      shell.run(0, "weir run" + INPUT + " -o shop.db --table items --key k");
    }
    try (Connection db = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("shop.db"));
        Statement query = db.createStatement();
        ResultSet sum = query.executeQuery("SELECT sum(n) FROM items")) {
      assertThat(sum.getInt(1)).isEqualTo(2 + 3);
    }
    assertThat(folder).isDirectoryNotContaining("glob:**.weir");
  }

  @Test
  void tryShowsATableOnATerminalUnlessAFormatIsGiven() throws Exception {
    try (Shell shell = new Shell(folder)) {
      String command = "JAVA_OPTS=-Dweir.stdout.columns=80 weir try" + INPUT;
      assertThat(shell.run(0, command).out()).startsWith("#  k  n\n-  -  -\n1  a  1\n");
      assertThat(shell.run(0, command + " --format CSV-raw").out()).startsWith("id,url,k,n,");
    }
  }
}
