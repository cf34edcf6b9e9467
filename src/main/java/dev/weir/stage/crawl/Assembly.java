package dev.weir.stage.crawl;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.answer.Problem;
import dev.weir.event.answer.Result;
import dev.weir.recipe.value.Draft;
import dev.weir.recipe.value.Drafts;
import dev.weir.stage.job.draft.PagePart;
import dev.weir.stage.store.JobKeys;
import dev.weir.url.CanonicalUrl;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Builds a result's value from the parts that its pages gave, and lists its problems by path. */
public final class Assembly {
  /** The parts of other pages. */
  public interface Parts {
    /** The part for a page of a hole, or null if there is none. Each is asked for once. */
    @Nullable PagePart take(long hole, int page);
  }

  /** Bounds the size of {@link Result#sources}. */
  private static final int MOST_SOURCES = 5000;

  private static final int LONGEST_SOURCE_PATH = 100;

  private final Parts parts;
  private final @Nullable Map<String, Long> sources;
  private final List<Problem> problems;
  private ObjectNode keep;

  private Assembly(Parts parts, List<Problem> problems, ObjectNode keep, boolean watched) {
    sources = watched ? new TreeMap<>() : null;
    this.keep = keep;
    this.parts = parts;
    this.problems = problems;
  }

  /**
   * The result with the value that {@code first} and the parts it leads to make. A watched one also
   * gets its sources.
   */
  public static Result complete(Result head, PagePart first, Parts parts, boolean watched) {
    if (first.draft() instanceof Draft.Known known) {
      return head.with(known.value(), head.problems());
    }
    List<Problem> problems = new ArrayList<>(head.problems());
    Assembly assembly = new Assembly(parts, problems, head.keep(), watched);
    JsonNode value = assembly.value(first, first.draft(), "");
    return new Result(
        head.resultId(),
        head.id(),
        head.url(),
        head.finalUrl(),
        head.status(),
        head.fetchedAt(),
        value,
        assembly.keep,
        problems,
        assembly.sources == null || assembly.sources.isEmpty() ? null : assembly.sources);
  }

  private JsonNode value(PagePart part, Draft draft, String path) {
    if (draft instanceof Draft.Known known) {
      return known.value();
    }
    if (draft instanceof Draft.Fields fields) {
      ObjectNode object = Json.object();
      String prefix = path.isEmpty() ? "" : path + ".";
      fields.fields().forEach((name, field) -> object.set(name, value(part, field, prefix + name)));
      return object;
    }
    if (draft instanceof Draft.Items items) {
      return append(Json.array(), part, items.items(), path);
    }
    if (draft instanceof Draft.Paged paged) {
      return pages(part, paged, path);
    }
    if (draft instanceof Draft.FirstOf first) {
      return firstOf(part, first.choices(), path);
    }
    if (draft instanceof Draft.Hole hole) {
      PagePart page = take(part.firstHole() + hole.index(), 0, path);
      if (page != null) {
        noteSource(path, page.url());
      }
      return page == null ? NullNode.getInstance() : value(page, page.draft(), path);
    }
    if (draft instanceof Draft.Required required) {
      return required(part, required.value(), path);
    }
    if (draft instanceof Draft.Kept kept) {
      ObjectNode more = Json.object().setAll(keep);
      problems.addAll(kept.problems());
      kept.keep().forEach((name, entry) -> more.set(name, value(part, entry, "keep." + name)));
      keep = more;
      return value(part, kept.value(), path);
    }
    Draft.Broken broken = (Draft.Broken) draft;
    problems.add(new Problem(path, part.url(), broken.reason(), broken.message()));
    return NullNode.getInstance();
  }

  /** Only for the members of a list that stands in no other list. */
  private void noteSource(String path, String page) {
    if (sources != null
        && sources.size() < MOST_SOURCES
        && path.length() <= LONGEST_SOURCE_PATH
        && path.endsWith("]")
        && path.indexOf('[') == path.lastIndexOf('[')) {
      byte[] digest = JobKeys.digest(CanonicalUrl.of(page));
      sources.putIfAbsent(path, ByteBuffer.wrap(digest).getLong());
    }
  }

  private @Nullable PagePart take(long hole, int number, String path) {
    PagePart page = parts.take(hole, number);
    if (page != null && page.doubt() != null) {
      problems.add(
          new Problem(
              path,
              page.url(),
              Objects.requireNonNullElse(page.doubtedFor(), Reason.RENDER_ERROR),
              page.doubt()));
    }
    return page;
  }

  private JsonNode required(PagePart part, Draft draft, String path) {
    int before = problems.size();
    JsonNode value = value(part, draft, path);
    if (Drafts.isEmpty(value)) {
      Problem cause = problems.size() > before ? problems.get(before) : null;
      value(
          part,
          Drafts.unmet(
              cause == null
                  ? "the pages that it leads to give nothing"
                  : cause.url() + " failed: " + cause.message()),
          path);
    }
    return value;
  }

  private ArrayNode append(ArrayNode list, PagePart part, List<Draft> items, String path) {
    items.forEach(item -> list.add(value(part, item, path + "[" + list.size() + "]")));
    return list;
  }

  private ArrayNode pages(PagePart first, Draft.Paged paged, String path) {
    ArrayNode list = append(Json.array(), first, paged.items(), path);
    long hole = first.firstHole() + paged.index();
    PagePart page;
    for (int number = 1; (page = take(hole, number, path)) != null; number++) {
      if (page.draft() instanceof Draft.Paged more) {
        append(list, page, more.items(), path);
      } else if (value(page, page.draft(), path) instanceof ArrayNode more) {
        list.addAll(more);
      }
    }
    return list;
  }

  /** The problems of skipped fallbacks are reported only if no fallback gave a value. */
  private JsonNode firstOf(PagePart part, List<Draft> choices, String path) {
    int before = problems.size();
    ObjectNode inherited = keep;
    JsonNode value = NullNode.getInstance();
    for (Draft choice : choices) {
      int lost = problems.size();
      value = value(part, choice, path);
      if (!Drafts.isEmpty(value)) {
        problems.subList(before, lost).clear();
        break;
      }
      keep = inherited;
    }
    return value;
  }
}
