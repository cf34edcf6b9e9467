package dev.weir.app.client;

import static java.util.Objects.requireNonNull;

import dev.weir.app.Closer;
import dev.weir.app.Console;
import dev.weir.app.settings.ClusterSettings;
import dev.weir.app.settings.OutputSettings;
import dev.weir.event.Flag;
import dev.weir.input.InputException;
import dev.weir.input.settings.RecipeFile;
import dev.weir.kafka.client.Receiver;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.output.Destination;
import dev.weir.output.KeyCheck;
import dev.weir.output.Outputs;
import dev.weir.output.database.DatabaseException;
import dev.weir.output.format.Columns;
import dev.weir.output.report.Tally;
import dev.weir.output.terminal.Terminal;
import dev.weir.recipe.Recipe;
import dev.weir.recipe.query.Query;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Writes out what a service has committed. It joins no group, so it disturbs no other reader. For
 * one thread.
 */
public final class Tail implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(200);

  /**
   * Which records to read.
   *
   * @param changes those that watches find, in place of the results
   * @param id only the outputs of the events with this id
   * @param recipe only those of the events that name this recipe
   * @param fromEnd only what comes from now on
   * @param skipLost goes on filling a table, or posting, although records after its position are
   *     gone
   */
  public record Selection(
      boolean changes,
      @Nullable String id,
      @Nullable String recipe,
      boolean fromEnd,
      boolean skipLost) {
    Channel channel() {
      return changes ? Channel.CHANGES : Channel.RESULTS;
    }

    /**
     * A table stores these words, and a webhook's group is named for them, to know the same tail
     * again.
     */
    String source(TopicNames names) {
      return names.topic(channel())
          + (id == null ? "" : " with --id " + id)
          + (recipe == null ? "" : " with " + Flag.RECIPE_NAME + " " + recipe);
    }

    void narrow(Receiver receiver) {
      if (id != null) {
        receiver.only(id);
      }
      if (recipe != null) {
        receiver.onlyRecipe(recipe);
      }
    }
  }

  /**
   * What to read, and where to write it.
   *
   * @param key the field by which a table's rows replace each other
   * @param recipe the query whose fields are the columns
   * @param keep the keys of {@code keep} that get a column
   */
  public record Settings(
      ClusterSettings cluster,
      Selection selection,
      OutputSettings output,
      @Nullable String key,
      @Nullable Path recipe,
      List<String> keep) {}

  private final Closer parts = new Closer();
  private final Terminal notices;
  private final Client client;
  private final Receiver receiver;
  private final Outputs outputs;
  private final @Nullable TailCheckpoints checkpoints;

  /** Checks the settings, opens the outputs, and finds the place to start from. */
  public Tail(Settings settings, Console console) {
    Selection selection = settings.selection();
    Outputs.Options options = outputs(settings);
    Destination.Database table =
        options.destination() instanceof Destination.Database database ? database : null;
    notices = console.err();
    client = parts.add(new Client(settings.cluster()));
    try {
      receiver =
          parts.add(
              new Receiver(
                  client.cluster,
                  client.names,
                  List.of(selection.channel(), Channel.FAILURES, Channel.DONE)));
      selection.narrow(receiver);
      if (table != null && !selection.skipLost()) {
        TailCheckpoints.checkAhead(receiver, table);
      }
      outputs = parts.add(new Outputs(options, console.out(), notices, null));
      checkpoints =
          table == null
              ? null
              : new TailCheckpoints(
                  receiver, outputs, table.target().name(), selection.skipLost(), notices);
      if (checkpoints != null) {
        checkpoints.start(selection.fromEnd());
      } else if (selection.fromEnd()) {
        receiver.skipToEnd();
      }
    } catch (RuntimeException e) {
      parts.closeAfter(e);
      throw client.explain(e);
    }
  }

  private static Outputs.Options outputs(Settings settings) {
    Selection selection = settings.selection();
    OutputSettings output = settings.output();
    Recipe recipe = settings.recipe() == null ? null : RecipeFile.load(settings.recipe());
    List<Query> queries = recipe == null ? List.of() : List.of(recipe.query());
    if (selection.changes() && settings.key() != null) {
      throw new InputException("--key and --changes conflict; each change gets a row of its own");
    }
    String source = selection.source(settings.cluster().names());
    Destination destination =
        selection.changes() ? output.forChanges(source) : output.forResults(settings.key(), source);
    if (selection.skipLost() && !(destination instanceof Destination.Database)) {
      throw new InputException("--skip-lost needs --post, or a database as --output");
    }
    Columns columns =
        recipe == null ? new Columns(null, settings.keep()) : Columns.of(recipe, settings.keep());
    KeyCheck.requireDistinct(destination, columns, queries);
    return Outputs.Options.of(destination, columns, output.failureFile(), selection.changes());
  }

  /** Writes all that is there now, and ends the outputs. */
  public Tally drain() {
    return client.call(
        () -> {
          receiver.drain(this::write, this::afterPoll);
          if (!receiver.recipesInstead().isEmpty()) {
            notices.line(
                "weir: no answer that was read has that recipe, but some have "
                    + String.join(", ", receiver.recipesInstead()));
          }
          return finish();
        });
  }

  /**
   * Writes what is there and what comes until {@code stop} is done, and ends the outputs. It waits
   * for a database that is down or locked.
   */
  public Tally follow(Future<?> stop) {
    return client.call(
        () -> {
          while (!stop.isDone()) {
            receiver.poll(POLL, this::write);
            afterPollOrRecover(stop);
          }
          return finish();
        });
  }

  private void write(Channel channel, byte[] json) {
    outputs.accept(channel, json);
    if (channel == Channel.DONE) {
      notices.line("done: " + new String(json, StandardCharsets.UTF_8));
    }
  }

  private void afterPoll() {
    if (checkpoints == null) {
      outputs.flush();
    } else {
      checkpoints.commitIfDue();
    }
  }

  private void afterPollOrRecover(Future<?> stop) {
    try {
      afterPoll();
    } catch (DatabaseException fault) {
      requireNonNull(checkpoints).recover(fault, stop);
    }
  }

  private Tally finish() {
    if (checkpoints != null) {
      checkpoints.commit();
    }
    outputs.finish();
    return outputs.tally();
  }

  @Override
  public void close() {
    parts.close();
  }
}
