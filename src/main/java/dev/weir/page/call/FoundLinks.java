package dev.weir.page.call;

import dev.weir.recipe.extract.Found;
import dev.weir.recipe.value.Link;
import java.util.function.UnaryOperator;

/** Reaches every link in what a query has found. */
public final class FoundLinks {
  private FoundLinks() {}

  public static Found map(Found found, UnaryOperator<Link> change) {
    if (found instanceof Found.Answer answer) {
      return map(answer, change);
    } else if (found instanceof Found.Onward onward) {
      return new Found.Onward(change.apply(onward.link()), onward.problems());
    } else if (found instanceof Found.Held held) {
      return new Found.Held(change.apply(held.link()), map(held.keep(), change));
    }
    return found instanceof Found.Next next ? new Found.Next(change.apply(next.link())) : found;
  }

  private static Found.Answer map(Found.Answer answer, UnaryOperator<Link> change) {
    return answer.holes().isEmpty()
        ? answer
        : new Found.Answer(
            answer.value(),
            answer.keep(),
            answer.problems(),
            answer.holes().stream().map(links -> links.stream().map(change).toList()).toList());
  }
}
