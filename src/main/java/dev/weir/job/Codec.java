package dev.weir.job;

import dev.weir.event.Problem;
import dev.weir.event.Request;
import dev.weir.extract.Link;
import dev.weir.extract.Paging;
import dev.weir.url.Url;
import java.util.List;
import java.util.Objects;

/** The stored form of the types that {@code job} borrows from the packages below it. */
public final class Codec {
  private Codec() {}

  public static void write(WireOut out, Link link) {
    out.text(link.url().toString());
    write(out, link.request());
    out.recurring(link.query())
        .object(link.keep())
        .optional(
            link.paging(),
            (o, p) -> o.recurring(p.kind().name()).recurring(p.host()).number(p.previousMatches()));
  }

  static void write(WireOut out, Request request) {
    out.optional(request.equals(Request.GET) ? null : request.toJson(), WireOut::json);
  }

  public static void write(WireOut out, List<Problem> problems) {
    out.list(problems, (o, problem) -> o.json(problem.toJson()));
  }

  public static Link link(WireIn in) {
    return new Link(
        url(in),
        request(in),
        in.recurring(),
        in.object(),
        in.optional(
            i -> new Paging(Paging.Kind.valueOf(i.recurring()), i.recurring(), i.number())));
  }

  static Url url(WireIn in) {
    String text = in.text();
    return Objects.requireNonNull(Url.parse(text), text);
  }

  static Request request(WireIn in) {
    return in.flag() ? Request.parse(in.json(), "request") : Request.GET;
  }

  public static List<Problem> problems(WireIn in) {
    return in.list(i -> Problem.of(i.json()));
  }
}
