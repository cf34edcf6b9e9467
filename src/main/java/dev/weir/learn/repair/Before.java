package dev.weir.learn.repair;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.learn.page.Sample;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is known from the time when the recipe still worked. */
public sealed interface Before {
  /** A saved copy of the page, or of another page that had the same template. */
  record Copy(Sample page) implements Before {}

  /**
   * Earlier results, oldest first. They may come from several pages and several rounds.
   *
   * @param typed false if every value is written as text, as in CSV
   */
  record Results(List<Result> results, boolean typed) implements Before {}

  /** One earlier result, with the URL of its page if that is known. */
  record Result(@Nullable String url, JsonNode value) {}
}
