package dev.weir.stage.admit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.stage.store.StoredFormat;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What events can name on one instance of a service, as a record of the status topic. It holds no
 * query, since one may have a form's password.
 *
 * @param at when it was published
 * @param waitingRecipes those that are new and not yet ready, for which events wait
 */
public record InstanceOffer(
    long at,
    List<Offered> recipes,
    List<String> waitingRecipes,
    List<String> steps,
    boolean hasDefaultQuery) {
  public static final StoredFormat<InstanceOffer> FORMAT = new StoredFormat<>(InstanceOffer.class);

  /** Tells these keys from the topic's others. */
  public static final String KEY_PREFIX = "instance/";

  /** An instance publishes its offer far more often than this. */
  public static final Duration FRESH = Duration.ofMinutes(2);

  /**
   * A recipe in use.
   *
   * @param type its {@code ResultType}, in the stored form
   * @param topic that of its output
   * @param results how many the instance has sent since it started
   * @param missing for each field, how many of those lack it
   */
  public record Offered(
      String name,
      String version,
      boolean each,
      JsonNode type,
      @Nullable String topic,
      long results,
      Map<String, Long> missing) {}

  public InstanceOffer at(long time) {
    return new InstanceOffer(time, recipes, waitingRecipes, steps, hasDefaultQuery);
  }
}
