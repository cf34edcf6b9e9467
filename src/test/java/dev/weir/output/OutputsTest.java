package dev.weir.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.event.Json;
import dev.weir.input.source.Inputs;
import dev.weir.output.file.KeyCounts;
import dev.weir.output.file.OutputException;
import dev.weir.output.file.RunState;
import dev.weir.output.format.Columns;
import dev.weir.output.format.OutputFormat;
import dev.weir.output.report.Summary;
import dev.weir.output.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

public class OutputsTest {
  private static final Columns VALUE = new Columns(null, List.of());

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final Terminal terminal = new Terminal(new PrintStream(err, true, UTF_8), false, 80);
  @TempDir Path dir;

  public static byte[] json(String singleQuoted) {
    return singleQuoted.replace('\'', '"').getBytes(UTF_8);
  }

  private Outputs open(OutputFormat format, Columns columns, Path output) {
    return new Outputs(new Outputs.Options(format, columns, output, null), out, terminal, null);
  }

  @Test
  void recordsAreCopiedAndCounted() {
    try (Outputs outputs = open(OutputFormat.JSONL, VALUE, null)) {
      outputs.result(json("{'value':1.10,'keep':{'value':null,'problems':[1]}}"));
      outputs.result(json("{'value':{'a':null,'b':[]},'keep':{'n':1}}"));
      outputs.done(json("{'results':2,'unmatched':{'albums':2}}"));
      assertThat(outputs.tally().isComplete()).isTrue();
      outputs.result(json("{'value':null,'problems':[{'path':''}]}"));
      outputs.failure(json("{'url':'http://a','reason':'dns','message':'no such host'}"));
      outputs.done(json("{'results':1,'truncated':true}"));
      outputs.finish();
      assertThat(outputs.tally().isComplete()).isFalse();
      assertThat(new Summary(outputs.tally()).lines(2, OptionalLong.of(200L << 20)))
          .containsExactly(
              "3 results, 1 failure in 2.0s (0.0/s, peak memory 200 MB)",
              "  1 failure: dns",
              "  1 result where nothing matched",
              "  a is missing in 1 of 3 results",
              "  b is missing in 1 of 3 results",
              "  1 result with problems",
              "  1 event stopped at the page limit; --max-pages raises it",
              "  2 rows of albums matched no item");
    }
    assertThat(out.toString(UTF_8)).startsWith("{\"value\":1.10,").hasLineCount(3);
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "PARQUET")
  void anEarlierFileStaysUntilTheFirstResult(OutputFormat format) throws IOException {
    Path file = Files.writeString(dir.resolve("out"), "yesterday".repeat(100));
    try (Outputs outputs = open(format, VALUE, file)) {
      outputs.failure(json("{'url':'b','reason':'dns'}"));
      outputs.result(json("{'url':'c','value':{'a':'','b':null}}"));
      outputs.flush();
      assertThat(file).hasContent("yesterday".repeat(100));
      outputs.result(json("{'url':'a','value':'today'}"));
      outputs.finish();
    }
    assertThat(Files.readString(file)).contains("today").doesNotContain("yesterday");
  }

  @Test
  void aMapTellsFailedFromEmptyAndKeepsRepeats() {
    try (Outputs outputs = open(OutputFormat.MAP, VALUE, null)) {
      outputs.result(json("{'url':'a#2','value':0}"));
      outputs.result(json("{'url':'a','value':'x'}"));
      outputs.result(json("{'url':'a','value':null}"));
      outputs.failure(json("{'url':'b','reason':'http_status'}"));
      outputs.failure(json("{'url':'c','reason':'extract_error'}"));
      outputs.finish();
    }
    assertThat(Json.read(out.toByteArray()))
        .isEqualTo(Json.read(json("{'a#2':0,'a':'x','a#3':null,'b':false,'c':false}")));
  }

  @Test
  void keysAreStillCountedOnceTheyLeaveTheHeap() {
    KeyCounts keys = new KeyCounts();
    for (int round = 1; round <= 2; round++) {
      assertThat(IntStream.range(0, 120_000).map(i -> keys.increment("http://a/" + i)).distinct())
          .containsExactly(round);
    }
  }

