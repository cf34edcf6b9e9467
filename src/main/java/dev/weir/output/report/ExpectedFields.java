package dev.weir.output.report;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import dev.weir.recipe.query.NodeOutput;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.query.QueryNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Finds the fields, at any depth, that match in none of a run's results: the sign of a selector
 * that a redesign has broken. It reads results only until every field has matched once. Its counts
 * are in the {@link Tally}, so they cover the whole of a resumed run.
 */
public final class ExpectedFields {
  /** Fewer results than this may all lack a field by chance. */
  private static final int MANY = 10;

  /** Paths from the top of a result, such as [value, offer, price], parents first. */
  private final List<List<String>> unmatched = new ArrayList<>();

  /** Expects each field of these queries, unless one of them says {@code required: false}. */
  public ExpectedFields(Collection<Query> queries) {
    Map<List<String>, Boolean> optional = new LinkedHashMap<>();
    for (Query query : queries) {
      collect(query.root(), List.of("value"), optional);
    }
    optional.forEach(
        (path, skipped) -> {
          if (!skipped) {
            unmatched.add(path);
          }
        });
  }

  private static void collect(
      QueryNode query, List<String> path, Map<List<String>, Boolean> optional) {
    for (QueryNode node : parts(query).toList()) {
      node.fields().forEach((name, field) -> add(field, below(path, name), optional));
      node.keep().forEach((name, kept) -> add(kept, List.of("keep", name), optional));
    }
  }

  private static void add(QueryNode field, List<String> path, Map<List<String>, Boolean> optional) {
    boolean skipped = parts(field).anyMatch(node -> node.required() == QueryNode.Required.NO);
    optional.merge(path, skipped, Boolean::logicalOr);
    if (!skipped) {
      collect(field, path, optional);
    }
  }

  /** The nodes that make one value: each fallback, and what it follows. */
  private static Stream<QueryNode> parts(QueryNode node) {
    if (node.isList()) {
      return node.choices().stream().flatMap(ExpectedFields::parts);
    }
    return node.output() instanceof NodeOutput.Follow follow
        ? Stream.concat(Stream.of(node), parts(follow.part()))
        : Stream.of(node);
  }

  private static List<String> below(List<String> path, String name) {
    return Stream.concat(path.stream(), Stream.of(name)).toList();
  }

  /** A result without the field's key, as after a step has removed it, does not count. */
  public void count(byte[] json, Tally tally) {
    if (unmatched.isEmpty()) {
      return;
    }
    JsonNode result = Json.read(json);
    unmatched.removeIf(
        path -> {
          List<JsonNode> values = at(result, path).toList();
          boolean matched = values.stream().anyMatch(ExpectedFields::holdsValue);
          if (!values.isEmpty()) {
            tally.add((matched ? "matched " : "empty ") + path, 1);
            if (!matched) {
              tally.noteLack(name(path), result.path("url").asText());
            }
          }
          return matched;
        });
  }

  private static Stream<JsonNode> at(JsonNode node, List<String> path) {
    if (path.isEmpty()) {
      return Stream.of(node);
    } else if (node.isArray()) {
      return node.valueStream().flatMap(item -> at(item, path));
    }
    JsonNode child = node.get(path.get(0));
    return child == null ? Stream.empty() : at(child, path.subList(1, path.size()));
  }

  private static boolean holdsValue(JsonNode node) {
    return node.isContainerNode()
        ? node.valueStream().anyMatch(ExpectedFields::holdsValue)
        : !node.asText("").isEmpty();
  }

  private static String name(List<String> path) {
    return String.join(".", path).replaceFirst("^value\\.", "");
  }

  /** A line for each field that never matched, unless a {@code --min-fill} judges it. */
  List<String> faults(Tally tally, List<MinFill> minFills) {
    return List.copyOf(faultsByField(tally, minFills).values());
  }

  /** The fields that never matched, or that fall short of their {@code --min-fill}. */
  public List<String> faultyFields(Tally tally, List<MinFill> minFills) {
    return Stream.concat(
            faultsByField(tally, minFills).keySet().stream(),
            minFills.stream().filter(least -> least.shortfall(tally) != null).map(MinFill::field))
        .toList();
  }

  private Map<String, String> faultsByField(Tally tally, List<MinFill> minFills) {
    Map<String, String> faults = new LinkedHashMap<>();
    List<String> reported = List.of("");
    for (List<String> path : unmatched) {
      String name = name(path);
      long empty = tally.count("empty " + path);
      boolean inReported = path.stream().limit(reported.size()).toList().equals(reported);
      if (empty >= MANY
          && tally.count("matched " + path) + tally.filled(name) == 0
          && !inReported
          && minFills.stream().noneMatch(least -> least.field().equals(name))) {
        reported = path;
        faults.put(
            name,
            "%s matched in none of %s; mend its selector, or give it required: false."
                .formatted(name, Summary.count(empty, "result")));
      }
    }
    return faults;
  }
}
