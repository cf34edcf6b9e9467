package dev.weir.pipeline;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.recipe.query.Query;
import java.util.List;
import java.util.Random;

/** Makes queries of every shape for the pages of {@link RandomPages}. */
final class RandomRecipes {
  private static final String[] NAMES = {"a", "b", "c", "A", "id", "unit price", "größe", "keep"};
  private static final String[] AS =
      "text exact html json link markdown number number integer boolean date day day timestamp"
          .split(" ");
  private static final String[] JSONPATHS =
      "$ $.a $.a $.b $.a[*] $..a $.* $[0] $.a.length() $.length() $['a','b'] $['b']".split(" ");

  private static final String[] OPERANDS =
      """
      .;.;@n;//p;//p/@n;.//b;//p/text();//nothing;$url;$status;$keep?a;$keep?b;1;2.5;1e3;'7';();\
      true();9223372036854775807;position();xs:dayTimeDuration('P1D');xs:date('2024-03-05');\
      xs:float(0.1);//P/self::p"""
          .split(";");

  /** Each % stands for an expression. */
  private static final String[] EXPRESSIONS =
      """
      count(%);string((%)[1]);number((%)[1]);boolean(%);not(%);normalize-space((%)[1]);sum(%);\
      sum(%, %);avg(%);max(%);min(%);round(%);abs(%);floor(%);string-length((%)[1]);(%, %);\
      (%, %)[1];(%)[last()];(%)[. = 1];% + %;% - %;% * %;% div %;% idiv %;% mod %;-%;% = %;% | %;\
      (%) ! (%);//p/(%);if (%) then % else %;for $x in % return ($x, %);\
      let $url := % return ($url, %);data(%);distinct-values(%);reverse(%);head(%);sort(%);\
      subsequence(%, 2);index-of(%, %);[%];[%, %]?2;array:head([%]);map{'a': %};map{'a': %}?a;\
      xs:integer((%)[1]);xs:decimal((%)[1]);(%) treat as xs:numeric*;concat(%, %);\
      encode-for-uri(%);re:test(%, '1');re:replace(%, '1', 'g', '2');1 to count(%);\
      for-each(%, function($x) { $x })"""
          .split(";");

  private final Random random;

  RandomRecipes(Random random) {
    this.random = random;
  }

  Query query() {
    return sound(false);
  }

  /** One that can take part in a join by its field a. */
  Query items() {
    return sound(true);
  }

  private Query sound(boolean items) {
    while (true) {
      JsonNode source = node(3, true, true);
      if (items) {
        ObjectNode list = Json.object().put("xpath", "//p").put("each", true);
        list.putObject("fields").put("a", "count(@n)").set("b", node(2, false, false));
        source = list;
      }
      try {
        return Query.compile(source, "");
      } catch (Fault conflictingKeys) {
        // Only the compiler knows all the rules.
      }
    }
  }

  private JsonNode node(int depth, boolean onPage, boolean top) {
    if (depth > 0 && chance(7)) {
      return Json.array().add(node(depth - 1, onPage, top)).add(node(depth - 1, onPage, top));
    } else if (chance(6)) {
      return TextNode.valueOf(xpath());
    }
    ObjectNode node = selector();
    boolean wholePage = onPage && node.isEmpty();
    if (chance(2)) {
      node.put(top && random.nextBoolean() ? "each" : "all", true);
      if (onPage && chance(6)) {
        node.putObject("next").put("css", "a");
      }
    }
    if (chance(onPage ? 6 : 3)) {
      node.put("parse", pick("html", "xml", "json", "json", "json", "text"));
    }
    if (depth > 0 && chance(4)) {
      node.set("keep", named(depth - 1, wholePage));
    }
    if (depth > 0 && (top ? !chance(3) : chance(3))) {
      return node.set("fields", named(depth - 1, wholePage));
    } else if (depth > 0 && chance(2)) {
      if (!chance(3)) {
        node.put("url", RandomPages.link(random));
      }
      return node.set(
          "follow",
          chance(40)
              ? Json.object().put("as", "file")
              : node(depth - 1, true, top && !node.has("all")));
    }
    return converted(node);
  }

  private ObjectNode selector() {
    ObjectNode node = Json.object();
    switch (random.nextInt(14)) {
      case 0, 1, 2 -> node.put("css", pick("p", "p", "b", "a", "script", "nothing"));
      case 3, 4 -> node.put("xpath", xpath());
      case 5, 6 -> node.put("jsonpath", pick(JSONPATHS));
      case 7 -> node.put("table", "table");
      case 8 ->
          node.setAll((ObjectNode) Scraper.yaml(pick("variable: v", "header: V", "main: true")));
      case 9 -> node.put("css", "p").put("attr", "n");
      case 10 -> node.put("xpath", pick("//p", "//script", "//@n", "."));
      default -> {}
    }
    return !node.isEmpty() && chance(6) ? node.put("jsonpath", pick(JSONPATHS)) : node;
  }

  private ObjectNode converted(ObjectNode node) {
    if (random.nextBoolean()) {
      node.put("as", pick(AS));
    }
    if (node.path("as").asText().matches("day|timestamp") && !chance(4)) {
      node.put("zone", "Europe/Berlin");
      if (random.nextBoolean()) {
        node.remove(List.of("css", "jsonpath", "attr"));
        node.put("xpath", "//time");
      }
    }
    if (chance(10)) {
      node.put("regex", pick("\\d+", "(?s).*"));
    }
    return chance(15) ? node.put("without", "b") : node;
  }

  private ObjectNode named(int depth, boolean onPage) {
    ObjectNode named = Json.object();
    for (int i = random.nextInt(3); i >= 0; i--) {
      named.set(chance(3) ? pick(NAMES) : pick("a", "b", "c"), node(depth, onPage, false));
    }
    return named;
  }

  String xpath() {
    return expression(random.nextInt(3));
  }

  private String expression(int depth) {
    if (depth == 0) {
      return pick(OPERANDS);
    }
    StringBuilder text = new StringBuilder();
    for (char c : pick(EXPRESSIONS).toCharArray()) {
      text.append(c == '%' ? "(" + expression(random.nextInt(depth)) + ")" : String.valueOf(c));
    }
    return text.toString();
  }

  private boolean chance(int oneIn) {
    return random.nextInt(oneIn) == 0;
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
