package dev.weir.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.cli.options.BaseUrlOption;
import dev.weir.cli.options.DatabaseOptions;
import dev.weir.cli.options.HandleBudget;
import dev.weir.cli.options.InputOptions;
import dev.weir.cli.options.OutputOptions;
import dev.weir.cli.options.QueryOptions;
import dev.weir.cli.options.WatchOptions;
import dev.weir.cli.options.WorkOptions;
import dev.weir.cli.run.NamedHosts;
import dev.weir.cli.run.Run;
import dev.weir.cli.run.RunWatch;
import dev.weir.cli.run.StateFile;
import dev.weir.cli.run.WarmUp;
import dev.weir.event.JobOptions;
import dev.weir.event.Json;
import dev.weir.input.InputException;
import dev.weir.input.source.InputSummary;
import dev.weir.input.source.Inputs;
import dev.weir.output.Destination;
import dev.weir.output.Outputs;
import dev.weir.output.file.RunState;
import dev.weir.output.format.Columns;
import dev.weir.output.report.ExpectedFields;
import dev.weir.output.report.MinFill;
import dev.weir.output.terminal.Terminal;
import dev.weir.recipe.query.Query;
import dev.weir.stage.admit.Defaults;
import dev.weir.stage.store.JobKeys;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Checks a run's input and options, before anything starts, and then hands over to {@link Run}. */
@Command(
    name = "run",
    description = "Scrapes the input on an embedded broker, prints the results and exits.",
    footer = {
      "%nExamples:",
      "  weir run https://example.org/ --css h1",
      "  weir run 'https://example.org/list?page={n}' --for n=1..50 --xpath //title",
      "  weir run skus.csv --url 'https://example.org/p/{sku}' --recipe product.yaml \\",
      "      --output prices.csv --failures failed.jsonl",
      "  weir run urls.csv --recipe product.yaml --output shop.db --key sku",
      "  weir run https://example.org/shop --recipe products.yaml --watch prices --key sku --state shop",
      "  weir run failed.jsonl"
    })
final class RunCommand implements Callable<Integer> {
  @Mixin InputOptions input;
  @Mixin QueryOptions query;
  @Mixin BaseUrlOption base;
  @Mixin OutputOptions output;
  @Mixin DatabaseOptions tables;
  @Mixin WatchOptions watching;

  @Option(
      names = "--state",
      paramLabel = "DIR",
      description = "Where --watch remembers what it has seen.")
  @Nullable Path stateFolder;

  @Option(
      names = "--min-fill",
      paramLabel = "FIELD=SHARE",
      split = ",",
      description = "Exit with 1 if a smaller share of the results has a value there.")
  List<String> minFills = new ArrayList<>();

  @Option(names = "--resume", description = "Go on with an interrupted run to the same --output.")
  boolean resume;

  @Option(names = "--restart", description = "Forget an interrupted run, and start over.")
  boolean restart;

  @Mixin WorkOptions work;

  @Override
  public Integer call() throws IOException {
    WarmUp.broker();
    work.check();
    work.fit(HandleBudget.engine(1, true));
    if (resume && restart) {
      throw new InputException("--resume and --restart conflict; give one of them");
    }
    ObjectNode watch = watch();
    Destination destination =
        watch == null
            ? tables.destination(output, watching.key, null)
            : tables.changes(output, null);
    Path file = destination.file();
    if (resume && file == null && destination instanceof Destination.Text) {
      throw new InputException("--resume needs the --output FILE of the interrupted run");
    }
    Inputs inputs = input.inputs();
    if (file != null) {
      inputs.refuseToOverwrite(file, "--output");
    }
    Path failures = output.failures();
    if (failures != null) {
      inputs.refuseToOverwrite(failures, "--failures");
    }
    Defaults defaults = query.defaults(work.recipes(), work.steps());
    NamedHosts hosts = new NamedHosts();
    hosts.add(defaults);
    work.baseUrl = base.url();
    hosts.add(work.baseUrl);
    work.sites().get().logins().forEach(login -> hosts.add(login.url()));
    InputSurvey survey = new InputSurvey(defaults, hosts);
    InputSummary summary = survey.read(inputs, entry -> RunWatch.check(entry, watch != null));
    survey.queries().forEach(work::checkFiles);
    Columns columns = survey.columns(summary);
    Outputs.Input known =
        survey.hasFailures()
            ? Outputs.Input.FAILURES
            : inputs.hasPipe() ? Outputs.Input.PIPE : Outputs.Input.EVENTS;
    Outputs.Options options =
        (watch == null
                ? new Outputs.Options(destination, columns, failures)
                : Outputs.Options.ofChanges(destination, columns, failures))
            .reading(known);
    boolean fixed = survey.knowsAllFields(summary);
    List<MinFill> least =
        minFills.stream()
            .map(text -> MinFill.parse(text, fixed ? options.columns().fields() : null))
            .toList();
    if (fixed) {
      tables.checkKey(destination, options.columns());
    }
    if (!survey.hasSteps()) {
      tables.checkKeyTellsItemsApart(destination, options.columns(), survey.queries());
    }
    ExpectedFields expected = new ExpectedFields(survey.queries());
    work.checkProxy(survey.firstUrl());
    try (StateFile memory = stateFolder == null ? null : StateFile.open(stateFolder);
        RunState state = state(destination, summary, survey, defaults, watch)) {
      RunWatch watched = watch == null || memory == null ? null : new RunWatch(watch, memory);
      if (watched != null) {
        watched.claim(state);
      }
      int code;
      try (Outputs outputs = new Outputs(options, Terminal.STDERR, state)) {
        code =
            new Run(
                    inputs,
                    summary.total(),
                    hosts,
                    defaults,
                    work,
                    outputs,
                    least,
                    expected,
                    state,
                    watched)
                .call();
      }
      for (String name : inputs.changed()) {
        Terminal.STDERR.line(
            "weir: "
                + name
                + " has changed during the run; the results are for what it held at the start");
      }
      return code;
    }
  }

  private @Nullable ObjectNode watch() {
    ObjectNode watch = watching.watch();
    if (watch != null && watch.has("every")) {
      throw new InputException(
          "--every needs a service; use weir send, or repeat the run from cron");
    } else if (watch != null && stateFolder == null) {
      throw new InputException("--watch needs --state DIR, a folder to remember the results in");
    } else if (watch == null && stateFolder != null) {
      throw new InputException("--state needs --watch NAME");
    }
    return watch;
  }

  private @Nullable RunState state(
      Destination destination,
      InputSummary summary,
      InputSurvey survey,
      Defaults defaults,
      @Nullable ObjectNode watch) {
    JobOptions options = JobOptions.of(Json.object(), defaults.options());
    byte[] job =
        JobKeys.digest(
            summary.fingerprint(),
            String.join("\n", survey.queries().stream().map(Query::text).toList()),
            options.steps() + " " + options.maxPages() + (watch == null ? "" : " " + watch));
    RunState.Mode mode =
        resume ? RunState.Mode.RESUME : restart ? RunState.Mode.RESTART : RunState.Mode.NEW;
    String fingerprint = HexFormat.of().formatHex(job);
    if (destination instanceof Destination.Database database) {
      return RunState.open(database.target(), mode, fingerprint);
    }
    Path file = destination.file();
    return file == null ? null : RunState.open(file, mode, fingerprint);
  }
}
