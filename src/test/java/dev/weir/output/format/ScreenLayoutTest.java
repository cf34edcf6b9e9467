package dev.weir.output.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.output.Destination;
import dev.weir.output.Outputs;
import dev.weir.output.OutputsTest;
import dev.weir.output.terminal.Terminal;
import dev.weir.output.terminal.TerminalText;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScreenLayoutTest {
  private static List<String> show(int width, String... results) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Outputs.Options options =
        new Outputs.Options(new Destination.Screen(width), new Columns(null, List.of()), null);
    Terminal terminal = new Terminal(new PrintStream(OutputStream.nullOutputStream()), false, 80);
    try (Outputs outputs = new Outputs(options, out, terminal, null)) {
      Stream.of(results).map(OutputsTest::json).forEach(outputs::result);
      outputs.finish();
    }
    return out.toString(UTF_8).lines().toList();
  }

  @Test
  void columnsLineUpWhateverTheScript() {
    assertThat(
            show(
                80,
                "{'value':{'name':'東京','price':1.50,'tags':['a']}}",
                "{'value':{'name':'Cafe\\u0301s','price':null},'problems':[{'path':'price','message':'no number'}]}"))
        .containsExactly(
            "#  name   price  tags",
            "-  -----  -----  -----",
            "1  東京    1.50  [\"a\"]",
            "2  Cafe\u0301s  null",
            "Problem in #2, price: no number");
  }

  @Test
  void oneResultIsAListOfItsFields() {
    assertThat(show(24, "{'keep':{'k':1},'value':{'title':'A lamp for the dark days','k':2}}"))
        .containsExactly(
            "#       1", "keep.k  1", "title   A lamp for the", "        dark days", "k       2");
  }

  @Test
  void resultsOfSeveralPagesNameThem() {
    assertThat(show(80, "{'url':'a','value':{'n':1}}", "{'url':'b','value':'x'}"))
        .startsWith("#  page  n  value")
        .endsWith("2  b        x");
  }

  @Test
  void aLongOutputComesAsSeveralTables() {
    String[] results = new String[450];
    Arrays.setAll(results, n -> "{'value':{'n':" + n + "}}");
    assertThat(show(80, results)).hasSize(450 + 3 * 2 + 2).endsWith("450  449");
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 11, 25, 40, 80, 200})
  void noLineIsTooWideOrHoldsAControlCharacter(int width) {
    String text = "\\u001b[2J\\u009b\\r\\n\\u202e" + "漢😀 long ".repeat(200);
    String result =
        "{'value':{'%1$s':'%1$s','b':['%1$s']},'problems':[{'path':'%1$s','message':'%1$s'}]}"
            .formatted(text);
    List<String> lines = show(width, result, result);
    assertThat(lines)
        .allMatch(line -> TerminalText.width(line) < width)
        .noneMatch(line -> line.matches("(?s).*[\\p{Cc}\\x{202e}?].*"));
    assertThat(String.join("", lines).replace(" ", "")).contains("Longvaluesarecut");
  }
}
