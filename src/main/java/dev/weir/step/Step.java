package dev.weir.step;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * Changes or stores a result's value. Put the class in a jar under {@code --plugins}, and name it
 * in the jar's {@code META-INF/services/dev.weir.step.Step}.
 *
 * <p>One instance serves all events, from several threads at once. It may block. After a crash it
 * may see the same value again, so what it does outside Weir must be safe to repeat.
 */
public interface Step {
  /** The name that {@code steps} and {@code --step} use. By default, the simple class name. */
  default String name() {
    return getClass().getSimpleName();
  }

  /**
   * Returns the next value. Anything thrown turns the result into a {@code step_error} failure.
   *
   * @param id the event's id
   * @param value the query's value or the previous step's; a {@code NullNode} if nothing matched
   */
  JsonNode apply(String id, JsonNode value) throws Exception;
}
