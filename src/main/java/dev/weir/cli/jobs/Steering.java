package dev.weir.cli.jobs;

import dev.weir.app.client.Client;
import dev.weir.app.jobs.Jobs;
import dev.weir.cli.options.ClusterOptions;
import dev.weir.event.Control;
import dev.weir.output.terminal.Terminal;
import java.util.List;

/** Sends controls, and tells the user. */
final class Steering {
  private Steering() {}

  /** Returns the exit code. */
  static int send(ClusterOptions target, List<Control> controls) {
    int code = 0;
    try (Client client = new Client(target.settings())) {
      for (Control control : controls) {
        String verb = control.verb().json();
        if (new Jobs(client).steer(control)) {
          Terminal.STDERR.line(
              "Asked to %s %s; weir status shows what is left.".formatted(verb, control.subject()));
        } else {
          String effect =
              control.verb() == Control.Verb.PAUSE
                  ? "It is paused all the same, until weir resume. To pause a host, give --host."
                  : "The %s was sent all the same, for events that have no job's record."
                      .formatted(verb);
          Terminal.STDERR.line(
              "weir: no job has the id %s. %s".formatted(control.subject(), effect));
          code = 1;
        }
      }
    }
    return code;
  }

  static List<Control> ofIds(Control.Verb verb, List<String> ids) {
    return ids.stream().map(id -> Control.of(verb, Jobs.checkId(id, "ID"))).toList();
  }
}
