package dev.weir.page.call;

import dev.weir.event.FormData;
import dev.weir.event.Request;
import dev.weir.event.answer.Problem;
import dev.weir.fetch.http.Cookies;
import dev.weir.page.site.secret.Redaction;
import dev.weir.page.site.secret.Secret;
import dev.weir.page.site.secret.SecretSearch;
import dev.weir.recipe.extract.Found;
import dev.weir.recipe.value.Draft;
import dev.weir.stage.job.PageTask;
import dev.weir.url.CanonicalUrl;
import dev.weir.url.Url;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes secrets out of all that a page gives but its values: its redirects, links, forms, cookies
 * and messages. {@link PageSecrets} explains the two kinds. For one thread at a time.
 */
public final class Redactor {
  private final PageTask task;
  private final SecretSearch unstored;
  private final SecretSearch unshown;
  private @Nullable List<Cookies.Item> sessions;

  Redactor(PageTask task, List<Secret> ofSettings, List<Secret> ofJob) {
    this.task = task;
    unstored = new SecretSearch(ofSettings);
    unshown = new SecretSearch(Stream.concat(ofSettings.stream(), ofJob.stream()).toList());
  }

  /** Those that no output may show. */
  public SecretSearch secrets() {
    return unshown;
  }

  public String of(String message) {
    return unshown.redact(message);
  }

  /** The URL as it may be stored, with the text that the outputs may show. */
  public Url of(Url url) {
    if (url.isFile()) {
      return url;
    }
    Url open =
        url.hidesPart() || url.template() != null
            ? Objects.requireNonNull(Url.parse(url.shown()))
            : url;
    open = CanonicalUrl.withoutSession(withoutCookies(Redaction.of(open, unshown)));
    return Redaction.of(url, unstored).shownAs(open.shown());
  }

  /**
   * A job's cookie may as well be the id of the last product. It is a session if it is named like
   * one, the URL has it under that name, as in {@code sid=} for {@code forum_sid}, and the user did
   * not name it.
   */
  private Url withoutCookies(Url url) {
    String text = url.toString();
    if (text.indexOf('=') < 0) {
      return url;
    }
    if (sessions == null) {
      sessions =
          task.cookies().items().stream()
              .filter(cookie -> Secret.isCredential(cookie.name()))
              .filter(cookie -> !Secret.inCookie("", "", cookie.value()).isEmpty())
              .filter(cookie -> !task.named().contains(cookie.value()))
              .toList();
    }
    List<Secret> repeated =
        sessions.stream()
            .filter(cookie -> isParameter(cookie, text))
            .map(cookie -> new Secret("session", cookie.value()))
            .toList();
    return repeated.isEmpty()
        ? url
        : Redaction.of(Objects.requireNonNull(Url.parse(text)), new SecretSearch(repeated));
  }

  private static boolean isParameter(Cookies.Item cookie, String url) {
    int end = url.indexOf("=" + cookie.value());
    if (end < 0) {
      return false;
    }
    int start =
        Math.max(
            url.lastIndexOf('?', end),
            Math.max(url.lastIndexOf('&', end), url.lastIndexOf(';', end)));
    String name = url.substring(start + 1, end).toLowerCase(Locale.ROOT);
    String own = cookie.name().toLowerCase(Locale.ROOT);
    return own.equals(name) || (name.length() > 2 && own.endsWith("_" + name));
  }

  /** The task after a redirect, as it may be stored. */
  PageTask of(PageTask moved) {
    return moved.hop() == null ? moved : moved.ledTo(of(moved.url()), of(moved.request()));
  }

  private Request of(Request request) {
    FormData form = request.submitted();
    return form == null || unstored.isEmpty()
        ? request
        : sending(Redaction.of(form, unstored), request);
  }

  /** A page's script may have copied a secret into a cookie. */
  public Cookies of(Cookies jar) {
    List<Cookies.Item> all = unstored.isEmpty() ? List.of() : jar.items();
    List<Cookies.Item> clean =
        all.stream().filter(cookie -> !unstored.isIn(cookie.value())).toList();
    return clean.size() == all.size() ? jar : Cookies.of(clean);
  }

  public Found of(Found found) {
    Found linked =
        FoundLinks.map(found, link -> link.with(of(link.url())).with(of(link.request())));
    if (unshown.isEmpty()) {
      return linked;
    } else if (linked instanceof Found.Answer answer) {
      return of(answer);
    } else if (linked instanceof Found.Onward onward) {
      return new Found.Onward(onward.link(), of(onward.problems()));
    } else if (linked instanceof Found.Held held) {
      return new Found.Held(held.link(), of(held.keep()));
    } else if (linked instanceof Found.Miss miss) {
      return new Found.Miss(miss.reason(), of(miss.message()), miss.keep());
    }
    return linked;
  }

  private Found.Answer of(Found.Answer answer) {
    return new Found.Answer(
        of(answer.value()), answer.keep(), of(answer.problems()), answer.holes());
  }

  private List<Problem> of(List<Problem> problems) {
    return problems.stream()
        .map(
            problem ->
                new Problem(problem.path(), problem.url(), problem.reason(), of(problem.message())))
        .toList();
  }

  /** The message of a conversion that has failed quotes the page. */
  private Draft of(Draft draft) {
    if (draft instanceof Draft.Broken broken) {
      return new Draft.Broken(broken.reason(), of(broken.message()));
    } else if (draft instanceof Draft.Fields fields) {
      return new Draft.Fields(of(fields.fields()));
    } else if (draft instanceof Draft.Items items) {
      return new Draft.Items(items.items().stream().map(this::of).toList());
    } else if (draft instanceof Draft.FirstOf first) {
      return new Draft.FirstOf(first.choices().stream().map(this::of).toList());
    } else if (draft instanceof Draft.Paged paged) {
      return new Draft.Paged(paged.items().stream().map(this::of).toList(), paged.index());
    } else if (draft instanceof Draft.Kept kept) {
      return new Draft.Kept(of(kept.keep()), of(kept.problems()), of(kept.value()));
    }
    return draft instanceof Draft.Required required
        ? new Draft.Required(of(required.value()))
        : draft;
  }

  private Map<String, Draft> of(Map<String, Draft> drafts) {
    Map<String, Draft> clean = new LinkedHashMap<>();
    drafts.forEach((name, draft) -> clean.put(name, of(draft)));
    return clean;
  }

  static Request sending(FormData form, Request request) {
    return Request.post(form).with(request.headers(), request.timeout());
  }
}
