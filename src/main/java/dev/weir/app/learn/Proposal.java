package dev.weir.app.learn;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A learned or repaired recipe.
 *
 * @param text that of the recipe's file; null if there is no recipe to show, or it has gone to a
 *     file
 * @param notes lines for people. They quote pages, so they may hold any character
 * @param complete false if something was left out or left alone
 */
public record Proposal(@Nullable String text, List<String> notes, boolean complete) {
  public Proposal {
    notes = List.copyOf(notes);
  }

  Proposal and(String note) {
    return new Proposal(text, Stream.concat(notes.stream(), Stream.of(note)).toList(), complete);
  }

  Proposal written() {
    return new Proposal(null, notes, complete);
  }

  static Proposal none(List<String> notes) {
    return new Proposal(null, notes, false);
  }
}
