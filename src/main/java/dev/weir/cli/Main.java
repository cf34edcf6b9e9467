package dev.weir.cli;

import dev.weir.app.ClusterException;
import dev.weir.app.Console;
import dev.weir.app.engine.BrokerFailure;
import dev.weir.cli.jobs.CancelCommand;
import dev.weir.cli.jobs.JobsCommand;
import dev.weir.cli.jobs.PauseCommand;
import dev.weir.cli.jobs.RetryCommand;
import dev.weir.cli.jobs.StatusCommand;
import dev.weir.cli.process.Exit;
import dev.weir.cli.process.Logs;
import dev.weir.event.Fault;
import dev.weir.fetch.ExhaustedResource;
import dev.weir.input.InputException;
import dev.weir.kafka.cluster.SetupException;
import dev.weir.output.database.DatabaseException;
import dev.weir.output.file.OutputException;
import dev.weir.output.terminal.Terminal;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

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
      "  weir learn https://example.org/shop -o shop.yaml",
      "  weir try https://example.org/ --css h1",
      "  weir run urls.csv --xpath //title --format csv --output titles.csv",
      "%nEvery option can also be set in the environment: --per-host is WEIR_PER_HOST.",
      "Exit codes: 0 complete; 1 some failure, problem or page limit; 2 wrong usage or"
          + " unreadable input; 3 Weir itself failed."
    })
public final class Main {

  /** As a shell reports a process that a closed pipe has ended. */
  private static final int CLOSED_PIPE = 141;

  private Main() {}

  /**
   * The process's own streams. Results go to the descriptor, since {@code System.out} hides errors.
   */
  static Console console() {
    return new Console(System.in, new FileOutputStream(FileDescriptor.out), Terminal.STDERR);
  }

  public static void main(String[] args) {
    Logs.start();
    // Netty would otherwise load the flight recorder, which slows every start.
    System.getProperties().putIfAbsent("io.netty.jfr.enabled", "false");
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
      LearnCommand.class,
      RepairCommand.class,
      ServeCommand.class,
      WebCommand.class,
      SendCommand.class,
      TailCommand.class,
      StatusCommand.class,
      JobsCommand.class,
      RetryCommand.class,
      PauseCommand.Hold.class,
      PauseCommand.Release.class,
      CancelCommand.class,
      ForgetCommand.class,
      SchemaCommand.class,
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
    return Arguments.configure(weir);
  }

  /** Says what happened, and returns the exit code. */
  static int failed(Throwable fault) {
    // The message of such an error leaves out the details, so they go to the log.
    Stream.iterate(fault, Objects::nonNull, Throwable::getCause)
        .filter(ClusterException.class::isInstance)
        .findFirst()
        .ifPresent(Logs::fault);
    if (fault instanceof OutputException output && output.closedPipe()) {
      return CLOSED_PIPE;
    }
    boolean usage =
        fault instanceof InputException
            || fault instanceof Fault
            || fault instanceof SetupException;
    String lack = BrokerFailure.lackOfHandles(ExhaustedResource.of(fault));
    if (lack != null) {
      Logs.fault(fault);
      Terminal.STDERR.line("weir: " + lack);
      return Exit.BROKEN;
    }
    if (usage
        || fault instanceof OutputException
        || fault instanceof DatabaseException
        || fault instanceof ClusterException) {
      Terminal.STDERR.line("weir: " + fault.getMessage());
    } else if (fault instanceof IOException && OutputException.lackOfSpace(fault) != null) {
      Terminal.STDERR.line(
          "weir: " + OutputException.lackOfSpace(fault) + " (" + fault.getMessage() + ")");
    } else {
      Logs.fault(fault);
      String remedy =
          fault instanceof OutOfMemoryError
              ? "; give Java a larger heap, as in JAVA_OPTS=-Xmx1g"
              : "; --log FILE records the details";
      Terminal.STDERR.line("weir: stopped by " + fault + remedy);
    }
    return usage ? Exit.USAGE : Exit.BROKEN;
  }

  /** A process that has lost a thread to lack of memory would hang; a restart loses nothing. */
  private static void uncaught(Thread thread, Throwable fault) {
    if (fault instanceof VirtualMachineError) {
      try {
        failed(fault);
      } finally {
        Runtime.getRuntime().halt(Exit.BROKEN);
      }
    }
    if (thread.getName().equals("main")) {
      Exit.now(failed(fault));
    }
    Logs.fault(fault);
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"weir " + Objects.requireNonNullElse(version, "(not packaged)")};
    }
  }
}
