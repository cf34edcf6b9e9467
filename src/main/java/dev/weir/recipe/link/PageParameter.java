package dev.weir.recipe.link;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.document.PageBody;
import dev.weir.event.FormData;
import dev.weir.event.Request;
import dev.weir.limit.Deadline;
import dev.weir.recipe.select.PageContext;
import dev.weir.recipe.value.Link;
import dev.weir.recipe.value.Paging;
import dev.weir.url.CanonicalUrl;
import dev.weir.url.Url;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * A pager's parameter in one request. It lives where it already stands; failing that, in the form
 * or JSON body if there is one; else in the URL. In JSON, {@code variables.after} names a nested
 * key.
 */
public record PageParameter(String name, Link link) {
  public @Nullable JsonNode value() {
    FormData submitted = submitted();
    if (submitted != null) {
      return TextNode.valueOf(submitted.value(name));
    }
    ObjectNode holder = holder(body());
    if (holder != null && inBody()) {
      return holder.get(key());
    }
    String value = link.url().http().queryParameter(name);
    return value == null ? null : JsonNodeFactory.instance.textNode(value);
  }

  public static String text(JsonNode value) {
    return value.isContainerNode() ? value.toString() : value.asText();
  }

  /**
   * The numbers that the parameter has in the page's links to other pages of the same list. It
   * searches the text, so that it finds them in HTML, in JSON and in the {@code Link} header alike.
   */
  public Stream<BigDecimal> linkedNumbers(PageContext context) {
    PageBody body = context.body();
    Url page = context.page().finalUrl();
    if (body == null || page.isFile() || link.request().hasBody()) {
      return Stream.empty();
    }
    String text = String.join(" ", context.page().headers().apply("Link")) + " " + body.text();
    String list = withoutIt(page);
    Set<String> links = new HashSet<>();
    for (int at = text.indexOf(name + "="); at >= 0; at = text.indexOf(name + "=", at)) {
      Deadline.current().tick();
      int start = at;
      while (start > 0 && !endsUrl(text.charAt(start - 1))) {
        start--;
      }
      do {
        at++;
      } while (at < text.length() && !endsUrl(text.charAt(at)));
      links.add(text.substring(start, at));
    }
    return links.stream()
        .map(written -> written.replaceAll("^href=|\\\\(?=/|$)", ""))
        .map(written -> page.resolve(written.replaceAll("&amp;|&#0*38;|\\\\u0026", "&")))
        .filter(Objects::nonNull)
        .filter(url -> withoutIt(url).equals(list))
        .map(url -> Objects.toString(url.http().queryParameter(name)))
        .filter(number -> number.matches("-?\\d{1,18}"))
        .map(BigDecimal::new);
  }

  private static boolean endsUrl(char c) {
    return c <= ' ' || c == '"' || c == '\'' || c == '<' || c == '>';
  }

  private String withoutIt(Url url) {
    return CanonicalUrl.withinSite(
        requireNonNull(Url.of(url.http().newBuilder().removeAllQueryParameters(name).build())));
  }

  /** The same request with another value. */
  public Link with(JsonNode value, String query, ObjectNode keep, Paging paging) {
    Request request = link.request();
    FormData submitted = submitted();
    if (submitted != null) {
      return new Link(
          link.url(),
          Request.post(submitted.with(Map.of(name, List.of(text(value))))),
          query,
          keep,
          paging);
    }
    ObjectNode body = body();
    if (body == null || !inBody()) {
      HttpUrl url = link.url().http().newBuilder().setQueryParameter(name, text(value)).build();
      return new Link(requireNonNull(Url.of(url)), request, query, keep, paging);
    }
    ObjectNode changed = body.deepCopy();
    boolean form = request.form() != null;
    ObjectNode holder = requireNonNull(holder(changed));
    holder.set(key(), form ? changed.textNode(text(value)) : value);
    Request next =
        new Request(
            request.method(),
            request.headers(),
            null,
            form ? null : changed,
            form ? changed : null,
            request.timeout());
    return new Link(link.url(), next, query, keep, paging);
  }

  /** The form that {@code submit} has sent, if the parameter belongs there. */
  private @Nullable FormData submitted() {
    FormData form = link.request().submitted();
    return form != null
            && (form.value(name) != null || !link.url().http().queryParameterNames().contains(name))
        ? form
        : null;
  }

  private @Nullable ObjectNode body() {
    return link.request().json() instanceof ObjectNode json ? json : link.request().form();
  }

  private boolean inBody() {
    ObjectNode holder = holder(body());
    return holder != null
        && (holder.has(key()) || !link.url().http().queryParameterNames().contains(name));
  }

  /** The object that holds the parameter, or should. */
  private @Nullable ObjectNode holder(@Nullable ObjectNode body) {
    return body != null && isNested() ? (ObjectNode) body.at(parentPointer()) : body;
  }

  private String key() {
    return isNested() ? name.substring(name.lastIndexOf('.') + 1) : name;
  }

  private boolean isNested() {
    ObjectNode body = body();
    return body != null
        && name.contains(".")
        && !body.has(name)
        && body.at(parentPointer()).isObject();
  }

  private String parentPointer() {
    return "/" + name.substring(0, name.lastIndexOf('.')).replace('.', '/');
  }
}
