package dev.weir.recipe.select.xpath;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.recipe.type.ValueType;
import java.util.Optional;
import java.util.function.UnaryOperator;
import net.sf.saxon.Controller;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.XPathContextMajor;
import net.sf.saxon.expr.elab.PullEvaluator;
import net.sf.saxon.expr.instruct.Executable;
import net.sf.saxon.expr.instruct.SlotManager;
import net.sf.saxon.expr.parser.ContextItemStaticInfo;
import net.sf.saxon.expr.parser.ExpressionTool;
import net.sf.saxon.expr.parser.ExpressionVisitor;
import net.sf.saxon.expr.parser.LoopLifter;
import net.sf.saxon.expr.parser.RetainedStaticContext;
import net.sf.saxon.functions.FunctionLibraryList;
import net.sf.saxon.om.NamespaceUri;
import net.sf.saxon.om.SequenceIterator;
import net.sf.saxon.s9api.HostLanguage;
import net.sf.saxon.sxpath.IndependentContext;
import net.sf.saxon.trans.XPathException;
import net.sf.saxon.tree.iter.ManualIterator;
import net.sf.saxon.type.gnode.AnyXNodeType;
import net.sf.saxon.value.Int64Value;
import net.sf.saxon.value.StringValue;

/** An XPath compiled for Saxon. Immutable and thread-safe. */
final class CompiledXPath {
  private static final Executable EXECUTABLE = executable();

  private final PullEvaluator evaluator;
  private final Optional<ValueType> type;
  private final SlotManager slots;
  private final int urlSlot;
  private final int keepSlot;
  private final int statusSlot;
  private final boolean usesUrl;
  private final boolean usesKeep;

  /** Picks or rewrites a part of the parsed expression. */
  CompiledXPath(String text, UnaryOperator<Expression> part) throws XPathException {
    IndependentContext context = XPathSyntax.context();
    urlSlot = context.declareVariable(NamespaceUri.NULL, "url").getLocalSlotNumber();
    keepSlot = context.declareVariable(NamespaceUri.NULL, "keep").getLocalSlotNumber();
    statusSlot = context.declareVariable(NamespaceUri.NULL, "status").getLocalSlotNumber();
    usesUrl = text.contains("$") && text.contains("url");
    usesKeep = text.contains("$") && text.contains("keep");

    RetainedStaticContext retained = context.makeRetainedStaticContext();
    ExpressionVisitor visitor = ExpressionVisitor.make(context);
    ContextItemStaticInfo focus =
        Sandbox.INSTANCE.makeContextItemStaticInfo(AnyXNodeType.getInstance());
    Expression expression =
        BoundedSequence.weave(
            DamageInUris.weave(PlainNumbers.weave(part.apply(XPathSyntax.parse(text, context)))));
    expression.setParentExpression(null);
    ExpressionTool.setDeepRetainedStaticContext(expression, retained);
    expression = expression.simplify();
    expression.setRetainedStaticContext(retained);
    expression = expression.typeCheck(visitor, focus);
    expression.setRetainedStaticContext(retained);
    expression = expression.optimize(visitor, focus);
    expression.setRetainedStaticContext(retained);
    // Evaluates //h1 once, not once per item, in //li[. = //h1].
    expression.setParentExpression(null);
    expression = LoopLifter.process(expression, visitor, focus);
    expression.setRetainedStaticContext(retained);
    slots = context.getStackFrameMap();
    ExpressionTool.allocateSlots(expression, slots.getNumberOfVariables(), slots);
    type = XPathTypes.of(expression);
    evaluator = expression.makeElaborator().elaborateForPull();
  }

  private static Executable executable() {
    Executable executable = new Executable(Sandbox.INSTANCE);
    IndependentContext context = XPathSyntax.context();
    executable.setTopLevelPackage(context.getPackageData());
    executable.setFunctionLibrary((FunctionLibraryList) context.getFunctionLibrary());
    executable.setHostLanguage(HostLanguage.XPATH);
    return executable;
  }

  /** The type of its items; empty if it never has one. */
  Optional<ValueType> type() {
    return type;
  }

  boolean usesKeep() {
    return usesKeep;
  }

  static Controller newController() {
    return new Controller(Sandbox.INSTANCE, EXECUTABLE);
  }

  SequenceIterator run(TreeNode focus, ObjectNode keep, XPathSession session)
      throws XPathException {
    XPathContextMajor context = session.controller().newXPathContext();
    context.openStackFrame(slots);
    context.setCurrentIterator(new ManualIterator(focus));
    if (usesUrl) {
      context.setLocalVariable(urlSlot, new StringValue(session.url()));
    }
    context.setLocalVariable(statusSlot, Int64Value.makeIntegerValue(session.status()));
    if (usesKeep) {
      context.setLocalVariable(keepSlot, session.asMap(keep));
    }
    return evaluator.iterate(context);
  }
}
