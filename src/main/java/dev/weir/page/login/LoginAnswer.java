package dev.weir.page.login;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.event.answer.Problem;
import dev.weir.page.call.SessionTokens;
import dev.weir.page.site.Login;
import dev.weir.recipe.extract.Found;
import dev.weir.recipe.link.Templates;
import dev.weir.recipe.value.Drafts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes a session's tokens from the answer of a login's recipe. No message quotes the answer. */
final class LoginAnswer {
  private LoginAnswer() {}

  /**
   * {@code found} is null if nothing needs the answer. It throws {@link LoginFailed} if that lacks
   * a value.
   */
  static SessionTokens tokens(
      Login login, @Nullable Found found, SessionTokens.OfApp app, long askedAt) {
    ObjectNode named = Json.object();
    if (found instanceof Found.Answer answer) {
      List<Problem> problems = new ArrayList<>(answer.problems());
      JsonNode value = Drafts.finish(answer.value(), "value", "", problems);
      for (Problem problem : problems) {
        if (problem.reason() == Reason.CHECK_FAILED) {
          throw new LoginFailed(
              "its answer lacks " + problem.path() + ", which is required; check the password");
        }
      }
      named.setAll(answer.keep());
      value.forEachEntry(named::set);
    } else if (found != null) {
      throw new LoginFailed(
          "its last page gives no answer; check the password, and the last query of extract");
    }
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    login.headers().forEach((name, template) -> headers.put(name, filled(template, named)));
    List<String> values =
        login.headers().values().stream()
            .flatMap(template -> Templates.names(template).stream())
            .map(name -> named.get(name).asText())
            .toList();
    return SessionTokens.of(login.key() + ".login", headers, values, app, askedAt);
  }

  private static String filled(String template, ObjectNode named) {
    for (String name : Templates.names(template)) {
      if (named.path(name).isContainerNode() || named.path(name).asText("").isBlank()) {
        throw new LoginFailed(
            "its answer has no text for {%s}; check the password, and the query of that field"
                .formatted(name));
      }
    }
    String value = Templates.fillJson(TextNode.valueOf(template), named, false).asText().strip();
    if (!Request.fitsHeader(value)) {
      throw new LoginFailed("its answer has a token that cannot stand in a header");
    }
    return value;
  }
}
