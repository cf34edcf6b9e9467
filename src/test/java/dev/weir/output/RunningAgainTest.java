package dev.weir.output;

import static java.io.OutputStream.nullOutputStream;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.event.Json;
import dev.weir.output.file.RunState;
import dev.weir.output.file.RunState.Mode;
import dev.weir.output.format.Columns;
import dev.weir.output.format.OutputFormat;
import dev.weir.output.terminal.Terminal;
import dev.weir.recipe.type.ResultType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a run does to an output that has results. The table is in PostgreSQL too, in CI. */
class RunningAgainTest {
  enum Kind {
    JSONL,
    CSV,
    CSV_RAW,
    MAP,
    PARQUET,
    TABLE
  }

  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final Terminal terminal = new Terminal(new PrintStream(err, true, UTF_8), false, 80);
  @TempDir Path dir;
  private TestDatabase db;
  private Path file;
  private Kind kind = Kind.JSONL;
  private Columns columns = new Columns(null, List.of());
  private Outputs.Input input = Outputs.Input.EVENTS;

  @BeforeEach
  void create() throws SQLException {
    db = new TestDatabase(dir);
    file = dir.resolve("out");
  }

  /** For PostgreSQL, the state is in the working folder. */
  @AfterEach
  void deleteState() {
    kind = Kind.TABLE;
    try (RunState state = state(Mode.RESTART)) {
      state.partial().delete();
    }
  }

  private RunState state(Mode mode) {
    return kind == Kind.TABLE
        ? RunState.open(db.table("results", null), mode, "same")
        : RunState.open(file, mode, "same");
  }

  private void run(Mode mode, boolean ends, Consumer<Outputs> work) {
    Destination destination =
        switch (kind) {
          case TABLE -> new Destination.Database(db.table("results", null), null);
          case PARQUET -> new Destination.Parquet(file);
          default -> new Destination.Text(OutputFormat.valueOf(kind.name()), file);
        };
    Outputs.Options options = new Outputs.Options(destination, columns, null).reading(input);
    try (RunState state = state(mode);
        Outputs outputs = new Outputs(options, nullOutputStream(), terminal, state)) {
      work.accept(outputs);
      outputs.checkpoint(Json.object().put("next", 1));
      if (ends) {
        outputs.finish();
        state.forget();
        outputs.tidy();
        state.complete();
      }
    }
  }

  private void run(Consumer<Outputs> work) {
    run(Mode.NEW, true, work);
  }

  private static byte[] result(int page, String value) {
    return OutputsTest.json(
        "{'id':'e','url':'u%d','fetchedAt':'%s','value':%s}".formatted(page, Instant.now(), value));
  }

  private static byte[] failure(int page) {
    return OutputsTest.json("{'id':'e','url':'u%d','reason':'timeout'}".formatted(page));
  }

  /** Each page gives its number after the name of the day. */
  private static Consumer<Outputs> gives(String day, int... pages) {
    return out -> IntStream.of(pages).forEach(n -> out.result(result(n, "'" + day + n + "'")));
  }

  private static Consumer<Outputs> fails(int... pages) {
    return out -> IntStream.of(pages).forEach(n -> out.failure(failure(n)));
  }

  private static Consumer<Outputs> retries(int... pages) {
    return out -> IntStream.of(pages).forEach(n -> out.retried().add(Json.read(failure(n))));
  }

  private List<String> values() throws IOException, SQLException {
    return switch (kind) {
      case TABLE -> db.rows("SELECT value FROM results");
      case PARQUET ->
          ParquetOutputTest.read(file).stream().map(r -> r.at("/value/value").asText()).toList();
      case JSONL ->
          Files.readAllLines(file).stream().map(l -> Json.read(l).get("value").asText()).toList();
      case CSV, CSV_RAW ->
          Files.readAllLines(file).stream().skip(1).map(line -> line.split(",", -1)[2]).toList();
      case MAP ->
          Json.read(Files.readString(file))
              .valueStream()
              .filter(value -> !value.isBoolean())
              .map(value -> value.asText())
              .toList();
    };
  }

