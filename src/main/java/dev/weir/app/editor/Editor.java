package dev.weir.app.editor;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.app.client.Client;
import dev.weir.app.jobs.Refusal;
import dev.weir.app.learn.LoadQuery;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.answer.Problem;
import dev.weir.learn.page.Sample;
import dev.weir.learn.pick.Preview;
import dev.weir.limit.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The editor's steps. It keeps nothing between them, as each brings its recipe. For any thread. */
public final class Editor {
  private static final Duration STEP_TIME = Duration.ofSeconds(20);
  private static final int MOST_PROBLEMS = 5;

  private final PageCopies copies;
  private final WatchPast watches;
  private final RecipeFiles files;

  public Editor(Client client, PageCopies copies, RecipeFiles files) {
    this.copies = copies;
    this.files = files;
    watches = new WatchPast(client, files);
  }

  /** How to load a page for this step's recipe, which may name a charset or things to click. */
  public LoadQuery loading(EditRequest request, boolean render) {
    ObjectNode own =
        RecipeDraft.of(request.recipe(), files).json().at(request.place())
                instanceof ObjectNode keys
            ? keys.deepCopy()
            : Json.object();
    if (!render || !own.path("render").isObject()) {
      own.remove("render");
    }
    return LoadQuery.forRecipe(own, render);
  }

  /** The recipe of a watch, and the page on which to repair it. */
  public ObjectNode startRepair(String watch, String url, @Nullable String variant) {
    WatchPast.Known past = watches.find(watch, url, variant);
    JsonNode recipe = RecipeDraft.of(past.recipe(), files).json();
    // A result's fields come from the last page of the recipe's follows, or from beyond it.
    JsonNode last = recipe;
    int depth = 0;
    for (; past.isPageOfResult() && last.has("follow"); depth++) {
      last = last.get("follow");
    }
    JsonNode fields = last.path("fields");
    return Json.object()
        .put("depth", depth)
        .put(
            "through",
            past.vanished().stream()
                .filter(name -> fields.path(name).has("follow"))
                .findFirst()
                .orElse(null))
        .put("recipe", past.recipe())
        .put("recipeName", past.recipeName())
        .put("page", past.page())
        .put(
            "render",
            recipe.findValues("render").stream().anyMatch(render -> render.asBoolean(true)));
  }

  /** The page that a result holds, ready to be shown. */
  public ObjectNode open(String id, JsonNode result) {
    return copies.open(id, result).toJson().put("id", id);
  }

  /**
   * The recipe after the step, with what it gives on the page. A refused step throws a {@link
   * Fault}.
   */
  public ObjectNode apply(EditRequest request) {
    boolean repairs = request.action() == EditRequest.Action.REPAIR;
    WatchPast.Known past =
        repairs ? watches.find(request.name(), request.source(), request.variant()) : null;
    RecipeDraft draft = RecipeDraft.of(request.recipe(), files);
    String id = request.page();
    if (id == null || draft.mistake() != null) {
      return describe(draft);
    } else if (request.depth() > 0 && draft.json().at(request.place()).isMissingNode()) {
      // An undo or an edit of the text has taken the follow away.
      return describe(draft).put("depth", 0);
    }
    ShownPage page = copies.find(id);
    if (page == null) {
      throw new Refusal(Refusal.Kind.GONE, "the copy of the page has expired; load it again");
    }
    List<Sample> earlier =
        request.earlier().stream()
            .flatMap(other -> Stream.ofNullable(copies.find(other)))
            .map(other -> other.sample)
            .toList();
    return carryOut(request, page, new Edit(request, page, earlier, draft.json()), draft, past);
  }

  /** One at a time, since a page's tree belongs to one thread. */
  private synchronized ObjectNode carryOut(
      EditRequest request,
      ShownPage page,
      Edit edit,
      RecipeDraft draft,
      WatchPast.@Nullable Known past) {
    try (Deadline deadline = Deadline.after(STEP_TIME)) {
      RecipeDraft changed =
          draft.changedTo(edit.apply(() -> Objects.requireNonNull(past).results()));
      deadline.check();
      ObjectNode json = describe(changed).put("field", edit.field);
      edit.notes.forEach(json.putArray("notes")::add);
      JsonNode own = changed.json().at(request.place());
      if (own.has("render")
          && own.get("render").asBoolean(true)
          && page.isHtml()
          && !page.isRendered()) {
        json.withArrayProperty("notes")
            .add(
                "The recipe renders this page, so a job may give other values. Tick Render, and load it again.");
      }
      if (changed.mistake() == null && !own.isMissingNode()) {
        try {
          json.set("preview", toJson(Preview.of(page.sample, own), own, page));
        } catch (Fault fault) {
          json.set(
              "error", changed.at("follow.".repeat(request.depth()) + fault.getMessage()).toJson());
        }
      }
      return edit.followed == null ? json : json.put("followed", edit.followed);
    }
  }

  private static ObjectNode describe(RecipeDraft draft) {
    ObjectNode json = Json.object().put("recipe", draft.text());
    if (draft.mistake() != null) {
      return json.set("error", draft.mistake().toJson());
    }
    return draft.json().isMissingNode() ? json : json.set("query", draft.query());
  }

  private static ObjectNode toJson(Preview preview, JsonNode query, ShownPage page) {
    ObjectNode json = Json.object().put("total", preview.total());
    json.putArray("rows").addAll(preview.rows());
    ArrayNode fields = json.putArray("fields");
    preview
        .elements()
        .forEach(
            (name, elements) ->
                fields
                    .addObject()
                    .put("name", name)
                    .put(
                        "follows",
                        query
                            .path(query.has("follow") ? "keep" : "fields")
                            .path(name)
                            .has("follow"))
                    .put("filled", preview.filled().get(name))
                    .set("nodes", page.numbers(elements)));
    ArrayNode problems = json.putArray("problems");
    preview.problems().stream()
        .map(Problem::sentence)
        .distinct()
        .limit(MOST_PROBLEMS)
        .forEach(problems::add);
    json.set("items", page.numbers(preview.items()));
    if (query.has("next")) {
      json.set("next", page.numbers(preview.next()));
    }
    json.put("follows", query.has("follow"));
    return preview.followed() == null ? json : json.put("followed", preview.followed());
  }
}
