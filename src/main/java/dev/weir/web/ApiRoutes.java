package dev.weir.web;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.app.client.Client;
import dev.weir.app.jobs.EventCheck;
import dev.weir.app.jobs.Jobs;
import dev.weir.app.jobs.Scrapes;
import dev.weir.app.jobs.ServiceJson;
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

  ApiRoutes(Vertx vertx, Capacities capacities, Client client, EventCheck check, Scrapes scrapes) {
    this.capacities = capacities;
    this.client = client;
    this.scrapes = scrapes;
    router = Router.router(vertx);
    JobRoutes jobs = new JobRoutes(client, check);
    byte[] description =
        Uncheck.get(() -> IOUtils.resourceToByteArray("/dev/weir/web/openapi.json"));

    add(HttpMethod.POST, "/v1/scrape", capacities.scrapes, this::scrape);
    post("/v1/jobs", jobs::submit, "id");
    get("/v1/jobs", jobs::list, "limit");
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
        "after",
        "limit",
        "skipLost",
        "format");
    post("/v1/jobs/:id/retry", call -> jobs.steer(call, Control.Verb.RETRY), "reason");
    post("/v1/jobs/:id/pause", call -> jobs.steer(call, Control.Verb.PAUSE));
    post("/v1/jobs/:id/resume", call -> jobs.steer(call, Control.Verb.RESUME));
    post("/v1/jobs/:id/cancel", call -> jobs.steer(call, Control.Verb.CANCEL));
    show("/v1/status", () -> ServiceJson.status(client.status()));
    show("/v1/hosts", () -> ServiceJson.hosts(client.status()));
    post("/v1/hosts/:host/pause", call -> steerHost(call, Control.Verb.PAUSE));
    post("/v1/hosts/:host/resume", call -> steerHost(call, Control.Verb.RESUME));
    show("/v1/watches", () -> ServiceJson.watches(client.watches()));
    show("/v1/recipes", () -> ServiceJson.recipes(client.offers()));
    get("/v1/openapi.json", call -> call.json(200, description));

    refuse(400, HttpProblem.BADLY_ENCODED);
    refuse(404, "there is no such route; /v1/openapi.json lists them");
    refuse(405, "the route does not take this method; /v1/openapi.json lists them");
    router.errorHandler(500, routing -> HttpProblem.of(routing.failure()).send(routing.request()));
  }

  private Future<Void> scrape(ApiCall call) {
    HttpProblem late =
        new HttpProblem(
            504,
            "the page has no answer after two minutes; /v1/hosts says what holds it up, and a job may wait longer");
    return call.body(RecordLimits.EVENT)
        .compose(body -> call.work(() -> scrapes.send(body)))
        .compose(
            sent -> {
              call.whenOver(() -> capacities.scrapes.threads().execute(sent::abandon));
              return call.within(Capacities.SCRAPE_WAIT, call.on(sent.answer()), late);
            })
        .compose(
            answer -> call.json(answer.channel() == Channel.RESULTS ? 200 : 422, answer.json()));
  }

  private Future<Void> steerHost(ApiCall call, Control.Verb verb) {
    Control control = new Control(verb, Control.host(call.path("host"), "host"), true, null);
    return call.work(() -> new Jobs(client).steer(control))
        .compose(sent -> call.json(202, Json.object().put("host", control.subject())));
  }

  private void show(String path, Supplier<JsonNode> reading) {
    get(
        path,
        call -> call.work(() -> Json.bytes(reading.get())).compose(json -> call.json(200, json)));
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
                                new ApiCall(routing, capacities, share, List.of(parameters))))
                    .onFailure(fault -> HttpProblem.of(fault).send(routing.request())));
  }

  private void refuse(int status, String detail) {
    router.errorHandler(status, routing -> new HttpProblem(status, detail).send(routing.request()));
  }
}
