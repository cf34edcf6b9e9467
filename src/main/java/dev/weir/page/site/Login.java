package dev.weir.page.site;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Request;
import dev.weir.page.site.secret.Secret;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.query.QueryNode;
import dev.weir.recipe.select.Selection;
import dev.weir.recipe.value.Link;
import dev.weir.url.Url;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to log in to the hosts of one key. Two equal ones are the same account.
 *
 * @param key of the sites file, for messages
 * @param recipe runs on the answer to {@code request} at {@code url}, with {@code values} as its
 *     keep. The secrets travel there, so that none is part of a query's text or is read as a
 *     template
 * @param headers templates for the session's headers, which the recipe's answer fills in
 * @param fields the values of the short form by the names of their fields, in the file's order
 * @param secrets what is known to be secret before a form shows which value is the password
 */
public record Login(
    String key,
    Url url,
    Request request,
    Query recipe,
    ObjectNode values,
    Map<String, String> headers,
    @Nullable Query loggedIn,
    Map<String, String> fields,
    List<Secret> secrets) {

  public Link firstStep() {
    return new Link(url, request, recipe.text(), values, null);
  }

  /** Whether a step of it needs the browser. */
  public boolean renders() {
    return recipe.rendersAnyPage();
  }

  /**
   * Whether its session is more than cookies. The HTML that an app's server sends then says nothing
   * of it.
   */
  public boolean givesToken() {
    return !headers.isEmpty() || renders();
  }

  /** Whether {@code loggedIn} has a test for answers in JSON. */
  public boolean testsJson() {
    return tests().anyMatch(test -> test.jsonpath() != null);
  }

  public boolean testsHtml() {
    return tests()
        .anyMatch(test -> test.jsonpath() == null || test.needsMarkup() || test.finder() != null);
  }

  private Stream<Selection> tests() {
    return loggedIn == null
        ? Stream.empty()
        : loggedIn.root().alternatives().stream().map(QueryNode::selection);
  }

  /** Leaves out the values and the URL, which may be secret. */
  @Override
  public String toString() {
    return "the login of " + key;
  }
}
