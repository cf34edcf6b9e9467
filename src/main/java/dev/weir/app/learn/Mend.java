package dev.weir.app.learn;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.app.Console;
import dev.weir.app.engine.Setup;
import dev.weir.app.run.DryRunStart;
import dev.weir.app.settings.ScrapeSettings;
import dev.weir.document.text.PageFormat;
import dev.weir.event.Flag;
import dev.weir.input.InputException;
import dev.weir.learn.page.Sample;
import dev.weir.learn.repair.Before;
import dev.weir.learn.repair.Repair;
import dev.weir.learn.repair.Repairer;
import dev.weir.learn.text.RecipeEditor;
import dev.weir.learn.text.RecipeWriter;
import dev.weir.learn.text.Syntax;
import dev.weir.output.file.OutputFile;
import dev.weir.page.cache.CacheSettings;
import dev.weir.page.cache.CacheSettings.LastGood;
import dev.weir.url.Url;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Repairs the selectors of a recipe that a page's redesign has broken. */
public final class Mend {
  private static final String NEEDS_BEFORE =
      "add --before with a saved copy of the page or a file of earlier results";

  /**
   * What to repair.
   *
   * @param page a URL, or the name of a saved page
   * @param before a saved page, a file of results or a watch's folder; null to look in the cache
   * @param render the page is rendered, unless the recipe says otherwise
   * @param output gets the recipe, and may be the recipe's own file
   */
  public record Settings(
      Path recipe,
      String page,
      @Nullable String before,
      boolean render,
      ScrapeSettings scrape,
      @Nullable Path output) {}

  private final Settings settings;
  private final Console console;
  private final Setup setup;
  private final RecipeSource source;
  private final LoadQuery load;
  private final String url;

  private Mend(Settings settings, Console console) {
    this.settings = settings;
    this.console = console;
    String before = settings.before();
    setup =
        PageLoads.setup(
            settings.scrape(), before != null && Url.parse(before) != null ? 2 : 1, console);
    source = RecipeSource.read(settings.recipe());
    load = LoadQuery.forRecipe(source.query(), settings.render());
    url = DryRunStart.url(settings.page());
    ScrapeSettings.Network network = settings.scrape().network();
    InputException.require(
        !network.headers().containsValue(Url.REDACTED) && !network.proxies().contains(Url.REDACTED),
        Url.REDACTED + " stands for a secret of the run; put the real value in its place");
    InputException.require(
        before == null
            || before.equals("-")
            || Url.parse(before) != null
            || new File(before).exists(),
        "--before " + before + ": no such file");
  }

  /** Writes no file but the settings' output, and that only if there is a recipe to propose. */
  public static Proposal recipe(Settings settings, Console console) throws IOException {
    PageLoads.warmUp();
    return new Mend(settings, console).run();
  }

  private Proposal run() throws IOException {
    String before = settings.before();
    RecipeOutput output = settings.output() == null ? null : new RecipeOutput(settings.output());
    if (output != null) {
      output.check(
          Stream.concat(RecipeOutput.savedAt(url), Stream.ofNullable(before).map(Path::of)));
    }
    Proposal proposal = before == null ? fromCache() : fromOption(before);
    String text = proposal.text();
    if (output != null
        && text != null
        && !(output.is(source.file()) && text.equals(source.text()))) {
      boolean sameSyntax = RecipeOutput.syntaxOf(output.file()) == source.syntax();
      output.write(sameSyntax ? source.encode(text) : text.getBytes(StandardCharsets.UTF_8));
    }
    return output == null ? proposal : proposal.written();
  }

