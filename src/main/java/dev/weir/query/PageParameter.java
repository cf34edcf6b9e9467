package dev.weir.query;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.FormData;
import dev.weir.event.Request;
import dev.weir.url.Url;
import dev.weir.value.Link;
import dev.weir.value.Paging;
import java.util.List;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * A pager's parameter in one request. It lives where it already stands; failing that, in the form
 * or JSON body if there is one; else in the URL. In JSON, {@code variables.after} names a nested
 * key.
 */
record PageParameter(String name, Link link) {
  @Nullable JsonNode value() {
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

  static String text(JsonNode value) {
    return value.isContainerNode() ? value.toString() : value.asText();
  }

  /** The same request with another value. */
  Link with(JsonNode value, String query, ObjectNode keep, Paging paging) {
    Request request = link.request();
    FormData submitted = submitted();
    if (submitted != null) {
      return new Link(
          link.url(),
          Request.post(submitted.with(name, List.of(text(value)))),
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
