package dev.weir.document.content;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.document.tree.Nodes;
import dev.weir.limit.Deadline;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs on the {@link LabelledPage#kinds folder} that {@code -Dweir.kinds} names, and prints the
 * mean F1 of the words for each kind of page.
 */
@EnabledIfSystemProperty(named = "weir.kinds", matches = ".+")
class RealKindsTest {
  private static final double FLOOR = 0.79;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void findsTheLabelledContent(boolean heldOut) throws Exception {
    Map<String, DoubleSummaryStatistics> kinds = new TreeMap<>();
    for (LabelledPage page : LabelledPage.kinds(Path.of(System.getProperty("weir.kinds")))) {
      if (page.heldOut() == heldOut) {
        Element content = MainContentTest.mainContent(page.parse());
        String found = content == null ? "" : Nodes.text(content, Deadline.current());
        kinds
            .computeIfAbsent(page.kind(), kind -> new DoubleSummaryStatistics())
            .accept(f1(LineLabels.words(found), LineLabels.words(page.text())));
      }
    }
    String part = heldOut ? "held out" : "development";
    kinds.forEach(
        (kind, scores) -> System.out.printf("%s, %s: F1 %.3f%n", part, kind, scores.getAverage()));
    assertThat(
            kinds.values().stream()
                .mapToDouble(DoubleSummaryStatistics::getAverage)
                .average()
                .orElse(0))
        .isGreaterThanOrEqualTo(FLOOR);
  }

  private static double f1(List<String> found, List<String> wanted) {
    Map<String, Integer> left = new HashMap<>();
    wanted.forEach(word -> left.merge(word, 1, Integer::sum));
    int shared = 0;
    for (String word : found) {
      shared += left.merge(word, -1, Integer::sum) >= 0 ? 1 : 0;
    }
    return 2.0 * shared / Math.max(1, found.size() + wanted.size());
  }
}
