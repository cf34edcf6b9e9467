package dev.weir.page.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Priority;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RenderLineTest {
  private final RenderLine line = new RenderLine(2, Runnable::run);
  private final Map<String, RenderLine.Place> places = new HashMap<>();
  private final List<String> admitted = new ArrayList<>();

  /** A page's host is the first letter of its name. */
  @SuppressWarnings("FutureReturnValueIgnored")
  private void join(Priority priority, String... pages) {
    for (String page : pages) {
      CompletableFuture<Void> turn = new CompletableFuture<>();
      turn.thenRun(() -> admitted.add(page));
      places.put(page, line.join(page.substring(0, 1), priority, turn));
    }
  }

  @Test
  void aFreePlaceGoesToTheHostThatHoldsTheFewest() {
    join(Priority.NORMAL, "a1", "a2", "a3", "b1", "b2");

    Stream.of("a1", "b1", "a2").forEach(page -> places.get(page).leave());

    assertThat(admitted).containsExactly("a1", "a2", "b1", "b2", "a3");
  }

  @Test
  void anUrgentPageGoesFirstAndOneThatHasLeftTakesNoPlace() {
    join(Priority.NORMAL, "a1", "a2", "b1", "b2");
    join(Priority.HIGH, "a3");

    Stream.of("b1", "a1", "a1", "a2").forEach(page -> places.get(page).leave());

    assertThat(admitted).containsExactly("a1", "a2", "a3", "b2");
  }
}
