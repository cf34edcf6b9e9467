package dev.weir.app.editor;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.UserObject;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One step in the editor.
 *
 * @param page the id of the page's copy; without one, the recipe is only checked
 * @param depth how many follows lie between the recipe's first page and this one
 * @param node the number of the clicked element
 * @param field the one to change; for a click that adds, the one that it may be another example of
 * @param name the field's new one; for a repair, that of the watch
 * @param source for a repair, the watch's URL
 * @param variant beside that, if it is not the first
 * @param earlier the ids of other pages at this depth
 */
public record EditRequest(
    Action action,
    String recipe,
    @Nullable String page,
    int depth,
    int node,
    @Nullable String field,
    String name,
    String source,
    @Nullable String variant,
    List<String> earlier) {
  private static final int MOST_EARLIER = 3;
  private static final int DEEPEST = 20;

  /** What to do before the recipe's matches are shown. */
  public enum Action {
    SHOW,
    /** The page has just been loaded, so an empty recipe gets a proposal. */
    OPEN,
    PROPOSE,
    TAKE_VALUE,
    TAKE_ADDRESS,
    REFINE,
    RENAME,
    REMOVE,
    PAGE,
    STOP_PAGING,
    FOLLOW,
    STOP_FOLLOWING,
    REPAIR;

    String json() {
      return UserObject.camelCase(name());
    }
  }

  /** A mistake throws a {@link Fault}. */
  public static EditRequest parse(ObjectNode body) {
    UserObject json =
        new UserObject(
            body,
            "",
            List.of(
                "action", "recipe", "page", "depth", "node", "field", "name", "source", "variant",
                "earlier"));
    String action = Objects.requireNonNullElse(json.text("action"), Action.SHOW.json());
    List<String> actions = Stream.of(Action.values()).map(Action::json).toList();
    if (!actions.contains(action)) {
      throw Fault.invalid("action", "is unknown; " + UserObject.remedy(action, actions));
    }
    return new EditRequest(
        Action.values()[actions.indexOf(action)],
        body.path("recipe").asText(""),
        json.text("page"),
        Math.max(0, Math.min(DEEPEST, body.path("depth").asInt())),
        body.path("node").asInt(),
        json.text("field"),
        body.path("name").asText(""),
        body.path("source").asText(""),
        body.path("variant").textValue(),
        Json.texts(body.path("earlier")).stream().limit(MOST_EARLIER).toList());
  }

  /** Where the page's query stands in the recipe. */
  JsonPointer place() {
    return JsonPointer.compile("/follow".repeat(depth));
  }
}
