package dev.weir.page.site;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Request;
import dev.weir.event.UserObject;
import dev.weir.page.site.secret.Secret;
import dev.weir.recipe.link.Templates;
import dev.weir.recipe.query.Query;
import dev.weir.url.Url;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;

/** Reads the {@code login} of a site. A mistake is a {@link Fault} that quotes no secret. */
final class LoginEntry {
  private static final List<String> KEYS =
      List.of("url", "request", "extract", "headers", "form", "submit", "loggedIn");

  /** The keys of a recipe whose texts are sent to the site, and are templates. */
  private static final Set<String> SENT = Set.of("submit", "request", "url", "with");

  private static final Pattern PASSWORD =
      Pattern.compile("(?i)(passw(or)?d|pwd|secret|token|api_?key)(?![a-z_])");

  private static final String USUAL_FORM = "form:has(input[type=password])";

  private final UserObject keys;
  private final Placeholders placeholders;
  private final ObjectNode values = Json.object();
  private final Map<String, String> fields = new LinkedHashMap<>();
  private final List<Secret> secrets = new ArrayList<>();

  LoginEntry(JsonNode source, String place, Placeholders placeholders) {
    keys = new UserObject(source, place, KEYS);
    this.placeholders = placeholders;
  }

  Login read(String key) {
    Url url = url();
    JsonNode sent = keys.any("request");
    Request request =
        sent == null
            ? Request.GET
            : Request.parse(filled(sent, keys.place("request")), keys.place("request"));
    request
        .headers()
        .forEach(
            (name, value) ->
                secrets.addAll(
                    Secret.inHeader(keys.place("request.headers." + name), name, value)));
    Query recipe = recipe();
    JsonNode test = keys.any("loggedIn");
    Map<String, String> headers = headers(recipe);
    return new Login(
        key,
        url,
        request,
        recipe,
        values,
        headers,
        test == null ? null : Query.test(test, keys.place("loggedIn")),
        fields,
        List.copyOf(secrets));
  }

  private Url url() {
    Url url = Url.parse(fill(Objects.requireNonNullElse(keys.text("url"), ""), keys.place("url")));
    if (url == null || url.isFile()) {
      throw Fault.invalid(
          keys.place("url"),
          "must name the page with the login form, such as https://example.org/login");
    } else if (url.credentials() != null) {
      secrets.addAll(Secret.inUserInfo(keys.place("url"), url.credentials()));
    }
    return url;
  }

  private Query recipe() {
    JsonNode written = keys.any("extract");
    if (written == null) {
      boolean onlyAsks = keys.has("request") && !keys.has("submit") && !keys.has("form");
      return Query.compile(
          onlyAsks ? TextNode.valueOf("$status") : shortForm(), keys.place("form"));
    }
    String place = keys.place("extract");
    if (keys.has("form") || keys.has("submit")) {
      throw Fault.invalid(
          place, "conflicts with form and submit, which are its short form; move them into it");
    }
    Query recipe = Query.compile(asTemplates(written, place, false), place);
    if (!recipe.isOneChain()) {
      throw Fault.invalid(
          place,
          "must lead from page to page to one answer; remove each, next, entry, as: file and any follow inside fields, keep or all");
    }
    return recipe;
  }

  /** The recipe that {@code form} and {@code submit} stand for. */
  private JsonNode shortForm() {
    ObjectNode given = keys.object("submit");
    if (given == null || given.isEmpty()) {
      throw Fault.invalid(
          keys.place("submit"),
          "is missing; give the form's values, as in {user: ann, password: \"${PASSWORD}\"}, or a request or an extract");
    }
    ObjectNode submit = Json.object();
    for (Map.Entry<String, JsonNode> field : given.properties()) {
      JsonNode value = field.getValue();
      if (value.isContainerNode() || value.isNull()) {
        // Without a space after its colon, the value is a part of the name.
        throw Fault.invalid(
            keys.place("submit"),
            "each value must be a string, a number, true or false. In YAML, put a space after each colon, and quotes around the value");
      }
      String text = fill(value.asText(), keys.place("submit." + field.getKey()));
      fields.put(field.getKey(), text);
      submit.put(field.getKey(), keep(value.isTextual() ? TextNode.valueOf(text) : value));
    }
    return formSelector().put("follow", "/").set("submit", submit);
  }

