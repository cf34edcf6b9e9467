package dev.weir.app.editor;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Json;
import dev.weir.learn.Learned;
import dev.weir.learn.Learner;
import dev.weir.learn.history.Queries;
import dev.weir.learn.page.Sample;
import dev.weir.learn.pick.FieldLayout;
import dev.weir.learn.pick.Picked;
import dev.weir.learn.pick.Picker;
import dev.weir.learn.repair.Before;
import dev.weir.learn.repair.Repair;
import dev.weir.learn.repair.Repairer;
import dev.weir.learn.text.RecipeEditor;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** Carries out one {@link EditRequest} on a recipe that is valid or blank. */
final class Edit {
  private static final List<String> SETTINGS =
      List.of("render", "charset", "accept", "entry", "blockedIf", "output");

  private final EditRequest request;
  private final ShownPage page;
  private final List<Sample> earlier;
  private final JsonNode recipe;
  private final JsonNode own;

  final List<String> notes = new ArrayList<>();

  /** The field that the step was about. */
  @Nullable String field;

  /** The page that the editor should go on to. */
  @Nullable String followed;

  Edit(EditRequest request, ShownPage page, List<Sample> earlier, JsonNode recipe) {
    this.request = request;
    this.page = page;
    this.earlier = earlier;
    this.recipe = recipe;
    own = recipe.at(request.place());
    field = request.field();
  }

  /** The whole recipe afterwards. */
  JsonNode apply(Supplier<Before> before) {
    String name = Objects.requireNonNullElse(request.field(), "");
    return switch (request.action()) {
      case SHOW -> recipe;
      case OPEN ->
          own.isMissingNode() ? proposed() : own.isArray() ? recipe : withQuery(asLoaded());
      case PROPOSE -> proposed();
      case TAKE_VALUE -> after(picker().value(clicked(), request.field()));
      case TAKE_ADDRESS -> after(picker().address(clicked(), request.field()));
      case REFINE -> after(picker().refine(name, clicked()));
      case RENAME -> renamed(name, request.name());
      case REMOVE -> withQuery(layout().withoutField(name).query());
      case PAGE -> withQuery(picker().next(clicked()).query());
      case STOP_PAGING -> withQuery(layout().without("next").query());
      case FOLLOW -> {
        followed = picker().addressOf(clicked());
        yield after(picker().follow(clicked()));
      }
      case STOP_FOLLOWING -> withQuery(layout().notFollowing().query());
      case REPAIR -> {
        Repair repair = Repairer.repair(recipe, page.sample, before.get());
        notes.addAll(repair.notes());
        yield RecipeEditor.changed(recipe, repair.changes());
      }
    };
  }

  private FieldLayout layout() {
    return FieldLayout.of(own);
  }

  private Picker picker() {
    return new Picker(page.sample, earlier, layout());
  }

  private Element clicked() {
    return page.element(request.node());
  }

  private JsonNode proposed() {
    Learned learned = Learner.fromPage(page.sample);
    JsonNode query = learned.recipe();
    if (query == null) {
      notes.add(
          "Weir finds no list, item or article here."
              + (page.isHtml() ? " Click the values that you want." : ""));
      return recipe;
    } else if (!learned.complete()) {
      notes.add(learned.notes().get(0));
    }
    // How the page is loaded, and where its rows go, is no part of a proposal.
    ObjectNode kept =
        own instanceof ObjectNode keys ? keys.deepCopy().retain(SETTINGS) : Json.object();
    return withQuery(kept.setAll(Queries.keys(query)));
  }

  private JsonNode renamed(String name, String newName) {
    JsonNode changed = after(new Picked(layout().renamed(name, newName), newName, ""));
    JsonPointer key = JsonPointer.compile("/output/key");
    return changed.at(key).asText().equals(name)
        ? Queries.replace(changed, key, TextNode.valueOf(newName))
        : changed;
  }

  private JsonNode after(Picked picked) {
    field = picked.field();
    if (!picked.note().isEmpty()) {
      notes.add(picked.note());
    }
    return withQuery(picked.layout().query());
  }

  /** The page's query, without a plain {@code render} if the user has loaded the page without. */
  private JsonNode asLoaded() {
    if (page.isRendered() || !page.isHtml() || !own.path("render").booleanValue()) {
      return own;
    }
    notes.add("The recipe no longer renders this page, as you have loaded it without.");
    return Queries.keys(own).without("render");
  }

  /** The recipe with this query for the page, which is rendered if the editor's copy is. */
  private JsonNode withQuery(JsonNode query) {
    boolean lacksRender = page.isRendered() && !query.has("render");
    return Queries.replace(
        recipe,
        request.place(),
        lacksRender ? Json.object().put("render", true).setAll(Queries.keys(query)) : query);
  }
}
