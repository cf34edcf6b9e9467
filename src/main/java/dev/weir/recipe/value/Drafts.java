package dev.weir.recipe.value;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.answer.Problem;
import java.util.List;
import java.util.Map;

/** Builds drafts, and keeps their promise that a finished part is one {@link Draft.Known}. */
public final class Drafts {
  public static final Draft NULL = new Draft.Known(NullNode.instance);

  private Drafts() {}

  public static Draft text(String text) {
    return new Draft.Known(JsonNodeFactory.instance.textNode(text));
  }

  /** The draft of what {@link JsonText#embedded} read. */
  public static Draft of(Match read) {
    return read instanceof Match.Unreadable unreadable
        ? new Draft.Broken(Reason.EXTRACT_ERROR, unreadable.message())
        : new Draft.Known(((Match.Value) read).json());
  }

  public static Draft object(Map<String, Draft> fields) {
    ObjectNode object = Json.object();
    for (Map.Entry<String, Draft> field : fields.entrySet()) {
      if (!(field.getValue() instanceof Draft.Known known)) {
        return new Draft.Fields(fields);
      }
      object.set(field.getKey(), known.value());
    }
    return new Draft.Known(object);
  }

  public static Draft list(List<Draft> items) {
    ArrayNode list = JsonNodeFactory.instance.arrayNode(items.size());
    for (Draft item : items) {
      if (!(item instanceof Draft.Known known)) {
        return new Draft.Items(items);
      }
      list.add(known.value());
    }
    return new Draft.Known(list);
  }

  /** What a {@code required} value becomes if it is empty. The cause follows "but". */
  public static Draft.Broken unmet(String cause) {
    return new Draft.Broken(Reason.CHECK_FAILED, "is required, but " + cause);
  }

  /** Whether a list of fallbacks passes over this value. */
  public static boolean isEmpty(JsonNode value) {
    return value.isNull()
        || (value.isContainerNode() && value.isEmpty())
        || (value.isTextual() && value.textValue().isEmpty());
  }

  /** Whether anything in it, at any depth, is more than empty, 0 or false. */
  public static boolean isTruthy(JsonNode value) {
    if (value.isContainerNode()) {
      return value.valueStream().anyMatch(Drafts::isTruthy);
    }
    return value.isNumber()
        ? value.decimalValue().signum() != 0
        : value.isBoolean() ? value.booleanValue() : !isEmpty(value);
  }

  /** Whether a check has failed, whatever other pages may still add to the draft. */
  public static boolean failsCheck(Draft draft) {
    if (draft instanceof Draft.Fields fields) {
      return fields.fields().values().stream().anyMatch(Drafts::failsCheck);
    }
    if (draft instanceof Draft.Kept kept) {
      return failsCheck(kept.value());
    }
    if (draft instanceof Draft.Required required) {
      return failsCheck(required.value());
    }
    return draft instanceof Draft.Broken broken && broken.reason() == Reason.CHECK_FAILED;
  }

  /** The value of a draft that has no holes. What is broken in it becomes null, and a problem. */
  public static JsonNode finish(Draft draft, String path, String url, List<Problem> problems) {
    if (draft instanceof Draft.Fields fields) {
      ObjectNode object = Json.object();
      fields
          .fields()
          .forEach(
              (name, field) -> object.set(name, finish(field, path + "." + name, url, problems)));
      return object;
    }
    if (draft instanceof Draft.Items items) {
      ArrayNode list = Json.array();
      items
          .items()
          .forEach(item -> list.add(finish(item, path + "[" + list.size() + "]", url, problems)));
      return list;
    }
    if (draft instanceof Draft.Broken broken) {
      problems.add(new Problem(path, url, broken.reason(), broken.message()));
      return NullNode.instance;
    }
    return ((Draft.Known) draft).value();
  }

  /** Roughly the heap that a value takes. */
  public static long weight(JsonNode value) {
    long weight = 48L + (value.isTextual() ? value.textValue().length() : 0);
    for (JsonNode member : value) {
      weight += weight(member);
    }
    return weight;
  }
}
