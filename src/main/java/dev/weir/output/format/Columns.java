package dev.weir.output.format;

import static java.util.Objects.requireNonNullElse;

import dev.weir.output.database.ResultField;
import dev.weir.output.database.ResultField.Part;
import dev.weir.recipe.query.Query;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a CSV or a table has columns for, as far as that is known before the first result.
 *
 * @param fields the query's fields, or null for a single {@code value} column
 * @param keep the keys under {@code keep}
 * @param fromFirstResult whether the page names further fields, as the headers of an HTML table do
 */
public record Columns(@Nullable List<String> fields, List<String> keep, boolean fromFirstResult) {
  public Columns {
    fields = fields == null ? null : fields.stream().distinct().toList();
    keep = keep.stream().distinct().toList();
  }

  public Columns(@Nullable List<String> fields, List<String> keep) {
    this(fields, keep, false);
  }

  /** A column for every field of these queries, and for all that they or the inputs keep. */
  public static Columns of(Collection<Query> queries, List<String> keepNames) {
    List<List<String>> fields =
        queries.stream().map(Query::fieldNames).filter(Objects::nonNull).toList();
    return new Columns(
        fields.isEmpty() ? null : fields.stream().flatMap(List::stream).toList(),
        Stream.concat(keepNames.stream(), queries.stream().flatMap(q -> q.keepNames().stream()))
            .toList(),
        queries.stream().anyMatch(Query::givesRows));
  }

  /** These columns, and one for each of these further fields. */
  public Columns withFields(Collection<String> more) {
    List<String> all = new ArrayList<>(requireNonNullElse(fields, List.of()));
    all.addAll(more);
    return new Columns(all.isEmpty() ? fields : all, keep, fromFirstResult);
  }

  /** These columns, and one for each of these further keys of {@code keep}. */
  Columns withKeep(Collection<String> more) {
    return new Columns(
        fields, Stream.concat(keep.stream(), more.stream()).toList(), fromFirstResult);
  }

  /** The names in the header, by what they hold. A lone {@code value} column is left out. */
  public Map<ResultField, String> byField() {
    List<ResultField> sources = new ArrayList<>(List.of(ResultField.ID, ResultField.URL));
    keep.forEach(key -> sources.add(new ResultField(Part.KEEP, key)));
    if (fields != null) {
      fields.forEach(field -> sources.add(new ResultField(Part.VALUE, field)));
    }
    Iterator<String> header = header().iterator();
    Map<ResultField, String> names = new LinkedHashMap<>();
    sources.forEach(source -> names.put(source, header.next()));
    return names;
  }

  /** The header row. A name that is taken, in any case, gets "value." or "keep." before it. */
  public List<String> header() {
    Set<String> taken = new HashSet<>(Set.of("id", "url", "problems"));
    List<String> values = unique(fields == null ? List.of("value") : fields, "value.", taken);
    List<String> header = new ArrayList<>(List.of("id", "url"));
    header.addAll(unique(keep, "keep.", taken));
    header.addAll(values);
    header.add("problems");
    return header;
  }

  static List<String> unique(List<String> names, String prefix, Set<String> taken) {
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
