package dev.weir.document.content;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.weir.document.content.TreeBooster.Example;
import dev.weir.document.reading.VisualReader;
import dev.weir.limit.HeapShare;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Writes the {@link LineModel} from the {@link LabelledPage}s that are not held out. Run it after a
 * change to the features or to the rules, as "Main content" in docs/benchmarks.md shows.
 */
@EnabledIfSystemProperty(named = "weir.train", matches = "true")
class LineModelTrainer {
  private static final Path MODEL =
      Path.of("src/main/resources/dev/weir/document/content/line-model.txt");
  private static final String HEADER =
      """
      # Written by LineModelTrainer. LineModel explains the format, and LineFeatures the names.
      # Trained on pages of WCXB (Murrough Foley, CC BY 4.0) and of Scrapinghub's
      # article-extraction-benchmark.
      """;

  /** The kinds whose labels often stop after the first posts, items or sections. */
  private static final Set<String> CUT_SHORT =
      Set.of("forum", "documentation", "listing", "collection");

  /** Lighter lines are sampled, and those that are drawn get this weight. */
  private static final double LEAST_WEIGHT = 0.002;

  private static final int SENTENCE_WORDS = 8;

  private final List<String> names = LineFeatures.names();
  private final List<Example> examples = new ArrayList<>();
  private final Random random = new Random(1);

  @Test
  void train() throws Exception {
    List<LabelledPage> pages = LabelledPage.kinds(Path.of(System.getProperty("weir.kinds")));
    pages.addAll(LabelledPage.articles(Path.of(System.getProperty("weir.pages"))));
    pages.removeIf(page -> page.heldOut() || page.text().isBlank());
    Map<String, Long> sizes =
        pages.stream().collect(groupingBy(page -> page.site() + page.kind(), counting()));
    for (LabelledPage page : pages) {
      // Articles are the commonest pages, and many pages of one site teach little more than one.
      double weight = page.kind().equals("article") ? 2 : 1;
      add(page, weight / Math.sqrt(sizes.getOrDefault(page.site() + page.kind(), 1L)));
    }
    Files.writeString(MODEL, HEADER + TreeBooster.train(examples, names));
  }

  private void add(LabelledPage page, double pageWeight) throws IOException {
    Document document = page.parse();
    PageBoxes boxes = MainContent.boxesOf(document, new VisualReader(new HeapShare()));
    LineFeatures features = new ContentDraft(boxes, new Declarations(document)).features();
    List<Line> lines = features.lines;
    double[] labels = LineLabels.of(lines, page.text());
    int[] words = lines.stream().mapToInt(line -> LineLabels.words(line.text).size()).toArray();
    boolean[] skipped =
        CUT_SHORT.contains(page.kind()) ? cutOff(lines, labels, words) : new boolean[words.length];
    double size = LineLabels.words(page.text()).size() + Arrays.stream(words).sum() / 2.0;
    for (int i = 0; i < words.length; i++) {
      double weight = 2 * pageWeight * words[i] / size;
      if (!skipped[i] && random.nextDouble() * LEAST_WEIGHT < weight) {
        examples.add(
            new Example(
                Arrays.copyOf(features.of(i), names.size()),
                labels[i],
                Math.max(weight, LEAST_WEIGHT)));
      }
    }
  }

  /**
   * The lines after the end of the label that come from the same templates as its content. The
   * model must not learn from them that the end of a thread or a list is no content.
   */
  private static boolean[] cutOff(List<Line> lines, double[] labels, int[] words) {
    int last = 0;
    for (int i = 0; i < labels.length; i++) {
      last = labels[i] > 0.8 && words[i] >= SENTENCE_WORDS ? i : last;
    }
    Map<Integer, Double> votes = new HashMap<>();
    boolean[] cut = new boolean[labels.length];
    for (int i = 0; i < labels.length; i++) {
      int path = lines.get(i).box.path;
      if (i <= last) {
        votes.merge(path, (labels[i] - 0.5) * words[i], Double::sum);
      } else {
        cut[i] = labels[i] < 0.5 && votes.getOrDefault(path, 0.0) > 0;
      }
    }
    return cut;
  }
}
