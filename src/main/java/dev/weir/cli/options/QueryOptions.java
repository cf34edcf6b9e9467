package dev.weir.cli.options;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.EventKey;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Priority;
import dev.weir.input.InputException;
import dev.weir.input.settings.RecipeFile;
import dev.weir.recipe.query.Query;
import dev.weir.stage.admit.Defaults;
import dev.weir.step.Steps;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The query, steps, page limit and priority for events that name none. */
public final class QueryOptions {
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(names = "--xpath", paramLabel = "XPATH", description = "Take the first match.")
  @Nullable String xpath;

  @Option(names = "--css", paramLabel = "SELECTOR", description = "Take the first match's text.")
  @Nullable String css;

  @Option(names = "--recipe", paramLabel = "FILE", description = "A query in YAML or JSON.")
  @Nullable Path recipe;

  @Option(names = "--render", description = "Load pages in a browser, which runs their scripts.")
  boolean render;

  @Option(
      names = "--step",
      paramLabel = "NAME",
      split = ",",
      description = "A plug-in step to run on each result. Repeat it for several.")
  List<String> steps = new ArrayList<>();

  @Option(
      names = "--max-pages",
      paramLabel = "N",
      description = "The most pages that one event may load. Default: 100000; 1 in try.")
  public @Nullable Integer maxPages;

  @Option(
      names = "--priority",
      paramLabel = "LEVEL",
      description = "high, normal or low. Default: normal.")
  @Nullable Priority priority;

  /** The compiled query, if one is given. One on the command line wins over the environment's. */
  public @Nullable Query query() {
    List<String> given =
        Stream.of("--xpath", "--css", "--recipe")
            .filter(name -> command.findOption(name).getValue() != null)
            .toList();
    List<String> typed =
        given.stream().filter(command.commandLine().getParseResult()::hasMatchedOption).toList();
    List<String> chosen = typed.isEmpty() ? given : typed;
    if (chosen.size() > 1) {
      throw new InputException(String.join(" and ", chosen) + " conflict; give one of them");
    }
    if (recipe != null && chosen.contains("--recipe")) {
      return compile(recipe);
    }
    if (css != null && chosen.contains("--css")) {
      return Query.compile(Json.object().put("css", css), "");
    }
    return xpath == null ? null : Query.compile(TextNode.valueOf(xpath), "--xpath");
  }

  public static Query compile(Path file) {
    return compile(file.toString(), RecipeFile.read(file));
  }

  public static Query compile(String file, JsonNode source) {
    try {
      return Query.compile(source, "");
    } catch (Fault fault) {
      throw new InputException(file + ": " + fault.getMessage());
    }
  }

  public Defaults defaults(Map<String, Query> recipes, Steps plugins) {
    plugins.check(steps, "--step");
    return new Defaults(query(), recipes, options(), plugins, render);
  }

  /** Writes these options into an event that a service will answer, where it has none itself. */
  public void fill(ObjectNode event, @Nullable JsonNode query) {
    if (query != null && !event.has("extract") && !event.has("recipe")) {
      event.set("extract", query);
    }
    if (render) {
      renderAll(event);
    }
    options().forEachEntry(event::putIfAbsent);
  }

  private static void renderAll(JsonNode event) {
    if (!event.has("extract")) {
      throw new InputException(
          "--render cannot change a query that the service holds; add render: true to its recipe, or give the query here");
    }
    ((ObjectNode) event).set("extract", Query.renderingAll(event.get("extract")));
    event.path("join").forEach(QueryOptions::renderAll);
  }

  /** The job options that were given, under the keys that an event has for them. */
  private ObjectNode options() {
    ObjectNode options = Json.object();
    if (!steps.isEmpty()) {
      steps.forEach(options.putArray(EventKey.STEPS.json())::add);
    }
    if (priority != null) {
      options.put(EventKey.PRIORITY.json(), priority.json());
    }
    if (maxPages != null && maxPages < 1) {
      throw new InputException("--max-pages must be 1 or more");
    }
    return maxPages == null ? options : options.put(EventKey.MAX_PAGES.json(), maxPages);
  }
}
