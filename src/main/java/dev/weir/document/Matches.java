package dev.weir.document;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Matches, found one at a time, so that a first match costs no more than finding it. */
public interface Matches {
  /** The next match, or null after the last. */
  @Nullable Match next();

  static Matches of(Iterator<? extends Match> matches) {
    return () -> matches.hasNext() ? matches.next() : null;
  }

  static Matches of(Match match) {
    return of(List.of(match).iterator());
  }

  static Matches none() {
    return () -> null;
  }

  /** All that are left. */
  default List<Match> toList() {
    List<Match> all = new ArrayList<>();
    for (Match match = next(); match != null; match = next()) {
      all.add(match);
    }
    return all;
  }

  /** The matches that each of these leads to, in order. */
  default Matches flatMap(Function<Match, Matches> step) {
    Matches outer = this;
    return new Matches() {
      private Matches inner = none();

      @Override
      public @Nullable Match next() {
        Match match = inner.next();
        while (match == null) {
          Match from = outer.next();
          if (from == null) {
            return null;
          }
          inner = step.apply(from);
          match = inner.next();
        }
        return match;
      }
    };
  }
}
