package dev.weir.recipe.query;

import dev.weir.document.text.PageFormat;
import dev.weir.recipe.link.LinkFilter;
import dev.weir.recipe.select.JsonSelector;
import dev.weir.recipe.select.Reads;
import dev.weir.recipe.select.Selection;
import dev.weir.recipe.select.TableRows;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A compiled query, or a part of one: the small recursive type behind {@link Query}. A node with
 * {@code choices} is a list of fallbacks, and has nothing else.
 *
 * @param path where it stands in the whole query, for hints
 * @param filter drops the matches whose links are not wanted
 * @param reads what its own keys read of the page, beyond what its selectors do
 */
public record QueryNode(
    String path,
    List<QueryNode> choices,
    @Nullable Parse parse,
    Selection selection,
    Count count,
    Map<String, QueryNode> keep,
    NodeOutput output,
    @Nullable Pager next,
    Required required,
    @Nullable String charset,
    @Nullable String entry,
    @Nullable QueryNode blockedIf,
    Set<Integer> accept,
    @Nullable Render render,
    LinkFilter filter,
    Set<Reads> reads) {

  /** How many matches are used. */
  public enum Count {
    FIRST,
    ALL,
    EACH
  }

  /**
   * What the key {@code required} says. Left out, it holds only for the page behind a "Next" link.
   */
  public enum Required {
    BY_DEFAULT,
    YES,
    NO
  }

  public boolean isRequired() {
    return required == Required.YES;
  }

  /** The format in which it reads its whole page, if it says. */
  public @Nullable PageFormat pageFormat() {
    return parse != null && parse.onPage() ? parse.format() : null;
  }

  /** Whether its matches are the rows of a {@code table}, a CSV file or a sheet. */
  boolean selectsRows() {
    PageFormat format = pageFormat();
    JsonSelector path = selection.jsonpath();
    if (format != null && format.isTable()) {
      return count != Count.FIRST && (selection.isSelf() || (path != null && path.selectsRows()));
    }
    return selection.finder() instanceof TableRows && path == null;
  }

  boolean takes(NodeOutput.As as) {
    return !isList() && output instanceof NodeOutput.Value value && value.as() == as;
  }

  public boolean isList() {
    return !choices.isEmpty();
  }

  /** The choices of a list, else this node alone. */
  public List<QueryNode> alternatives() {
    return isList() ? choices : List.of(this);
  }

  public Map<String, QueryNode> fields() {
    return output instanceof NodeOutput.Fields fields ? fields.parts() : Map.of();
  }

  /** The nodes that run on each of this one's matches. */
  public List<QueryNode> children() {
    return Stream.concat(keep.values().stream(), fields().values().stream()).toList();
  }

  /** Its {@code blockedIf} and the selector of its {@code next}, which run on the whole page. */
  Stream<QueryNode> pageQueries() {
    return Stream.of(next == null ? null : next.selector(), blockedIf).filter(Objects::nonNull);
  }

  /** This node and all within it that run on the same page. */
  Stream<QueryNode> onPage() {
    return Stream.concat(
        Stream.of(this),
        Stream.of(choices.stream(), children().stream(), pageQueries())
            .flatMap(s -> s)
            .flatMap(QueryNode::onPage));
  }

  /** This node and all within it, on any page. */
  Stream<QueryNode> onAllPages() {
    return onPage()
        .flatMap(
            node ->
                node.output() instanceof NodeOutput.Follow follow
                    ? Stream.concat(Stream.of(node), follow.part().onAllPages())
                    : Stream.of(node));
  }

  /** Whether it has a {@code required} that is tested even on a page where nothing matches. */
  boolean failsWithoutMatch() {
    return isRequired()
        || (!isList()
            && selection.isSelf()
            && children().stream().anyMatch(QueryNode::failsWithoutMatch));
  }

  /** Whether it may need further pages. */
  boolean leadsOn() {
    return onPage()
        .anyMatch(node -> node.next() != null || node.output() instanceof NodeOutput.Follow);
  }

  /** Whether this node, or one that its chain of {@code follow} reaches, has {@code each}. */
  public boolean fansOut() {
    return count == Count.EACH
        || choices.stream().anyMatch(QueryNode::fansOut)
        || (output instanceof NodeOutput.Follow follow && follow.part().fansOut());
  }
}
