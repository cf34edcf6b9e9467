package dev.weir.extract;

import dev.weir.event.Fault;
import dev.weir.event.Keys;
import dev.weir.extract.Compiler.Role;
import dev.weir.extract.Compiler.Spot;
import java.util.List;

/** The keys of a query that cannot stand together, alone, or where they are. */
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

  static void checkPlacement(Keys keys, Spot spot, Part.Count count, Selection selection) {
    if (count == Part.Count.EACH && spot.role() != Role.RESULT) {
      throw Fault.invalid(
          keys.place("each"),
          "each is not allowed inside fields, keep or all; use all: true for a list, or move each to the top");
    }
    for (String key : List.of("next", "parse")) {
      if (keys.has(key) && !spot.onPage()) {
        throw Fault.invalid(
            keys.place(key),
            key
                + " needs a whole page, but here the current node is a match; move it to the top of the query or of a follow");
      }
    }
    if (keys.has("next") && count == Part.Count.FIRST) {
      throw Fault.invalid(keys.place("next"), "next needs all: true or each: true beside it");
    }
    if (keys.has("follow")
        && spot.onPage()
        && selection.isSelf()
        && count == Part.Count.FIRST
        && !keys.has("url")
        && !keys.has("regex")) {
      throw Fault.invalid(
          keys.place("follow"),
          "there is no link to follow; select one with css, xpath or jsonpath, or give a url");
    }
    if (keys.has("param") && spot.role() == Role.LINKS) {
      throw Fault.invalid(
          keys.place("param"), "param cannot be one of several choices; make it the whole of next");
    }
    if (count == Part.Count.ALL && spot.role() == Role.CURSOR) {
      throw Fault.invalid(keys.place("all"), "a param takes one value; remove all");
    }
  }
}
