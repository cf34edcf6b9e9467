package dev.weir.job;

import dev.weir.extract.Query;
import dev.weir.step.Steps;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an event may leave out or name. A job takes its copy when it is admitted, so that a later
 * change of settings does not touch it.
 */
public record Defaults(
    @Nullable Query query,
    Map<String, Query> recipes,
    List<String> steps,
    int maxPages,
    Steps plugins) {

  public static final int MAX_PAGES = 100_000;
}
