package dev.weir.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Request;
import dev.weir.event.UserObject;
import dev.weir.select.PageContext;
import dev.weir.url.Url;
import dev.weir.value.Link;
import java.net.URLEncoder;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a {@code follow} goes: to the match's link, or to {@code url}, with a GET or with {@code
 * request}. In both, {@code {name}} is filled from {@code keep}, and {@code {{name}}} stays {@code
 * {name}}.
 */
public record FollowTarget(Take.Value link, @Nullable String url, @Nullable JsonNode request) {
  private static final String NAME = "[\\p{L}_][\\p{L}\\p{N}_.-]*+";
  private static final Pattern PLACEHOLDER =
      Pattern.compile("\\{(\\{" + NAME + "\\})\\}|\\{(" + NAME + ")\\}");

  /** The link; or a {@link Unmade} that says why there is none. */
  public Link resolve(Match match, String query, ObjectNode keep, PageContext context) {
    String text = url != null ? fillUrl(url, keep) : linkOf(match, context);
    if (text == null) {
      throw new Unmade("the match has no link to follow");
    }
    Url resolved = context.links().resolve(text, match);
    if (resolved == null) {
      throw new Unmade(
          "'"
              + UserObject.shorten(text)
              + "' is not an HTTP or HTTPS link, so it cannot be followed");
    }
    return new Link(
        resolved, request == null ? Request.GET : fillRequest(request, keep), query, keep, null);
  }

  /** Whether a template takes this entry of keep. */
  boolean fills(String name) {
    return PLACEHOLDER
        .matcher(url + " " + request)
        .results()
        .anyMatch(found -> name.equals(found.group(2)));
  }

  /** A link that cannot be made. It fails one match, whereas a {@link Fault} fails the page. */
  public static final class Unmade extends RuntimeException {
    public Unmade(String message) {
      super(message, null, false, false);
    }

    @Override
    public String getMessage() {
      return String.valueOf(super.getMessage());
    }
  }

  private @Nullable String linkOf(Match match, PageContext context) {
    if (request != null && match instanceof Match.Markup markup && markup.node().nameIs("form")) {
      String action = markup.node().attr("action");
      return action.isBlank() ? context.page().finalUrl().toString() : action;
    }
    return link.linkOf(match);
  }

  private static String fillUrl(String template, ObjectNode keep) {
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
            throw new Unmade(
                "keep." + name + " is '" + text + "', which cannot stand in a URL's path");
          }
          return URLEncoder.encode(text, UTF_8).replace("+", "%20");
        });
  }

  private static Request fillRequest(JsonNode template, ObjectNode keep) {
    ObjectNode filled = Json.object();
    template.forEachEntry(
        (key, value) ->
            filled.set(key, fillJson(value, keep, key.equals("json") || key.equals("form"))));
    try {
      return Request.parse(filled, "request");
    } catch (Fault e) {
      throw new Unmade(e.getMessage());
    }
  }

  /**
   * With {@code typed}, a string that is nothing but a placeholder becomes the kept value itself.
   */
  private static JsonNode fillJson(JsonNode template, ObjectNode keep, boolean typed) {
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
      throw new Unmade(
          "{"
              + name
              + "} needs a string or a number, but keep."
              + name
              + " is "
              + UserObject.kind(value));
    }
    return value.asText();
  }

  private static JsonNode value(String name, ObjectNode keep) {
    if (!keep.hasNonNull(name)) {
      throw new Unmade(
          "{"
              + name
              + "} has no value: keep."
              + name
              + " is "
              + (keep.has(name) ? "null" : "missing"));
    }
    return keep.get(name);
  }
}
