package dev.weir.app.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.app.Console;
import dev.weir.app.engine.HandleBudget;
import dev.weir.app.engine.Setup;
import dev.weir.app.settings.OutputSettings;
import dev.weir.app.settings.RunSettings;
import dev.weir.input.InputException;
import dev.weir.input.source.Inputs;
import dev.weir.kafka.engine.EngineSize;
import dev.weir.output.Destination;
import dev.weir.output.KeyCheck;
import dev.weir.output.Outputs;
import dev.weir.output.file.OutputFile;
import dev.weir.output.file.RunState;
import dev.weir.output.report.MinFill;
import dev.weir.recipe.query.Query;
import dev.weir.stage.admit.Defaults;
import dev.weir.url.Url;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What a run will do, from its settings and a first reading of its input.
 *
 * @param total the number of events, if it is known ahead
 * @param firstUrl that of the first event, if it is known ahead
 * @param watch the value for each event's {@code watch}
 * @param fingerprint must be the same for a run to resume another
 */
record RunPlan(
    Setup setup,
    Defaults defaults,
    Inputs inputs,
    OptionalLong total,
    NamedHosts hosts,
    Outputs.Options outputs,
    List<MinFill> minFills,
    Collection<Query> queries,
    @Nullable Url firstUrl,
    @Nullable ObjectNode watch,
    String fingerprint) {

  /** Refuses all that can be refused before any output is touched or any request is made. */
  static RunPlan of(RunSettings settings, Console console) {
    Setup setup =
        Setup.of(settings.scrape()).fit(HandleBudget.engine(EngineSize.RUN, true), console.err());
    boolean resumes = settings.mode() == RunState.Mode.RESUME;
    ObjectNode watch = settings.watchJson();
    OutputSettings output = settings.output();
    Destination destination =
        watch == null ? output.forResults(settings.watch().key(), null) : output.forChanges(null);
    Path file = destination.file();
    if (resumes && file == null && destination instanceof Destination.Text) {
      throw new InputException("--resume needs the --output FILE of the interrupted run");
    }
    Inputs inputs = settings.input().open(console);
    if (settings.retry()) {
      InputException.require(
          watch == null, "--retry and --watch conflict; run the watch again instead");
      InputException.require(
          !inputs.hasPipe(), "--retry needs the run's input again, so it cannot be a pipe");
      InputException.require(
          destination instanceof Destination.Database || (file != null && OutputFile.isFile(file)),
          "--retry needs the --output of the run that has failures");
    }
    if (file != null) {
      inputs.refuseToOverwrite(file, "--output");
    }
    Path failures = output.failureFile();
    if (failures != null) {
      inputs.refuseToOverwrite(failures, "--failures");
    }

    Defaults defaults = setup.defaults(settings.query());
    NamedHosts hosts = NamedHosts.of(setup, defaults);
    InputSurvey survey = new InputSurvey(inputs, defaults, hosts, watch != null);
    survey.queries().forEach(setup::checkFiles);
    Outputs.Options outputs =
        Outputs.Options.of(destination, survey.columns(), failures, watch != null)
            .reading(settings.retry() ? Outputs.Input.FAILURES : survey.kind());
    List<MinFill> minFills = checkFields(settings.minFills(), outputs, survey);
    setup.checkProxy(survey.firstUrl());
    return new RunPlan(
        setup,
        defaults,
        inputs,
        survey.total(),
        hosts,
        outputs,
        minFills,
        survey.queries(),
        survey.firstUrl(),
        watch,
        survey.fingerprint(watch));
  }

  /** Holds the least fills and a table's key against the fields, as far as those are known. */
  private static List<MinFill> checkFields(
      List<String> minFills, Outputs.Options outputs, InputSurvey survey) {
    List<String> fields = survey.knowsAllFields() ? outputs.columns().fields() : null;
    List<MinFill> parsed = minFills.stream().map(text -> MinFill.parse(text, fields)).toList();
    if (survey.knowsAllFields()) {
      KeyCheck.requireKnown(outputs.destination(), outputs.columns());
    }
    if (!survey.hasSteps()) {
      KeyCheck.requireDistinct(outputs.destination(), outputs.columns(), survey.queries());
    }
    return parsed;
  }

  /** Takes the folder from which the run can be resumed. Null if its output allows for none. */
  @Nullable RunState openState(RunState.Mode mode, boolean retries) {
    String work = retries ? fingerprint + " retry" : fingerprint;
    if (outputs.destination() instanceof Destination.Database database) {
      return RunState.open(database.target(), mode, work);
    }
    Path file = outputs.destination().file();
    return file == null ? null : RunState.open(file, mode, work);
  }
}
