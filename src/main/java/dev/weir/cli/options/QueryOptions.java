package dev.weir.cli.options;

import dev.weir.app.settings.QuerySettings;
import dev.weir.event.Flag;
import dev.weir.event.Priority;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The query, steps, page limit and priority for events that name none. */
public final class QueryOptions {
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(names = Flag.XPATH, paramLabel = "XPATH", description = "Take the first match.")
  @Nullable String xpath;

  @Option(names = Flag.CSS, paramLabel = "SELECTOR", description = "Take the first match's text.")
  @Nullable String css;

  @Option(names = Flag.RECIPE, paramLabel = "FILE", description = "A query in YAML or JSON.")
  @Nullable Path recipe;

  @Option(names = Flag.RENDER, description = "Load pages in a browser, which runs their scripts.")
  boolean render;

  @Option(
      names = Flag.STEP,
      paramLabel = "NAME",
      split = ",",
      description = "A plug-in step to run on each result. Repeat it for several.")
  List<String> steps = new ArrayList<>();

  @Option(
      names = Flag.MAX_PAGES,
      paramLabel = "N",
      description = "The most pages that one event may load. Default: 100000; 1 in try.")
  @Nullable Integer maxPages;

  @Option(
      names = "--priority",
      paramLabel = "LEVEL",
      description = "high, normal or low. Default: normal.")
  @Nullable Priority priority;

  public QuerySettings settings() {
    return new QuerySettings(
        chosen(Flag.XPATH, xpath),
        chosen(Flag.CSS, css),
        chosen(Flag.RECIPE, recipe),
        render,
        steps,
        maxPages,
        priority);
  }

  /** A query on the command line wins over one of another kind in the environment. */
  private <T> @Nullable T chosen(String option, @Nullable T value) {
    Predicate<String> typed = command.commandLine().getParseResult()::hasMatchedOption;
    return typed.test(option) || Stream.of(Flag.XPATH, Flag.CSS, Flag.RECIPE).noneMatch(typed)
        ? value
        : null;
  }
}
