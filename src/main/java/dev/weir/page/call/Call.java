package dev.weir.page.call;

import dev.weir.event.Request;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import dev.weir.page.site.Site;
import dev.weir.url.Url;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One request on its way down a {@link Chain}. It is immutable: an interceptor passes on a changed
 * copy.
 *
 * @param session the login that the request belongs to, if its site has one
 * @param redirects the responses that have led to this request
 */
public record Call(
    FetchRequest request,
    Purpose purpose,
    Caller caller,
    @Nullable Session session,
    List<Fetched> redirects) {

  /** What a request is for. */
  public enum Purpose {
    /** A page of a job. */
    PAGE,
    /** A page that has loaded before, to see whether its host is up. */
    PROBE,
    ROBOTS,
    /** A login form, its submission, or a check of a session. */
    LOGIN,
    /** A document that a rendered page goes on to. */
    NAVIGATION,
    /** A script or a style sheet of a rendered page. */
    SCRIPT,
    /** Anything else that a rendered page loads: a frame, data or an image. */
    RESOURCE;

    /** Such a request skips its host's delay, and says nothing of the host's health. */
    public boolean isPartOfPage() {
      return this == SCRIPT || this == RESOURCE;
    }
  }

  public Url url() {
    return request.url();
  }

  /** The settings that hold for the request's host at this moment. */
  public Site site() {
    return caller.site(url());
  }

  /** The session, unless it is another site's. A redirect of robots.txt may lead anywhere. */
  public @Nullable Session sessionAt(Site site) {
    return Session.at(site, session);
  }

  public PageSecrets secrets() {
    return caller.secrets(session);
  }

  public Call with(FetchRequest other) {
    return new Call(other, purpose, caller, session, redirects);
  }

  public Call in(@Nullable Session other) {
    return new Call(request, purpose, caller, other, redirects);
  }

  /** A further request that this one needs first, in the same session. */
  public Call prerequisite(Purpose itsPurpose, FetchRequest itsRequest) {
    return new Call(itsRequest, itsPurpose, caller, session, List.of());
  }

  /** The request that follows a redirect. It keeps the headers that this one has at this place. */
  public Call redirectedBy(Fetched answer) {
    Response.Redirect redirect = Objects.requireNonNull(answer.response().redirect());
    Request next = redirect.request().withHeaders(request.request().headers());
    return new Call(
        request.with(redirect.target(), next, redirect.cookies()),
        purpose,
        caller,
        session,
        answer.withRedirects());
  }
}
