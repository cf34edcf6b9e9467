package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.Schemas;
import dev.weir.fetch.RawServer;
import dev.weir.output.database.dialect.SqliteFile;
import dev.weir.stage.watch.ChangingSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunWatchTest {

  private ChangingSite site;

  @BeforeEach
  void serve() throws IOException {
    site = new ChangingSite("<p id=A>1<p id=B>2");
    site.stalling = "/second";
  }

  @AfterEach
  void stop() {
    site.close();
  }

  private String run(Path folder) throws IOException {
    Files.writeString(
        folder.resolve("shop.yaml"), "{css: p, each: true, fields: {sku: '@id', price: .}}");
    return "exec weir run "
        + site.url()
        + " --recipe shop.yaml --ignore-robots --watch prices --key sku --state state ";
  }

  @Test
  void eventsThatShareAUrlHaveAMemoryEach(@TempDir Path folder) throws Exception {
    try (Shell shell = new Shell(folder);
        RawServer shop =
            new RawServer(
                peer -> {
                  RawServer.Received request = peer.request();
                  int who = (request.header("Authorization") + request.body()).hashCode();
                  peer.respond(200, "<p id=p%1$d>1</p><b id=b%1$d>2</b>".formatted(who));
                })) {
      String url = shop.url("/");
      KilledService.write(
          folder.resolve("events.jsonl"),
          List.of(
              "{'url': '" + url + "'}",
              "{'url': '" + url + "', 'request': {'form': {'q': 'lamp'}}}",
              "{'url': '" + url.replace("//", "//ann:a@") + "'}",
              "{'url': '" + url.replace("//", "//bob:b@") + "'}",
              "{'url': '" + url + "', 'extract': {'css': 'b', 'fields': {'sku': '@id'}}}"));
      String run = run(folder).replace(site.url(), "events.jsonl") + "--delay 0";

      assertThat(shell.run(0, run).err()).contains("5 new, 0 changed, 0 gone");
      assertThat(shell.run(0, run).err()).contains("0 new, 0 changed, 0 gone");
    }
  }

  @Test
  void aRunThatCouldNotSeeAFieldNamesItAndFails(@TempDir Path folder) throws Exception {
    try (Shell shell = new Shell(folder)) {
      String run = run(folder) + "--delay 0";
      site.page = "<p id=A>1<p id=B>2<p id=C>3";
      shell.run(0, run);
      site.page = "<p id=A><p id=B><p id=C>";

      assertThat(shell.run(1, run).err())
          .contains("0 new, 0 changed, 0 gone", "no longer finds price");
    }
  }

  @Test
  void eachRunWritesOnlyWhatChanged(@TempDir Path folder) throws Exception {
    try (Shell shell = new Shell(folder)) {
      String run = run(folder) + "--delay 0 ";
      assertThat(shell.run(0, run + "-o shop.db").err())
          .contains("2 results", "2 new, 0 changed, 0 gone");
      site.page = "<p id=A>3";
      shell.run(0, run + "-o shop.db");
      try (Connection db = new SqliteFile(folder.resolve("shop.db")).connect();
          ResultSet rows =
              db.createStatement()
                  .executeQuery("SELECT group_concat(change || key || price, ' ') FROM changes")) {
        assertThat(rows.next()).isTrue();
        assertThat(rows.getString(1).split(" ", -1))
            .containsExactlyInAnyOrder("newA1", "newB2", "changedA3", "goneB2");
      }

      Path csv = Files.writeString(folder.resolve("changes.csv"), "the changes of an earlier run");
      shell.run(0, run + "-o changes.csv");
      assertThat(Files.readAllLines(csv))
          .containsExactly(
              "\uFEFFid,url,watch,change,key,fetchedAt,fields,before,recipeChanged,sku,price,problems");
      shell.run(0, "weir forget prices --state state");
      shell.run(1, "weir forget prices --state state");
      assertThat(shell.run(2, run + "--every 1h").err()).contains("--every needs a service");
    }
  }

  @Test
  void aKilledRunRemembersNothingAndItsResumptionReportsEachChangeOnce(@TempDir Path folder)
      throws Exception {
    try (Shell shell = new Shell(folder)) {
      String run = run(folder) + site.url() + "second -o changes.jsonl ";
      Path output = folder.resolve("changes.jsonl");
      Shell.Job killed = shell.start(run + "--delay 0 --timeout 5m");
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> Files.exists(output) && Files.readAllLines(output).size() == 2);
      assertThat(shell.run(2, run(folder)).err()).contains("another run is using --state");
      killed.process().destroyForcibly().waitFor();
      site.stalling = "";
      shell.run(1, "weir forget prices --state state");

      assertThat(shell.run(0, run + "--delay 0 --resume").err()).contains("4 new");
      assertThat(Files.readAllLines(output))
          .hasSize(4)
          .doesNotHaveDuplicates()
          .allSatisfy(line -> Schemas.check("change", line));
      shell.run(0, run + "--delay 0");
      assertThat(output).isEmptyFile();
    }
  }
}
