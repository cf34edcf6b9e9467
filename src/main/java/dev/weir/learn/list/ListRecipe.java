package dev.weir.learn.list;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.event.Json;
import dev.weir.learn.column.ItemFields;
import dev.weir.learn.guess.DataFields;
import dev.weir.learn.outline.Outline;
import dev.weir.learn.outline.Part;
import dev.weir.learn.page.Sample;
import dev.weir.learn.page.Scope;
import dev.weir.learn.selector.Candidate;
import java.util.List;
import java.util.Objects;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** Writes the recipe that gives a result for each item of a page's main list. */
public final class ListRecipe {
  /** So many of the best lists are tried, in case one has no selector or no column. */
  private static final int MOST_TRIED = 4;

  private static final int MOST_WRAPPERS = 3;

  private ListRecipe() {}

  /**
   * A recipe such as {@code {css: .product, each: true, fields: {…}}}, or null if the page has no
   * main list.
   *
   * @param paged whether the page is known to have a next one. Then even a weak list counts
   */
  public static @Nullable ObjectNode of(Sample page, boolean paged) {
    return switch (page.format()) {
      case HTML -> ofHtml(page, paged);
      case XML -> ofXml(page, paged);
      case JSON -> ofData(DataLists.inJson(page.json(), paged), page);
      case XLSX -> ofRows("xlsx", page);
      case CSV -> ofRows("csv", page);
      case TEXT, PDF, BINARY -> null;
    };
  }

  private static @Nullable ObjectNode ofHtml(Sample page, boolean paged) {
    Ranking ranking = Ranking.of(page);
    for (Ranking.Ranked list : ranking.ranked.stream().limit(MOST_TRIED).toList()) {
      boolean isRival = 2 * list.score() >= ranking.ranked.get(0).score();
      if (!isRival || (!paged && !MainList.isMain(list, ranking))) {
        return null;
      }
      ObjectNode recipe = ofRun(list.run(), ranking.outline, page.whole());
      if (recipe != null) {
        return recipe;
      }
    }
    return null;
  }

  private static @Nullable ObjectNode ofRun(SiblingRun run, Outline outline, Scope page) {
    Candidate best = selectorOf(run, page);
    if (best == null) {
      return null;
    }
    List<Part> items =
        page.matches(best.query()).stream()
            .map(Match::holder)
            .filter(Objects::nonNull)
            .map(outline::partOf)
            .filter(Objects::nonNull)
            .toList();
    return each(best.query(), ItemFields.of(items, run.followers, outline, page));
  }

  /** An item such as {@code .col-4} may only wrap one with a better name, such as {@code .book}. */
  private static @Nullable Candidate selectorOf(SiblingRun run, Scope page) {
    Candidate best = ItemSelector.orNearly(elements(run.items), page);
    List<Part> inner = run.items;
    for (int level = 0; level < MOST_WRAPPERS && run.followers == 0; level++) {
      if (!inner.stream().allMatch(ListRecipe::isWrapper)) {
        break;
      }
      inner = inner.stream().map(wrapper -> wrapper.children().get(0)).toList();
      double limit = best == null ? Double.MAX_VALUE : best.cost() - 0.2;
      if (SharedSteps.of(elements(inner)).stream().anyMatch(step -> step.cost() < limit)) {
        Candidate selector = ItemSelector.of(elements(inner), page);
        best = selector != null && selector.cost() < limit ? selector : best;
      }
    }
    return best;
  }

  private static boolean isWrapper(Part part) {
    return part.children().size() == 1
        && part.ownText() == 0
        && !part.isLink()
        && part.values() > 1;
  }

  private static List<Element> elements(List<Part> parts) {
    return parts.stream().map(Part::element).toList();
  }

  private static @Nullable ObjectNode ofXml(Sample page, boolean paged) {
    Candidate selector = ItemSelector.of(DataLists.inXml(page.tree(), paged), page.whole());
    return ofData(selector == null ? null : selector.query(), page);
  }

  private static @Nullable ObjectNode ofData(@Nullable ObjectNode selector, Sample page) {
    if (selector == null) {
      return null;
    }
    List<Scope> records = page.whole().matches(selector).stream().map(page.whole()::at).toList();
    return records.isEmpty() ? null : each(selector, DataFields.of(records));
  }

  private static @Nullable ObjectNode ofRows(String format, Sample page) {
    ObjectNode parse = Json.object().put("parse", format);
    List<Scope> rows =
        page.results(parse.deepCopy().put("each", true)).stream()
            .filter(JsonNode::isObject)
            .map(row -> page.whole().at(new Match.Value(row)))
            .toList();
    return rows.isEmpty() ? null : each(parse, DataFields.of(rows));
  }

  private static @Nullable ObjectNode each(ObjectNode selector, ObjectNode fields) {
    return fields.isEmpty() ? null : selector.deepCopy().put("each", true).set("fields", fields);
  }
}
