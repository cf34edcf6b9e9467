package dev.weir.app.learn;

import dev.weir.app.engine.Setup;
import dev.weir.document.HtmlReader;
import dev.weir.page.cache.CacheSettings;
import dev.weir.page.cache.CacheSettings.LastGood;
import dev.weir.recipe.extract.Extractor;
import dev.weir.recipe.query.Query;
import java.io.IOException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the copy of a page in the cache on which a recipe works best: the one that was kept when a
 * field was lost, or else the latest, if no run has met the redesign yet.
 */
final class CachedCopies {
  /**
   * The chosen copy.
   *
   * @param latest it is the response that loading the page now would replace
   * @param beatsKept the recipe finds more in it than in the last good copy
   */
  record Best(LoadedCopy copy, boolean latest, boolean beatsKept) {}

  private CachedCopies() {}

  /** Null if the recipe finds nothing in either. It makes no request. */
  static @Nullable Best best(
      Setup setup, CacheSettings cache, String url, LoadQuery load, Query query)
      throws IOException {
    LoadedCopy kept = PageLoads.load(setup.with(cache.with(LastGood.READ, true)), url, load);
    LoadedCopy latest = PageLoads.load(setup.with(cache.with(cache.lastGood(), true)), url, load);
    Extractor extractor =
        new Extractor(setup.settings().limits().extractTimeout(), HtmlReader::read);
    int inKept = fieldsFilled(kept, query, extractor);
    int inLatest = fieldsFilled(latest, query, extractor);
    if (inKept + inLatest == 0) {
      return null;
    }
    return new Best(inLatest >= inKept ? latest : kept, inLatest >= inKept, inLatest > inKept);
  }

  /** The page may be the recipe's first, or one that it follows a link to. */
  private static int fieldsFilled(LoadedCopy copy, Query recipe, Extractor extractor) {
    return Stream.concat(Stream.of(recipe), recipe.followed().stream())
        .mapToInt(query -> copy.fieldsFilled(query, extractor))
        .sum();
  }
}
