package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.cli.demo.DemoSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/**
 * Follows the manual as a reader would. A code block after a line that ends in `NAME`: is saved as
 * that file. Each command of a console block is run, and must print the lines under it, in any
 * order, with "..." standing for any text. Commands of kcat are run only where it is installed.
 */
class ManualTest {
  private static final Pattern BLOCK =
      Pattern.compile("(?:`([\\w.]+)`:\\n\\n)?```(\\w+)\\n(.*?)```", Pattern.DOTALL);

  @ParameterizedTest
  @ValueSource(strings = {"tutorial", "events"})
  void theExamplesWork(String page, @TempDir Path folder) throws Exception {
    int port = Shell.freePort();
    try (DemoSite site = new DemoSite(0);
        Shell shell = new Shell(folder)) {
      String text =
          Files.readString(Path.of("docs", page + ".md"))
              .replace("http://127.0.0.1:" + DemoSite.EXAMPLES_PORT, site.url())
              .replace(":9092", ":" + port);
      int commands = 0;
      for (Matcher block = BLOCK.matcher(text); block.find(); ) {
        if (block.group(1) != null) {
          Files.writeString(folder.resolve(block.group(1)), block.group(3));
        } else if (block.group(2).equals("console")) {
          for (String example : ("\n" + block.group(3).replace("\\\n", "")).split("\n\\$ ", -1)) {
            commands += run(shell, example.lines().toList(), port);
          }
        }
      }
      assertThat(commands).isGreaterThan(3);
    }
  }

  private static int run(Shell shell, List<String> example, int port) throws Exception {
    if (example.isEmpty() || example.get(0).startsWith("weir demo --serve")) {
      return 0;
    }
    String command = example.get(0);
    if (command.contains("kcat") && shell.start("command -v kcat").exit() != 0) {
      return 0;
    }
    boolean serves = command.startsWith("weir serve");
    String ports = serves ? "WEIR_PORT=" + port : "WEIR_BOOTSTRAP=127.0.0.1:" + port;
    Shell.Job job = shell.start("export WEIR_DELAY=0 " + ports + "; " + command);
    List<String> expected = example.subList(1, example.size());
    if (serves || command.equals("weir tail")) {
      await().atMost(Duration.ofMinutes(2)).untilAsserted(() -> assertPrinted(job, expected));
    } else {
      assertThat(job.exit()).as(command + "\n" + job.err()).isLessThan(2);
      assertPrinted(job, expected);
    }
    return 1;
  }

  private static void assertPrinted(Shell.Job job, List<String> expected) throws IOException {
    List<String> printed = (job.out() + job.err()).replace("\uFEFF", "").lines().toList();
    for (String line : expected) {
      String pattern =
          Stream.of(line.split("\\.\\.\\.", -1))
              .map(Pattern::quote)
              .collect(Collectors.joining(".*"));
      assertThat(printed).as(line).anyMatch(actual -> actual.matches(pattern));
    }
  }

  @Test
  void everyOptionIsInTheManual() throws IOException {
    String manual = Files.readString(Path.of("docs/commands.md"));
    for (CommandLine command : Main.commandLine("").getSubcommands().values()) {
      assertThat(manual).contains("weir " + command.getCommandName());
      command.getCommandSpec().options().stream()
          .filter(option -> !option.hidden())
          .forEach(option -> assertThat(manual).contains(option.longestName()));
    }
  }

  @Test
  void linksLeadSomewhere() throws IOException {
    try (Stream<Path> docs = Files.list(Path.of("docs"))) {
      for (Path page : Stream.concat(docs, Stream.of(Path.of("README.md"))).toList()) {
        Matcher link = Pattern.compile("]\\((?!https?:)([^)#]+)").matcher(Files.readString(page));
        while (link.find()) {
          assertThat(page.resolveSibling(link.group(1))).as(page.toString()).exists();
        }
      }
    }
  }
}
