package dev.weir.cli.output;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a CSV has columns for, known before the first result.
 *
 * @param fields the query's fields, or null for a single {@code value} column
 * @param keep the keys under {@code keep}
 */
public record Columns(@Nullable List<String> fields, List<String> keep) {
  public Columns {
    fields = fields == null ? null : fields.stream().distinct().toList();
    keep = keep.stream().distinct().toList();
  }

  /** The header row. A name that is taken, in any case, gets "value." or "keep." before it. */
  List<String> header() {
    Set<String> taken = new HashSet<>(Set.of("id", "url", "problems"));
    List<String> values = unique(fields == null ? List.of("value") : fields, "value.", taken);
    List<String> header = new ArrayList<>(List.of("id", "url"));
    header.addAll(unique(keep, "keep.", taken));
    header.addAll(values);
    header.add("problems");
    return header;
  }

  private static List<String> unique(List<String> names, String prefix, Set<String> taken) {
    List<String> unique = new ArrayList<>();
    for (String name : names) {
      int prefixes = 0;
      while (!taken.add((prefix.repeat(prefixes) + name.strip()).toLowerCase(Locale.ROOT))) {
        prefixes++;
      }
      unique.add(prefix.repeat(prefixes) + name);
    }
    return unique;
  }
}