  @ParameterizedTest
  @EnumSource
  void failuresThatAreTriedAgainAddTheirResultsOnce(Kind given) throws Exception {
    kind = given;
    run(gives("mon", 1, 2).andThen(fails(3, 4)));
    run(gives("mon", 3).andThen(fails(4)).andThen(retries(3, 4)));
    assertThat(values()).containsExactly("mon1", "mon2", "mon3");
    run(retries(3, 4).andThen(gives("mon", 3, 4)));
    assertThat(values()).containsExactly("mon1", "mon2", "mon3", "mon4");
    if (kind == Kind.MAP) {
      assertThat(Json.read(Files.readString(file)).fieldNames())
          .toIterable()
          .containsExactly("u1", "u2", "u3", "u4");
    }
    run(gives("tue", 1));
    assertThat(values()).containsExactly("tue1");
  }

  @ParameterizedTest
  @EnumSource
  void aPageWhoseOneItemFailedDoesNotDoubleTheOthers(Kind given) throws Exception {
    kind = given;
    run(gives("a", 1).andThen(gives("b", 1)).andThen(fails(1)));
    run(retries(1).andThen(gives("a", 1)).andThen(gives("b", 1)).andThen(gives("c", 1)));
    assertThat(values()).containsExactly("a1", "b1", "c1");
  }

  @ParameterizedTest
  @EnumSource
  void aPageThatHasChangedSinceGetsItsNewRowsInPlaceOfTheOld(Kind given) throws Exception {
    kind = given;
    run(gives("a", 1, 2).andThen(gives("b", 1)).andThen(fails(1, 3)));
    run(retries(1, 3).andThen(gives("a", 1, 3)).andThen(gives("B", 1)).andThen(gives("c", 1)));
    assertThat(values()).containsExactly("a1", "a2", "a3", "B1", "c1");
    run(retries(3).andThen(gives("A", 3)));
    assertThat(values()).containsExactly("a1", "a2", "B1", "c1", "A3");
  }

  @ParameterizedTest
  @EnumSource
  void aRetryThatGivesLessForAPageCostsNoRow(Kind given) throws Exception {
    kind = given;
    run(gives("a", 1, 2).andThen(gives("b", 1)));
    run(retries(1, 2).andThen(gives("c", 1)).andThen(out -> out.result(result(2, "null"))));
    assertThat(values()).contains("a1", "a2", "b1", "c1");
  }

  @ParameterizedTest
  @EnumSource
  void thePagesOfAFormShareTheirUrlAndReplaceNothing(Kind given) throws Exception {
    kind = given;
    run(gives("a", 1));
    byte[] posted = OutputsTest.json("{'id':'e','url':'u1','event':{'request':{'method':'POST'}}}");
    run(gives("b", 1).andThen(out -> out.retried().add(Json.read(posted))));
    assertThat(values()).containsExactly("a1", "b1");
  }

  @ParameterizedTest
  @EnumSource(names = {"JSONL", "CSV", "PARQUET", "TABLE"})
  void aPageThatTwoListsLeadToKeepsARowForEach(Kind given) throws Exception {
    kind = given;
    columns = new Columns(null, List.of("list"));
    String row = "{'id':'e','url':'u1','keep':{'list':'%s'},'value':'x'}";
    byte[] list =
        OutputsTest.json("{'id':'e','url':'b','event':{'extract':{'keep':{'list':'.'}}}}");
    run(out -> out.result(OutputsTest.json(row.formatted("a"))));
    run(
        out -> {
          out.retried().add(Json.read(list));
          out.result(OutputsTest.json(row.formatted("b")));
        });
    assertThat(values()).hasSize(2);
  }

  @ParameterizedTest
  @EnumSource(names = {"JSONL", "CSV_RAW", "MAP"})
  void aFileThatAWindowsEditorHasSavedIsAddedTo(Kind given) throws Exception {
    kind = given;
    run(gives("mon", 1).andThen(fails(2)));
    Files.writeString(file, "\uFEFF" + String.join("\r\n", Files.readAllLines(file)));
    run(retries(2).andThen(gives("mon", 2)));
    assertThat(values()).containsExactly("mon1", "mon2");
  }

