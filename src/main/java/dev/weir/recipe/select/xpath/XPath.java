package dev.weir.recipe.select.xpath;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.document.Matches;
import dev.weir.document.partial.Footprint;
import dev.weir.document.partial.NodeSet;
import dev.weir.document.tree.Nodes;
import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.UserObject;
import dev.weir.limit.Deadline;
import dev.weir.recipe.type.ValueType;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.sf.saxon.expr.AxisExpression;
import net.sf.saxon.expr.ContextItemExpression;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.FilterExpression;
import net.sf.saxon.expr.Literal;
import net.sf.saxon.expr.Operand;
import net.sf.saxon.expr.RootExpression;
import net.sf.saxon.expr.SlashExpression;
import net.sf.saxon.expr.StaticProperty;
import net.sf.saxon.om.AxisInfo;
import net.sf.saxon.om.Item;
import net.sf.saxon.om.SequenceIterator;
import net.sf.saxon.sxpath.IndependentContext;
import net.sf.saxon.trans.XPathException;
import net.sf.saxon.value.BooleanValue;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** A compiled XPath, with what is known about where it looks. Immutable and thread-safe. */
public final class XPath {
  private static final Pattern KEPT_VALUE =
      Pattern.compile("\\s*\\$keep\\s*\\?\\s*([\\p{L}_][\\p{L}\\p{N}_.-]*)\\s*");

  private final String text;
  private final CompiledXPath compiled;

  /** As written. Only read, under this object's lock, since Saxon caches facts in it. */
  private final Expression syntax;

  private final boolean readsFocus;

  /** These two run on HTML, where case does not matter in a name. */
  private final CompiledXPath onHtml;

  private final CompiledXPath firstNode;
  private @Nullable CompiledXPath startTag;

  private XPath(String text) throws XPathException {
    this.text = text;
    compiled = new CompiledXPath(text, whole -> whole);
    IndependentContext context = XPathSyntax.context();
    context.setAllowUndeclaredVariables(true);
    syntax = XPathSyntax.parse(text, context);
    readsFocus = (syntax.getDependencies() & StaticProperty.DEPENDS_ON_FOCUS) != 0;
    onHtml = HtmlNames.differ(syntax) ? new CompiledXPath(text, HtmlNames::respell) : compiled;
    boolean isCallOnDescent =
        PathShapes.decidingPath(syntax) != null
            && analyze(NodeSet.DOCUMENT, new Footprint()).descent() != null;
    firstNode =
        isCallOnDescent
            ? new CompiledXPath(
                text, whole -> requireNonNull(PathShapes.decidingPath(HtmlNames.respell(whole))))
            : onHtml;
  }

  /** Throws {@link Fault#invalid} at the place if the text is no XPath. */
  public static XPath compile(String text, String place) {
    try {
      return new XPath(text);
    } catch (XPathException | RuntimeException e) {
      throw Fault.invalid(
          place,
          "'" + UserObject.shorten(text) + "' is not a usable XPath: " + cause(e) + remedy(text));
    }
  }

  private static String remedy(String text) {
    if (text.matches("(?s)\\$[.\\[].*")) {
      return "; for JSONPath, write {jsonpath: …}";
    }
    return text.matches("(?s)[\\w-]*[.#][A-Za-z].*|[\\w-]+ [\\w.#-]+")
        ? "; for a CSS selector, write {css: …}"
        : "";
  }

  private static String cause(Exception e) {
    return UserObject.shorten(String.valueOf(e.getMessage()).strip());
  }

  /** Runs from a node or an attribute. Any other match stands in as a lone text. */
  public Matches select(Match from, ObjectNode keep, XPathSession session) {
    TreeNode focus;
    if (from instanceof Match.Markup markup) {
      focus = session.wrap(markup.node(), null);
    } else if (from instanceof Match.Attr attribute) {
      focus = session.wrap(attribute.owner(), attribute.name());
    } else {
      String value = from instanceof Match.Value v && !v.json().isNull() ? v.json().asText() : "";
      focus = session.wrap(Nodes.holding(value).childNode(0), null);
    }
    return run(
        focus.tree.top instanceof Element top && Nodes.isHtml(top) ? onHtml : compiled,
        focus,
        keep,
        session);
  }

