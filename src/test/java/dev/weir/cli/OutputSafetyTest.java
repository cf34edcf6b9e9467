package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.app.run.StateFile;
import dev.weir.event.Json;
import dev.weir.fetch.RawServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commands that must not lose results, or pass wrong ones as success, as a user types them. */
class OutputSafetyTest {
  private static final String QUICK = " --delay 0 --retries 0 --ignore-robots";

  @TempDir Path folder;
  private final List<String> requested = new CopyOnWriteArrayList<>();
  private volatile String broken = "";
  private Shell shell;
  private RawServer site;

  @BeforeEach
  void start() throws IOException {
    shell = new Shell(folder);
    site =
        new RawServer(
            peer -> {
              String target = peer.request().target();
              requested.add(target);
              peer.respond(
                  target.matches(broken) ? 404 : 200,
                  "<h1>" + target + "</h1><form><input name=q></form>");
            });
    Files.writeString(
        folder.resolve("list.html"), "<p><b>x</b><a href=more.html>more</a>".repeat(10));
  }

  @AfterEach
  void stop() throws IOException {
    shell.close();
    site.close();
  }

  private void recipe(String text) throws IOException {
    Files.writeString(folder.resolve("r.yaml"), text);
  }

  private int rows() throws SQLException {
    try (Connection db = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("x.db"));
        Statement query = db.createStatement();
        ResultSet count = query.executeQuery("SELECT count(*) FROM results")) {
      return count.getInt(1);
    }
  }

  @Test
  void aRunOfFailuresAddsToItsTable() throws Exception {
    broken = "/[123]";
    shell.run(
        1,
        "weir run '%s' --for n=1..9 --css h1 -o x.db --failures f".formatted(site.url("/{n}"))
            + QUICK);
    assertThat(rows()).isEqualTo(6);
    assertThat(shell.run(2, "weir run - --failures f < f").err()).contains("overwrite the input");

    broken = "";
    shell.run(
        0, "(echo %s; cat f) | weir run - --css h1 -o x.db".formatted(site.url("/10")) + QUICK);
    assertThat(rows()).isEqualTo(10);
  }

  @Test
  void aFailureIsNotRunAsAnotherRequest() throws Exception {
    String record =
        "{'id':'%1$s','url':'%2$s','reason':'timeout','message':'m','omitted':['body'],'event':{'id':'%1$s','url':'%2$s','extract':'//h1','request':%3$s}}\n"
            .replace('\'', '"');
    Files.writeString(
        folder.resolve("f"),
        record.formatted("bare", site.url("/bare"), "{\"method\":\"POST\"}")
            + record.formatted("mended", site.url("/mended"), "{\"body\":\"q=1\"}"));

    shell.run(1, "weir run f --failures again" + QUICK);

    assertThat(requested).containsExactly("/mended");
    JsonNode failure = Json.read(Files.readString(folder.resolve("again")));
    assertThat(failure.at("/omitted/0").asText()).isEqualTo("body");
    assertThat(failure.at("/event/id").asText()).isEqualTo("bare");
  }

  @Test
  void theSameRecipeGivesAFailureItsFormValuesBack() throws Exception {
    recipe("{css: form, submit: {q: lamp}, follow: //h1}");
    broken = "/search";
    shell.run(1, "weir run " + site.url("/search") + " --recipe r.yaml --failures f" + QUICK);
    broken = "";
    assertThat(shell.run(0, "weir run f --recipe r.yaml" + QUICK).out())
        .contains("\"value\":\"/search?q=lamp\"");
  }

  @Test
  void aPageBehindACrawlsOwnLoginIsNotTriedAgainLoggedOut() throws Exception {
    recipe("{css: form, submit: {user: ann}, follow: {css: a, each: true, follow: //h1}}");
    try (RawServer club =
        new RawServer(
            peer -> {
              RawServer.Received request = peer.request();
              String page =
                  "<form method=post></form><a href=/news></a><h1>"
                      + (request.header("Cookie") == null ? "Log in" : "Members only");
              peer.respond(
                  request.target().matches(broken) ? 404 : 200, page, "Set-Cookie: member=1");
            })) {
      broken = "/news";
      shell.run(1, "weir run " + club.url("/") + " --recipe r.yaml --failures f" + QUICK);
      broken = "";
      assertThat(shell.run(1, "weir run f -H 'Accept-Language: de'" + QUICK).err())
          .contains("0 results", "run that crawl again");
      assertThat(shell.run(0, "weir run f -H 'cookie: member=1'" + QUICK).out())
          .contains("Members only");
    }
  }

  @Test
  void aFieldThatNeverMatchesFailsTheRun() throws Exception {
    recipe("{css: p, each: true, fields: {name: b, price: i, note: {css: u, required: false}}}");
    assertThat(shell.run(1, "weir run list.html --recipe r.yaml").err())
        .contains("price matched in none of 10 results")
        .doesNotContain("note matched");
  }

  @Test
  void aKeyThatItemsShareIsRefused() throws Exception {
    recipe("{css: p, each: true, fields: {name: b}}");
    for (String command : List.of("run list.html --key url", "tail --key id")) {
      assertThat(shell.run(2, "weir " + command + " --recipe r.yaml -o x.db").err())
          .contains("would replace one another");
    }
    assertThat(folder.resolve("x.db")).doesNotExist();
  }

  @Test
  void aNameThatPromisesAnotherFormatIsRefused() throws Exception {
    assertThat(shell.run(2, "weir try list.html --css b -o x.md").err()).contains("--format");
    assertThat(folder.resolve("x.md")).doesNotExist();
  }

  @Test
  void tryExitsWithOneAtItsPageLimit() throws Exception {
    recipe("fields: {more: {css: a, follow: //h1}}");
    assertThat(shell.run(1, "weir try list.html --recipe r.yaml --base-url " + site.url("/")).out())
        .contains("page_limit");
  }

  @Test
  void aPageCannotSteerATerminal() throws Exception {
    assumeTrue(Files.isExecutable(Path.of("/usr/bin/script")) && Files.exists(Path.of("/proc")));
    Files.writeString(folder.resolve("page.html"), "<meta charset=utf-8><p>a\033[2J\u009b\u202e");
    assertThat(
            shell
                .run(
                    0,
                    "script -qec 'weir try page.html --css p --format csv' /dev/null < /dev/null")
                .out())
        .contains("a<U+001B>[2J<U+009B><U+202E>");
  }

  /** The disk is a small tmpfs, which only this command's processes see. */
  @Test
  void aFullStateDiskIsNamedAndNoAdviceCostsTheMemory() throws Exception {
    String onSmallDisk =
        "mkdir -p disk && unshare -rm sh -c 'mount -t tmpfs -o size=256k none disk && %s'";
    assumeTrue(shell.run(0, onSmallDisk.formatted("echo yes") + " || true").out().contains("yes"));
    StateFile.open(folder.resolve("state")).close();
    String fillAndRun =
        "cp -r state disk && ! cat /dev/zero 2>&- > disk/filler"
            + " && weir run list.html --css b --watch w --state disk/state";
    assertThat(shell.run(3, onSmallDisk.formatted(fillAndRun)).err())
        .isEqualTo("weir: cannot write to disk/state/watches.db: the disk is full\n");
  }

  /** A limit on the size of files stands in for a full disk. The pipe is not bound by it. */
  @Test
  void anOutputWithoutRoomIsNamedAndTheRunResumes() throws Exception {
    String command = "weir run list.html --css b -o x.csv";
    assertThat(
            shell
                .run(
                    0,
                    "(ulimit -f 1; JAVA_OPTS=-XX:-UsePerfData " + command + " 2>&1; echo $?) | cat")
                .out())
        .matches("weir: cannot write to .*x.csv.weir/data: .*size limit.*\n3\n");
    shell.run(0, command + " --resume");
    assertThat(Files.readAllLines(folder.resolve("x.csv"))).hasSize(2);
  }
}
