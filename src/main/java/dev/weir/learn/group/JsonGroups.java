package dev.weir.learn.group;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.document.Match;
import dev.weir.learn.likeness.Profile;
import dev.weir.learn.page.Scope;
import dev.weir.learn.selector.Candidate;
import dev.weir.learn.spot.JsonSpot;
import dev.weir.learn.spot.Spot;
import dev.weir.learn.spot.Spots;
import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** Proposes the lists, or the objects, in a page's JSON and in the data that its markup embeds. */
final class JsonGroups {
  private static final int MOST = 12;

  /** The values that share a path, apart from its indexes. */
  private static final class Path {
    final JsonSpot first;
    final boolean inList;
    final Map<String, Path> below = new HashMap<>();

    /** How many texts of the old records lie at or below it. */
    int anchors;

    Path(JsonSpot first, boolean inList) {
      this.first = first;
      this.inList = inList;
    }
  }

  private final Scope scope;
  private final boolean many;
  private final IdentityHashMap<JsonSpot, Path> pathOf = new IdentityHashMap<>();
  private final List<Path> paths = new ArrayList<>();

  JsonGroups(Scope scope, boolean many, Predicate<String> isAnchor) {
    this.scope = scope;
    this.many = many;
    for (Spot spot : Spots.in(scope)) {
      if (spot instanceof JsonSpot leaf) {
        path(leaf);
        for (JsonSpot at = isAnchor.test(leaf.text()) ? leaf : null; at != null; at = at.parent()) {
          path(at).anchors++;
        }
      }
    }
  }

  private Path path(JsonSpot spot) {
    Deadline.current().tick();
    Path path = pathOf.get(spot);
    if (path == null) {
      JsonSpot parent = spot.parent();
      Path above = parent == null ? null : path(parent);
      String step = spot.key() == null ? "" : "." + spot.key();
      path = above == null ? null : above.below.get(step);
      if (path == null) {
        path = new Path(spot, above != null && (above.inList || step.isEmpty()));
        paths.add(path);
        if (above != null) {
          above.below.put(step, path);
        }
      }
      pathOf.put(spot, path);
    }
    return path;
  }

  /** The likeliest groups of objects, or else of plain values. */
  List<Group> groups(boolean ofObjects, ToDoubleFunction<Profile> likeness) {
    Map<Path, Double> scores = new LinkedHashMap<>();
    for (Path path : paths) {
      JsonNode value = path.first.value();
      if ((many ? path.inList : path.first.parent() != null || scope.json() == null)
          && (ofObjects ? value.isObject() : value.isValueNode())) {
        scores.put(path, Math.min(path.anchors, 10) + likeness.applyAsDouble(place(path)));
      }
    }
    return scores.entrySet().stream()
        .sorted(Map.Entry.<Path, Double>comparingByValue().reversed())
        .limit(MOST)
        .flatMap(best -> group(best.getKey()).stream())
        .toList();
  }

  private Profile place(Path path) {
    return Profile.of(scope.page(), path.first);
  }

  private Optional<Group> group(Path path) {
    JsonSpot spot = path.first;
    for (Candidate selector :
        (many ? spot.listSelectors() : spot.selectors())
            .stream().sorted(Candidate.CHEAPEST_FIRST).toList()) {
      String text = selector.query().path("jsonpath").asText();
      List<Match> members = scope.matches(selector.query());
      if (!members.isEmpty()
          && members.get(0).equals(spot.match())
          && (!many || text.contains("[*]"))) {
        return Optional.of(
            new Group(many ? members : members.subList(0, 1), place(path), () -> selector));
      }
    }
    return Optional.empty();
  }
}
