package dev.weir.stage.admit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.event.Json;
import dev.weir.recipe.Recipe;
import dev.weir.recipe.query.Query;
import dev.weir.stage.job.FrontierRecord;
import dev.weir.stage.job.Task;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.step.Steps;
import java.util.List;

/** Admits events for tests of the later stages. */
public final class Events {
  public static final RecordLimits LIMITS = new RecordLimits(1 << 20, 1 << 20);
  public static final Defaults DEFAULTS =
      new Defaults(
          Query.of("\"//title\""),
          RecipeCatalog.of(List.of(Recipe.compile("product", Json.read("\"//h1\""), name -> null))),
          Json.object(),
          Steps.NONE,
          false);
  public static final Admission ADMISSION = new Admission(DEFAULTS, LIMITS);

  private Events() {}

  public static List<Task> tasks(long offset, String event) {
    Admission.Input input =
        new Admission.Input(0, offset, offset, 1, null, event.getBytes(UTF_8), List.of());
    return ADMISSION.admit(input).records().stream()
        .map(r -> (Task) FrontierRecord.of(r.value()))
        .toList();
  }
}
