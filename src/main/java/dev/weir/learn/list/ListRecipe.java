package dev.weir.learn.list;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.event.Json;
import dev.weir.learn.column.Columns;
import dev.weir.learn.column.DataFields;
import dev.weir.learn.page.Sample;
import dev.weir.learn.page.Scope;
import dev.weir.learn.selector.Candidate;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes the recipe that gives a result for each item of a page's main list. */
public final class ListRecipe {
  /** So many of the best lists are tried, in case one has no selector or no column. */
  private static final int MOST_TRIED = 4;

  private static final Pattern CSV = Pattern.compile("(?i)[/.](?:csv|tsv|tab-separated-values)\\b");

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
      case TEXT ->
          CSV.matcher(page.page().contentType() + " " + page.url()).find()
              ? ofRows("csv", page)
              : null;
      case PDF, BINARY -> null;
    };
  }

  private static @Nullable ObjectNode ofHtml(Sample page, boolean paged) {
    Ranking ranking = Ranking.of(page);
    for (Ranking.Ranked list : ranking.ranked.stream().limit(MOST_TRIED).toList()) {
      if (!paged && !MainList.isMain(list, ranking)) {
        return null;
      }
      Candidate selector = ItemSelector.of(list.list().items(), page.whole());
      ObjectNode recipe =
          selector == null
              ? null
              : each(selector.query(), Columns.of(list.run().items, ranking.outline, page.whole()));
      if (recipe != null) {
        return recipe;
      }
    }
    return null;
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
