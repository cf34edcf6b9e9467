package dev.weir.learn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.learn.example.Example;
import dev.weir.learn.example.Wanted;
import dev.weir.learn.page.Sample;
import dev.weir.learn.page.Samples;
import dev.weir.learn.repair.Before;
import dev.weir.learn.repair.Repair;
import dev.weir.learn.repair.Repairer;
import dev.weir.learn.text.RecipeEditor;
import dev.weir.recipe.value.MatchText;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Scores learning and repair on the labelled pages in the folder that {@code -Dweir.corpora} names,
 * and prints the scores. The benchmarks' page of the manual describes the folder.
 */
@EnabledIfSystemProperty(named = "weir.corpora", matches = ".+")
@ParameterizedClass
@ValueSource(booleans = {false, true})
class RealLearningTest {
  private static final int EXAMPLES = 3;

  @Parameter boolean heldOut;

  @Test
  void fields() {
    DoubleSummaryStatistics scores = new DoubleSummaryStatistics();
    for (List<JsonNode> site : sites("fields")) {
      List<Example> examples = new ArrayList<>();
      Set<String> names = new TreeSet<>();
      for (JsonNode label : site.subList(0, EXAMPLES)) {
        ObjectNode value = label.get("value").<ObjectNode>deepCopy().removeIf(JsonNode::isEmpty);
        value.forEachEntry((name, texts) -> names.add(name));
        examples.add(
            new Example(page("fields", label, "page").whole(), new Wanted(value, true), ""));
      }
      JsonNode recipe = Learner.fromExamples(examples, Learner.Shape.GUESS).recipe();
      List<JsonNode> rest = site.subList(EXAMPLES, site.size());
      List<JsonNode> results =
          rest.stream().map(label -> first(page("fields", label, "page"), recipe)).toList();
      for (String name : names) {
        Set<Object> found = new HashSet<>();
        Set<Object> wanted = new HashSet<>();
        for (int i = 0; i < rest.size(); i++) {
          for (String text : Json.texts(results.get(i).path(name))) {
            found.add(List.of(i, text));
          }
          for (String text : Json.texts(rest.get(i).get("value").path(name))) {
            wanted.add(List.of(i, text));
          }
        }
        scores.accept(f1(found, wanted));
      }
    }
    assertThat(report("fields, F1", scores)).isGreaterThan(0.9);
  }

  @Test
  void lists() {
    DoubleSummaryStatistics scores = new DoubleSummaryStatistics();
    for (JsonNode label : labels("lists")) {
      if ((label.get("site").asInt() % 3 == 0) == heldOut) {
        Sample page = page("lists", label, "page");
        JsonNode recipe = Learner.fromPage(page).recipe();
        List<String> found =
            recipe == null || !recipe.has("each")
                ? List.of()
                : page
                    .whole()
                    .matches(recipe.<ObjectNode>deepCopy().retain("css", "xpath"))
                    .stream()
                    .map(item -> letters(MatchText.plain(item)))
                    .toList();
        scores.accept(
            label
                .get("lists")
                .valueStream()
                .mapToDouble(
                    list ->
                        f1(
                            found,
                            Json.texts(list).stream().map(RealLearningTest::letters).toList()))
                .max()
                .orElse(0));
      }
    }
    assertThat(report("lists, F1", scores)).isGreaterThan(0.7);
  }

  @Test
  void next() {
    DoubleSummaryStatistics right = new DoubleSummaryStatistics();
    for (JsonNode label : sites("next").stream().flatMap(List::stream).toList()) {
      if (!label.get("next").isEmpty()) {
        Sample page = page("next", label, "page");
        JsonNode recipe = Learner.fromPage(page).recipe();
        JsonNode href =
            recipe != null && recipe.get("next") instanceof ObjectNode next
                ? page.whole().value(next.deepCopy().put("attr", "href"))
                : null;
        right.accept(href != null && Json.texts(label.get("next")).contains(href.asText()) ? 1 : 0);
      }
    }
    assertThat(report("next, right links", right)).isGreaterThan(0.8);
  }

  @Test
  void redesigns() {
    DoubleSummaryStatistics labelled = new DoubleSummaryStatistics();
    DoubleSummaryStatistics old = new DoubleSummaryStatistics();
    DoubleSummaryStatistics other = new DoubleSummaryStatistics();
    for (JsonNode label : sites("redesigns").stream().flatMap(List::stream).toList()) {
      JsonNode recipe = Json.object().set("fields", label.get("recipe"));
      Sample page = page("redesigns", label, "page");
      Repair repair =
          Repairer.repair(recipe, page, new Before.Copy(page("redesigns", label, "before")));
      JsonNode mended = RecipeEditor.changed(recipe, repair.changes());
      JsonNode result = first(page, mended);
      for (String name : Json.texts(label.get("broken"))) {
        boolean changed = !mended.get("fields").get(name).equals(label.get("recipe").get(name));
        boolean asLabelled = changed && result.path(name).equals(label.get("value").get(name));
        boolean asBefore =
            changed && !asLabelled && result.path(name).equals(label.get("old").get(name));
        labelled.accept(asLabelled ? 1 : 0);
        old.accept(asBefore ? 1 : 0);
        other.accept(changed && !asLabelled && !asBefore ? 1 : 0);
      }
    }
    report("redesigns, mended to the old value where the label has another", old);
    report("redesigns, mended to neither", other);
    assertThat(report("redesigns, mended to the labelled value", labelled)).isGreaterThan(0.45);
  }

  private double report(String what, DoubleSummaryStatistics scores) {
    String part = heldOut ? "held out" : "development";
    System.out.printf("%s, %s: %.3f of %d%n", part, what, scores.getAverage(), scores.getCount());
    return scores.getAverage();
  }

  private static JsonNode first(Sample page, JsonNode recipe) {
    return recipe == null
        ? Json.object()
        : page.results(recipe).stream().findFirst().orElseGet(Json::object);
  }

  /** The labels' authors joined a record's texts with spaces of their own. */
  private static String letters(String text) {
    return text.replaceAll("(?U)\\s+", "");
  }

  private static double f1(Collection<?> found, Collection<?> wanted) {
    List<Object> left = new ArrayList<>(wanted);
    long shared = found.stream().filter(left::remove).count();
    return found.isEmpty() && wanted.isEmpty() ? 1 : 2.0 * shared / (found.size() + wanted.size());
  }

  /** The labels of each site in this part. Every third site, by name, is held out. */
  private List<List<JsonNode>> sites(String set) {
    List<List<JsonNode>> all =
        List.copyOf(
            labels(set).stream()
                .sorted(Comparator.comparing(label -> label.get("page").asText()))
                .collect(
                    Collectors.groupingBy(
                        label -> label.get("site").asText(), TreeMap::new, Collectors.toList()))
                .values());
    return IntStream.range(0, all.size())
        .filter(i -> (i % 3 == 2) == heldOut)
        .mapToObj(all::get)
        .toList();
  }

  private static List<JsonNode> labels(String set) {
    return new String(read(set, "labels.jsonl.gz"), UTF_8).lines().map(Json::read).toList();
  }

  private static Sample page(String set, JsonNode label, String key) {
    String name = label.get(key).asText();
    return Samples.of(
        label.path("url").asText("file:///" + name), "text/html; charset=utf-8", read(set, name));
  }

  private static byte[] read(String set, String name) {
    Path file = Path.of(System.getProperty("weir.corpora"), set, name);
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
