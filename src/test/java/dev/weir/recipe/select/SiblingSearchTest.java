package dev.weir.recipe.select;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.document.Match;
import dev.weir.document.Matches;
import dev.weir.limit.Deadline;
import dev.weir.recipe.extract.Pages;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.parser.Parser;
import org.jsoup.select.EvaluatorInternals;
import org.jsoup.select.Selector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SiblingSearchTest {
  private final Random random = new Random(4);

  private String pick(String choices) {
    String[] all = choices.split("¦", -1);
    return all[random.nextInt(all.length)];
  }

  private String markup(int depth) {
    StringBuilder out = new StringBuilder();
    for (int left = depth == 0 ? 0 : 1 + random.nextInt(4); left > 0; left--) {
      String name = pick("div¦div¦span¦Span");
      String attribute = pick("¦ class='k'¦ class='K' title='a ~ b'");
      out.append(pick("¦x¦<!---->") + "<" + name + attribute + ">");
      out.append(markup(depth - 1) + "</" + name + ">");
    }
    return out.toString();
  }

  private String compound() {
    String nth =
        pick(":nth-child(¦:nth-of-type(¦:nth-last-child(¦:nth-last-of-type(")
            + pick("1¦2¦odd¦even¦n¦-n+2¦2n + 1¦3n-1¦ +2 ¦n+2")
            + ")";
    return pick("*¦div¦span¦.k¦[title='a ~ b']¦[class~=k]¦:not(div ~ .k, :nth-child(3))¦.\\6b ")
        + pick("¦" + nth + "¦" + nth + ".k");
  }

  @Test
  void findsWhatJsoupFinds() {
    for (int round = 0; round < 1500; round++) {
      String text = pick("¦¦¦ ¦> ") + compound();
      for (int more = random.nextInt(3); more > 0; more--) {
        text += pick("  ¦ > ¦+¦ ~ ¦~¦, ") + compound();
      }
      Parser parser = random.nextBoolean() ? Parser.htmlParser() : Parser.xmlParser();
      List<Element> all = Jsoup.parse("<div>" + markup(3) + "</div>", parser).getAllElements();
      Element root = all.get(random.nextInt(Math.min(6, all.size())));
      List<Node> found = new ArrayList<>();
      try (Deadline deadline = Deadline.after(Duration.ofMinutes(1))) {
        deadline.check();
        Matches matches = CssSelector.compile(text, "css").select(root, false);
        for (Match match; (match = matches.next()) != null; ) {
          found.add(((Match.Markup) match).node());
        }
      }
      assertThat(found)
          .as("%s below %s", text, root.tagName())
          .isEqualTo(
              EvaluatorInternals.stream(
                      Selector.evaluatorOf(text.replace("n + 1", "n+1")), root, root.stream())
                  .toList());
    }
  }

  @ParameterizedTest
  @CsvSource({"tr:nth-child(2n), 30000", "tr:nth-of-type(3n) > td, 20000", ".none ~ tr, 0"})
  void countsTheRowsOfALongTable(String css, int rows) {
    String table = "<table>" + "<tr><td>x".repeat(60_000);
    assertThat(Pages.value("{css: '" + css + "', all: true}", Pages.HTML, table)).hasSize(rows);
  }
}
