package dev.weir.recipe.select.xpath;

import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.XPathContext;
import net.sf.saxon.functions.IntegratedFunctionLibrary;
import net.sf.saxon.lib.ExtensionFunctionCall;
import net.sf.saxon.lib.ExtensionFunctionDefinition;
import net.sf.saxon.om.Sequence;
import net.sf.saxon.om.StructuredQName;
import net.sf.saxon.trans.XPathException;
import net.sf.saxon.value.SequenceType;

/** An XPath function that is written in Java. It must depend on its arguments alone. */
final class JavaFunction extends ExtensionFunctionDefinition {
  /** What the function does. */
  interface Body {
    Sequence call(Sequence[] arguments) throws XPathException;
  }

  private final String name;
  private final SequenceType argument;
  private final SequenceType result;
  private final Body body;

  /** It takes up to four arguments, all of one type. */
  JavaFunction(String name, SequenceType argument, SequenceType result, Body body) {
    this.name = name;
    this.argument = argument;
    this.result = result;
    this.body = body;
  }

  Expression call(Expression... arguments) {
    return IntegratedFunctionLibrary.makeFunctionCall(this, arguments);
  }

  @Override
  public StructuredQName getFunctionQName() {
    return new StructuredQName("weir", Prefixes.inQuery("weir"), name);
  }

  @Override
  public int getMinimumNumberOfArguments() {
    return 1;
  }

  @Override
  public int getMaximumNumberOfArguments() {
    return 4;
  }

  @Override
  public SequenceType[] getArgumentTypes() {
    return new SequenceType[] {argument, argument, argument, argument};
  }

  @Override
  public SequenceType getResultType(SequenceType[] supplied) {
    return result;
  }

  @Override
  public ExtensionFunctionCall makeCallExpression() {
    return new ExtensionFunctionCall() {
      @Override
      public Sequence call(XPathContext context, Sequence[] arguments) throws XPathException {
        return body.call(arguments);
      }
    };
  }
}
