package dev.weir.recipe.extract;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.document.PageBody;
import dev.weir.document.notice.StylesheetFingerprint;
import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.answer.Problem;
import dev.weir.recipe.query.Pager;
import dev.weir.recipe.query.QueryNode;
import dev.weir.recipe.select.PageContext;
import dev.weir.recipe.value.Draft;
import dev.weir.recipe.value.Drafts;
import dev.weir.recipe.value.Link;
import dev.weir.recipe.value.Page;
import dev.weir.recipe.value.Paging;
import dev.weir.url.CrawlerTrap;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The matches of an {@code all} or an {@code each} on one page, and that page's place in a paged
 * list: whether it may be empty, and which pages come after it.
 */
final class ListPage {
  private final QueryNode node;
  private final PageContext context;
  private final Page page;
  private final @Nullable Paging before;
  private final long hash;
  private final boolean repeats;
  private final boolean restarts;
  private final List<Match> matches;
  private boolean matched;

  /** {@code before} is null on the list's first page. */
  ListPage(QueryNode node, PageContext context, @Nullable Paging before, List<Match> found) {
    this.node = node;
    this.context = context;
    this.page = context.page();
    this.before = before;
    Paging.Kind kind = node.next() == null ? null : node.next().kind();
    boolean compared = kind == Paging.Kind.COUNT || kind == Paging.Kind.FORM;
    PageBody body = context.body();
    hash =
        compared
            ? Pager.hash(found)
            : kind == Paging.Kind.LINK && body != null ? body.checksum() : 0;
    boolean known = compared && before != null && !found.isEmpty();
    // A site that is asked for a page past its last may give the last once more.
    repeats = known && hash == Objects.requireNonNull(before).previousMatches();
    // Or it may give the first. A single value, though, can come up twice by chance.
    restarts =
        known
            && !repeats
            && (kind == Paging.Kind.FORM || found.size() > 1)
            && hash == Objects.requireNonNull(before).firstMatches();
    matches = repeats || restarts ? List.of() : found;
    matched = !found.isEmpty();
  }

  /** Whether the page is, byte for byte, the one whose link led to it. */
  private boolean isCopy() {
    return before != null && hash == before.previousMatches();
  }

  List<Match> matches() {
    return matches;
  }

  /** A query with no selector matches every page, so there its value must tell. */
  void took(Match match, Draft value) {
    if (match instanceof Match.Whole && value instanceof Draft.Known known) {
      matched = Drafts.isTruthy(known.value());
    }
  }

  /**
   * What follows a value's name in the failure, if the page had to have a match and has none; else
   * null.
   */
  @Nullable String unmet() {
    boolean each = node.count() == QueryNode.Count.EACH;
    if ((matched && !restarts)
        || !(before == null ? each && node.isRequired() : before.required())) {
      return null;
    }
    if (restarts) {
      return "is cut short: the list has led back to the first page, as when a session ends. If the list goes round, add required: false";
    }
    String nothing =
        node.selection().isSelf()
            ? "no field has a value"
            : "'" + node.selection() + "' matches nothing";
    return node.isRequired()
        ? Drafts.unmet(nothing).message()
        : "is cut short: %s on this page of the list, which may be a captcha or an error page. If the list may end on an empty page, add required: false"
            .formatted(nothing);
  }

  /**
   * The pages that come after this one in its list.
   *
   * @param first runs the selector of {@code next} for its first match
   * @param value runs it for its value
   */
  List<Link> nextPages(
      ObjectNode keep,
      Function<QueryNode, @Nullable Match> first,
      Function<QueryNode, Draft> value) {
    Pager pager = node.next();
    Paging paging = after();
    if (pager == null || paging == null) {
      return List.of();
    }
    PageBody body = context.body();
    if (paging.byParameter() && body != null) {
      paging = paging.withTheme(StylesheetFingerprint.of(body));
    }
    QueryNode selector = pager.selector();
    if (selector == null) {
      return pager.byCount(context, paging, keep, node.required() != QueryNode.Required.NO);
    } else if (paging.kind() == Paging.Kind.FORM) {
      Match form = first.apply(selector);
      return form == null ? List.of() : pager.byForm(form, paging, keep, context);
    }
    List<Problem> unread = new ArrayList<>();
    JsonNode found = Drafts.finish(value.apply(selector), "", "", unread);
    // Among all the links of a site, some are no URLs. But a list must not end because its one link
    // cannot be read.
    if (!unread.isEmpty()
        && (paging.kind() == Paging.Kind.CURSOR
            || (pager.isSingle() && unread.get(0).reason() == Reason.BAD_DOCUMENT))) {
      throw new Fault(unread.get(0).reason(), "next: " + unread.get(0).message());
    }
    return paging.kind() == Paging.Kind.LINK
        ? pager.byLinks(
            found, new CrawlerTrap(page.finalUrl(), paging.growth(), isCopy()), paging, keep)
        : pager.byCursor(found, page.link(), paging, keep);
  }

  /** What the next pages must know; null if there are none. */
  private @Nullable Paging after() {
    Pager pager = node.next();
    int depth =
        pager == null || pager.depth() == Pager.ANY_DEPTH
            ? 0
            : before == null ? 1 : before.depth() + 1;
    if (pager == null
        || (depth > 0 && depth > pager.depth())
        || repeats
        || restarts
        || (pager.kind() == Paging.Kind.COUNT && matches.isEmpty())) {
      return null;
    }
    boolean required =
        switch (node.required()) {
          // A count always ends on an empty page, and one list need not grow on every page.
          case YES ->
              pager.isSingle()
                  || (node.count() == QueryNode.Count.EACH && pager.kind() != Paging.Kind.COUNT);
          case BY_DEFAULT -> pager.isSingle() && (before == null ? matched : before.required());
          case NO -> false;
        };
    return before == null
        ? new Paging(pager.kind(), page.finalUrl().host(), hash, hash, required, 0, depth, 0)
        : new Paging(
            pager.kind(),
            before.host(),
            hash,
            before.firstMatches(),
            required,
            before.growth(),
            depth,
            0);
  }
}
