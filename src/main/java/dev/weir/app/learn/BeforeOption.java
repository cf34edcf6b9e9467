package dev.weir.app.learn;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.app.run.StateFile;
import dev.weir.document.text.PageFormat;
import dev.weir.input.InputException;
import dev.weir.input.source.FileSource;
import dev.weir.learn.page.Sample;
import dev.weir.learn.repair.Before;
import dev.weir.recipe.query.Query;
import dev.weir.url.Url;
import java.io.File;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code --before} names, if that is earlier results and not a page. Every method throws
 * {@link InputException}.
 */
final class BeforeOption {
  /** The latest of a long run's results are enough, of the page at hand and of all others each. */
  private static final int MOST_RESULTS = 10_000;

  private static final Set<String> RESULT_NAMES = Set.of("jsonl", "ndjson", "csv", "tsv");

  private final Set<String> pageUrls;
  private final Deque<Before.Result> own = new ArrayDeque<>();
  private final Deque<Before.Result> others = new ArrayDeque<>();

  private BeforeOption(Set<String> pageUrls) {
    this.pageUrls = pageUrls;
  }

  /**
   * The results in a file or in the folder of a watch's {@code --state}. Null for a saved page.
   *
   * @param page the page to repair the recipe for. If that is JSON or a table itself, an earlier
   *     copy of it may look much like results
   */
  static Before.@Nullable Results results(
      String name, Query query, Sample page, InputStream stdin) {
    if (Url.parse(name) != null) {
      return null;
    }
    BeforeOption earlier =
        new BeforeOption(Set.copyOf(List.of(page.url().shown(), page.page().link().url().shown())));
    if (new File(name).isDirectory()) {
      // Watches with other recipes may share the folder.
      StateFile.readRecords(
          Path.of(name),
          record -> {
            if (mayBeOf(query, record.value())) {
              earlier.add(record.url(), record.value());
            }
          });
      return earlier.all(name, true);
    }
    boolean workbook = page.format() == PageFormat.XLSX && name.endsWith(".xlsx");
    FileSource file = workbook ? null : ResultRecords.source(name, stdin);
    return file == null || file.isPage() ? null : earlier.read(file, query, page);
  }

  private Before.@Nullable Results read(FileSource file, Query query, Sample page) {
    boolean mayBePage =
        file.isFile()
            && (page.format() != PageFormat.HTML
                || !RESULT_NAMES.contains(FileSource.extension(file.name())));
    try (ResultRecords records = new ResultRecords(file)) {
      ResultRecords.Row first;
      try {
        first = records.next();
      } catch (InputException noResults) {
        if (mayBePage) {
          return null;
        }
        throw noResults;
      }
      if (first != null && mayBePage && looksLikePage(first, query, page)) {
        return null;
      }
      for (ResultRecords.Row row = first; row != null; row = records.next()) {
        add(row.url(), row.value());
      }
      return all(file.name(), first == null || first.typed());
    }
  }

  private static boolean looksLikePage(ResultRecords.Row first, Query query, Sample page) {
    if (first.byWeir()) {
      return false;
    }
    return first.typed()
        ? page.format() == PageFormat.JSON && !mayBeOf(query, first.value())
        : page.format().isTable() || page.format() == PageFormat.TEXT;
  }

  /** Whether the value has one of the query's fields, as far as those are known. */
  private static boolean mayBeOf(Query query, JsonNode value) {
    List<String> fields = query.fieldNames();
    return fields == null || fields.stream().anyMatch(value::has);
  }

  private void add(String url, JsonNode value) {
    Deque<Before.Result> latest = pageUrls.contains(url) ? own : others;
    if (!value.isNull()) {
      latest.add(new Before.Result(url, value));
    }
    if (latest.size() > MOST_RESULTS) {
      latest.remove();
    }
  }

  private Before.Results all(String name, boolean typed) {
    InputException.require(
        !own.isEmpty() || !others.isEmpty(), "--before " + name + " holds no result with a value");
    return new Before.Results(Stream.concat(others.stream(), own.stream()).toList(), typed);
  }
}
