package dev.weir.web;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.app.client.Client;
import dev.weir.app.jobs.Activity;
import dev.weir.app.jobs.Jobs;
import dev.weir.app.jobs.Scrapes;
import dev.weir.app.jobs.ServiceJson;
import dev.weir.app.jobs.WatchChanges;
import dev.weir.event.Control;
import dev.weir.event.Json;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import dev.weir.stage.job.outgoing.RecordLimits;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/** The table of routes, which {@code schemas/openapi.json} describes. */
final class ApiRoutes {
  final Router router;
  private final Capacities capacities;
  private final Client client;
  private final Scrapes scrapes;
  private final Gate gate;

  ApiRoutes(Vertx vertx, Capacities capacities, Gate gate, Backend backend) {
    this.capacities = capacities;
    this.gate = gate;
    client = backend.client;
    scrapes = backend.scrapes;
    router = Router.router(vertx);
    JobRoutes jobs = new JobRoutes(client, backend.check);
    EditorRoutes editor = new EditorRoutes(client, backend.copies, backend.recipes);
    Activity activity = new Activity(client);
    byte[] description =
        Uncheck.get(() -> IOUtils.resourceToByteArray("/dev/weir/web/openapi.json"));

    add(HttpMethod.POST, "/v1/scrape", capacities.scrapes, this::scrape);
    post("/v1/jobs", jobs::submit, "id");
    get("/v1/jobs", jobs::list, "limit", "search", "state");
    post("/v1/inputs", jobs::readInput, "name");
    get("/v1/jobs/:id", jobs::show);
    get(
        "/v1/jobs/:id/results",
        call -> jobs.answers(call, false),
        "after",
        "limit",
        "skipLost",
        "format");
    get(
        "/v1/jobs/:id/failures",
        call -> jobs.answers(call, true),
        "reason",
        "after",
        "limit",
        "skipLost",
        "format");
    post("/v1/jobs/:id/retry", call -> jobs.steer(call, Control.Verb.RETRY), "reason");
    post("/v1/jobs/:id/pause", call -> jobs.steer(call, Control.Verb.PAUSE));
    post("/v1/jobs/:id/resume", call -> jobs.steer(call, Control.Verb.RESUME));
    post("/v1/jobs/:id/cancel", call -> jobs.steer(call, Control.Verb.CANCEL));
    show("/v1/status", () -> ServiceJson.status(client.status()));
    get(
        "/v1/activity",
        call ->
            answer(call, () -> activity.series(call.count("minutes", 15, Activity.MOST_MINUTES))),
        "minutes");
    show("/v1/instances", activity::instances);
    show("/v1/hosts", () -> ServiceJson.hosts(client.status()));
    post("/v1/hosts/:host/pause", call -> steerHost(call, Control.Verb.PAUSE));
    post("/v1/hosts/:host/resume", call -> steerHost(call, Control.Verb.RESUME));
    get("/v1/watches", this::watches, "name");
    get("/v1/watches/:name/changes", this::changes, "url", "variant", "after", "limit");
    post("/v1/watches/:name/repair", editor::startRepair, "url", "variant");
    show("/v1/recipes", () -> ServiceJson.recipes(client.offers()));
    get("/v1/recipes/:name", editor::readRecipe);
    add(HttpMethod.PUT, "/v1/recipes/:name", capacities.others, editor::saveRecipe, "replace");
    add(HttpMethod.POST, "/v1/editor/pages", capacities.scrapes, editor::loadPage);
    add(HttpMethod.POST, "/v1/editor/files", capacities.scrapes, editor::loadFile);
    add(HttpMethod.POST, "/v1/editor/edits", capacities.edits, editor::edit);
    get(
        "/v1/rights",
        call ->
            answer(
                call,
                () ->
                    Json.object()
                        .put("write", call.mayWrite())
                        .put("saveRecipes", call.mayWrite() && backend.recipes.isWritable())));
    get("/v1/openapi.json", call -> call.json(200, description));

    refuse(400, HttpProblem.BADLY_ENCODED);
    refuse(404, "there is no such route; /v1/openapi.json lists them");
    refuse(405, "the route does not take this method; /v1/openapi.json lists them");
    router.errorHandler(500, routing -> HttpProblem.of(routing.failure()).send(routing.request()));
  }

  private Future<Void> scrape(ApiCall call) {
    return call.body(RecordLimits.EVENT)
        .compose(body -> call.answer(() -> scrapes.send(body)))
        .compose(
            answer -> call.json(answer.channel() == Channel.RESULTS ? 200 : 422, answer.json()));
  }

  private Future<Void> steerHost(ApiCall call, Control.Verb verb) {
    Control control = new Control(verb, Control.host(call.path("host"), "host"), true, null);
    return call.work(() -> new Jobs(client).steer(control))
        .compose(sent -> call.json(202, Json.object().put("host", control.subject())));
  }

  private Future<Void> watches(ApiCall call) {
    String name = call.parameter("name");
    return answer(
        call,
        () ->
            ServiceJson.watches(
                client.watches().stream()
                    .filter(watch -> name == null || watch.name().equals(name))
                    .toList()));
  }

  private Future<Void> changes(ApiCall call) {
    String name = call.path("name");
    String url = call.parameter("url");
    String variant = call.parameter("variant");
    String after = call.parameter("after");
    int most = call.count("limit", JobRoutes.ITEMS, JobRoutes.MOST_ITEMS);
    return call.work(
            () -> JobRoutes.toJson(new WatchChanges(client).page(name, url, variant, after, most)))
        .compose(page -> call.json(200, page));
  }

  private void show(String path, Supplier<JsonNode> reading) {
    get(path, call -> answer(call, reading));
  }

  private static Future<Void> answer(ApiCall call, Supplier<JsonNode> reading) {
    return call.work(() -> Json.bytes(reading.get())).compose(json -> call.json(200, json));
  }

  private void get(String path, Function<ApiCall, Future<Void>> route, String... parameters) {
    add(HttpMethod.GET, path, capacities.others, route, parameters);
  }

  private void post(String path, Function<ApiCall, Future<Void>> route, String... parameters) {
    add(HttpMethod.POST, path, capacities.others, route, parameters);
  }

  private void add(
      HttpMethod method,
      String path,
      Capacities.Share share,
      Function<ApiCall, Future<Void>> route,
      String... parameters) {
    router
        .route(method, path)
        .handler(
            routing ->
                Future.succeededFuture()
                    .compose(
                        start ->
                            route.apply(
                                new ApiCall(
                                    routing,
                                    capacities,
                                    share,
                                    List.of(parameters),
                                    gate.mayWrite(routing.request()))))
                    .onFailure(fault -> HttpProblem.of(fault).send(routing.request())));
  }

  private void refuse(int status, String detail) {
    router.errorHandler(status, routing -> new HttpProblem(status, detail).send(routing.request()));
  }
}
