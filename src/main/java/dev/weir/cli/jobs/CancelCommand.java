package dev.weir.cli.jobs;

import dev.weir.cli.options.ClusterOptions;
import dev.weir.event.Control;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Sends cancel records. */
@Command(
    name = "cancel",
    description = "Stops every unfinished event with an id.",
    footer = {"%nExample:", "  weir cancel catalog --bootstrap kafka:9092"})
public final class CancelCommand implements Callable<Integer> {
  @Parameters(paramLabel = "ID", arity = "1..*", description = "The id that the events were given.")
  List<String> ids = new ArrayList<>();

  @Mixin ClusterOptions target;

  @Override
  public Integer call() {
    return Steering.send(target, Steering.ofIds(Control.Verb.CANCEL, ids));
  }
}
