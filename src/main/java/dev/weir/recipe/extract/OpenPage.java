package dev.weir.recipe.extract;

import dev.weir.document.Match;
import dev.weir.document.PageBody;
import dev.weir.document.text.PageFormat;
import dev.weir.event.Json;
import dev.weir.limit.HeapShare;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.select.PageContext;
import dev.weir.recipe.value.Page;
import java.util.ArrayList;
import java.util.List;

/**
 * A page that is parsed once, for many queries. They run under the caller's {@link
 * dev.weir.limit.Deadline}. It holds no share of the heap between them, so that one thread can have
 * several pages open, and the caller must bound their number. Belongs to one thread.
 */
public final class OpenPage {
  private final PageContext context;
  private final PageBody body;

  OpenPage(PageContext context, PageBody read) {
    this.context = context;
    this.body = read.as(formatOf(context.page(), read));
    if (body.format().givesJson()) {
      body.json();
    } else {
      body.tree();
    }
  }

  private static PageFormat formatOf(Page page, PageBody body) {
    PageFormat asked = Query.of(page.link().query()).root().pageFormat();
    if (asked != null) {
      return asked;
    } else if (SourceHints.isCsv(page, body)) {
      return PageFormat.CSV;
    }
    return body.looksLike() == PageFormat.JSON ? PageFormat.JSON : body.format();
  }

  /** The page in the format that its query names, or else in the one that it has. */
  public PageBody body() {
    return body;
  }

  /**
   * All that the query's selector matches. With {@code many}, a JSON array stands for its members.
   */
  public List<Match> matches(Query query, Match from, boolean many) {
    HeapShare heap = context.heap();
    try (heap) {
      return query.root().selection().run(from, many, Json.object(), context).toList();
    }
  }

  /** What the query finds when it starts from this match. */
  public List<Found> run(Query query, Match from) {
    List<Found> found = new ArrayList<>();
    HeapShare heap = context.heap();
    try (heap) {
      new Evaluation(query.root(), context, QueryObserver.NONE).run(from, found::add);
    }
    return found;
  }

  /** The types of the page's schema.org items that are no part of another. */
  public List<String> itemTypes() {
    HeapShare heap = context.heap();
    try (heap) {
      return body.format() == PageFormat.HTML ? SourceHints.itemTypes(body, heap) : List.of();
    }
  }
}
