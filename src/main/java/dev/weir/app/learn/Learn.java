package dev.weir.app.learn;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.app.Console;
import dev.weir.app.run.DryRunStart;
import dev.weir.app.settings.ScrapeSettings;
import dev.weir.event.Json;
import dev.weir.event.Units;
import dev.weir.input.InputException;
import dev.weir.input.source.FileSource;
import dev.weir.learn.Learned;
import dev.weir.learn.Learner;
import dev.weir.learn.example.Example;
import dev.weir.learn.example.Wanted;
import dev.weir.learn.page.Sample;
import dev.weir.learn.text.RecipeWriter;
import dev.weir.learn.text.Syntax;
import dev.weir.limit.Deadline;
import dev.weir.recipe.query.Query;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes a recipe from a page, or from pages with examples of the values to take. */
public final class Learn {
  /** A page's tree, with what is worked out about it, takes up to so many times its size. */
  private static final int HEAP_PER_BYTE = 40;

  /**
   * What to learn from: a page with any number of examples, or else a file of examples.
   *
   * @param page a URL, or the name of a saved page
   * @param examples each as {@code name=value}
   * @param examplesFile JSON Lines or CSV, or {@code -} for standard input
   * @param render the pages are rendered, and the recipe then says so
   * @param output gets the recipe, as JSON if its name ends in .json
   */
  public record Settings(
      @Nullable String page,
      List<String> examples,
      @Nullable String examplesFile,
      Learner.Shape shape,
      boolean render,
      ScrapeSettings scrape,
      @Nullable Path output) {
    public Settings {
      examples = List.copyOf(examples);
      InputException.require(
          page != null || examplesFile != null,
          "name a page to learn from, or give --examples FILE");
      InputException.require(
          examplesFile == null || (page == null && examples.isEmpty()),
          "--examples names its own pages and values; give no other page, and no --example");
      InputException.require(
          shape == Learner.Shape.GUESS || examplesFile != null || !examples.isEmpty(),
          "--each and --no-each say how to read examples; add --example NAME=VALUE");
    }
  }

  private final Settings settings;
  private final List<ResultRecords.Row> examples = new ArrayList<>();

  /** The values that are wanted of each page, by its URL. */
  private final Map<String, List<JsonNode>> pages = new LinkedHashMap<>();

  private final List<Path> inputs = new ArrayList<>();

  private Learn(Settings settings, Console console) {
    this.settings = settings;
    if (settings.examplesFile() != null) {
      FileSource file = ResultRecords.source(settings.examplesFile(), console.in());
      Optional.ofNullable(file.path()).ifPresent(inputs::add);
      examples.addAll(Examples.ofFile(file));
    } else {
      String url = DryRunStart.url(Objects.requireNonNull(settings.page()));
      pages.put(url, new ArrayList<>());
      if (!settings.examples().isEmpty()) {
        examples.add(Examples.ofPairs(url, settings.examples()));
      }
    }
    examples.forEach(
        row -> pages.computeIfAbsent(row.url(), url -> new ArrayList<>()).add(row.value()));
    pages.keySet().stream().flatMap(RecipeOutput::savedAt).forEach(inputs::add);
  }

  /** Writes no file but the settings' output, and a recipe that is not complete replaces none. */
  public static Proposal recipe(Settings settings, Console console) throws IOException {
    PageLoads.warmUp();
    return new Learn(settings, console).run(console);
  }

  private Proposal run(Console console) throws IOException {
    RecipeOutput output = settings.output() == null ? null : new RecipeOutput(settings.output());
    if (output != null) {
      output.check(inputs.stream());
    }
    List<PageLoads.Wanted> wanted = new ArrayList<>();
    pages.forEach(
        (url, values) ->
            wanted.add(
                new PageLoads.Wanted(url, LoadQuery.forExamples(values, settings.render()))));
    List<LoadedCopy> copies =
        PageLoads.load(PageLoads.setup(settings.scrape(), pages.size(), console), wanted);

    checkSize(copies);
    Study study = new Study(copies);
    Proposal proposal =
        study.run(
            settings.scrape().limits().extractTimeout(),
            () -> {
              Map<String, Sample> samples = parse(wanted, copies);
              return samples.isEmpty() ? Proposal.none(List.of()) : propose(learn(samples), study);
            });
    String text = proposal.text();
    if (output == null || text == null) {
      return proposal;
    } else if (!proposal.complete() && output.hasContent()) {
      return proposal.and(
          output.file()
              + " is left as it was, since this recipe is not complete. To replace it, delete it first.");
    }
    output.write(text.getBytes(StandardCharsets.UTF_8));
    return proposal.written();
  }

  /** All pages are held as trees at once. */
  private static void checkSize(List<LoadedCopy> copies) {
    long size = copies.stream().mapToLong(LoadedCopy::size).sum();
    long most = Runtime.getRuntime().maxMemory() / HEAP_PER_BYTE;
    InputException.require(
        copies.size() == 1 || size <= most,
        "the pages take %s together, and this heap allows %s; give fewer pages"
            .formatted(Units.showSize(size), Units.showSize(most)));
  }

  /** The pages that can be read, by their URLs. */
  private static Map<String, Sample> parse(List<PageLoads.Wanted> wanted, List<LoadedCopy> copies) {
    Map<String, Sample> samples = new HashMap<>();
    for (int i = 0; i < copies.size(); i++) {
      Deadline.current().check();
      Sample sample = copies.get(i).parse();
      if (sample != null) {
        samples.put(wanted.get(i).url(), sample);
      }
    }
    return samples;
  }

  /** The examples of a page that has failed are left out. */
  private Learned learn(Map<String, Sample> samples) {
    if (examples.isEmpty()) {
      return Learner.fromPage(samples.values().iterator().next());
    }
    List<Example> loaded = new ArrayList<>();
    for (ResultRecords.Row row : examples) {
      Sample page = samples.get(row.url());
      if (page != null) {
        loaded.add(new Example(page.whole(), new Wanted(row.value(), row.typed()), origin(row)));
      }
    }
    return Learner.fromExamples(loaded, settings.shape());
  }

  private String origin(ResultRecords.Row row) {
    return settings.examplesFile() == null ? row.place() : "the page of " + row.place();
  }

  private Proposal propose(Learned learned, Study study) {
    JsonNode recipe = learned.recipe();
    if (recipe == null) {
      return Proposal.none(learned.notes());
    } else if (study.repeatsSecret(recipe)) {
      return Study.withheld();
    }
    Map<JsonPointer, String> comments = new HashMap<>(learned.comments());
    comments.replaceAll((at, comment) -> study.redacted(comment));
    Syntax syntax =
        settings.output() == null ? Syntax.YAML : RecipeOutput.syntaxOf(settings.output());
    String text =
        RecipeWriter.write(settings.render() ? rendering(recipe) : recipe, comments, syntax);
    return new Proposal(text, learned.notes(), learned.complete());
  }

  /** The key goes first, where a reader looks for how the page is loaded. */
  private static JsonNode rendering(JsonNode recipe) {
    JsonNode rendered = Query.renderingAll(recipe);
    return rendered instanceof ObjectNode keys
        ? Json.object().put("render", true).setAll(keys)
        : rendered;
  }
}
