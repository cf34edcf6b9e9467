package dev.weir.learn.text;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Decides which of the written entries of a map or list becomes which of the wanted ones. */
final class EntryPairing {
  /** Stands for an entry that goes. */
  static final int NONE = -1;

  private EntryPairing() {}

  /**
   * For each written entry, the index of the wanted one. Equal ones are paired first. An entry that
   * is left takes the place behind its neighbour's if that is free, so {@code css} can become
   * {@code xpath} on its line.
   *
   * @param written the keys of a map, or the values of a list
   * @param ordered whether the pairs must keep their order, as in a list
   */
  static List<Integer> of(List<JsonNode> written, List<JsonNode> wanted, boolean ordered) {
    List<Integer> targets = new ArrayList<>();
    int from = 0;
    for (JsonNode entry : written) {
      int target =
          IntStream.range(from, wanted.size())
              .filter(i -> wanted.get(i).equals(entry))
              .findFirst()
              .orElse(NONE);
      targets.add(target);
      from = ordered ? Math.max(from, target + 1) : 0;
    }
    int place = 0;
    for (int i = 0; i < targets.size(); i++) {
      if (targets.get(i) == NONE && place < wanted.size() && !targets.contains(place)) {
        targets.set(i, place);
      }
      place = targets.get(i) == NONE ? place : targets.get(i) + 1;
    }
    return targets;
  }
}
