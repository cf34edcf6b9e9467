package dev.weir.recipe.extract;

import dev.weir.document.Match;
import dev.weir.recipe.query.QueryNode;
import dev.weir.recipe.value.Draft;
import dev.weir.recipe.value.Link;

/** Is told of every selection that runs, and of every value that is taken. */
interface QueryObserver {
  QueryObserver NONE = new QueryObserver() {};

  default void selected(QueryNode node, Match from, boolean matched) {}

  /** A match of an {@code all} or an {@code each}. */
  default void listed(Match item) {}

  default void took(QueryNode node, Match match, Draft value) {}

  default void linked(QueryNode node, Link link) {}
}