  private Proposal fromCache() throws IOException {
    CacheSettings cache = setup.cache();
    if (cache == null || RecipeOutput.savedAt(url).findAny().isPresent()) {
      throw new InputException(
          "a repair needs to know what the recipe gave before; %s, or give a URL with the %s of earlier runs"
              .formatted(NEEDS_BEFORE, Flag.CACHE));
    }
    CachedCopies.Best best = CachedCopies.best(setup, cache, url, load, source.recipe().query());
    if (best == null) {
      throw new InputException(
          "%s %s has no copy of this page in which the recipe finds anything; give the options of the earlier runs. If the site forbids storing the page, %s"
              .formatted(Flag.CACHE, cache.folder(), NEEDS_BEFORE));
    }
    return fromCachedCopy(best, cache);
  }

  private Proposal fromCachedCopy(CachedCopies.Best best, CacheSettings cache) throws IOException {
    // The next repair must find the same copy.
    Setup now = best.beatsKept() ? setup.with(cache.with(LastGood.KEEP, false)) : setup;
    LoadedCopy page = PageLoads.load(now, url, load);
    Sample sample = page.parse();
    if (sample == null) {
      return failed(page);
    }
    return fromCopy(
        page,
        sample,
        best.copy(),
        List.of("Compared with the cache's copy of " + best.copy().fetchedAt() + "."));
  }

  private Proposal fromOption(String before) throws IOException {
    CacheSettings cache = setup.cache();
    // A watch's warning names both its folder and its cache. A page says more than its values.
    if (cache != null && new File(before).isDirectory()) {
      CachedCopies.Best best = CachedCopies.best(setup, cache, url, load, source.recipe().query());
      if (best != null && !best.latest()) {
        return fromCachedCopy(best, cache);
      }
    }
    LoadedCopy page = PageLoads.load(setup, url, load);
    Sample sample = page.parse();
    if (sample == null) {
      return failed(page);
    }
    Before results = BeforeOption.results(before, source.recipe().query(), sample, console.in());
    if (results == null) {
      return fromCopy(
          page, sample, PageLoads.load(setup, DryRunStart.url(before), load), List.of());
    }
    Study study = new Study(List.of(page));
    return study.run(timeout().multipliedBy(2), () -> repair(study, sample, results, List.of()));
  }

  private Proposal fromCopy(LoadedCopy page, Sample sample, LoadedCopy copy, List<String> notes) {
    // The links of a saved copy must lead where they led on the site.
    Sample old = copy.parseAs(copy.url().isFile() ? sample.url() : null);
    if (old == null) {
      return failed(copy);
    }
    InputException.require(
        old.format().givesJson() == sample.format().givesJson()
            && old.format() != PageFormat.BINARY,
        "--before %s is neither an earlier copy of this page nor results; those are JSON Lines with url and value, or CSV with a url column"
            .formatted(copy.name()));
    Study study = new Study(List.of(page, copy));
    return study.run(timeout(), () -> repair(study, sample, new Before.Copy(old), notes));
  }

  private Proposal failed(LoadedCopy page) {
    return new Study(List.of(page)).run(timeout(), () -> Proposal.none(List.of()));
  }

  private Proposal repair(Study study, Sample page, Before before, List<String> firstNotes) {
    Repair repair = Repairer.repair(source.json(), page, before);
    JsonNode wanted = RecipeEditor.changed(source.json(), repair.changes());
    if (study.repeatsSecret(wanted) && !study.repeatsSecret(source.json())) {
      return Study.withheld();
    }
    List<String> notes = new ArrayList<>(firstNotes);
    notes.addAll(repair.notes());
    Path output = settings.output();
    Syntax syntax =
        output == null || !OutputFile.isFile(output)
            ? source.syntax()
            : RecipeOutput.syntaxOf(output);
    Optional<String> edited =
        syntax == source.syntax() ? source.editedTo(wanted) : Optional.empty();
    if (edited.isEmpty() && source.syntax() == Syntax.YAML) {
      notes.add("The recipe is written anew, without its comments.");
    }
    String text = edited.orElseGet(() -> RecipeWriter.write(wanted, Map.of(), syntax));
    return new Proposal(text, notes, repair.complete());
  }

  private Duration timeout() {
    return settings.scrape().limits().extractTimeout();
  }
}
