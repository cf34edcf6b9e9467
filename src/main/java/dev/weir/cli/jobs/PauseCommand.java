package dev.weir.cli.jobs;

import dev.weir.cli.options.ClusterOptions;
import dev.weir.event.Control;
import dev.weir.input.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Pauses jobs or hosts, or resumes them. */
public abstract class PauseCommand implements Callable<Integer> {
  @Parameters(paramLabel = "ID", arity = "0..*", description = "The id that the events were given.")
  List<String> ids = new ArrayList<>();

  @Option(
      names = "--host",
      paramLabel = "NAME",
      description = "A host, for all jobs, in place of an id.")
  @Nullable String host;

  @Mixin ClusterOptions target;

  private final Control.Verb verb;

  private PauseCommand(Control.Verb verb) {
    this.verb = verb;
  }

  @Override
  public Integer call() {
    InputException.require(ids.isEmpty() != (host == null), "give either an ID or --host NAME");
    return Steering.send(
        target,
        host == null
            ? Steering.ofIds(verb, ids)
            : List.of(new Control(verb, Control.host(host, "--host"), true, null)));
  }

  /** {@code weir pause}. */
  @Command(
      name = "pause",
      description = "Holds back the pages of a job or of a host, until weir resume.",
      footer = {"%nExamples:", "  weir pause catalog", "  weir pause --host example.org"})
  public static final class Hold extends PauseCommand {
    Hold() {
      super(Control.Verb.PAUSE);
    }
  }

  /** {@code weir resume}. */
  @Command(
      name = "resume",
      description = "Lets a paused job or host go on.",
      footer = {"%nExamples:", "  weir resume catalog", "  weir resume --host example.org"})
  public static final class Release extends PauseCommand {
    Release() {
      super(Control.Verb.RESUME);
    }
  }
}
