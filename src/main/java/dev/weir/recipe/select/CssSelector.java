package dev.weir.recipe.select;

import dev.weir.document.Match;
import dev.weir.document.Matches;
import dev.weir.document.partial.Footprint;
import dev.weir.document.partial.NodeSet;
import dev.weir.event.Fault;
import dev.weir.event.UserObject;
import dev.weir.limit.Deadline;
import java.util.List;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jsoup.select.Evaluator;
import org.jsoup.select.EvaluatorInternals;
import org.jsoup.select.Selector;
import org.jspecify.annotations.Nullable;

/** A compiled CSS selector, which jsoup runs. Thread-safe. */
public final class CssSelector {
  static {
    // jsoup's default dialect differs from a browser's: [rel~=next] is a regex, and case is
    // ignored.
    System.setProperty("jsoup.queryMode", "web");
  }

  private final String text;
  private final CssSyntax syntax;
  private final Evaluator evaluator;
  private final @Nullable SiblingSearch bySiblings;

  private CssSelector(String text, CssSyntax syntax) {
    this.text = text;
    this.syntax = syntax;
    this.evaluator = Selector.evaluatorOf(syntax.forJsoup());
    this.bySiblings = SiblingSearch.of(syntax);
  }

  /** Throws {@link Fault#invalid} at the place if the text is no CSS selector. */
  public static CssSelector compile(String text, String place) {
    CssSyntax syntax = new CssSyntax(text);
    if (syntax.pseudoClasses().contains("::")) {
      throw Fault.invalid(
          place,
          "a selector finds elements; drop the ::part. Text is the default, and attr takes an attribute");
    }
    if (syntax.pseudoClasses().stream().anyMatch(name -> name.startsWith("matches"))) {
      throw Fault.invalid(
          place, ":matches is not CSS; use :contains(…), or an xpath with matches()");
    }
    try {
      return new CssSelector(text, syntax);
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw Fault.invalid(
          place,
          "'"
              + UserObject.shorten(text)
              + "' is not a CSS selector: "
              + UserObject.shorten(String.valueOf(e.getMessage()))
              + (text.startsWith("/") || text.startsWith("./")
                  ? "; for an XPath, use the key xpath"
                  : ""));
    }
  }

  /** The matches below an element, in document order; with {@code firstOnly}, no more than one. */
  public Matches select(Element root, boolean firstOnly) {
    return Matches.of(
        among(root.stream(), root, firstOnly).stream().<Match>map(Match.Markup::new).iterator());
  }

  /** Those of these elements below {@code root} that match. */
  public List<Element> among(Stream<Element> elements, Element root, boolean firstOnly) {
    Deadline deadline = Deadline.current();
    Runnable step = syntax.pseudoClasses().isEmpty() ? deadline::tick : deadline::check;
    Stream<Element> candidates = elements.peek(element -> step.run());
    try {
      Stream<Element> found =
          bySiblings == null
              ? EvaluatorInternals.stream(evaluator, root, candidates)
              : candidates.filter(bySiblings.below(root));
      return (firstOnly ? found.limit(1) : found).toList();
    } finally {
      // Starting a search drops what the evaluator remembers on this thread, which pins the tree.
      EvaluatorInternals.stream(evaluator, root, Stream.empty()).close();
    }
  }

  /** Whether testing a single element can take more than a walk over the tree. */
  public boolean mayRunAway() {
    return syntax.pseudoClasses().contains("has")
        || (!syntax.pseudoClasses().isEmpty() && syntax.hasCombinator('~'));
  }

  /** Notes what it reads when it starts from these nodes, and describes its matches. */
  public NodeSet analyze(NodeSet from, Footprint footprint) {
    return CssAnalysis.of(syntax, from, footprint);
  }

  @Override
  public String toString() {
    return text;
  }
}
