package dev.weir.extract;

import dev.weir.event.Fault;
import dev.weir.event.Keys;
import java.util.List;

/** The keys of a query that cannot stand together, or cannot stand alone. */
final class Conflicts {
  private record Pair(String one, String other, String remedy) {}

  private static final List<Pair> PAIRS =
      List.of(
          new Pair("xpath", "css", "keep one, or list them as fallbacks"),
          new Pair(
              "fields",
              "follow",
              "put the fields inside the follow, or the follow inside one field"),
          new Pair("fields", "as", "move as into a field"),
          new Pair("fields", "regex", "move regex into a field"),
          new Pair("fields", "locale", "move locale into a field"),
          new Pair(
              "url",
              "regex",
              "url replaces the match's link; move regex into a keep entry, and name that in the url"));

  private Conflicts() {}

  static void check(Keys keys) {
    for (Pair pair : PAIRS) {
      if (keys.has(pair.one()) && keys.has(pair.other())) {
        throw Fault.invalid(
            keys.place(pair.other()), "conflicts with " + pair.one() + "; " + pair.remedy());
      }
    }
    if (keys.flag("all") && keys.flag("each")) {
      throw Fault.invalid(
          keys.place("each"),
          "conflicts with all; keep all for one list, or each for one result per match");
    }
    for (String key : List.of("url", "request")) {
      if (keys.has(key) && !keys.has("follow")) {
        throw Fault.invalid(
            keys.place(key), key + " belongs beside follow; add a follow, or move it to the event");
      }
    }
    if (keys.has("follow") && keys.has("as") && !"link".equals(keys.text("as"))) {
      throw Fault.invalid(keys.place("as"), "conflicts with follow; move as inside the follow");
    }
  }
}
