package dev.weir.input.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.input.Entry;
import dev.weir.input.EntryReader;
import dev.weir.input.InputException;
import dev.weir.input.TextFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InputsTest {
  @TempDir Path dir;

  private String file(String name, String text) throws IOException {
    return Files.writeString(dir.resolve(name), text).toString();
  }

  private static Inputs of(String input, String... loops) {
    return new Inputs(List.of(input), List.of(loops), null, null, InputStream.nullInputStream());
  }

  private static Inputs table(String input, String template, String id) {
    return new Inputs(List.of(input), List.of(), template, id, InputStream.nullInputStream());
  }

  private static Inputs piped(InputStream stdin) {
    return new Inputs(List.of("-"), List.of(), null, null, stdin);
  }

  /** The events, written with ' for ". */
  private static List<String> events(Inputs inputs) {
    List<String> events = new ArrayList<>();
    try (EntryReader cursor = inputs.open()) {
      for (Entry entry = cursor.next(); entry != null; entry = cursor.next()) {
        events.add(entry.event().toString().replace('"', '\''));
      }
    }
    return events;
  }

  @ParameterizedTest
  @ValueSource(strings = {"list.txt", "list.csv"})
  void readsAListWithoutABufferForTheLongestLine(String name) throws IOException {
    Inputs inputs = of(file(name, "http://a/\n".repeat(2000)));
    events(inputs); // Loads the classes.
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    assertThat(events(inputs)).hasSize(2000);
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(TextFile.MAX_LINE);
  }

  private void refused(String name, String text, String message) throws IOException {
    Inputs inputs = of(file(name, text));
    assertThatThrownBy(() -> inputs.summarize(entry -> {}))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "url,sku\nhttp://a/é,00123\n",
        "\uFEFFurl;sku\r\nhttp://a/é;00123\r\n;\r\n",
        "```csv\nurl,sku\nhttp://a/é,00123\n```\n",
        "sep=;\nurl;sku\nhttp://a/é;00123",
        "Prices, 5\" nails\nURL,http://source/\n\n URL ,sku,\n\n http://a/é\u00a0, \"00123\" ,\n",
        "sku\turl\r00123\thttp://a/é\r",
        "\"A title\nin two lines\";\n\"url\";\"sku\"\n\"http://a/é\";\"00123\"\n"
      })
  void readsATableHoweverItWasSaved(String text) throws IOException {
    String event = "{'url':'http://a/é','keep':{'sku':'00123'}}";
    assertThat(events(of(file("a.csv", text)))).containsExactly(event);
    Path unicode =
        Files.writeString(dir.resolve("b.tsv"), "\uFEFF" + text.replace("\uFEFF", ""), UTF_16LE);
    assertThat(events(of(unicode.toString()))).containsExactly(event);
  }

  @Test
  void placesCountTheFilesOwnLines() throws IOException {
    List<String> places = new ArrayList<>();
    InputSummary survey =
        of(file("a.csv", "Title\nurl,note\nhttp://a,\"x\ny\"\n\n,no url"))
            .summarize(e -> places.add(e.place()));
    assertThat(places).containsExactly(dir.resolve("a.csv") + ":3", dir.resolve("a.csv") + ":6");
    assertThat(survey.total()).hasValue(2);
    assertThat(survey.keepNames()).containsExactly("note");
  }

  @Test
  void aSingleColumnKeepsItsCommasAndNeedsNoHeader() throws IOException {
    assertThat(events(of(file("a.csv", "url\nhttp://a/1,2\n"))))
        .containsExactly("{'url':'http://a/1,2'}");
    assertThat(events(of(file("b.csv", "http://a\nhttp://b"))))
        .containsExactly("{'url':'http://a'}", "{'url':'http://b'}");
  }

  @Test
  void ambiguousFilesAreRefusedWithTheirLine() throws IOException {
    refused("a.csv", "url,n\nhttp://a,1\nhttp://b,1,5\n", "a.csv:3: this row has 3 cells");
    refused("a.csv", "url,n,n\n", "a.csv:1: two columns are named \"n\"");
    refused("a.csv", "url,n\nhttp://a,\"1\nhttp://b,2\n", "a.csv:2: a quoted cell");
    refused("a.csv", "link;n\nhttp://a;1\n", "a.csv:1: no column is named \"url\" among [link, n]");
    refused("a.csv", "http://a,1\n", "a.csv:1: the data starts without a header");
    refused("a.txt", "http://a\nhttp://b\tshoes\n", "a.txt:2: more follows the URL");
    refused(
        "a.jsonl",
        "{\"url\":\"a\"}\n{\"url\":\"a\",\"url\":\"b\"}",
        "a.jsonl:2: not valid JSON: Duplicate");
    refused("a.json", "[{\"url\":\"a\"},\n", "a.json:2: not valid JSON");
    refused("a.json", "[\n[]]", "a.json:2: expected an event or a URL, not a list");
  }

  @Test
  void aLegacyEncodingIsNamedNotGuessed() throws IOException {
    Path file =
        Files.writeString(
            dir.resolve("a.csv"), "url,name\r\nhttp://a,x\r\nhttp://b,café", ISO_8859_1);
    assertThatThrownBy(() -> events(of(file.toString())))
        .hasMessageContaining("a.csv:3: this is not UTF-8");
  }

  @Test
  void aTemplateEncodesValuesAndNeverNamesAnotherPage() throws IOException {
    String file = file("a.csv", "SKU;q\n00123;a b&c/é\n;x\n..;x\n");
    assertThat(events(table(file, "http://a/{sku}?q={q}", "SKU")))
        .containsExactly(
            "{'url':'http://a/00123?q=a%20b%26c%2F%C3%A9','id':'00123','keep':{'SKU':'00123','q':'a b&c/é'}}",
            "{'url':'','keep':{'SKU':'','q':'x'}}",
            "{'url':'','id':'..','keep':{'SKU':'..','q':'x'}}");
    assertThatThrownBy(() -> events(table(file, "http://a/{code}", null)))
        .hasMessageContaining("no column is named \"code\"");
    assertThatThrownBy(() -> events(table(file, "http://a/{q}", "skv")))
        .hasMessageContaining("no column is named \"skv\"");
  }

  @Test
  void loopsGiveTheirProduct() {
    assertThat(events(of("http://a/{n}/{s}", "n=2..1", "s=09..10, a b")))
        .hasSize(6)
        .startsWith("{'url':'http://a/2/09','keep':{'n':2,'s':'09'}}")
        .endsWith("{'url':'http://a/1/a%20b','keep':{'n':1,'s':'a b'}}");
  }

  @Test
  void aHugeRangeIsCountedNotWalked() {
    List<Entry> seen = new ArrayList<>();
    assertThat(of("http://a/{n}", "n=1..9000000000000").summarize(seen::add).total())
        .hasValue(9_000_000_000_000L);
    assertThat(seen).hasSize(1);
  }

  @Test
  void argumentsThatDoNotFitAreRefused() throws IOException {
    assertThatThrownBy(() -> of("http://a/{n}")).hasMessageContaining("nothing fills {n}");
    assertThatThrownBy(() -> of("http://a/", "n=1")).hasMessageContaining("--for n is not used");
    assertThatThrownBy(() -> of("http://a/{n}", "n=1...5"))
        .hasMessageContaining("two whole numbers");
    assertThatThrownBy(() -> of("example.org")).hasMessageContaining("no such file (a URL starts");
    assertThatThrownBy(() -> table("http://a/", "http://a/{n}", null))
        .hasMessageContaining("no input is one");
    Inputs retry = of(file("f.jsonl", ""));
    assertThatThrownBy(() -> retry.refuseToOverwrite(dir.resolve("./f.jsonl"), "--failures"))
        .hasMessageContaining("would overwrite the input");
  }

  @Test
  void everyFormatGivesTheSameEvents() throws IOException {
    Map<String, String> files =
        Map.of(
            "a.txt", "```\n// mine\n# list\r\n http://a  # first\r\n\r\n{\"cancel\":\"x\"}",
            "a.json", "[\"http://a\",\n {\"cancel\": \"x\"}]",
            "a.jsonl",
                "{\"url\":\"http://z\",\"reason\":\"dns\",\"event\":{\"url\":\"http://a\"}}\n\n{\"cancel\":\"x\"}\n",
            "a.yaml", "```yaml\n- url: http://a\n- cancel: x\n```",
            "b.yaml", "---\nurl: http://a\n---\ncancel: x\n---\n");
    for (Map.Entry<String, String> file : files.entrySet()) {
      List<String> expected = List.of("{'url':'http://a'}", "{'cancel':'x'}");
      assertThat(events(of(file(file.getKey(), file.getValue()))))
          .as(file.getKey())
          .isEqualTo(expected);
      assertThat(events(piped(new ByteArrayInputStream(file.getValue().getBytes(UTF_8)))))
          .as(file.getKey())
          .isEqualTo(expected);
    }
  }

  @Test
  void aPipeIsNotSurveyedAndNeverReadAhead() {
    InputStream notYet =
        new InputStream() {
          @Override
          public int read() {
            throw new AssertionError("would block");
          }

          @Override
          public int read(byte[] bytes, int offset, int length) {
            return read();
          }
        };
    Inputs inputs =
        piped(
            new SequenceInputStream(
                new ByteArrayInputStream("http://a\n".getBytes(UTF_8)), notYet));
    assertThat(inputs.summarize(entry -> {}).total()).isEmpty();
    try (EntryReader cursor = inputs.open()) {
      assertThat(cursor.next()).isEqualTo(Entry.ofUrl("http://a", "stdin:1"));
    }
  }

  @Test
  void theFingerprintFollowsContentAndArguments() throws IOException {
    String file = file("a.csv", "url,n\nhttp://a,1\n");
    String before = of(file).summarize(e -> {}).fingerprint();
    assertThat(of(file).summarize(e -> {}).fingerprint()).isEqualTo(before);
    assertThat(table(file, null, "n").summarize(e -> {}).fingerprint()).isNotEqualTo(before);
    assertThat(of(file("a.csv", "url,n\nhttp://a,2\n")).summarize(e -> {}).fingerprint())
        .isNotEqualTo(before);
  }
}
