package dev.weir.page.site;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.UserObject;
import dev.weir.page.site.secret.Secret;
import dev.weir.recipe.query.Query;
import dev.weir.url.Url;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * How to log in to the hosts of one key. Two equal ones are the same account.
 *
 * @param key of the sites file, for messages
 * @param form finds the form on the page at {@code url}, and submits it with {@code values} as its
 *     keep
 * @param fields the same values by the names of their fields, in the file's order
 * @param secrets what is known to be secret before the form shows which value is the password
 */
public record Login(
    String key,
    Url url,
    Query form,
    ObjectNode values,
    Query loggedIn,
    Map<String, String> fields,
    List<Secret> secrets) {
  private static final List<String> KEYS = List.of("url", "form", "submit", "loggedIn");
  private static final String USUAL_FORM = "form:has(input[type=password])";

  static Login parse(JsonNode source, String key, String place, Placeholders placeholders) {
    UserObject keys = new UserObject(source, place, KEYS);
    SettingValue address =
        placeholders.fill(Objects.requireNonNullElse(keys.text("url"), ""), keys.place("url"));
    Url url = Url.parse(address.text());
    if (url == null || url.isFile()) {
      throw Fault.invalid(
          keys.place("url"),
          "must name the page with the login form, such as https://example.org/login");
    }
    ObjectNode given = keys.object("submit");
    JsonNode test = keys.any("loggedIn");
    if (given == null || given.isEmpty()) {
      throw Fault.invalid(
          keys.place("submit"),
          "is missing; give the form's values, as in {user: ann, password: \"${PASSWORD}\"}");
    } else if (test == null) {
      throw Fault.invalid(
          keys.place("loggedIn"),
          "is missing; select what only a logged-in page has, as in {css: a.logout}");
    }
    // The values travel as keep, so that no secret is part of a query's text or is read as a
    // template.
    ObjectNode submit = Json.object();
    ObjectNode values = Json.object();
    Map<String, String> fields = new LinkedHashMap<>();
    List<Secret> secrets = new ArrayList<>(address.secrets());
    if (url.credentials() != null) {
      secrets.addAll(Secret.inUserInfo(keys.place("url"), url.credentials()));
    }
    for (Map.Entry<String, JsonNode> field : given.properties()) {
      String name = "v" + values.size();
      String at = keys.place("submit." + field.getKey());
      JsonNode value = field.getValue();
      if (value.isContainerNode() || value.isNull()) {
        // Without a space after its colon, the value is a part of the name.
        throw Fault.invalid(
            keys.place("submit"),
            "each value must be a string, a number, true or false. In YAML, put a space after each colon, and quotes around the value");
      }
      SettingValue filled = placeholders.fill(value.asText(), at);
      secrets.addAll(filled.secrets());
      fields.put(field.getKey(), filled.text());
      submit.put(field.getKey(), "{" + name + "}");
      values.set(name, value.isTextual() ? TextNode.valueOf(filled.text()) : value);
    }
    ObjectNode form = selector(keys).put("follow", "/").set("submit", submit);
    return new Login(
        key,
        url,
        Query.compile(form, keys.place("form")),
        values,
        Query.test(test, keys.place("loggedIn")),
        fields,
        List.copyOf(secrets));
  }

  private static ObjectNode selector(UserObject keys) {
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

  /** Whether {@code loggedIn} has a test for answers in JSON. */
  public boolean testsJson() {
    return loggedIn.root().alternatives().stream()
        .anyMatch(test -> test.selection().jsonpath() != null);
  }

  /** Leaves out the values and the URL, which may be secret. */
  @Override
  public String toString() {
    return "the login of " + key;
  }
}