  @Test
  void aCsvInAnotherFormIsNeitherAddedToNorLostToAFailedRun() throws Exception {
    kind = Kind.CSV;
    String saved = "id;url;value\r\n" + "e;u;1,5\r\n".repeat(5);
    Files.writeString(file, saved);
    run(gives("tue", 1).andThen(fails(2, 3)));
    input = Outputs.Input.FAILURES;
    assertThatThrownBy(() -> run(retries(9))).hasMessageContaining("separated by commas");
    assertThat(file).hasContent(saved);
    assertThat(Files.getPosixFilePermissions(dir.resolve("out.weir-partial")))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    Files.writeString(file, "id,url,value\ne,u,Café", ISO_8859_1);
    assertThatThrownBy(() -> run(retries(9))).hasMessageContaining("not UTF-8");
  }

  @Test
  void aRunSaysWhereItsResultsWait() throws Exception {
    run(gives("mon", 1));
    assertThat(err.toString(UTF_8)).isEmpty();
    run(Mode.NEW, false, gives("tue", 1).andThen(Outputs::flush));
    Path held = dir.resolve("out.weir/held/results.jsonl");
    assertThat(err.toString(UTF_8)).contains("changes only when this run ends", held.toString());
    assertThat(held).content().contains("tue1");
  }

  @ParameterizedTest
  @EnumSource
  void anInterruptedRunChangesNothingAndCanResumeOrRestart(Kind given) throws Exception {
    kind = given;
    run(gives("mon", 1).andThen(fails(2, 3)));
    run(Mode.NEW, false, retries(2, 3).andThen(gives("lost", 2)));
    run(Mode.RESTART, false, retries(2, 3).andThen(gives("mon", 2)));
    assertThat(values()).containsExactly("mon1");
    run(Mode.RESUME, true, retries(2, 3).andThen(gives("mon", 3)));
    assertThat(values()).containsExactly("mon1", "mon2", "mon3");

    run(Mode.NEW, false, gives("tue", 1));
    assertThat(values()).hasSize(3);
    run(Mode.RESUME, true, gives("tue", 2));
    assertThat(values()).containsExactly("tue1", "tue2");
  }

  @ParameterizedTest
  @EnumSource
  void aRunThatMostlyFailsWaitsForItsFailuresToCompleteIt(Kind given) throws Exception {
    kind = given;
    run(gives("mon", 1, 2, 3, 4, 5));
    run(gives("tue", 1).andThen(fails(2, 3, 4, 5)));
    run(retries(2).andThen(gives("tue", 2)));
    assertThat(values()).containsExactly("mon1", "mon2", "mon3", "mon4", "mon5");
    assertThat(err.toString(UTF_8)).contains("under half", "-partial/results.jsonl");

    run(retries(3, 4, 5).andThen(gives("tue", 3, 4)).andThen(fails(5)));
    assertThat(values()).containsExactlyInAnyOrder("tue1", "tue2", "tue3", "tue4");
    run(retries(5).andThen(gives("tue", 5)));
    assertThat(values()).hasSize(5);
    assertThat(dir).isDirectoryNotContaining("glob:**-partial");
  }

  @ParameterizedTest
  @EnumSource
  void theRetryOfARunThatFailedWhollyIsNotAddedToOlderResults(Kind given) throws Exception {
    kind = given;
    run(gives("mon", 1).andThen(fails(9)));
    run(fails(1, 2));
    run(retries(9).andThen(gives("mon", 9)));
    assertThat(values()).containsExactly("mon1", "mon9");
    run(retries(1, 2).andThen(gives("tue", 1, 2)));
    assertThat(values()).containsExactly("tue1", "tue2");
  }

  @Test
  void oneFailedListIsEnoughButUsualFailuresAndAShorterInputAreNot() throws Exception {
    run(gives("mon", 1, 2, 3, 4, 5, 6, 7));
    run(
        gives("tue", 1, 2)
            .andThen(fails(3))
            .andThen(out -> out.done(OutputsTest.json("{'results':2,'failures':1}"))));
    assertThat(values()).hasSize(7);
    run(gives("wed", 1, 2).andThen(fails(3)));
    assertThat(values()).containsExactly("wed1", "wed2");
    run(gives("thu", 1).andThen(fails(2, 3, 4, 5)));
    assertThat(values()).containsExactly("thu1");
  }

