package dev.weir.cli;

import dev.weir.cli.demo.DemoService;
import dev.weir.cli.demo.DemoSite;
import dev.weir.cli.demo.Rehearsal;
import dev.weir.cli.process.Exit;
import dev.weir.event.Flag;
import dev.weir.event.Json;
import dev.weir.output.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.PropertiesDefaultProvider;

/** Shows Weir at work on a site of its own. */
@Command(
    name = "demo",
    description = "Serves the example site on loopback and crawls it. Needs no internet.",
    footer = {"%nExamples:", "  weir demo", "  weir demo --serve", "  weir demo --web"})
final class DemoCommand implements Callable<Integer> {
  @Option(names = "--serve", description = "Only serve the site, for the examples, until Ctrl-C.")
  boolean serve;

  @Option(
      names = "--web",
      description =
          "Start a service with jobs and watches on the site, and its console, until Ctrl-C.")
  boolean web;

  @Option(
      names = Flag.WEB_PORT,
      paramLabel = "PORT",
      description = "For --web. Default: a free one.")
  int webPort;

  @Option(
      names = "--site-port",
      paramLabel = "PORT",
      description = "Default: 8765 with --serve, else a free one.")
  @Nullable Integer port;

  /** For the launcher: the number of pages in the {@link Rehearsal}. */
  @Option(names = "--rehearse", hidden = true)
  int rehearsed;

  @Override
  public Integer call() throws IOException {
    try (DemoSite site = new DemoSite(port != null ? port : serve ? DemoSite.EXAMPLES_PORT : 0)) {
      if (web) {
        DemoService.run(
            site,
            webPort,
            Exit.signal(),
            link -> Terminal.STDERR.line("The console is at " + link + " until you press Ctrl-C."));
        return 0;
      }
      if (serve) {
        CompletableFuture<Boolean> signal = Exit.signal();
        Terminal.STDERR.line("The example site is at " + site.url() + "/ until you press Ctrl-C.");
        signal.join();
        return 0;
      }
      if (rehearsed > 0) {
        return rehearse(site);
      }
      String url = site.url() + "/authors";
      Terminal.STDERR.line("Crawling " + url + " with the recipe in examples/authors.yaml:");
      Path recipe = Files.createTempFile("weir-demo", ".json");
      try {
        Files.write(recipe, Json.bytes(DemoSite.authorsRecipe()));
        return weir("run", url, Flag.RECIPE, recipe.toString());
      } finally {
        Files.delete(recipe);
      }
    }
  }

  /** Writes its files into the working folder, which the launcher deletes. */
  private int rehearse(DemoSite site) throws IOException {
    Path events = Files.write(Path.of("rehearsal.jsonl"), Rehearsal.events(site.url(), rehearsed));
    int code =
        weir(
            "run",
            events.toString(),
            "--output",
            "results.jsonl",
            Flag.PER_HOST,
            "16",
            Flag.RETRIES,
            "0");
    for (List<String> command : Rehearsal.learning(site.url())) {
      code = Math.max(code, weir(command.toArray(String[]::new)));
    }
    return code < Exit.USAGE ? 0 : code;
  }

  /** The user's settings and proxy are not for a site on loopback. */
  private static int weir(String... arguments) {
    List<String> line = new ArrayList<>(List.of(arguments));
    line.addAll(List.of(Flag.DELAY, "0", Flag.PROXY, ""));
    return Main.commandLine(arguments[0])
        .setDefaultValueProvider(new PropertiesDefaultProvider(new Properties()))
        .execute(line.toArray(String[]::new));
  }
}
