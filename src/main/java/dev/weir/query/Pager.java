package dev.weir.query;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.JsonNumbers;
import dev.weir.document.Match;
import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.url.Url;
import dev.weir.value.Draft;
import dev.weir.value.Drafts;
import dev.weir.value.Link;
import dev.weir.value.Paging;
import dev.weir.value.Texts;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * A query's {@code next}.
 *
 * @param param the parameter to change; null if the pages are named by links
 * @param finder finds the links or the cursor; null if the parameter counts up
 * @param query the text of the paged query, which further pages run
 */
public record Pager(@Nullable String param, @Nullable QueryNode finder, String query) {
  private static final long FNV_PRIME = 0x100000001b3L;

  /** Tells one page's matches from another's. */
  public static long hash(List<Match> matches) {
    long hash = matches.size();
    for (Match match : matches) {
      String text = Texts.markup(match);
      for (int i = 0; i < text.length(); i++) {
        hash = (hash ^ text.charAt(i)) * FNV_PRIME;
      }
      hash = (hash ^ 0xffff) * FNV_PRIME;
    }
    return hash;
  }

  /** The pages among the absolute links that the finder gave. */
  public List<Link> byLinks(Draft found, String host, ObjectNode keep) {
    JsonNode links = Drafts.finish(found, "", "", new ArrayList<>());
    Paging paging = new Paging(Paging.Kind.LINK, host, 0);
    return (links.isArray() ? links.valueStream() : Stream.of(links))
        .filter(JsonNode::isTextual)
        .map(link -> Url.of(HttpUrl.parse(link.textValue())))
        .filter(url -> url != null && url.host().equals(host))
        .map(url -> requireNonNull(url).withoutFragment())
        .distinct()
        .map(url -> new Link(url, Request.GET, query, keep, paging))
        .toList();
  }

  public List<Link> byCursor(Draft found, Link from, String host, ObjectNode keep) {
    if (found instanceof Draft.Broken broken) {
      throw new Fault(broken.reason(), "next: " + broken.message());
    }
    JsonNode cursor = Drafts.finish(found, "", "", new ArrayList<>());
    if (from.url().isFile() || Drafts.isEmpty(cursor) || cursor.equals(BooleanNode.FALSE)) {
      return List.of();
    }
    PageParameter parameter = new PageParameter(requireNonNull(param), from);
    JsonNode present = parameter.value();
    if (present != null && PageParameter.text(present).equals(PageParameter.text(cursor))) {
      return List.of();
    }
    return List.of(parameter.with(cursor, query, keep, new Paging(Paging.Kind.CURSOR, host, 0)));
  }

  public List<Link> byCount(long matches, Link from, String host, ObjectNode keep) {
    if (from.url().isFile()) {
      return List.of();
    }
    PageParameter parameter = new PageParameter(requireNonNull(param), from);
    JsonNode present = parameter.value();
    String number = present == null || Drafts.isEmpty(present) ? "1" : PageParameter.text(present);
    if (!number.matches("-?\\d{1,18}")) {
      throw new Fault(
          Reason.EXTRACT_ERROR,
          "next cannot count up '"
              + param
              + "', whose value is not a whole number; for a cursor, add the selector that finds it");
    }
    JsonNode next = JsonNumbers.json(new BigDecimal(number).add(BigDecimal.ONE));
    JsonNode typed = present != null && present.isTextual() ? keep.textNode(next.asText()) : next;
    return List.of(
        parameter.with(typed, query, keep, new Paging(Paging.Kind.COUNT, host, matches)));
  }
}
