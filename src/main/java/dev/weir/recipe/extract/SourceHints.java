package dev.weir.recipe.extract;

import dev.weir.document.PageBody;
import dev.weir.document.embedded.AppData;
import dev.weir.document.embedded.SchemaItems;
import dev.weir.document.table.SheetGrid;
import dev.weir.document.text.PageFormat;
import dev.weir.document.zip.Archive;
import dev.weir.event.UserObject;
import dev.weir.limit.HeapShare;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.value.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jsoup.nodes.Document;

/** Says where else a page has its data, for a query that does not look there. */
final class SourceHints {
  private static final int MOST_SHOWN = 8;

  /** A selector with one of these reads by hand what a key would read rightly. */
  private static final Pattern BY_HAND = Pattern.compile("__NUXT|__next_f|itemprop|itemtype");

  private SourceHints() {}

  /** {@code missed} says that a part of the query has matched nothing. */
  static List<String> about(Query query, Page page, PageBody body, boolean missed, HeapShare heap) {
    if (body.format() == PageFormat.XLSX) {
      return query.text().contains("\"sheet\":") ? List.of() : aboutSheets(body, heap);
    } else if (isCsv(page, body)) {
      return query.text().contains("\"parse\":")
          ? List.of()
          : List.of(
              "the page is CSV; parse: csv reads its rows, and each: true gives a result for each");
    }
    boolean isWanted = missed || BY_HAND.matcher(query.text()).find();
    return isWanted && PageFormat.isSurelyHtml(page.contentType(), body.bytes())
        ? aboutHtml(query, body, heap)
        : List.of();
  }

  /** Whether a page that is read as plain text calls itself CSV. */
  static boolean isCsv(Page page, PageBody body) {
    String type = Objects.toString(page.contentType(), "");
    return body.looksLike() == PageFormat.TEXT
        && (type.matches("(?i).*(csv|tab-separated).*")
            || page.finalUrl().shown().matches("(?i)[^?]*\\.[ct]sv(\\.gz)?(\\?.*)?"));
  }

  private static List<String> aboutSheets(PageBody body, HeapShare heap) {
    try (SheetGrid grid = SheetGrid.of(body.bytes(), null, heap)) {
      return grid.sheetNames().size() < 2
          ? List.of()
          : List.of(
              "sheet would choose among the workbook's sheets: " + Archive.list(grid.sheetNames()));
    }
  }

  static List<String> itemTypes(PageBody body, HeapShare heap) {
    return new SchemaItems(body.tree(), (link, at) -> link, body.size(), heap).outerTypes();
  }

  private static List<String> aboutHtml(Query query, PageBody body, HeapShare heap) {
    List<String> hints = new ArrayList<>();
    Document tree = body.tree();
    List<String> types = itemTypes(body, heap);
    if (!types.isEmpty()) {
      hints.add(
          "the page has schema.org data, which item would select by its type: "
              + UserObject.shorten(
                  String.join(", ", types.subList(0, Math.min(MOST_SHOWN, types.size())))));
    }
    String framework = AppData.frameworkOf(tree);
    if (framework != null && !query.text().contains("\"appData\":")) {
      hints.add(
          "the page has the data of a "
              + framework
              + " app, which appData: true would select with no browser");
    }
    if (tree.select("iframe[src], iframe[srcdoc], frame[src]").stream()
        .anyMatch(frame -> frame.childrenSize() == 0 && frame.closest("noscript") == null)) {
      hints.add("the page has frames, whose content render: {frames: true} would add");
    }
    return hints;
  }
}
