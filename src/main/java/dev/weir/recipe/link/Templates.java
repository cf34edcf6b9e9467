package dev.weir.recipe.link;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Request;
import dev.weir.event.UserObject;
import dev.weir.recipe.link.FollowTarget.NoLink;
import dev.weir.url.Percent;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Fills each {@code {name}} from {@code keep}, and turns {@code {{name}}} into {@code {name}}. A
 * name without a value throws {@link NoLink}.
 */
public final class Templates {
  private static final String NAME = "[\\p{L}_][\\p{L}\\p{N}_.-]*+";
  private static final Pattern PLACEHOLDER =
      Pattern.compile("\\{(\\{" + NAME + "\\})\\}|\\{(" + NAME + ")\\}");

  private Templates() {}

  /** The kept values that a template needs. */
  public static List<String> names(String template) {
    return PLACEHOLDER
        .matcher(template)
        .results()
        .map(found -> found.group(2))
        .filter(Objects::nonNull)
        .toList();
  }

  static String fillUrl(String template, ObjectNode keep) {
    String only = onlyName(template);
    if (only != null) {
      return text(only, keep);
    }
    return fill(
        template,
        name -> {
          String text = text(name, keep);
          // Even percent-encoded, these two would climb out of their place in the path.
          if (text.matches("\\.\\.?") && template.split("[?#]", 2)[0].contains("{" + name + "}")) {
            throw new NoLink(
                "keep." + name + " is '" + text + "', which cannot stand in a URL's path");
          }
          return Percent.encode(text);
        });
  }

  static Request fillRequest(JsonNode template, ObjectNode keep) {
    ObjectNode filled = Json.object();
    template.forEachEntry(
        (key, value) ->
            filled.set(key, fillJson(value, keep, key.equals("json") || key.equals("form"))));
    try {
      return Request.parse(filled, "request");
    } catch (Fault e) {
      throw new NoLink(e.getMessage());
    }
  }

  /**
   * With {@code typed}, a string that is nothing but a placeholder becomes the kept value itself.
   */
  public static JsonNode fillJson(JsonNode template, ObjectNode keep, boolean typed) {
    if (template.isTextual()) {
      String only = typed ? onlyName(template.textValue()) : null;
      return only != null
          ? value(only, keep)
          : keep.textNode(fill(template.textValue(), name -> text(name, keep)));
    }
    if (template.isObject()) {
      ObjectNode object = Json.object();
      template.forEachEntry((key, value) -> object.set(key, fillJson(value, keep, typed)));
      return object;
    }
    return template.isArray()
        ? keep.arrayNode()
            .addAll(template.valueStream().map(member -> fillJson(member, keep, typed)).toList())
        : template;
  }

  private static @Nullable String onlyName(String template) {
    Matcher whole = PLACEHOLDER.matcher(template);
    return whole.matches() ? whole.group(2) : null;
  }

  private static String fill(String template, UnaryOperator<String> values) {
    return PLACEHOLDER
        .matcher(template)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    found.group(1) != null ? found.group(1) : values.apply(found.group(2))));
  }

  private static String text(String name, ObjectNode keep) {
    JsonNode value = value(name, keep);
    if (value.isContainerNode()) {
      throw new NoLink(
          "{%s} needs a string or a number, but keep.%s is %s"
              .formatted(name, name, UserObject.kind(value)));
    }
    return value.asText();
  }

  private static JsonNode value(String name, ObjectNode keep) {
    if (!keep.hasNonNull(name)) {
      throw new NoLink(
          "{%s} has no value: keep.%s is %s"
              .formatted(name, name, keep.has(name) ? "null" : "missing"));
    }
    return keep.get(name);
  }
}
