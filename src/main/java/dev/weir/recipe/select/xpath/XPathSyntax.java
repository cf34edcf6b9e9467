package dev.weir.recipe.select.xpath;

import java.util.List;
import net.sf.saxon.expr.AxisExpression;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.FunctionCall;
import net.sf.saxon.expr.HomogeneityChecker;
import net.sf.saxon.expr.Operand;
import net.sf.saxon.expr.StaticContext;
import net.sf.saxon.expr.UnaryExpression;
import net.sf.saxon.expr.parser.Tokenizer;
import net.sf.saxon.expr.parser.XPathParser;
import net.sf.saxon.expr.sort.DocumentSorter;
import net.sf.saxon.om.NamespaceUri;
import net.sf.saxon.om.StructuredQName;
import net.sf.saxon.pattern.nodetest.NodeTest;
import net.sf.saxon.pattern.qname.SpecificQNameTest;
import net.sf.saxon.query.AnnotationList;
import net.sf.saxon.sxpath.IndependentContext;
import net.sf.saxon.trans.XPathException;
import org.jspecify.annotations.Nullable;

/** Parses an XPath to Saxon's tree as written, before any rewriting, within limits. */
final class XPathSyntax extends XPathParser {
  private static final int MAX_NESTING = 32;
  private static final int MAX_DEPTH = 200;

  private int nesting;
  private int inlineFunctions;

  private XPathSyntax(StaticContext context) {
    super(context);
  }

  static Expression parse(String text, StaticContext context) throws XPathException {
    Expression expression =
        new XPathSyntax(context).parse(text, 0, Tokenizer.END_OF_INPUT, context);
    check(expression, 0);
    return expression;
  }

  /** XPath 3.1 with 1.0 compatibility, on a node, with every prefix declared. */
  static IndependentContext context() {
    IndependentContext context =
        new IndependentContext(Sandbox.INSTANCE) {
          @Override
          public NamespaceUri getURIForPrefix(String prefix, boolean useDefault) {
            return Prefixes.inQuery(prefix);
          }
        };
    context.setBackwardsCompatibilityMode(true);
    context.setWarningHandler((message, code, location) -> {});
    return context;
  }

  private static void check(Expression expression, int depth) throws XPathException {
    if (depth > MAX_DEPTH) {
      throw new XPathException(
          "it has too many steps or operators in a row; the limit is about " + MAX_DEPTH / 2);
    }
    StructuredQName name = expression instanceof AxisExpression step ? nameOf(step) : null;
    if (name != null && Prefixes.written(name) == null) {
      throw new XPathException(
          "names match as the document writes them; use its prefix in place of Q{…}");
    }
    for (Operand operand : expression.operands()) {
      check(operand.getChildExpression(), depth + 1);
    }
  }

  /** The one name that a step asks for, if it asks for one. */
  static @Nullable StructuredQName nameOf(AxisExpression step) {
    NodeTest test = step.getNodeTest();
    return test != null && test.getQNameTest() instanceof SpecificQNameTest named
        ? named.getStructuredQName()
        : null;
  }

  /** That name as a document writes it, with its prefix. */
  static @Nullable String writtenName(AxisExpression step) {
    StructuredQName name = nameOf(step);
    return name == null ? null : Prefixes.written(name);
  }

  /** The expression without the wrappers that the parser adds for order and type. */
  static Expression bare(Expression expression) {
    return expression instanceof HomogeneityChecker || expression instanceof DocumentSorter
        ? bare(((UnaryExpression) expression).getBaseExpression())
        : expression;
  }

  /** The local name of the function that is called, or empty. */
  static String called(Expression expression) {
    return expression instanceof FunctionCall call && call.getFunctionName() != null
        ? call.getFunctionName().getLocalPart()
        : "";
  }

  @Override
  public Expression parseExprSingle() throws XPathException {
    if (++nesting > MAX_NESTING) {
      throw new XPathException("it nests deeper than the limit of " + MAX_NESTING);
    }
    Expression expression = super.parseExprSingle();
    nesting--;
    return expression;
  }

  /** An inline function's body is out of reach once it is parsed, so it is bounded here. */
  @Override
  public Expression parseExpression() throws XPathException {
    Expression expression = super.parseExpression();
    if (inlineFunctions != nesting) {
      return expression;
    }
    check(expression, nesting);
    return nesting == 0 ? expression : new BoundedSequence(BoundedSequence.weave(expression));
  }

  @Override
  protected Expression parseInlineFunction(AnnotationList annotations) throws XPathException {
    int outer = inlineFunctions;
    inlineFunctions = nesting;
    Expression function = super.parseInlineFunction(annotations);
    inlineFunctions = outer;
    return function;
  }

  @Override
  protected StructuredQName resolveFunctionName(String name) throws XPathException {
    StructuredQName function = super.resolveFunctionName(name);
    if (Sandbox.INSTANCE.isDisabledFunction(function)) {
      throw new XPathException(
          name
              + "() is disabled: a query has the standard functions, less those that reach outside its page");
    }
    return function;
  }

  /**
   * Adds the functions that Saxon lacks. Under 1.0 compatibility, it would put this error off until
   * the query runs.
   */
  @Override
  public Expression reportMissingFunction(
      int offset, StructuredQName name, Expression[] arguments, List<String> reasons)
      throws XPathException {
    Expression call = ScrapyFunctions.call(name, arguments, env);
    if (call != null) {
      setLocation(call, offset);
      return call;
    }
    throw new XPathException(
        "there is no function %s() with %s arguments"
            .formatted(name.getDisplayName(), arguments.length));
  }
}