  private ObjectNode formSelector() {
    JsonNode form = keys.any("form");
    if (form == null || form.isTextual()) {
      return form == null ? Json.object().put("css", USUAL_FORM) : Json.object().set("xpath", form);
    }
    UserObject selector = new UserObject(form, keys.place("form"), List.of("css", "xpath"));
    if (!selector.has("css") && !selector.has("xpath")) {
      throw Fault.invalid(
          keys.place("form"),
          "selects nothing; give css or xpath. In YAML, quote a value that starts with #");
    }
    return form.deepCopy();
  }

  private Map<String, String> headers(Query recipe) {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    List<String> known = new ArrayList<>(recipe.keepNames());
    known.addAll(Objects.requireNonNullElse(recipe.fieldNames(), List.of()));
    Objects.requireNonNullElse(keys.object("headers"), Json.object())
        .forEachEntry(
            (name, value) -> {
              String place = keys.place("headers." + name);
              if (!value.isTextual()) {
                throw Fault.invalid(
                    place, "must be a text. In YAML, quote a value that starts with {");
              }
              String template = asTemplate(value.asText(), place);
              Request.checkHeader(keys.place("headers"), name, template);
              for (String needed : Templates.names(template)) {
                if (!known.contains(needed) && !values.has(needed)) {
                  throw Fault.invalid(
                      place,
                      "{%s} must be a field or a kept value of extract"
                          .formatted(UserObject.shorten(needed)));
                }
              }
              headers.put(name, template);
            });
    return headers;
  }

  /** A copy in which each secret is filled in. */
  private JsonNode filled(JsonNode written, String place) {
    return mapTexts(written, place, this::fill);
  }

  /** A copy of a recipe in which each secret is a template. */
  private JsonNode asTemplates(JsonNode written, String place, boolean isSent) {
    if (isSent) {
      return mapTexts(written, place, this::asTemplate);
    } else if (written.asText().contains("${")) {
      throw Fault.invalid(
          place, "takes no ${...}; a secret may stand in submit, request, url and with");
    } else if (written.isArray()) {
      return Json.array()
          .addAll(written.valueStream().map(member -> asTemplates(member, place, false)).toList());
    } else if (!written.isObject()) {
      return written;
    }
    noteIfPassword(written.path("fill").asText(), written.path("with"), place + ".with");
    ObjectNode copy = Json.object();
    written.forEachEntry(
        (key, value) -> copy.set(key, asTemplates(value, place + "." + key, SENT.contains(key))));
    return copy;
  }

  private JsonNode mapTexts(JsonNode written, String place, BinaryOperator<String> change) {
    if (written.isTextual()) {
      return TextNode.valueOf(change.apply(written.textValue(), place));
    } else if (written.isArray()) {
      return Json.array()
          .addAll(written.valueStream().map(member -> mapTexts(member, place, change)).toList());
    } else if (!written.isObject()) {
      return written;
    }
    ObjectNode copy = Json.object();
    written.forEachEntry(
        (key, value) -> {
          noteIfPassword(key, value, place + "." + key);
          copy.set(key, mapTexts(value, place + "." + key, change));
        });
    return copy;
  }

  /**
   * JSON and a script's form have no password input that would mark a password which is typed into
   * the file.
   */
  private void noteIfPassword(String name, JsonNode value, String place) {
    if (value.isTextual()
        && !value.asText().matches("(?s).*\\{[\\w:].*}.*")
        && PASSWORD.matcher(name).find()) {
      secrets.add(new Secret(place, value.asText()));
    }
  }

  private String fill(String text, String place) {
    SettingValue filled = placeholders.fill(text, place);
    secrets.addAll(filled.secrets());
    return filled.text();
  }

  private String asTemplate(String text, String place) {
    SettingValue template =
        placeholders.replace(text, place, (secret, at) -> keep(TextNode.valueOf(secret)));
    secrets.addAll(template.secrets());
    return template.text();
  }

  /** Returns the template that stands for the value. */
  private String keep(JsonNode value) {
    String name = "v" + values.size();
    values.set(name, value);
    return "{" + name + "}";
  }
}
