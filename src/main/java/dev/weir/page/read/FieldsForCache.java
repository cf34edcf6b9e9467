package dev.weir.page.read;

import dev.weir.limit.HeavyTurn;
import dev.weir.page.cache.PageReading;
import dev.weir.page.cache.PendingEntry;
import dev.weir.recipe.extract.Extractor;
import dev.weir.recipe.extract.FilledFields;
import dev.weir.recipe.value.Page;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Tells the cache which fields a page has, so that it can keep an earlier copy that had more. It
 * does nothing for a response that is not on its way into the cache.
 */
final class FieldsForCache {
  private final LoadedPage load;
  private final Extractor extractor;
  private final Page page;
  private final @Nullable FilledFields fields;

  /** Make it before the query runs. */
  FieldsForCache(LoadedPage load, Extractor extractor, Page page, PageOutput output) {
    this.load = load;
    this.extractor = extractor;
    this.page = page;
    boolean counts =
        load.fetched().cached().entry() != null
            && !load.query().savesPage()
            && load.query().entry() == null;
    fields = counts ? output.noteFields(load.query()) : null;
  }

  /** Call it once the query has accepted the page, and before the page is stored. */
  void tellCache() {
    PendingEntry entry = load.fetched().cached().entry();
    if (entry != null && fields != null) {
      entry.wasRead(
          new PageReading(digests(fields), fields.hasGap(), page.loaded() != null, this::filledIn));
    }
  }

  private Set<String> filledIn(@Nullable String contentType, byte[] body) {
    Page earlier = new Page(page.link(), page.finalUrl(), load.site().typeOf(contentType));
    FilledFields found = new FilledFields(load.query());
    return HeavyTurn.onPage(
        () -> {
          HeavyTurn.before(body.length);
          extractor.run(earlier, body, found);
          return digests(found);
        });
  }

  /** A field's name may hold anything, and these go into a header. */
  private static Set<String> digests(FilledFields fields) {
    return fields.filled().stream()
        .map(path -> Integer.toHexString(path.hashCode()))
        .collect(Collectors.toSet());
  }
}
