package dev.weir.app.learn;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.app.run.DryRunStart;
import dev.weir.event.Json;
import dev.weir.event.UserObject;
import dev.weir.input.InputException;
import dev.weir.input.source.FileSource;
import dev.weir.recipe.value.Drafts;
import dev.weir.url.Url;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The values that a user wants, each with its page. Both readers throw {@link InputException}. */
final class Examples {
  static final int MOST_PAGES = 50;

  private Examples() {}

  /**
   * Reads the {@code name=value} pairs of one page. A name that comes several times gets a list.
   */
  static ResultRecords.Row ofPairs(String url, List<String> pairs) {
    Map<String, ArrayNode> values = new LinkedHashMap<>();
    for (String pair : pairs) {
      String[] parts = pair.split("=", 2);
      InputException.require(
          parts.length == 2 && !parts[0].isBlank() && !parts[1].isBlank(),
          "--example '%s' needs a name and a value, as in --example price=24.50"
              .formatted(UserObject.shorten(pair)));
      values.computeIfAbsent(parts[0].strip(), name -> Json.array()).add(parts[1]);
    }
    ObjectNode fields = Json.object();
    values.forEach((name, list) -> fields.set(name, list.size() == 1 ? list.get(0) : list));
    return new ResultRecords.Row(url, fields, false, false, "the page");
  }

  /** Reads a file of examples. A row with no value at all teaches nothing, and is left out. */
  static List<ResultRecords.Row> ofFile(FileSource file) {
    InputException.require(
        !file.isPage(),
        "--examples takes JSON Lines or CSV, and %s is a page; give its values with --example"
            .formatted(file.name()));
    List<ResultRecords.Row> rows = new ArrayList<>();
    Set<String> pages = new HashSet<>();
    try (ResultRecords records = new ResultRecords(file)) {
      for (ResultRecords.Row row; (row = records.next()) != null; ) {
        if (Drafts.isEmpty(row.value())) {
          continue;
        }
        String url = url(row, file.path());
        if (pages.add(url) && pages.size() > MOST_PAGES) {
          throw new InputException(
              "%s: the examples are on more than the limit of %s pages; keep a few that differ"
                  .formatted(row.place(), MOST_PAGES));
        }
        rows.add(new ResultRecords.Row(url, row.value(), row.typed(), row.byWeir(), row.place()));
      }
    }
    InputException.require(
        !rows.isEmpty(), file.name() + " holds no example; give each page's url with its values");
    return rows;
  }

  /** A saved page is looked for in the working folder, and then beside the examples. */
  private static String url(ResultRecords.Row row, @Nullable Path examples) {
    String page = row.url();
    if (Url.parse(page) == null && examples != null && !new File(page).isFile()) {
      File beside = new File(examples.toAbsolutePath().resolveSibling(".").toFile(), page);
      page = beside.isFile() ? beside.getPath() : page;
    }
    try {
      return DryRunStart.url(page);
    } catch (InputException e) {
      throw new InputException(row.place() + ": " + e.getMessage());
    }
  }
}
