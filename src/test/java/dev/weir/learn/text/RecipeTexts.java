package dev.weir.learn.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Json;
import dev.weir.input.settings.RecipeFile;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Random;

/** Weir's own reader, and random trees whose texts hold all that YAML gives a meaning. */
final class RecipeTexts {
  private static final List<String> PIECES =
      List.of(
          "a", "css", "fields", " ", "#", " #x", ": ", ":", "-", "- ", "?", ",", "[", "]", "{", "}",
          "&", "*", "!", "|", ">", "'", "\"", "%", "@", "```", "\\", "\n", "\r", "\t", "\0",
          "\033[2J", "\u0085", "\u00a0", "\u2028", "\u202e", "\ufeff", "\uffff", "é", "😀", "null",
          "true", "~", "<<", "1", "0.50", "---", "...", "$1", "//h1");

  private RecipeTexts() {}

  static JsonNode read(String text, Syntax syntax) {
    String name = syntax == Syntax.JSON ? "recipe.json" : "recipe.yaml";
    return RecipeFile.read(new ByteArrayInputStream(text.getBytes(UTF_8)), name);
  }

  static String text(Random random) {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(4); i > 0; i--) {
      text.append(PIECES.get(random.nextInt(PIECES.size())));
    }
    return text.toString();
  }

  static ObjectNode map(Random random, int depth) {
    ObjectNode map = Json.object();
    for (int i = random.nextInt(4); i >= 0; i--) {
      map.set(text(random), value(random, depth - 1));
    }
    return map;
  }

  static JsonNode value(Random random, int depth) {
    return switch (random.nextInt(depth > 0 ? 9 : 5)) {
      case 0 -> random.nextBoolean() ? BooleanNode.TRUE : IntNode.valueOf(random.nextInt(9) - 2);
      case 1, 2, 3, 4 -> TextNode.valueOf(text(random));
      case 5 -> {
        ArrayNode list = Json.array();
        for (int i = random.nextInt(4); i > 0; i--) {
          list.add(value(random, depth - 1));
        }
        yield list;
      }
      default -> map(random, depth);
    };
  }
}
