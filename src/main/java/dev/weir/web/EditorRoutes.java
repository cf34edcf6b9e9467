package dev.weir.web;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.app.client.Client;
import dev.weir.app.editor.EditRequest;
import dev.weir.app.editor.Editor;
import dev.weir.app.editor.PageCopies;
import dev.weir.app.editor.RecipeFiles;
import dev.weir.app.learn.LoadQuery;
import dev.weir.event.Event;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.url.Url;
import io.vertx.core.Future;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The routes of the recipe editor, and of the recipes' files. */
final class EditorRoutes {
  private static final int BODY = 1 << 20;

  private final PageCopies copies;
  private final RecipeFiles files;
  private final Editor editor;

  EditorRoutes(Client client, PageCopies copies, RecipeFiles files) {
    this.copies = copies;
    this.files = files;
    editor = new Editor(client, copies, files);
  }

  Future<Void> loadPage(ApiCall call) {
    return call.body(BODY)
        .compose(
            body ->
                call.work(() -> Event.read(body))
                    .compose(
                        json -> {
                          Url url = url(json, "url");
                          boolean render = json.path("render").asBoolean();
                          return call.work(
                                  () ->
                                      editor.loading(
                                          EditRequest.parse(json.without(List.of("url", "render"))),
                                          render))
                              .compose(query -> load(call, url, query));
                        }))
        .compose(page -> call.json(200, page));
  }

  /** A query that may itself be at fault is tried again with less. */
  private Future<byte[]> load(ApiCall call, Url url, LoadQuery query) {
    return call.answer(() -> copies.request(url, query))
        .compose(
            answer -> {
              JsonNode json = Json.read(answer.json());
              LoadQuery.Fallback less = query.after(json.path("reason").asText(), url);
              return less != null
                  ? load(call, url, less.query())
                  : call.work(() -> Json.bytes(editor.open(answer.place(), result(json))));
            });
  }

  Future<Void> loadFile(ApiCall call) {
    return call.body(BODY)
        .map(Event::read)
        .compose(json -> call.answer(() -> copies.requestFile(url(json, "url"), url(json, "page"))))
        .compose(
            answer ->
                call.work(() -> Json.bytes(PageCopies.file(result(Json.read(answer.json()))))))
        .compose(file -> call.json(200, file));
  }

  private static Url url(JsonNode request, String key) {
    Url url = Url.parse(request.path(key).asText());
    if (url == null || url.isFile()) {
      throw Fault.invalid(key, "must be a whole URL, such as https://example.org/page");
    }
    return url;
  }

  private static JsonNode result(JsonNode answer) {
    if (answer.has("reason")) {
      throw new HttpProblem(
          422,
          "%s (%s)".formatted(answer.path("message").asText(), answer.path("reason").asText()));
    }
    return answer;
  }

  Future<Void> startRepair(ApiCall call) {
    String name = call.path("name");
    String url = Objects.requireNonNullElse(call.parameter("url"), "");
    String variant = call.parameter("variant");
    return call.work(() -> editor.startRepair(name, url, variant))
        .compose(json -> call.json(200, json));
  }

  Future<Void> edit(ApiCall call) {
    return call.body(BODY)
        .compose(
            body -> call.work(() -> Json.bytes(editor.apply(EditRequest.parse(Event.read(body))))))
        .compose(json -> call.json(200, json));
  }

  /** A recipe may hold a form's password. */
  Future<Void> readRecipe(ApiCall call) {
    if (!call.mayWrite()) {
      throw new HttpProblem(403, "this token may not read a recipe's text");
    }
    String name = call.path("name");
    return call.work(() -> Optional.ofNullable(files.read(name)))
        .map(
            text ->
                text.orElseThrow(
                    () -> new HttpProblem(404, "this server has no file for that recipe")))
        .compose(text -> call.json(200, Json.object().put("recipe", text)));
  }

  Future<Void> saveRecipe(ApiCall call) {
    String name = call.path("name");
    boolean replace = call.flag("replace");
    return call.body(BODY)
        .compose(
            body ->
                call.work(
                    () -> files.save(name, Event.read(body).path("recipe").asText(), replace)))
        .compose(
            saved -> {
              if (!saved) {
                throw new HttpProblem(
                    409, "there is a recipe of that name; ?replace=true replaces it");
              }
              return call.json(200, Json.object().put("name", name));
            });
  }
}
