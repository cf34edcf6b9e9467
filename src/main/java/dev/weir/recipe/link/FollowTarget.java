package dev.weir.recipe.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.document.PageBody;
import dev.weir.document.text.Damage;
import dev.weir.document.text.PageFormat;
import dev.weir.document.tree.FormOwners;
import dev.weir.document.tree.Nodes;
import dev.weir.event.Fault;
import dev.weir.event.Flag;
import dev.weir.event.FormData;
import dev.weir.event.Request;
import dev.weir.event.UserObject;
import dev.weir.recipe.select.PageContext;
import dev.weir.recipe.value.HtmlForm;
import dev.weir.recipe.value.Link;
import dev.weir.url.PageCharset;
import dev.weir.url.Url;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * Where a {@code follow} goes: to the match's link or to {@code url}, with a GET or with {@code
 * request}; or wherever the matched form sends the values of {@code submit}.
 *
 * @param linkText gives the link of a match as it is written
 */
public record FollowTarget(
    Function<Match, @Nullable String> linkText,
    @Nullable String url,
    @Nullable JsonNode request,
    @Nullable ObjectNode submit) {
  /** The link; or a {@link NoLink} that says why there is none. */
  public Link resolve(Match match, String query, ObjectNode keep, PageContext context) {
    if (submit != null) {
      return submitted(match, submit, query, keep, context);
    }
    Request asked = request == null ? Request.GET : Templates.fillRequest(request, keep);
    if (url == null
        && request != null
        && match instanceof Match.Markup markup
        && markup.node().nameIs("form")) {
      Url action = action(markup.node().attr("action"), match, context);
      // As in a browser, the fields of a GET replace the action's whole query.
      boolean replaces = asked.form() != null && asked.method().equals("GET");
      return new Link(replaces ? action.withQuery(null) : action, asked, query, keep, null);
    }
    String text = url != null ? Templates.fillUrl(url, keep) : linkText.apply(match);
    if (text == null) {
      throw new NoLink("the match has no link to follow");
    }
    // The recipe's own text is in UTF-8, whatever the page is in.
    return new Link(
        absolute(url != null ? PageCharset.inQuery(text, () -> UTF_8) : text, match, context),
        asked,
        query,
        keep,
        null);
  }

  /** What the matched form or button sends, with the values on top. Throws {@link NoLink}. */
  public static Link submitted(
      Match match, ObjectNode values, String query, ObjectNode keep, PageContext context) {
    PageBody body = context.body();
    JsonNode given = Templates.fillJson(values, keep, true);
    if (given
        .valueStream()
        .anyMatch(
            value -> value.isObject() || value.valueStream().anyMatch(JsonNode::isContainerNode))) {
      throw new NoLink("submit takes strings, numbers or lists of them from keep, not nested data");
    }
    if (body == null
        || !(match instanceof Match.Markup markup
            && markup.node() instanceof Element element
            && Nodes.isHtml(element))) {
      throw new NoLink("submit needs an HTML form or its button, and the match is neither");
    }
    HtmlForm form = HtmlForm.sentBy(element, body.as(PageFormat.HTML).forms(), given);
    if (form == null) {
      throw new NoLink(
          "submit needs a form, or a button that submits one, but the match is <%s>"
              .formatted(UserObject.shorten(element.tagName())));
    } else if (HtmlForm.isDisabled(element) || form.method().equals("dialog")) {
      throw new NoLink("the button is disabled, or its form only closes a dialog");
    }
    FormData data =
        withPasswords(
            form.filled(given, context.charset()), element, body.as(PageFormat.HTML).forms());
    if (data.fields().stream()
        .anyMatch(field -> Damage.in(field.name() + field.value(), context::charset) != null)) {
      throw new NoLink(
          "the form has bytes that are not %s; if the page is in another charset, set charset"
              .formatted(context.charset().name()));
    }
    Url action = action(form.action(), match, context);
    return form.method().equals("post")
        ? new Link(action, Request.post(data), query, keep, null)
        : new Link(asked(action, data), Request.GET, query, keep, null);
  }

  /** Marks the fields that the page has as password inputs, whatever their names. */
  private static FormData withPasswords(FormData data, Element sender, FormOwners owners) {
    Set<String> names =
        owners.controlsOf(Objects.requireNonNull(owners.formOf(sender))).stream()
            .filter(control -> control.attr("type").equalsIgnoreCase("password"))
            .map(control -> control.attr("name"))
            .collect(Collectors.toSet());
    return data.with(
        data.fields().stream()
            .map(
                field ->
                    names.contains(field.name())
                        ? new FormData.Field(field.name(), field.value(), false, true, null)
                        : field)
            .toList());
  }

  /** The URL for a form whose method is GET. The outputs show it without its passwords. */
  private static Url asked(Url action, FormData data) {
    FormData open =
        data.with(
            data.fields().stream()
                .filter(field -> !field.password() || field.value().isEmpty())
                .toList());
    return action.withQuery(data.query()).shownAs(action.withQuery(open.query()).shown());
  }

  private static Url action(String action, Match form, PageContext context) {
    return absolute(
        action.isBlank() ? context.page().finalUrl().toString() : action, form, context);
  }

  private static Url absolute(String text, Match match, PageContext context) {
    String damage = Damage.in(text, context::charset);
    if (damage != null) {
      throw new NoLink(damage);
    }
    Url resolved = context.links().resolve(text, match);
    if (resolved == null) {
      throw new NoLink(
          "'"
              + UserObject.shorten(text)
              + "' is not an HTTP or HTTPS link, so it cannot be followed"
              + (context.page().finalUrl().isFile()
                  ? "; for a saved page, give its address with " + Flag.BASE_URL
                  : ""));
    }
    return resolved;
  }

  /** Whether a template takes this entry of keep. */
  public boolean fills(String name) {
    return Templates.names(url + " " + request + " " + submit).contains(name);
  }

  /** A link that cannot be made. It fails one match, whereas a {@link Fault} fails the page. */
  public static final class NoLink extends RuntimeException {
    public NoLink(String message) {
      super(message, null, false, false);
    }

    @Override
    public String getMessage() {
      return String.valueOf(super.getMessage());
    }
  }
}
