package dev.weir.page.call;

import dev.weir.event.Flag;
import dev.weir.event.FormData;
import dev.weir.event.Request;
import dev.weir.event.SecretSources;
import dev.weir.fetch.http.Response;
import dev.weir.page.runtime.WorkSettings;
import dev.weir.page.site.Site;
import dev.weir.page.site.secret.Redaction;
import dev.weir.page.site.secret.Secret;
import dev.weir.recipe.value.Link;
import dev.weir.recipe.value.Page;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.PageTask;
import dev.weir.url.CanonicalUrl;
import dev.weir.url.Url;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * Knows the secrets that one page's site could repeat. They are of two kinds:
 *
 * <ul>
 *   <li>Those of the settings come from {@code --sites}, its logins and {@code --header}. They are
 *       never stored, so a task holds only a template for them, which {@code RestoreSecrets} fills
 *       in.
 *   <li>Those of the job came with its event, or are its cookies. Its tasks hold them anyway, so
 *       they are only kept from the outputs and the cache.
 * </ul>
 */
public final class PageSecrets {
  private final WorkSettings settings;
  private final Caller caller;
  private final PageTask task;
  private final @Nullable Session session;

  /**
   * What its requests were sent with, since the file or the session may have changed by the time
   * that the answer is read. A rendered page's requests share it, and it is its own lock.
   */
  private final Set<Secret> sent;

  PageSecrets(
      WorkSettings settings,
      Caller caller,
      PageTask task,
      @Nullable Session session,
      Set<Secret> sent) {
    this.settings = settings;
    this.caller = caller;
    this.task = task;
    this.session = session;
    this.sent = sent;
  }

  public void noteSent(List<Secret> secrets) {
    synchronized (sent) {
      sent.addAll(secrets);
    }
  }

  /** Gives {@link #allowedFor}, and takes note that they are being sent. */
  public List<Secret> sendTo(Url url) {
    List<Secret> allowed = allowedFor(url);
    noteSent(allowed);
    return allowed;
  }

  /** Those of the settings that a request for this URL may carry now. */
  private List<Secret> allowedFor(Url url) {
    Site site = settings.site(url.host());
    Job.Lineage lineage = task.job().lineage();
    List<Secret> all = new ArrayList<>(0);
    if (site.hasCredentials() && !site.withholdsFrom(url)) {
      all.addAll(site.secrets());
      Session own = Session.at(site, session);
      all.addAll(own == null ? List.of() : own.secrets());
    }
    if (!settings.headers().isEmpty()
        && lineage.ownOrigin()
        && url.isOnOrUpgrades(lineage.origin())) {
      addHeaders(Flag.HEADER, settings.headers(), all);
    }
    return all;
  }

  public List<Secret> ofSettings() {
    List<Secret> all = allowedFor(caller.url());
    synchronized (sent) {
      all.addAll(sent);
    }
    return all;
  }

  /** What the job's event and recipe have given for this page. */
  List<Secret> ofJob() {
    Link link = caller.link();
    List<Secret> all = new ArrayList<>(0);
    addHeaders("event", task.job().lineage().request().headers(), all);
    addHeaders("recipe", link.request().headers(), all);
    String credentials = caller.url().credentials();
    if (credentials != null) {
      addHeaders("url", Map.of("Authorization", Request.basic(credentials)), all);
    }
    passwords(link).forEach(password -> all.add(new Secret("form", password)));
    return all;
  }

  private static void addHeaders(String source, Map<String, String> headers, List<Secret> all) {
    headers.forEach((name, value) -> all.addAll(Secret.inHeader(source + " " + name, name, value)));
  }

