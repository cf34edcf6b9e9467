package dev.weir.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.weir.app.client.Client;
import dev.weir.app.jobs.Download;
import dev.weir.app.jobs.EventCheck;
import dev.weir.app.jobs.InputEvents;
import dev.weir.app.jobs.JobAnswers;
import dev.weir.app.jobs.JobIntake;
import dev.weir.app.jobs.JobRequest;
import dev.weir.app.jobs.JobStatus;
import dev.weir.app.jobs.Jobs;
import dev.weir.event.Control;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.UserObject;
import dev.weir.output.format.OutputFormat;
import dev.weir.stage.job.outgoing.RecordLimits;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import java.net.URLEncoder;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The routes under {@code /v1/jobs}. */
final class JobRoutes {
  static final int ITEMS = 100;
  static final int MOST_ITEMS = 10_000;
  private static final int LONGEST_KEY = 255;

  private final Client client;
  private final Jobs jobs;
  private final JobIntake intake;

  JobRoutes(Client client, EventCheck check) {
    this.client = client;
    jobs = new Jobs(client);
    intake = new JobIntake(client, check);
  }

  Future<Void> submit(ApiCall call) {
    String key = call.header("Idempotency-Key");
    if (key != null && (key.isEmpty() || key.length() > LONGEST_KEY)) {
      throw Fault.invalid("Idempotency-Key", "must have from 1 to " + LONGEST_KEY + " characters");
    }
    String givenId = call.parameter("id");
    return call.body(Capacities.BODY)
        .compose(body -> call.work(() -> intake.submit(JobRequest.parse(body, givenId), key)))
        .compose(
            id -> {
              call.response()
                  .putHeader(
                      "Location", "/v1/jobs/" + URLEncoder.encode(id, UTF_8).replace("+", "%20"));
              return call.json(202, Json.object().put("id", id));
            });
  }

  Future<Void> list(ApiCall call) {
    int most = call.count("limit", Jobs.LISTED, Jobs.MOST_LISTED);
    String text = Objects.requireNonNullElse(call.parameter("search"), "");
    JobStatus.State state = state(call.parameter("state"));
    return call.work(
            () ->
                Json.bytes(
                    Json.array()
                        .addAll(
                            jobs.search(text, state, most).stream()
                                .map(JobStatus::toJson)
                                .toList())))
        .compose(list -> call.json(200, list));
  }

  private static JobStatus.@Nullable State state(@Nullable String name) {
    return name == null
        ? null
        : Stream.of(JobStatus.State.values())
            .filter(state -> state.json().equals(name))
            .findFirst()
            .orElseThrow(
                () -> Fault.invalid("state", "must be running, paused, done or cancelled"));
  }

  Future<Void> readInput(ApiCall call) {
    String name =
        UserObject.shorten(Objects.requireNonNullElse(call.parameter("name"), "the input"));
    return call.body(Capacities.BODY)
        .compose(
            body ->
                call.work(
                    () -> Json.bytes(Json.object().set("events", InputEvents.read(name, body)))))
        .compose(events -> call.json(200, events));
  }

  Future<Void> show(ApiCall call) {
    String id = call.path("id");
    return call.work(() -> known(id, jobs.status(id))).compose(job -> call.json(200, job.toJson()));
  }

  Future<Void> steer(ApiCall call, Control.Verb verb) {
    String id = call.path("id");
    String reason = call.parameter("reason");
    Control control =
        new Control(verb, id, false, reason == null ? null : Reason.of(reason, "reason"));
    return call.body(RecordLimits.EVENT)
        .compose(
            body -> {
              // A reason in the body would else be passed over, and everything retried.
              if (!new String(body, UTF_8).matches("\\s*(\\{\\s*}\\s*)?")) {
                throw Fault.invalid(
                    "", "this route takes no body; a retry's reason goes in ?reason=");
              }
              return call.work(() -> known(id, jobs.steerKnown(control)));
            })
        .compose(job -> call.json(202, job.toJson()));
  }

  Future<Void> answers(ApiCall call, boolean failures) {
    String id = call.path("id");
    String after = call.parameter("after");
    int most = call.count("limit", ITEMS, MOST_ITEMS);
    OutputFormat format = format(call);
    boolean skipLost = call.flag("skipLost");
    String reason = call.parameter("reason");
    Reason only = reason == null ? null : Reason.of(reason, "reason");
    Future<JobAnswers> answers =
        call.work(() -> known(id, JobAnswers.of(client, id, failures, only, skipLost)));
    if (format == null) {
      return answers
          .compose(found -> call.work(() -> toJson(found.page(after, most))))
          .compose(page -> call.json(200, page));
    }
    return answers.compose(
        found -> {
          Download file = new Download(found, format);
          return repeat(() -> call.work(file::prepare))
              .compose(ready -> download(call, found, format, file));
        });
  }

  private static @Nullable OutputFormat format(ApiCall call) {
    String name = call.parameter("format");
    if (name == null) {
      return null;
    } else if (call.parameter("after") != null || call.parameter("limit") != null) {
      throw Fault.invalid(
          "format", "gives the whole as a file, and conflicts with after and limit");
    }
    return Stream.of(OutputFormat.JSONL, OutputFormat.CSV, OutputFormat.CSV_RAW)
        .filter(format -> format.toString().equals(name))
        .findFirst()
        .orElseThrow(() -> Fault.invalid("format", "must be jsonl, csv or csv-raw"));
  }

  static byte[] toJson(JobAnswers.AnswerPage page) {
    ObjectNode json = Json.object();
    ArrayNode items = json.putArray("items");
    page.items().forEach(item -> items.addRawValue(new RawValue(new String(item, UTF_8))));
    return Json.bytes(json.put("next", page.next()));
  }

  private static Future<Void> download(
      ApiCall call, JobAnswers answers, OutputFormat format, Download file) {
    String name =
        (answers.areFailures() ? "failures" : "results") + (format.isCsv() ? ".csv" : ".jsonl");
    call.response()
        .setChunked(true)
        .putHeader(
            "Content-Type", format.isCsv() ? "text/csv; charset=utf-8" : "application/x-ndjson")
        .putHeader("Content-Disposition", "attachment; filename=\"" + name + "\"")
        .putHeader("Weir-Job-State", answers.state().json());
    return repeat(
        () ->
            call.work(() -> Optional.ofNullable(file.next()))
                .compose(
                    piece ->
                        piece.isEmpty()
                            ? call.response().end().map(true).otherwise(true)
                            : call.response()
                                .write(Buffer.buffer(piece.get()))
                                .map(false)
                                .otherwise(true)));
  }

  /** Takes one step after the other until one gives true, so that a hang-up ends the work. */
  private static Future<Void> repeat(Supplier<Future<Boolean>> step) {
    Promise<Void> done = Promise.promise();
    repeat(step, done);
    return done.future();
  }

  private static void repeat(Supplier<Future<Boolean>> step, Promise<Void> done) {
    step.get()
        .onComplete(
            last -> {
              if (last) {
                done.complete();
              } else {
                repeat(step, done);
              }
            },
            done::fail);
  }

  private static <T> T known(String id, @Nullable T found) {
    if (found == null) {
      throw HttpProblem.noJob(id);
    }
    return found;
  }
}