  @Test
  void aTableKnowsItsRowsWhateverTheirTypes() throws Exception {
    kind = Kind.TABLE;
    String value =
        "{'RowId':7,'n':1.50,'big':12345678901234567890.1,'e':1e-7,'b':true,'j':{'zz':[2.0],'a':null},'t':'00123','x':'\\u0000','no':null}";
    run(out -> out.result(result(1, value)));
    run(retries(1).andThen(out -> out.result(result(1, value))));
    assertThat(db.rows("SELECT t FROM results")).containsExactly("00123");
    run(retries(1).andThen(out -> out.result(result(1, value.replace("00123", "00124")))));
    assertThat(db.rows("SELECT t FROM results")).containsExactly("00124");
  }

  @Test
  void aCsvIsAddedToByTheNamesOfItsColumns() throws Exception {
    kind = Kind.CSV;
    Files.writeString(file, "\uFEFFid,url,b,mine,a,problems\r\ne,u1,2,\"x\ny\",1,");
    input = Outputs.Input.PIPE;
    run(retries(2).andThen(out -> out.result(result(2, "{'a':3,'b':4,'c':'=5'}"))));
    assertThat(Files.readString(file))
        .isEqualTo("\uFEFFid,url,b,mine,a,problems,c\r\ne,u1,2,\"x\ny\",1,,\r\ne,u2,4,,3,,'=5\r\n");
  }

  @Test
  void aCsvFileGetsTheColumnsThatCameLate() throws Exception {
    kind = Kind.CSV_RAW;
    columns = new Columns(ResultType.ANY, null, true);
    for (int run = 0; run < 2; run++) {
      run(
          out -> {
            out.result(result(1, "{'Town':'Ulm'}"));
            out.result(
                OutputsTest.json(
                    "{'id':'e','url':'u2','value':{'URL':'x','Size':[1]},'keep':{'town':'k'},'problems':[{'path':'a'}]}"));
          });
      assertThat(Files.readAllLines(file))
          .containsExactly(
              "id,url,Town,keep.town,value.URL,Size,problems",
              "e,u1,Ulm,,,,",
              "e,u2,,k,x,[1],\"[{\"\"path\"\":\"\"a\"\"}]\"");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"JSONL", "CSV", "MAP"})
  void nothingIsAddedToAFileOfAnotherFormat(Kind written) throws Exception {
    kind = written;
    run(gives("mon", 1));
    input = Outputs.Input.FAILURES;
    for (Kind other : List.of(Kind.JSONL, Kind.CSV, Kind.MAP)) {
      kind = other;
      if (other != written) {
        assertThatThrownBy(() -> run(retries(2))).hasMessageContaining("give the --format");
      }
    }
    kind = written;
    assertThat(values()).containsExactly("mon1");
  }

  @Test
  void aFileKeepsItsPermissionsAndItsOtherNames() throws Exception {
    Path real = Files.writeString(dir.resolve("real"), "old");
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-r-----"));
    Files.createSymbolicLink(file, real);
    run(gives("mon", 1));
    Path second = Files.createLink(dir.resolve("second"), real);
    run(gives("tue", 1, 2, 3));
    assertThat(values()).containsExactly("tue1", "tue2", "tue3");
    run(gives("wed", 1));

    assertThat(file).isSymbolicLink();
    assertThat(second).content().contains("wed1").hasLineCount(1);
    assertThat(Files.getPosixFilePermissions(real))
        .isEqualTo(PosixFilePermissions.fromString("rw-r-----"));
  }

  @Test
  void aProgramThatPipesInTheFailuresFileReadsAllOfIt() throws Exception {
    Path failures = Files.writeString(dir.resolve("failed"), "yesterday");
    Outputs.Options options =
        new Outputs.Options(OutputFormat.JSONL, columns, file, failures)
            .reading(Outputs.Input.PIPE);
    try (InputStream cat = Files.newInputStream(failures);
        Outputs outputs = new Outputs(options, nullOutputStream(), terminal, null)) {
      outputs.finish();
      assertThat(failures).isEmptyFile();
      assertThat(cat).hasContent("yesterday");
    }
  }
}
