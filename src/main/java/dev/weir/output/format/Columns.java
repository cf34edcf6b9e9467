package dev.weir.output.format;

import static java.util.Objects.requireNonNullElse;

import dev.weir.output.database.ResultField;
import dev.weir.output.database.ResultField.Part;
import dev.weir.recipe.Recipe;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.type.ResultType;
import dev.weir.recipe.type.ValueType;
import dev.weir.recipe.type.ValueType.Scalar;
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
import org.jspecify.annotations.Nullable;

/**
 * What an output has columns for, as far as that is known before the first result.
 *
 * @param type the type of the results. Its {@code keep} has every key that gets a column. What is
 *     not known, such as the value that a step returns, has the type JSON
 * @param fields the fields that get a column in a CSV or a table, or null for a single {@code
 *     value} column. They may be known although their types are not
 * @param fromFirstResult whether the page names further fields, as the headers of an HTML table do
 */
public record Columns(ResultType type, @Nullable List<String> fields, boolean fromFirstResult) {
  public Columns {
    fields = fields == null ? null : fields.stream().distinct().toList();
  }

  /** Columns of which only the names are known. */
  public Columns(@Nullable List<String> fields, List<String> keep) {
    this(new ResultType(Scalar.JSON, untyped(keep)), fields, false);
  }

  /** A column for every field of these queries, and for all that they or the inputs keep. */
  public static Columns of(Collection<Query> queries, List<String> keepNames) {
    ResultType type =
        queries.stream().map(Query::type).reduce(ResultType::or).orElse(ResultType.ANY);
    return of(queries, type, keepNames);
  }

  /** The same for a recipe, with the lists that its output joins. */
  public static Columns of(Recipe recipe, List<String> keepNames) {
    return of(List.of(recipe.query()), recipe.type(), keepNames)
        .withFields(recipe.joined().keySet());
  }

  /** The same, for results of this type. The kept keys that it lacks get the type JSON. */
  public static Columns of(Collection<Query> queries, ResultType type, List<String> keepNames) {
    List<List<String>> fields =
        queries.stream().map(Query::fieldNames).filter(Objects::nonNull).toList();
    Map<String, ValueType> keep = untyped(keepNames);
    keep.putAll(type.keep());
    return new Columns(
        new ResultType(type.value(), keep),
        fields.isEmpty() ? null : fields.stream().flatMap(List::stream).toList(),
        queries.stream().anyMatch(Query::givesRows));
  }

  /** The keys under {@code keep}. */
  public List<String> keep() {
    return List.copyOf(type.keep().keySet());
  }

  /** The same names, for results that may hold anything under them. */
  public Columns withoutTypes() {
    return new Columns(new ResultType(Scalar.JSON, untyped(keep())), fields, fromFirstResult);
  }

  /** These columns, and one for each of these further fields. */
  public Columns withFields(Collection<String> more) {
    List<String> all = new ArrayList<>(requireNonNullElse(fields, List.of()));
    all.addAll(more);
    return new Columns(type, all.isEmpty() ? fields : all, fromFirstResult);
  }

  /** These columns, and one for each of these further keys of {@code keep}. */
  Columns withKeep(Collection<String> more) {
    Map<String, ValueType> keep = new LinkedHashMap<>(type.keep());
    more.forEach(name -> keep.putIfAbsent(name, Scalar.JSON));
    return new Columns(new ResultType(type.value(), keep), fields, fromFirstResult);
  }

  private static Map<String, ValueType> untyped(List<String> names) {
    Map<String, ValueType> types = new LinkedHashMap<>();
    names.forEach(name -> types.put(name, Scalar.JSON));
    return types;
  }

  /** The names in the header, by what they hold. A lone {@code value} column is left out. */
  public Map<ResultField, String> byField() {
    List<ResultField> sources = new ArrayList<>(List.of(ResultField.ID, ResultField.URL));
    keep().forEach(key -> sources.add(new ResultField(Part.KEEP, key)));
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
    header.addAll(unique(keep(), "keep.", taken));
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