  @Test
  void csvHasEveryColumnAndLosesNothing() {
    try (Outputs outputs =
        open(OutputFormat.CSV, new Columns(List.of("id", "tags"), List.of("URL", "tags")), null)) {
      outputs.result(json("{'id':'1','url':'u','value':{'id':-1.50}}"));
      outputs.result(
          json("{'id':'2','url':'u','value':{'tags':[1,2]},'keep':{'tags':'t','new':7}}"));
    }
    assertThat(out.toString(UTF_8).split("\r\n"))
        .containsExactly(
            "id,url,keep.URL,keep.tags,value.id,tags,problems",
            "1,u,,,-1.50,,",
            "2,u,,t,,\"[1,2]\",\"[{\"\"path\"\":\"\"keep\"\",\"\"message\"\":\"\"fits no column\"\",\"\"value\"\":{\"\"new\"\":7}}]\"");
  }

  @Test
  void cellsStayTextAndCanBeReadBack() throws IOException {
    List<String> values =
        List.of("=1+1", "@me", "-2+3", "+49 30", "'=x", "-5", "00123", "a \"b\",\nc;é");
    Path file = dir.resolve("out.csv");
    try (Outputs outputs = open(OutputFormat.CSV, VALUE, file)) {
      values.forEach(
          v ->
              outputs.result(
                  Json.bytes(Json.object().put("id", "i").put("url", "http://a").put("value", v))));
    }
    assertThat(Files.readString(file))
        .startsWith("\uFEFFid,url,value,problems\r\n")
        .contains(",'=1+1,", ",'@me,", ",'-2+3,", ",'+49 30,", ",-5,", ",00123,");
    List<String> read = new ArrayList<>();
    new Inputs(List.of(file.toString()), List.of(), null, null, InputStream.nullInputStream())
        .summarize(e -> read.add(e.event().at("/keep/value").asText()));
    assertThat(read).isEqualTo(values);
  }

  @Test
  void failuresAreShownSafelyThenOnlyCounted() {
    try (Outputs outputs = open(OutputFormat.JSONL, VALUE, null)) {
      for (int i = 0; i < 50; i++) {
        outputs.failure(json("{'url':'http://a','reason':'tls','message':'x\\u001b[2J\\ny'}"));
      }
      assertThat(outputs.tally().failuresByReason()).isEqualTo(Map.of("tls", 50L));
    }
    assertThat(err.toString(UTF_8))
        .startsWith("failed: http://a: x<U+001B>[2J y (tls)")
        .hasLineCount(21);
  }

  @Test
  void aClosedPipeSaysSo() throws IOException {
    Pipe pipe = Pipe.open();
    pipe.source().close();
    try (OutputStream stdout = Channels.newOutputStream(pipe.sink());
        Outputs outputs =
            new Outputs(
                new Outputs.Options(OutputFormat.JSONL, VALUE, null, null),
                stdout,
                terminal,
                null)) {
      outputs.result(json("{'value':1}"));
      assertThatThrownBy(outputs::flush)
          .isInstanceOf(OutputException.class)
          .hasMessageContaining("the pipe was closed");
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aFullDiskSaysSo() {
    Path full = Path.of("/dev/full");
    assertThat(RunState.open(full, RunState.Mode.NEW, "f")).isNull();
    try (Outputs outputs = open(OutputFormat.JSONL, VALUE, full)) {
      outputs.result(json("{'value':1}"));
      assertThatThrownBy(outputs::flush).hasMessage("cannot write to /dev/full: the disk is full");
    }
  }

  @Test
  void oneFileCannotTakeBothOutputs() {
    Outputs.Options both =
        new Outputs.Options(OutputFormat.JSONL, VALUE, dir.resolve("a"), dir.resolve("./a"));
    assertThatThrownBy(() -> new Outputs(both, out, terminal, null))
        .hasMessageContaining("give each its own file");
  }
}
