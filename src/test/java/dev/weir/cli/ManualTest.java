package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.cli.demo.DemoSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/**
 * Follows the manual as a reader would. A code block after a line that ends in `NAME`: is saved as
 * that file, and each command of a console block is run.
 *
 * <p>A command must exit with 0, unless the page shows another code under {@code echo $?}. If the
 * page shows output, the command must print those lines and no others. They may come in any order,
 * as results do. Within a line, "..." stands for any text, and a line of only "..." stands for any
 * further lines. A shell function holds for the rest of its page. Commands of kcat are run only
 * where it is installed.
 */
class ManualTest {
  private static final Pattern BLOCK =
      Pattern.compile("(?:`([\\w.]+)`:\\n\\n)?```(\\w+)\\n(.*?)```", Pattern.DOTALL);
  private static final Pattern EXAMPLE =
      Pattern.compile("(?m)^\\$ (.*)\\n((?:(?!\\$ ).*\\n)*)(?:\\$ echo \\$\\?\\n(\\d+)\\n)?");
  private static final String MORE = "...";

  /** Only a slow machine prints this line, after ten seconds. */
  private static final Pattern PROGRESS = Pattern.compile("[\\d,/]+ done, .*");

  private record Example(String command, List<String> output, int exit) {}

  static List<Path> pagesWithExamples() throws IOException {
    List<Path> pages = new ArrayList<>();
    try (Stream<Path> docs = Files.list(Path.of("docs"))) {
      for (Path page : docs.sorted().toList()) {
        if (page.toString().endsWith(".md") && Files.readString(page).contains("```console")) {
          pages.add(page);
        }
      }
    }
    return pages;
  }

  @ParameterizedTest
  @MethodSource("pagesWithExamples")
  void theExamplesWork(Path page, @TempDir Path folder) throws Exception {
    int port = Shell.freePort();
    int webPort = Shell.freePort();
    try (DemoSite site = new DemoSite(0);
        Shell shell = new Shell(folder)) {
      String text =
          Files.readString(page)
              .replace("http://127.0.0.1:" + DemoSite.EXAMPLES_PORT, site.url())
              .replace(":9092", ":" + port)
              .replace("127.0.0.1:8080", "127.0.0.1:" + webPort);
      StringBuilder preamble =
          new StringBuilder("export WEIR_DELAY=0 XDG_STATE_HOME=\"$TMPDIR/state\"; ");
      long commands = 0;
      for (Matcher block = BLOCK.matcher(text); block.find(); ) {
        if (block.group(1) != null) {
          Files.writeString(folder.resolve(block.group(1)), block.group(3));
        } else if (block.group(2).equals("console")) {
          for (Example example : examples(block.group(3))) {
            if (example.command().matches("\\w+\\(\\) \\{.*}")) {
              preamble.append(example.command()).append("; ");
            } else {
              run(shell, preamble, example, port, webPort);
            }
            commands++;
          }
        }
      }
      assertThat(commands)
          .as("commands that were found")
          .isEqualTo(text.lines().filter(line -> line.matches("\\$ (?!echo \\$\\?).*")).count());
    }
  }

  private static List<Example> examples(String block) {
    return EXAMPLE
        .matcher(block.replace("\\\n", ""))
        .results()
        .map(
            found ->
                new Example(
                    found.group(1),
                    found.group(2).lines().toList(),
                    found.group(3) == null ? 0 : Integer.parseInt(found.group(3))))
        .toList();
  }

  private static void run(
      Shell shell, CharSequence preamble, Example example, int port, int webPort) throws Exception {
    String command = example.command();
    // The test serves the example site itself, on a free port.
    if (command.equals("weir demo --serve")
        || (command.contains("kcat") && shell.start("command -v kcat").exit() != 0)) {
      return;
    }
    boolean serves = command.startsWith("weir serve");
    String ports = serves ? "WEIR_PORT=" + port : "WEIR_BOOTSTRAP=127.0.0.1:" + port;
    boolean web = command.endsWith("weir web");
    String line =
        preamble + "export " + ports + (web ? " WEIR_WEB_PORT=" + webPort : "") + "; " + command;
    if (serves || web || command.equals("weir tail")) {
      Shell.Job job = shell.start(line);
      await().atMost(Duration.ofMinutes(2)).untilAsserted(() -> assertPrinted(job, example));
      assertThat(job.process().isAlive()).as(command + " runs until Ctrl-C").isTrue();
    } else {
      assertPrinted(shell.run(example.exit(), line), example);
    }
  }

  private static void assertPrinted(Shell.Job job, Example example) throws IOException {
    String printed = (job.out() + job.err()).replace("\uFEFF", "");
    List<String> others = new ArrayList<>(printed.lines().toList());
    others.removeIf(PROGRESS.asMatchPredicate());
    for (String shown : example.output()) {
      if (!shown.equals(MORE)) {
        List<String> matches = others.stream().filter(pattern(shown).asMatchPredicate()).toList();
        assertThat(matches)
            .as("%s in the output of %s:%n%s", shown, example.command(), printed)
            .isNotEmpty();
        others.remove(matches.get(0));
      }
    }
    if (example.output().contains(MORE)) {
      assertThat(others)
          .as("the lines of %s that the page leaves out", example.command())
          .isNotEmpty();
    } else if (!example.output().isEmpty()) {
      assertThat(others).as("further lines of %s", example.command()).isEmpty();
    }
  }

  private static Pattern pattern(String shown) {
    return Pattern.compile(
        Stream.of(shown.split(Pattern.quote(MORE), -1))
            .map(Pattern::quote)
            .collect(Collectors.joining(".*")));
  }

  @Test
  void everyOptionIsInTheManual() throws IOException {
    String manual = Files.readString(Path.of("docs/commands.md"));
    for (CommandLine command : Main.commandLine("").getSubcommands().values()) {
      assertThat(manual).contains("weir " + command.getCommandName());
      command.getCommandSpec().options().stream()
          .filter(option -> !option.hidden())
          .forEach(
              option -> assertThat(manual).containsPattern("`" + option.longestName() + "[ `]"));
    }
  }
}
