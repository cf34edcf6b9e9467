package dev.weir.recipe.query;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.document.text.JsonNumbers;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.recipe.link.FollowTarget;
import dev.weir.recipe.link.PageParameter;
import dev.weir.recipe.select.PageContext;
import dev.weir.recipe.value.Drafts;
import dev.weir.recipe.value.HtmlForm;
import dev.weir.recipe.value.Link;
import dev.weir.recipe.value.MatchText;
import dev.weir.recipe.value.Paging;
import dev.weir.url.CanonicalUrl;
import dev.weir.url.CrawlerTrap;
import dev.weir.url.Url;
import java.math.BigDecimal;
import java.util.List;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * A query's {@code next}.
 *
 * @param param the parameter to change; null if the pages are named by links
 * @param selector finds the links, the cursor or the form; null if the parameter counts up
 * @param submit the values for the form, if that is what leads on
 * @param query the text of the paged query, which further pages run
 * @param step by how much the parameter counts up, if the query says
 * @param depth how many links away from the first page the last may be
 */
public record Pager(
    @Nullable String param,
    @Nullable QueryNode selector,
    @Nullable ObjectNode submit,
    String query,
    @Nullable Long step,
    int depth) {
  public static final int ANY_DEPTH = -1;
  private static final long FNV_PRIME = 0x100000001b3L;

  public Paging.Kind kind() {
    if (param != null) {
      return selector == null ? Paging.Kind.COUNT : Paging.Kind.CURSOR;
    }
    return submit == null ? Paging.Kind.LINK : Paging.Kind.FORM;
  }

  /** Whether a page names one next page, as a "Next" link or button does. */
  public boolean isSingle() {
    return param == null
        && selector != null
        && selector.alternatives().stream()
            .allMatch(choice -> choice.count() == QueryNode.Count.FIRST);
  }

  /** Tells one page's matches from another's. */
  public static long hash(List<Match> matches) {
    long hash = matches.size();
    for (Match match : matches) {
      String text = MatchText.markup(match);
      for (int i = 0; i < text.length(); i++) {
        hash = (hash ^ text.charAt(i)) * FNV_PRIME;
      }
      hash = (hash ^ 0xffff) * FNV_PRIME;
    }
    return hash;
  }

  /** The pages among the absolute links that the selector gave. */
  public List<Link> byLinks(JsonNode links, CrawlerTrap growth, Paging paging, ObjectNode keep) {
    if (links.asText().startsWith("javascript:") && links.asText().contains("PostBack")) {
      throw new Fault(
          Reason.EXTRACT_ERROR, "next: the link sends the page's form; add submit: {} inside next");
    }
    List<String> except =
        requireNonNull(selector).alternatives().stream()
            .flatMap(choice -> choice.filter().except().stream())
            .toList();
    return Json.oneOrMany(links).stream()
        .filter(JsonNode::isTextual)
        .map(link -> Url.parse(link.textValue()))
        .filter(url -> url != null && !url.isFile() && mayVisit(url, paging))
        .map(url -> page(requireNonNull(url)))
        .distinct()
        .map(url -> new Link(url, Request.GET, query, keep, paging.grownTo(growth.scoreOf(url))))
        .map(link -> link.avoiding(except))
        .toList();
  }

  /** A fragment names a place on a page, unless it is the route of a rendered one. */
  private Url page(Url link) {
    return CanonicalUrl.route(link).isEmpty() || !Query.of(query).renders()
        ? link.withoutFragment()
        : link;
  }

  /**
   * Whether a link may lead there: on the first page's site, or where {@code only} names a host.
   */
  boolean mayVisit(Url url, Paging paging) {
    return paging.isOnSite(url)
        || (selector != null
            && selector.alternatives().stream().anyMatch(choice -> choice.filter().invites(url)));
  }

  /** The page that a form leads to, unless its button is disabled. */
  public List<Link> byForm(Match found, Paging paging, ObjectNode keep, PageContext context) {
    if (found instanceof Match.Markup markup
        && markup.node() instanceof Element button
        && HtmlForm.isDisabled(button)) {
      return List.of();
    }
    try {
      return List.of(
          FollowTarget.submitted(found, requireNonNull(submit), query, keep, context).with(paging));
    } catch (FollowTarget.NoLink e) {
      throw new Fault(Reason.EXTRACT_ERROR, "next: " + e.getMessage());
    }
  }

  public List<Link> byCursor(JsonNode cursor, Link from, Paging paging, ObjectNode keep) {
    if (from.url().isFile() || Drafts.isEmpty(cursor) || cursor.equals(BooleanNode.FALSE)) {
      return List.of();
    }
    PageParameter parameter = new PageParameter(requireNonNull(param), from);
    JsonNode present = parameter.value();
    if (present != null && PageParameter.text(present).equals(PageParameter.text(cursor))) {
      return List.of();
    }
    return List.of(parameter.with(cursor, query, keep, paging));
  }

  /**
   * The page with the next number.
   *
   * @param checked that page must have a match if this one links to a page beyond it
   */
  public List<Link> byCount(PageContext context, Paging paging, ObjectNode keep, boolean checked) {
    Link from = context.page().link();
    if (from.url().isFile()) {
      return List.of();
    }
    PageParameter parameter = new PageParameter(requireNonNull(param), from);
    JsonNode present = parameter.value();
    String number =
        present == null || Drafts.isEmpty(present)
            ? (step == null ? "1" : "0")
            : PageParameter.text(present);
    if (!number.matches("-?\\d{1,18}")) {
      throw new Fault(
          Reason.EXTRACT_ERROR,
          "next cannot count up '%s', whose value is not a whole number; for a cursor, add the selector that finds it"
              .formatted(param));
    }
    BigDecimal stride = BigDecimal.valueOf(step == null ? 1 : step);
    BigDecimal following = new BigDecimal(number).add(stride);
    JsonNode next = JsonNumbers.json(following);
    boolean promised =
        checked
            && parameter
                .linkedNumbers(context)
                .anyMatch(
                    linked -> linked.subtract(following.add(stride)).signum() != -stride.signum());
    JsonNode typed = present != null && present.isTextual() ? keep.textNode(next.asText()) : next;
    return List.of(parameter.with(typed, query, keep, paging.requiring(promised)));
  }
}
