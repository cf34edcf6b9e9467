package dev.weir.document;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Json;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptLiteralTest {
  private final Random random = new Random(Long.getLong("weir.seed", 14));
  private final int rounds = 10 * Integer.getInteger("weir.rounds", 500);

  private static JsonNode read(String text) {
    return ScriptLiteral.read(text, () -> {});
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '§',
      textBlock =
          """
      {name: 'Lamp', user: undefined}             ¦ {"name":"Lamp","user":null}
      /* <![CDATA[ */ {"a": [1, 2,],} /* ]]> */   ¦ {"a":[1,2]}
      <!-- <![CDATA[{"a": "//x"}]]> -->           ¦ {"a":"//x"}
      /**/ jQuery1_2.cb({"a": 1});                ¦ {"a":1}
      )]}', [1]                                   ¦ [1]
      [!0, !1, void 0, NaN, -Infinity]            ¦ [true,false,null,null,null]
      [0x1F, 0b11, .5, 5., +1, -1e3, 12n, 1.10]   ¦ [31,3,0.5,5,1,-1000,12,1.10]
      ['\\x3C\\u003e\\u{1F600}\\'\\/', `a"b`]     ¦ ["<>😀'/","a\\"b"]
      JSON.parse('{\\"a\\":\\"b\\\\\\\\n\\"}')    ¦ {"a":"b\\\\n"}
      ({1: 2, $é_: null})                         ¦ {"1":2,"$é_":null}
      """)
  void readsWhatPagesEmbed(String literal, String json) {
    assertThat(read(literal)).hasToString(json);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{a: b}",
        "{a}",
        "[1,,2]",
        "[,]",
        "'a' + 'b'",
        "1 + 2",
        "010",
        "1,299",
        "1_000",
        "{a: f(1)}",
        "{a: new Date(0)}",
        "`${a}`",
        "'C:\\path'",
        "'\\12'",
        "{a: 1",
        "{a: 'x",
        "[1] [2]",
        "{...a}",
        "{[a]: 1}",
        "{a: /x/}",
        "f({}, 2)",
        "[1].map(f)",
        "-true",
        "!a",
        "0b12",
        "JSON.parse('{')",
        "JSON.parse(a)",
        "[1] /* open",
        "nullable",
        "{a: 1 b: 2}"
      })
  void refusesWhatWouldHaveToBeRunOrGuessed(String text) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(ScriptLiteral.Refused.class)
        .hasMessageStartingWith("line 1, column ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"[", "{a:", "(", "void "})
  void nestingHasALimit(String opener) {
    assertThatThrownBy(() -> read(opener.repeat(100_000))).hasMessageContaining("limit of 500");
  }

  @Test
  void anyValueSurvivesAnySpellingAndNoCutOfItIsRead() {
    for (int round = 0; round < rounds; round++) {
      StringBuilder text = new StringBuilder("[");
      JsonNode value = Json.MAPPER.createArrayNode().add(write(text, 3));
      assertThat(read(text.append(']').toString())).as("%s", text).isEqualTo(value);
      String cut = text.substring(0, random.nextInt(text.length()));
      assertThatThrownBy(() -> read(cut)).as(cut).isInstanceOf(ScriptLiteral.Refused.class);
    }
  }

  @Test
  void noiseIsRefusedOrReadAsJacksonReadsIt() {
    String[] scraps =
        "{|}|[|]|,|:|\"|'|`|\\|u|x|0|1|e|.|-|!|(|)|/|*|a| |\n|null|void |JSON.parse("
            .split("\\|", -1);
    for (int round = 0; round < 10 * rounds; round++) {
      String text =
          random
              .ints(1 + random.nextInt(7), 0, scraps.length)
              .mapToObj(i -> scraps[i])
              .collect(Collectors.joining());
      String strict;
      try {
        JsonNode json = Json.MAPPER.readTree(text);
        strict = json.isMissingNode() || text.matches("(?s).*[.e].*") ? null : json.toString();
      } catch (IOException notJson) {
        strict = null;
      }
      try {
        String lenient = read(text).toString();
        assertThat(strict == null ? lenient : strict).as(text).isEqualTo(lenient);
      } catch (ScriptLiteral.Refused e) {
        assertThat(strict).as(text).isNull();
      }
    }
  }

  private JsonNode write(StringBuilder out, int depth) {
    out.append(List.of("", " ", "/* ] */", "// '\n").get(random.nextInt(4)));
    int kind = random.nextInt(depth == 0 ? 3 : 5);
    if (kind == 0) {
      int number = random.nextInt(2000);
      out.append(random.nextBoolean() ? "0x" + Integer.toHexString(number) : number);
      return Json.read(Integer.toString(number));
    } else if (kind == 1) {
      int word = random.nextInt(4);
      out.append(List.of("!0", "false", "undefined", "void 0").get(word));
      return Json.read(List.of("true", "false", "null", "null").get(word));
    } else if (kind == 2) {
      return TextNode.valueOf(string(out));
    }
    ArrayNode list = Json.MAPPER.createArrayNode();
    ObjectNode object = Json.object();
    out.append(kind == 3 ? '[' : '{');
    for (int left = random.nextInt(4); left > 0; left--) {
      if (kind == 3) {
        list.add(write(out, depth - 1));
      } else {
        object.set(string(out), write(out.append(':'), depth - 1));
      }
      out.append(left > 1 || random.nextBoolean() ? "," : "");
    }
    out.append(kind == 3 ? ']' : '}');
    return kind == 3 ? list : object;
  }

  private String string(StringBuilder out) {
    char quote = "'\"`".charAt(random.nextInt(3));
    StringBuilder text = new StringBuilder();
    out.append(quote);
    for (int left = random.nextInt(5); left > 0; left--) {
      char c = "a'\"`\\/*]<é\n".charAt(random.nextInt(11));
      text.append(c);
      out.append(
          switch (random.nextInt(3)) {
            case 0 -> "\\x%02X".formatted((int) c);
            case 1 -> "\\u" + "%04x".formatted((int) c);
            default -> (c == quote || c == '\\' ? "\\" : "") + c;
          });
    }
    out.append(quote);
    return text.toString();
  }
}
