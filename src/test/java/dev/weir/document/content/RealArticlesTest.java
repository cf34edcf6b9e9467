package dev.weir.document.content;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.document.tree.Nodes;
import dev.weir.event.Json;
import dev.weir.limit.Deadline;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs on the folder that {@code -Dweir.pages} names: gzipped UTF-8 pages, and an {@code
 * articles.jsonl} of lines such as {@code {"page": "a.html.gz", "text": "The article"}}. The score
 * compares the runs of four words in both texts, and is the F1 of the mean precision and the mean
 * recall over the pages.
 */
@EnabledIfSystemProperty(named = "weir.pages", matches = ".+")
class RealArticlesTest {
  private static final double FLOOR = 0.95;
  private static final int RUN = 4;

  /** What {@code \w+} matches in Python, in which the benchmark's own score is written. */
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]+");

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void findsTheLabelledArticlesOfEachHalf(int half) throws IOException {
    Path folder = Path.of(System.getProperty("weir.pages"));
    DoubleSummaryStatistics precisions = new DoubleSummaryStatistics();
    DoubleSummaryStatistics recalls = new DoubleSummaryStatistics();
    List<String> lines = Files.readAllLines(folder.resolve("articles.jsonl"));
    for (int i = half; i < lines.size(); i += 2) {
      JsonNode article = Json.read(lines.get(i));
      Map<List<String>, Integer> wanted = runs(article.get("text").asText());
      Map<List<String>, Integer> found =
          runs(mainText(folder.resolve(article.get("page").asText())));
      double shared =
          found.entrySet().stream()
              .mapToInt(run -> Math.min(run.getValue(), wanted.getOrDefault(run.getKey(), 0)))
              .sum();
      precisions.accept(shared / Math.max(1, count(found)));
      recalls.accept(shared / Math.max(1, count(wanted)));
    }
    double precision = precisions.getAverage();
    double recall = recalls.getAverage();
    double f1 = 2 * precision * recall / (precision + recall);
    System.out.printf(
        "half %d: precision %.3f, recall %.3f, F1 %.3f%n", half, precision, recall, f1);
    assertThat(f1).isGreaterThanOrEqualTo(FLOOR);
  }

  private static String mainText(Path page) throws IOException {
    try (InputStream in = new GZIPInputStream(Files.newInputStream(page))) {
      Element content = MainContentTest.mainContent(Jsoup.parse(in, "UTF-8", ""));
      return content == null ? "" : Nodes.text(content, Deadline.current());
    }
  }

  private static Map<List<String>, Integer> runs(String text) {
    List<String> words = WORD.matcher(text).results().map(MatchResult::group).toList();
    Map<List<String>, Integer> runs = new HashMap<>();
    int length = Math.min(RUN, words.size());
    for (int i = 0; length > 0 && i + length <= words.size(); i++) {
      runs.merge(words.subList(i, i + length), 1, Integer::sum);
    }
    return runs;
  }

  private static int count(Map<List<String>, Integer> runs) {
    return runs.values().stream().mapToInt(Integer::intValue).sum();
  }
}
