package dev.weir.app.editor;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Fault;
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

  /** The whole recipe afterwards; missing if nothing is left of it. */
  JsonNode apply(Supplier<Before> before) {
    String name = Objects.requireNonNullElse(request.field(), "");
    return switch (request.action()) {
      case SHOW -> recipe;
      case OPEN -> own.isMissingNode() ? proposed() : own.isArray() ? recipe : with(own);
      case PROPOSE -> proposed();
      case TAKE_VALUE -> with(picker().value(clicked(), request.field()));
      case TAKE_ADDRESS -> with(picker().address(clicked(), request.field()));
      case REFINE -> with(picker().refine(name, clicked()));
      case RENAME -> with(new Picked(layout().renamed(name, request.name()), request.name(), ""));
      case REMOVE -> withRest(layout().withoutField(name).query());
      case PAGE -> with(picker().next(clicked()).query());
      case STOP_PAGING -> with(layout().without("next").query());
      case FOLLOW -> {
        followed = picker().addressOf(clicked());
        yield with(picker().follow(clicked()));
      }
      case STOP_FOLLOWING -> withRest(layout().notFollowing().query());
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
      notes.add("Weir finds no list, item or article here. Click the values that you want.");
      return recipe;
    } else if (!learned.complete()) {
      notes.add(learned.notes().get(0));
    }
    return with(query);
  }

  private JsonNode with(Picked picked) {
    field = picked.field();
    if (!picked.note().isEmpty()) {
      notes.add(picked.note());
    }
    return with(picked.layout().query());
  }

  /** A query that has lost its last field goes as a whole. */
  private JsonNode withRest(ObjectNode query) {
    if (query.has("fields") || query.has("follow")) {
      return with(query);
    } else if (request.depth() > 0) {
      throw Fault.invalid("", "a followed page needs one field; add another first");
    }
    return MissingNode.getInstance();
  }

  /** The recipe with this query for the page, which it loads as the editor has. */
  private JsonNode with(JsonNode query) {
    JsonNode loaded = query;
    if (page.isRendered() && !query.has("render")) {
      loaded = Json.object().put("render", true).setAll(Queries.keys(query));
    } else if (!page.isRendered()
        && page.isHtml()
        && query.has("render")
        && query.get("render").asBoolean(true)) {
      loaded = Queries.keys(query).without("render");
    }
    return Queries.replace(recipe, request.place(), loaded);
  }
}
