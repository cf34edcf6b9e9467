package dev.weir.cli;

import dev.weir.cli.options.Size;
import dev.weir.cli.process.Exit;
import dev.weir.event.Units;
import dev.weir.event.UserObject;
import dev.weir.output.terminal.Terminal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.IDefaultValueProvider;
import picocli.CommandLine.IExecutionExceptionHandler;
import picocli.CommandLine.IExecutionStrategy;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * How options are read, from the command line and the environment, and what a mistake says.
 *
 * <p>No lambda may implement an interface of picocli's: its class files are so old that Java 17
 * then crashes when the launcher makes the class-data archive, and every start takes twice as long.
 */
final class Arguments
    implements IExecutionStrategy,
        IDefaultValueProvider,
        IParameterExceptionHandler,
        IExecutionExceptionHandler {
  private record Converter<T>(Function<String, T> reader) implements ITypeConverter<T> {
    @Override
    public T convert(String text) {
      try {
        return reader.apply(text);
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(e.getMessage());
      }
    }
  }

  private Arguments() {}

  static CommandLine configure(CommandLine weir) {
    Arguments arguments = new Arguments();
    return weir.setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOverwrittenOptionsAllowed(true)
        .setExecutionStrategy(arguments)
        .setDefaultValueProvider(arguments)
        .registerConverter(int.class, new Converter<>(Arguments::whole))
        .registerConverter(Integer.class, new Converter<>(Arguments::whole))
        .registerConverter(Duration.class, new Converter<>(Units::duration))
        .registerConverter(Size.class, new Converter<>(text -> new Size(Units.size(text))))
        .setParameterExceptionHandler(arguments)
        .setExecutionExceptionHandler(arguments);
  }

  /**
   * A later number or time overrides an earlier one. But of two queries or files, both were meant.
   */
  @Override
  public int execute(ParseResult parsed) {
    for (ParseResult command = parsed; command != null; command = command.subcommand()) {
      for (OptionSpec option : command.matchedOptionsSet()) {
        if ((option.type() == String.class || option.type() == Path.class)
            && Set.copyOf(option.originalStringValues()).size() > 1) {
          throw new ParameterException(
              command.commandSpec().commandLine(),
              option.longestName() + " is given more than once, and takes one value");
        }
      }
    }
    return new CommandLine.RunLast().execute(parsed);
  }

  @Override
  public int handleExecutionException(Exception e, CommandLine command, ParseResult parsed) {
    return Main.failed(e);
  }

  private static int whole(String text) {
    try {
      return Integer.parseInt(text.strip());
    } catch (NumberFormatException e) {
      throw new TypeConversionException(
          "'%s' is not a whole number up to %s; write only digits"
              .formatted(text, Integer.MAX_VALUE));
    }
  }

  private static String variable(OptionSpec option) {
    return "WEIR_" + option.longestName().substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
  }

  @Override
  public @Nullable String defaultValue(ArgSpec argument) {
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

  @Override
  public int handleParseException(ParameterException e, String[] arguments) {
    CommandLine command = e.getCommandLine();
    if (command.getParent() == null && !(e instanceof UnmatchedArgumentException)) {
      command.usage(System.err);
      return Exit.USAGE;
    }
    Terminal.STDERR.line("weir: " + describe(e));
    Terminal.STDERR.line("See " + command.getCommandSpec().qualifiedName() + " --help.");
    return Exit.USAGE;
  }

  /** Names only the first word that is not known, as those after it may be a secret. */
  private String describe(ParameterException e) {
    if (e.getArgSpec() instanceof OptionSpec option
        && e.getValue() != null
        && e.getValue().equals(defaultValue(option))) {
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
      String remedy = UserObject.remedy(word, options);
      return "unknown option " + word + (remedy.endsWith("?") ? "; " + remedy : "");
    }
    List<String> commands = List.copyOf(command.subcommands().keySet());
    return commands.isEmpty()
        ? "'" + word + "' is one argument too many; put a value with spaces in quotes"
        : "unknown command '" + word + "'; " + UserObject.remedy(word, commands);
  }
}
