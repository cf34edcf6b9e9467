package dev.weir.cli;

import dev.weir.cli.input.InputException;
import dev.weir.cli.output.OutputException;
import dev.weir.cli.output.Terminal;
import dev.weir.event.Fault;
import dev.weir.event.Keys;
import dev.weir.event.Units;
import dev.weir.service.SetupException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code weir} command: parses the arguments, and turns every fault into one plain line. */
@Command(
    name = "weir",
    description = "Scrapes web pages and XML files, exactly once, on Kafka.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpAutoWidth = true,
    footer = {
      "%nExamples:",
      "  weir demo",
      "  weir try https://example.org/ --css h1",
      "  weir run urls.csv --xpath //title --format csv --output titles.csv",
      "%nEvery option can also be set in the environment: --per-host is WEIR_PER_HOST.",
      "Exit codes: 0 complete; 1 some failure, problem or page limit; 2 wrong usage or"
          + " unreadable input; 3 Weir itself failed."
    })
public final class Main {
  static final int USAGE = 2;
  static final int BROKEN = 3;

  /** As a shell reports a process that a closed pipe has ended. */
  private static final int CLOSED_PIPE = 141;

  static final Terminal TERMINAL = Terminal.of(System.err);

  private Main() {}

  public static void main(String[] args) {
    Logs.start();
    Thread.setDefaultUncaughtExceptionHandler(Main::uncaught);
    if (args.length > 0 && args[0].equals("help")) {
      args = args.length == 1 ? new String[] {"--help"} : new String[] {args[1], "--help"};
    }
    Exit.now(commandLine(args.length == 0 ? "" : args[0]).execute(args));
  }

  /** Reading a command's options takes time, so only the named one is added, if one is named. */
  static CommandLine commandLine(String first) {
    CommandLine weir = new CommandLine(new Main());
    Class<?>[] commands = {
      RunCommand.class,
      TryCommand.class,
      ServeCommand.class,
      SendCommand.class,
      TailCommand.class,
      StatusCommand.class,
      CancelCommand.class,
      DemoCommand.class
    };
    for (Class<?> command : commands) {
      if (command.getAnnotation(Command.class).name().equals(first)) {
        weir.addSubcommand(command);
      }
    }
    if (weir.getSubcommands().isEmpty()) {
      for (Class<?> command : commands) {
        weir.addSubcommand(command);
      }
      CommandLine completion = new CommandLine(new AutoComplete.GenerateCompletion());
      completion
          .getCommandSpec()
          .name("completion")
          .usageMessage()
          .description("Prints a completion script for bash and zsh: source <(weir completion)");
      weir.addSubcommand("completion", completion);
    }
    return weir.setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOverwrittenOptionsAllowed(true)
        .setDefaultValueProvider(Main::fromEnvironment)
        .registerConverter(int.class, Main::whole)
        .registerConverter(Integer.class, Main::whole)
        .registerConverter(Duration.class, text -> convert(text, Units::duration))
        .registerConverter(Size.class, text -> convert(text, t -> new Size(Units.size(t))))
        .setParameterExceptionHandler((e, args) -> misused(e))
        .setExecutionExceptionHandler((e, command, parsed) -> failed(e));
  }

  private static <T> T convert(String text, Function<String, T> reader) {
    try {
      return reader.apply(text);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }

  private static int whole(String text) {
    try {
      return Integer.parseInt(text.strip());
    } catch (NumberFormatException e) {
      throw new TypeConversionException(
          "'"
              + text
              + "' is not a whole number up to "
              + Integer.MAX_VALUE
              + "; write only digits");
    }
  }

  private static String variable(OptionSpec option) {
    return "WEIR_" + option.longestName().substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
  }

  private static @Nullable String fromEnvironment(ArgSpec argument) {
    if (!(argument instanceof OptionSpec option) || option.usageHelp() || option.versionHelp()) {
      return null;
    }
    String value = System.getenv(variable(option));
    if (value == null || value.isEmpty()) {
      return null;
    }
    if (option.typeInfo().isBoolean()) {
      return switch (value.toLowerCase(Locale.ROOT)) {
        case "true", "1", "yes", "on" -> "true";
        case "false", "0", "no", "off" -> "false";
        default ->
            throw new ParameterException(
                option.command().commandLine(), variable(option) + " must be true or false");
      };
    }
    return value;
  }

  private static int misused(ParameterException e) {
    CommandLine command = e.getCommandLine();
    if (command.getParent() == null && !(e instanceof UnmatchedArgumentException)) {
      command.usage(System.err);
      return USAGE;
    }
    TERMINAL.line("weir: " + describe(e));
    TERMINAL.line("See " + command.getCommandSpec().qualifiedName() + " --help.");
    return USAGE;
  }

  /** Names only the first word that is not known, as those after it may be a secret. */
  private static String describe(ParameterException e) {
    if (e.getArgSpec() instanceof OptionSpec option
        && e.getValue() != null
        && e.getValue().equals(fromEnvironment(option))) {
      return String.valueOf(e.getMessage())
          .replace("option '" + option.longestName() + "'", variable(option));
    }
    if (!(e instanceof UnmatchedArgumentException unknown) || unknown.getUnmatched().isEmpty()) {
      return String.valueOf(e.getMessage());
    }
    CommandSpec command = e.getCommandLine().getCommandSpec();
    String word = unknown.getUnmatched().get(0).split("=", 2)[0];
    if (word.startsWith("-")) {
      List<String> options = command.options().stream().map(OptionSpec::longestName).toList();
      String remedy = Keys.remedy(word, options);
      return "unknown option " + word + (remedy.endsWith("?") ? "; " + remedy : "");
    }
    List<String> commands = List.copyOf(command.subcommands().keySet());
    return commands.isEmpty()
        ? "'" + word + "' is one argument too many; put a value with spaces in quotes"
        : "unknown command '" + word + "'; " + Keys.remedy(word, commands);
  }

  /** Says what happened, and returns the exit code. */
  static int failed(Throwable fault) {
    if (fault instanceof OutputException output && output.closedPipe()) {
      return CLOSED_PIPE;
    }
    boolean usage =
        fault instanceof InputException
            || fault instanceof Fault
            || fault instanceof SetupException;
    if (usage || fault instanceof OutputException || fault instanceof ClusterException) {
      TERMINAL.line("weir: " + fault.getMessage());
    } else {
      Logs.fault(fault);
      String remedy =
          fault instanceof OutOfMemoryError
              ? "; give Java a larger heap, as in JAVA_OPTS=-Xmx1g"
              : "; --log FILE records the details";
      TERMINAL.line("weir: stopped by " + fault + remedy);
    }
    return usage ? USAGE : BROKEN;
  }

  /** A process that has lost a thread to lack of memory would hang; a restart loses nothing. */
  private static void uncaught(Thread thread, Throwable fault) {
    if (fault instanceof VirtualMachineError) {
      try {
        failed(fault);
      } finally {
        Runtime.getRuntime().halt(BROKEN);
      }
    }
    Logs.fault(fault);
  }

  /** A size in bytes, as an option gives it. */
  record Size(long bytes) {}

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"weir " + Objects.requireNonNullElse(version, "(not packaged)")};
    }
  }
}