  /** What the link sends in password inputs. In a URL, that is what the outputs leave out. */
  public static List<String> passwords(Link link) {
    FormData form = link.request().submitted();
    if (form != null) {
      return form.fields().stream()
          .filter(FormData.Field::password)
          .map(FormData.Field::value)
          .toList();
    } else if (!link.url().hidesPart()) {
      return List.of();
    }
    HttpUrl whole = CanonicalUrl.withoutSession(link.url()).http();
    HttpUrl shown = HttpUrl.get(link.url().shown());
    return whole.queryParameterNames().stream()
        .filter(name -> !Objects.equals(whole.queryParameter(name), shown.queryParameter(name)))
        .map(name -> String.valueOf(whole.queryParameter(name)))
        .toList();
  }

  /** Takes the secrets that are known at this moment out of what the page gives. */
  public Redactor redactor() {
    return new Redactor(task, ofSettings(), ofJob());
  }

  /**
   * The page's task after a redirect, without the secrets that the site has put into the target.
   */
  public PageTask redacted(PageTask moved) {
    return new Redactor(task.with(moved.cookies()), ofSettings(), ofJob()).of(moved);
  }

  /**
   * What may be put back into a link or a form. A site may write its tenant's name into a link to
   * its CDN, so such a header's value goes wherever the site has put it.
   */
  private List<Secret> forLinkTo(Url url) {
    List<Secret> headers = new ArrayList<>();
    addHeaders(Flag.HEADER, settings.headers(), headers);
    Link link = caller.link();
    Url from = Objects.requireNonNullElse(link.referrer(), link.url());
    Stream.of(task.job().lineage().host(), from.host(), link.url().host())
        .flatMap(host -> settings.site(host).headers().values().stream())
        .forEach(header -> headers.addAll(header.secrets()));
    List<Secret> names = headers.stream().filter(Secret::mayBeAName).toList();
    noteSent(names);
    return Stream.concat(sendTo(url).stream(), names.stream()).toList();
  }

  /** The source of a secret that the request needs and its host may not have, if there is one. */
  public Optional<String> missingFrom(Request request, Url url) {
    FormData form = request.submitted();
    if (url.template() == null && form == null) {
      return Optional.empty();
    }
    Stream<FormData.Field> fields = form == null ? Stream.empty() : form.fields().stream();
    return Stream.concat(Stream.ofNullable(url.template()), fields.map(FormData.Field::template))
        .flatMap(template -> SecretSources.neededBy(template).stream())
        .filter(source -> forLinkTo(url).stream().noneMatch(has -> has.source().equals(source)))
        .findFirst();
  }

  /** The URL as it is requested. */
  public Url whole(Url url) {
    return url.template() == null ? url : Redaction.undo(url, forLinkTo(url));
  }

  /** The request as it is sent to this URL. */
  public Request whole(Request request, Url url) {
    FormData form = request.submitted();
    return form == null || form.fields().stream().allMatch(field -> field.template() == null)
        ? request
        : Redactor.sending(Redaction.undo(form, forLinkTo(url)), request);
  }

  /** The page with its URLs as they were requested, since its own links build on them. */
  public Page whole(Page loaded) {
    Link link = loaded.link();
    Url at = whole(loaded.finalUrl());
    if (loaded.loaded() != null) {
      at = at.shownAs(redactor().of(at).shown());
    }
    return loaded.at(link.with(whole(link.url())), at);
  }

  /** What a response must not repeat anywhere if it is to enter the cache. */
  public List<Secret> barredFromCache(Response response) {
    List<Secret> all = ofJob();
    // Every visitor gets a session, but this one may have logged in.
    if (!all.isEmpty()
        || !allowedFor(response.url()).isEmpty()
        || (task.mayHaveLoggedIn() && (task.root() == null || caller.browser() != null))) {
      all.addAll(Secret.inCookies("cookie", response.cookies()));
      Response.Redirect redirect = response.redirect();
      for (Url url :
          List.of(response.url(), redirect == null ? response.url() : redirect.target())) {
        all.addAll(
            Secret.inHeader("url", "Cookie", String.join(";", CanonicalUrl.sessionsIn(url))));
      }
    }
    all.addAll(ofSettings());
    return all;
  }
}