  private Matches run(CompiledXPath chosen, TreeNode focus, ObjectNode keep, XPathSession session) {
    return new Matches() {
      private @Nullable SequenceIterator items;

      @Override
      public @Nullable Match next() {
        try {
          if (items == null) {
            items = chosen.run(focus, keep, session);
          }
          Item item = items.next();
          return item == null ? null : XPathValues.toMatch(item);
        } catch (XPathException | RuntimeException e) {
          Deadline.current().check();
          throw new Fault(
              Reason.EXTRACT_ERROR,
              "the XPath '" + UserObject.shorten(text) + "' failed: " + cause(e));
        }
      }
    };
  }

  /** The type of its matches, where the values with these types have been kept. */
  public ValueType type(Map<String, ValueType> kept) {
    Matcher entry = KEPT_VALUE.matcher(text);
    if (entry.matches()) {
      return kept.getOrDefault(entry.group(1), ValueType.Scalar.JSON);
    }
    return Stream.concat(compiled.type().stream(), onHtml.type().stream())
        .reduce(ValueType::or)
        .orElse(ValueType.Scalar.TEXT);
  }

  /** Whether it looks at the page at all; {@code $url} does not. */
  public boolean readsFocus() {
    return readsFocus;
  }

  public boolean readsKeep() {
    return compiled.usesKeep();
  }

  /** Whether it ignores the current node and searches the whole page. */
  public synchronized boolean searchesFromRoot() {
    return searchesFromRoot(syntax);
  }

  private static boolean searchesFromRoot(Expression expression) {
    if (expression instanceof SlashExpression path
        && path.getStart() instanceof RootExpression
        && path.getStep() instanceof AxisExpression step
        && step.getAxis() == AxisInfo.DESCENDANT_OR_SELF) {
      return true;
    }
    for (Operand operand : expression.operands()) {
      if (operand.hasSameFocus() && searchesFromRoot(operand.getChildExpression())) {
        return true;
      }
    }
    return false;
  }

  /** Notes what it reads when it starts from these nodes, and describes its matches. */
  public synchronized NodeSet analyze(NodeSet from, Footprint footprint) {
    return XPathAnalysis.of(syntax, from, footprint);
  }

  /** For a descent: the first node that it selects, or that decides its value. */
  public @Nullable Match firstNode(Document document, ObjectNode keep, XPathSession session) {
    return run(firstNode, session.wrap(document, null), keep, session).next();
  }

  /** For a descent that streams: tests whether a tree of bare start tags may hold a match. */
  public synchronized Predicate<Document> startTagTest(ObjectNode keep, XPathSession session) {
    if (startTag == null) {
      try {
        startTag = new CompiledXPath(text, XPath::toStartTagTest);
      } catch (XPathException e) {
        throw new IllegalStateException("a looser form of a sound XPath is sound", e);
      }
    }
    CompiledXPath test = startTag;
    return document -> run(test, session.wrap(document, null), keep, session).next() != null;
  }

  /** Drops the text step, and the predicates that need content, from a freshly parsed descent. */
  private static Expression toStartTagTest(Expression path) {
    if (path instanceof FilterExpression filter) {
      toStartTagTest(filter.getBase());
      if (!PathShapes.isAttribute(filter.getBase())
          && XPathAnalysis.ofPredicate(filter.getFilter()).readsContent()) {
        filter.setFilter(Literal.makeLiteral(BooleanValue.TRUE));
      }
      return path;
    } else if (path instanceof SlashExpression slash && PathShapes.isText(slash.getStep())) {
      slash.getRhs().setChildExpression(new ContextItemExpression());
    }
    path.operands().forEach(operand -> toStartTagTest(operand.getChildExpression()));
    return path;
  }

  @Override
  public String toString() {
    return text;
  }
}
