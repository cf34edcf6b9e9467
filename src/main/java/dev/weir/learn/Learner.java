package dev.weir.learn;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.learn.example.Example;
import dev.weir.learn.example.Learning;
import dev.weir.learn.example.RecipeLearner;
import dev.weir.learn.list.ItemRecipe;
import dev.weir.learn.list.ListRecipe;
import dev.weir.learn.next.NextLink;
import dev.weir.learn.outline.Spread;
import dev.weir.learn.page.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Writes a recipe for a page, or for examples of its results. Runs under the caller's deadline. */
public final class Learner {
  /** Examples beyond these only check the recipe, unless it gets them wrong. */
  private static final int STUDIED = 12;

  private static final int ROUNDS = 4;

  private static final String NO_LIST =
      "The page has no main list. To take another list, name a value of one item with --example.";

  /** How many results a page should give. */
  public enum Shape {
    GUESS,
    EACH,
    ONE
  }

  private Learner() {}

  /** The page's main list with its Next link; or else its schema.org item, or its article. */
  public static Learned fromPage(Sample page) {
    ObjectNode list = ListRecipe.of(page, NextLink.find(page) != null);
    if (list != null) {
      PagedList paging = PagedList.of(list, List.of(page));
      return new TestRun(paging.recipe(), List.of(page))
          .learned(paging.doubts(), paging.doubts().isEmpty());
    }
    ObjectNode item = ItemRecipe.of(page);
    return item == null
        ? TestRun.nothing(page)
        : new TestRun(item, List.of(page)).learned(List.of(NO_LIST), true);
  }

  /** Each example is one result, and its scope is a whole page. */
  public static Learned fromExamples(List<Example> examples, Shape shape) {
    List<Sample> pages = examples.stream().map(one -> one.scope().page()).distinct().toList();
    List<Example> studied = new ArrayList<>(Spread.of(examples, STUDIED));
    for (int round = 1; ; round++) {
      Learning learning =
          switch (shape) {
            case GUESS -> RecipeLearner.either(studied);
            case EACH -> RecipeLearner.each(studied);
            case ONE -> RecipeLearner.one(studied);
          };
      JsonNode query = learning.query();
      if (query == null) {
        return new Learned(null, Map.of(), learning.notes(), false);
      }
      PagedList paging =
          query instanceof ObjectNode keys && keys.has("each") ? PagedList.of(keys, pages) : null;
      List<String> doubts = paging == null ? List.of() : paging.doubts();
      TestRun run = new TestRun(paging == null ? query : paging.recipe(), pages);
      List<Example> missed = examples.stream().filter(one -> !run.gives(one)).toList();
      List<Example> unstudied =
          missed.stream().filter(one -> !studied.contains(one)).limit(STUDIED).toList();
      if (unstudied.isEmpty() || round == ROUNDS) {
        List<String> notes = new ArrayList<>(learning.notes());
        notes.addAll(doubts);
        missed.stream()
            .limit(STUDIED)
            .forEach(
                one ->
                    notes.add(
                        "the recipe does not give %s in %s".formatted(one.wanted(), one.origin())));
        return run.learned(notes, learning.complete() && missed.isEmpty() && doubts.isEmpty());
      }
      studied.addAll(unstudied);
    }
  }
}
